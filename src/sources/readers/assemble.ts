import { listed } from "../../text/lines.ts";
import type { Document, Part } from "../document.ts";
import { findDate } from "./date.ts";
import { LEFT_OUT, PAGE_NUMBER, PICTURE, plainText } from "./plain.ts";
import { withCaptionsAndUnits } from "./tables/units.ts";
import { titleOfParts } from "./title.ts";

/** A part as a reader finds it. Its text may hold line breaks and pictures, and lacks its label. */
export type Draft = Omit<Part, "places"> & {
  /** Stretches of the text, in order, each with its own place. */
  pieces?: (readonly [text: string, place: string])[];
  /** Its style says that it is the document's title. */
  isTitle?: boolean;
};
/** A draft that has no place yet. */
export type Block = Omit<Draft, "place">;

/** How far past the last piece the next is looked for, so that a piece that was changed costs no long search. */
const PIECE_GAP = 400;

/** The last step of every reader. A date line is recognised by the line breaks that drafts still have. */
export function assemble(drafts: Draft[], stated: Partial<Omit<Document, "parts">> = {}): Document {
  const [filled, parts]: [Draft[], Part[]] = [[], []];
  const margins = new Set<string>();
  for (const draft of drafts) {
    const text = plainText(draft.text);
    if (text === "" || text === LEFT_OUT) continue;
    if (draft.aside === "margin") {
      if (margins.has(text) || PAGE_NUMBER.test(text)) continue;
      margins.add(text);
    }
    filled.push(draft);
    parts.push(partOf(draft, draft.kind === "code" ? draft.text : text));
  }
  const pictures = drafts.filter(({ text }) => text.includes(PICTURE)).map(({ place }) => place);
  return {
    title: stated.title ?? parts[filled.findIndex(({ isTitle }) => isTitle)]?.text ?? titleOfParts(parts),
    date: stated.date ?? findDate(filled),
    parts: withCaptionsAndUnits(parts),
    warnings: [...(stated.warnings ?? []), ...notRead("pictures", pictures)],
  };
}

/** The warning for things that were left out, if there are any. */
export const notRead = (things: string, places: readonly string[]): string[] =>
  places.length > 0 ? [`${things} were not read: ${listed([...new Set(places)], "; ")}`] : [];

export const commentOf = (author: string | undefined, text: string): Block => ({
  kind: "paragraph",
  text: plainText(text) && `${author?.trim() ? `Comment by ${author.trim()}` : "Comment"}: ${text}`,
  aside: "comment",
});

/** Gives each line of a text its number. */
export const byLine = (lines: readonly string[], first: number): NonNullable<Draft["pieces"]> =>
  lines.map((line, index) => [line, `line ${first + index}`]);

function partOf({ pieces, isTitle: _, ...draft }: Draft, own: string): Part {
  const label = draft.label && plainText(draft.label);
  const part: Part = { ...draft, text: label ? `${label} ${own}` : own, ...(label && { label }) };
  if (label && part.marks) part.marks = part.marks.map((mark) => ({ ...mark, at: mark.at + label.length + 1 }));
  if (!pieces) return part;
  const places: [number, string][] = [];
  let end = 0;
  for (const [raw, place] of pieces) {
    const piece = part.kind === "code" ? raw : plainText(raw);
    const gap = piece.trim() ? part.text.slice(end, end + piece.length + PIECE_GAP).indexOf(piece) : -1;
    if (gap < 0) continue;
    if (end === 0) part.place = place;
    else if (place !== (places.at(-1)?.[1] ?? part.place)) places.push([end + gap, place]);
    end += gap + piece.length;
  }
  return places.length > 0 || part.kind === "code" ? { ...part, places } : part;
}
