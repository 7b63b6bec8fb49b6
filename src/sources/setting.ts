import { oneLine } from "../text/lines.ts";
import type { Part } from "./document.ts";

/** A meeting's participant may add a title, pronouns and a company to the name. */
const SPEAKER = /^([^\s:：][^:：\n]{0,79})(?:: |：)/;
/** A name that opens this share of the lines is a speaker's, even where most lines only continue a turn. */
const REGULAR_SPEAKER = 0.05;
const MOST_LINES = 0.7;
const QUOTED = "Quoted";
/** A table's unit line and column names stand in about this many parts above it, and this many of its own rows. */
const ABOVE_A_TABLE = 2;
const HEAD_ROWS = 2;
const LONGEST_LINE = 200;

const endOf = (line: string): string =>
  line.length > LONGEST_LINE ? line.slice(-LONGEST_LINE).replace(/^\S* /, "… ") : line;

export const speakerOf = (text: string): string | undefined => SPEAKER.exec(text)?.[1];

/** What opens a paragraph of a mail that is not in its sender's words. */
export const quotationMark = (author: string | undefined): string => (author ? `${QUOTED} from ${author}` : QUOTED);

const isQuotationMark = (label: string): boolean => label === QUOTED || label.startsWith(`${QUOTED} from `);

/** The labels that open turns, whatever they look like: every label if most lines have one, or else those that recur. */
export function turnLabels(lines: readonly string[]): ReadonlySet<string> {
  const labels = lines.flatMap((line) => speakerOf(line) ?? []);
  if (labels.length > Math.max(1, lines.length * MOST_LINES)) return new Set(labels);
  const uses = new Map<string, number>();
  for (const label of labels) uses.set(label, (uses.get(label) ?? 0) + 1);
  return new Set(labels.filter((label) => (uses.get(label) ?? 0) > Math.max(1, lines.length * REGULAR_SPEAKER)));
}

/** Who speaks in a transcript: a text whose paragraphs mostly open with one of a few names. Empty for any other text. */
export function speakersIn(parts: readonly Pick<Part, "kind" | "text">[]): ReadonlySet<string> {
  const paragraphs = parts.filter(({ kind }) => kind === "paragraph");
  const turns = paragraphs.flatMap(({ text }) => speakerOf(text) ?? []).filter((speaker) => !isQuotationMark(speaker));
  const speakers = new Set(turns);
  return turns.length > paragraphs.length / 2 && speakers.size <= turns.length / 2 ? speakers : new Set();
}

/** The first row of each table that has been asked about, so that a long table is not walked again for every passage. */
const topRows = new WeakMap<Part, number>();

function topOfTable(parts: readonly Part[], row: number): number {
  let top = row;
  for (let above = parts[top - 1]; above?.kind === "row" && !parts[top]?.table; above = parts[top - 1])
    top = topRows.get(above) ?? top - 1;
  const part = parts[row];
  if (part) topRows.set(part, top);
  return top;
}

/** What a passage that starts in a part needs from before it. `speakers` is given where it starts in mid-paragraph. */
export function settingAt(parts: readonly Part[], at: number, speakers: ReadonlySet<string> | undefined): string {
  const { kind, text = "" } = parts[at] ?? {};
  if (kind !== "row") {
    const speaker = speakerOf(text);
    if (!speaker || !speakers) return "";
    return speakers.has(speaker) || isQuotationMark(speaker) ? `${oneLine(speaker)}: …` : "";
  }
  const top = topOfTable(parts, at);
  const above = parts.slice(Math.max(0, top - ABOVE_A_TABLE), top).map(({ text }) => endOf(oneLine(text)));
  // Rows that carry their column names need no example of them.
  const rows = parts[top]?.table?.header.length ? 0 : HEAD_ROWS;
  const head = parts.slice(top, Math.min(at, top + rows)).map(({ text }) => oneLine(text).slice(0, LONGEST_LINE));
  return [...above, ...head, ...(at > top + rows ? ["…"] : [])].join("\n");
}
