import type { Document } from "../document.ts";
import { speakerOf, speakersIn, turnLabels } from "../setting.ts";
import { assemble, type Draft } from "./assemble.ts";
import { parseDate } from "./date.ts";
import { endsSentence, FIELD, itemOf, LIST_MARKER } from "./plain.ts";
import { COVER_PARTS, couldBeTitle, isInCapitals, isProse, titleByLooks } from "./title.ts";

const RULE = /^([-=~^*_#+])\1{2,}$/;
const HASH_HEADING = /^(#{1,6})\s+(.+)/;
const MAX_HEADING_LENGTH = 70;
const MIN_WRAP_WIDTH = 30;
/** Editors wrap a little short of the margin, and so do people. */
const FULL_LINE = 0.85;

export function readText(text: string): Document {
  const drafts = textDrafts(text);
  const [first] = drafts;
  const title = first?.kind === "paragraph" ? bareTitle(drafts, first) : undefined;
  return assemble(drafts.map((draft) => (draft === title ? { ...draft, kind: "heading", level: 1 } : draft)));
}

/** Plain text has no type sizes. What stands out is its first line, and the lines in capitals that come before any prose. */
function bareTitle(drafts: readonly Draft[], first: Draft): Draft | undefined {
  const next = drafts[1];
  const isField = FIELD.test(first.text) && /\d/.test(first.text);
  if (!next || !isBareLine(first) || isField || speakersIn(drafts).size > 0) return undefined;
  // One word in capitals is a stamp, or stands for a picture.
  if (/^\p{L}+$/u.test(first.text) && !isInCapitals(first.text) && endsSentence(next.text)) return first;
  const cover = drafts.slice(0, COVER_PARTS);
  const capitals = cover.slice(1, Math.max(cover.findIndex(isProse), 0)).filter(({ text }) => isInCapitals(text));
  return titleByLooks(drafts, couldBeTitle(first) ? [first, ...capitals] : []);
}

export function textDrafts(text: string): Draft[] {
  const lines = text.split(/\r\n|[\n\r\u0085\u2028\u2029]/).map((line) => line.trim());
  const width = wrapWidth(lines);
  const labels = turnLabels(lines.filter(Boolean));
  const underlines: string[] = [];
  const parts: Draft[] = [];
  let open: Draft | undefined;
  for (const [index, line] of lines.entries()) {
    const place = `line ${index + 1}`;
    const previous = lines[index - 1] ?? "";
    const next = lines[index + 1] ?? "";
    const [, hashes, heading] = HASH_HEADING.exec(line) ?? [];
    if (line === "" || RULE.test(line)) {
      open = undefined;
    } else if (hashes && heading) {
      parts.push({ kind: "heading", level: hashes.length, text: heading, place });
      open = undefined;
    } else if (open && !labels.has(speakerOf(line) ?? "") && continues(open, previous, line, width)) {
      open.pieces ??= [[open.text, open.place]];
      open.pieces.push([line, place]);
      open.text += /\p{L}-$/u.test(previous.slice(-2)) ? line : `\n${line}`;
    } else if (RULE.test(next) && line.length <= 2 * MAX_HEADING_LENGTH && !line.endsWith(".")) {
      if (!underlines.includes(next.charAt(0))) underlines.push(next.charAt(0));
      parts.push({ kind: "heading", level: underlines.indexOf(next.charAt(0)) + 1, text: line, place });
    } else {
      open = { kind: LIST_MARKER.test(line) ? "item" : "paragraph", ...itemOf(line), place };
      parts.push(open);
    }
  }
  // A short turn of a transcript looks like a heading, and is none.
  const speakers = speakersIn(parts);
  return parts.map((part, at) => (speakers.has(speakerOf(part.text) ?? "") ? part : markBareHeading(part, at, parts)));
}

/** The width at which the text was hard-wrapped. Infinite where its lines end with its sentences. */
function wrapWidth(lines: string[]): number {
  const inner = lines.filter((line, index) => {
    const next = lines[index + 1];
    return line.length >= MIN_WRAP_WIDTH && next && !RULE.test(line) && !RULE.test(next) && !LIST_MARKER.test(next);
  });
  const broken = inner.filter((line) => !endsSentence(line)).map((line) => line.length);
  const width = broken.toSorted((a, b) => a - b)[Math.floor(broken.length / 2)] ?? Infinity;
  const tooLong = inner.filter((line) => line.length > 1.5 * width);
  return tooLong.length > broken.length ? Infinity : width;
}

function continues(open: Draft, previous: string, line: string, width: number): boolean {
  const wasFull = previous.length + 1 + line.search(/\s|$/) >= width * FULL_LINE && previous.length < 1.5 * width;
  if (/^(?:[☐☑☒]|\[[ xX]\] )/.test(line)) return false;
  if (LIST_MARKER.test(line)) {
    // A wrapped sentence can put a dash or "12." at the start of a line.
    const isMidSentence = wasFull && open.kind === "paragraph" && /[\p{L},]$/u.test(previous);
    return isMidSentence && /^(?:–|(?!1\D)\d)/.test(line);
  }
  if (FIELD.test(previous) && FIELD.test(line)) return false;
  if (wasFull) return true;
  return !endsSentence(previous) && (/^\p{Ll}/u.test(line) || previous.endsWith(","));
}

function isBareLine({ kind, text }: Draft): boolean {
  if (kind !== "paragraph" || text.length > MAX_HEADING_LENGTH || endsSentence(text)) return false;
  return !/\n|^[^\p{L}\d]|^\p{Ll}|[,;:]$|\p{Pd}["'\p{Pf}]?$/u.test(text) && !parseDate(text);
}

/** A short line that is no sentence is a heading where it stands over prose. The first line can only be the title. */
function markBareHeading(part: Draft, index: number, parts: Draft[]): Draft {
  const { text } = part;
  const next = parts[index + 1];
  if (index === 0 || !next || !isBareLine(part)) return part;
  const isOverProse = next.kind === "paragraph" && endsSentence(next.text);
  return isOverProse && !/[:\d]/.test(text.replace(/ \d\b/, "")) ? { ...part, kind: "heading", level: 2 } : part;
}
