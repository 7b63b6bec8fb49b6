import { LEFT_OUT } from "../plain.ts";
import type { Glyph } from "./glyphs.ts";
import { type Run, roomOf } from "./lines.ts";
import { stepBetween } from "./overprint.ts";
import type { Absence } from "./visibility.ts";

/** Where a page's text layer differs from what it shows. A file's pages are all held at once, so this is packed. */
export interface Corrections {
  /** The text layer in the order of drawing, without its white space. */
  text: string;
  /** For each offset in `text`: x, y, width and size. */
  places: Float32Array;
  /** By offset in `text`. */
  absent: Map<number, Absence>;
  signs: Map<number, string>;
  /** The offsets at which type is raised or lowered inside one run. */
  shifts: Set<number>;
}

/** A run, or the room where absent text stood. */
type Piece = Run & { absence?: Absence | undefined };

// Distances are in ems.
const SAME_PLACE = 0.6;
const SHIFT = 0.1;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** Gives nothing for a page whose text layer is right, as most are. */
export function correctionsOf(glyphs: readonly Glyph[], absent: ReadonlyMap<Glyph, Absence>): Corrections | undefined {
  const isRight = (glyph: Glyph, at: number): boolean => glyph.sign === glyph.text && !isShifted(glyphs[at - 1], glyph);
  if (absent.size === 0 && glyphs.every(isRight)) return undefined;
  const texts = glyphs.map(({ text }) => text.replace(/\s/g, ""));
  const text = texts.join("");
  const corrections: Corrections = {
    text,
    places: new Float32Array(text.length * 4),
    absent: new Map(),
    signs: new Map(),
    shifts: new Set(),
  };
  let offset = 0;
  for (const [at, glyph] of glyphs.entries()) {
    const absence = absent.get(glyph);
    if (glyph.sign !== glyph.text) corrections.signs.set(offset, glyph.sign);
    if (isShifted(glyphs[at - 1], glyph)) corrections.shifts.add(offset);
    for (const end = offset + (texts[at]?.length ?? 0); offset < end; offset++) {
      corrections.places.set([glyph.x, glyph.y, glyph.width, glyph.size], offset * 4);
      if (absence) corrections.absent.set(offset, absence);
    }
  }
  return corrections;
}

/** PDF.js keeps a small mark in the run of its figure if the mark is scaled by a matrix and raised only a little. */
function isShifted(before: Glyph | undefined, glyph: Glyph): boolean {
  if (!before || before.ink === glyph.ink || before.ink.style !== glyph.ink.style) return false;
  const { gap, rise } = stepBetween(before, glyph);
  const height = Math.abs(rise) / glyph.size;
  return Math.abs(gap) < glyph.size && height > SHIFT && height < SAME_PLACE;
}

/** The runs as the page shows them. */
export function corrected(runs: Run[], corrections: Corrections | undefined): Run[] {
  if (!corrections) return runs;
  let offset = 0;
  const pieces = runs.flatMap((run): Piece[] => {
    const letters = run.text.replace(/\s/g, "");
    const start = letters === "" ? undefined : offsetOf(run, letters, corrections, offset);
    if (start === undefined) return [run];
    offset = start + letters.length;
    return piecesOf(run, start, corrections);
  });
  return withoutAbsent(withTypedOver(pieces));
}

function placeAt({ places }: Corrections, offset: number): Pick<Run, "x" | "y" | "width" | "size"> {
  const [x = 0, y = 0, width = 0, size = 0] = places.subarray(offset * 4, offset * 4 + 4);
  return { x, y, width, size };
}

/** Runs come in the order of drawing too, but without what is off the page, and with right-to-left text turned round. */
function offsetOf(run: Run, letters: string, corrections: Corrections, from: number): number | undefined {
  const isTurned = RIGHT_TO_LEFT.test(letters);
  for (let offset = from; offset < corrections.text.length; offset++) {
    if (!isTurned) offset = corrections.text.indexOf(letters, offset);
    if (offset < 0) break;
    const { x, y } = placeAt(corrections, offset);
    if (Math.hypot(x - run.x, y - run.y) <= run.size * (isTurned ? SHIFT : SAME_PLACE)) return offset;
  }
  return undefined;
}

/** Cuts a run wherever its glyphs go absent, come back or shift. */
function piecesOf(run: Run, start: number, corrections: Corrections): Piece[] {
  const { absent, signs, shifts } = corrections;
  const letters = run.text.match(/\s*\S(?:\s+$)?/g) ?? [];
  const isTurned = RIGHT_TO_LEFT.test(run.text);
  const offsets = isTurned ? drawnOffsets(letters, start, corrections) : letters.map((_, at) => start + at);
  const stretches: { text: string; first: number; last: number; absence: Absence | undefined }[] = [];
  for (const [at, offset] of offsets.entries()) {
    const sign = signs.get(offset);
    const letter = letters[at] ?? "";
    const text = sign === undefined ? letter : letter.replace(/\S/, () => sign);
    const open = stretches.at(-1);
    if (open && open.absence === absent.get(offset) && !shifts.has(offset)) {
      open.text += text;
      open.first = Math.min(open.first, offset);
      open.last = Math.max(open.last, offset);
    } else {
      stretches.push({ text, first: offset, last: offset, absence: absent.get(offset) });
    }
  }
  return stretches.map(({ text, first, last, absence }) => {
    if (stretches.length === 1) return { ...run, text, absence };
    const from = placeAt(corrections, first);
    const to = placeAt(corrections, last);
    const size = (run.size * from.size) / placeAt(corrections, start).size;
    const width = Math.hypot(to.x - from.x, to.y - from.y) + to.width;
    return { ...run, text, absence, x: from.x, y: from.y, width, size };
  });
}

/** Right-to-left text is drawn from its end, but a figure or a Latin word in it from its start. */
function drawnOffsets(letters: readonly string[], start: number, { text }: Corrections): number[] {
  const drawn = text.slice(start, start + letters.length);
  const stretches = [...drawn.matchAll(/[\da-z](?:[.,]?[\da-z])*|./gi)].reverse();
  return stretches.flatMap(({ 0: own, index }) => Array.from(own, (_, at) => start + index + at));
}

const isBlank = ({ text }: Piece): boolean => text.trim() === "";

/** What is typed over covered words is drawn after all else. It takes their place in the line. */
function withTypedOver(pieces: readonly Piece[]): Piece[] {
  const written = pieces.filter((piece) => !isBlank(piece));
  const typedOver = new Map<Piece, Piece[]>();
  const moved = new Set<Piece>();
  for (const [at, room] of written.entries()) {
    if (room.absence !== "covered" && room.absence !== "blacked out") continue;
    const neighbours = [written[at - 1], written[at + 1]].filter((piece) => piece && !piece.absence);
    if (neighbours.length === 0) continue;
    const typed = written.slice(at + 1).filter((piece) => !piece.absence && !moved.has(piece) && standsIn(piece, room));
    for (const piece of typed) moved.add(piece);
    if (typed.length > 0) typedOver.set(room, typed);
  }
  return pieces.flatMap((piece) => {
    if (moved.has(piece)) return [];
    const space = /^\s*/.exec(piece.text)?.[0] ?? "";
    const typed = typedOver.get(piece);
    return typed?.map((own, at) => ({ ...own, text: (at === 0 ? space : "") + own.text, y: piece.y })) ?? [piece];
  });
}

function standsIn({ x, y, width, size, angle }: Piece, room: Piece): boolean {
  const shared = Math.min(x + width, room.x + room.width) - Math.max(x, room.x);
  return angle === room.angle && Math.abs(y - room.y) < SAME_PLACE * size && shared > Math.min(width, room.width) / 2;
}

/** A black bar is there to be seen, so it leaves a sign: the words on either side of it are not one statement. */
function withoutAbsent(pieces: readonly Piece[]): Run[] {
  const runs: Run[] = [];
  let last: Piece | undefined;
  for (const piece of pieces) {
    const { absence, ...run } = piece;
    const isSameBar = last?.absence === absence && last?.y === run.y && run.x - last.x - last.width < run.size;
    if (!absence) runs.push(run);
    else if (absence === "blacked out" && !isSameBar) runs.push({ ...run, text: run.text.replace(/\S.*/s, LEFT_OUT) });
    else if (absence !== "copy") runs.push(roomOf(run));
    if (!isBlank(piece)) last = piece;
  }
  return runs;
}
