import { wordsOf } from "../../text/words.ts";
import type { Draft } from "./assemble.ts";
import { parseDate } from "./date.ts";
import { endsSentence, plainText } from "./plain.ts";

/** A title stands among this many parts at the top. */
export const COVER_PARTS = 20;
const MOST_PROSE_ABOVE = 2;
const LONGEST_TITLE = 200;
/** In characters. A shorter line that ends in a full stop is a name, as "Acme Pumps Inc." is. */
const SHORTEST_PROSE = 45;
/** How much of the text below a line may repeat it, in characters. */
const ECHO = 600;
/** One word and a number that is no year, which files a document and doesn't name it: "Exhibit 10.4", "Annex B". */
const FILING_LABEL = /^\p{L}+ (?!(?:19|20)\d\d$)(?:\S*[\d(]\S*|[A-Z]|[IVX]+)$/u;

type Line = Pick<Draft, "kind" | "text" | "level" | "label" | "aside">;

export const isProse = ({ kind, text }: Line): boolean =>
  kind !== "heading" && (text.length > LONGEST_TITLE || (text.length >= SHORTEST_PROSE && endsSentence(text)));

const isNumbered = ({ label, text }: Line): boolean => !!label || /^\d+\./.test(text);

export const isInCapitals = (text: string): boolean => /\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text);

/** Whether a line has the shape of a title: some words that are no sentence, field, date or filing label. */
export function couldBeTitle(line: Line): boolean {
  const text = plainText(line.text);
  if (isNumbered(line) || line.aside || (line.kind !== "heading" && line.kind !== "paragraph")) return false;
  if (isProse(line) || /^[^\p{L}\d]|[,;:]$/u.test(text) || FILING_LABEL.test(text)) return false;
  return wordsOf(text).length > 1 && /\p{L}{2}/u.test(text) && !parseDate(text);
}

/** Whether the prose below a line takes it up as a name, as "This Agreement is…" takes up "SUPPLY AGREEMENT". */
function isEchoed(line: Line, cover: readonly Line[]): boolean {
  const below = cover.slice(cover.indexOf(line) + 1).filter(({ text }) => text.length >= SHORTEST_PROSE);
  const prose = below.map(({ text }) => text.slice(0, ECHO)).join(" ");
  const last = wordsOf(line.text).at(-1)?.toLowerCase();
  const names = wordsOf(prose.slice(0, ECHO)).filter((word) => /^\p{Lu}\p{L}{3}/u.test(word));
  return names.some((name) => name.toLowerCase() === last);
}

/** The lines that may be a title, down to the first prose, or to a line such as "and" or "BETWEEN" that brings in names. */
function topLines<T extends Line>(cover: readonly T[]): T[] {
  const lines: T[] = [];
  for (const line of cover) {
    const isLink = /^\p{Ll}|^\p{L}+:?$/u.test(line.text);
    if (isProse(line) || (isLink && lines.length > 0)) break;
    if (couldBeTitle(line) && !isLink && !/: |\.$|--/.test(line.text)) lines.push(line);
  }
  // A stamp or a letterhead may stand above a title. Further down come addresses.
  return lines.slice(0, 2);
}

/** Whether no other line stands out as much: none before the next prose, and for a line below some prose none at all. */
function standsAlone(line: Line, prominent: readonly Line[], cover: readonly Line[]): boolean {
  const at = cover.indexOf(line);
  if (at < 0) return false;
  if (cover.slice(0, at).some(isProse)) return prominent.filter(couldBeTitle).length === 1;
  const next = cover.slice(at + 1).find((each) => isProse(each) || (prominent.includes(each) && !isNumbered(each)));
  return !next || isProse(next);
}

/**
 * The title of a document that marks none, and so is judged by its looks. It is the one line that stands out, or else a
 * line that the text itself takes up. A cover on which several lines stand out alike has no title that can be trusted.
 */
export function titleByLooks<T extends Line>(parts: readonly T[], prominent: readonly T[] = []): T | undefined {
  const cover = parts.slice(0, COVER_PARTS);
  const chief = prominent.find(couldBeTitle);
  if (chief && standsAlone(chief, prominent, cover)) return chief;
  const echoed = topLines(cover).filter((line) => isEchoed(line, cover));
  return echoed.find((line) => prominent.includes(line)) ?? echoed[0];
}

/** A heading is the title where it opens the document, or is near the top and the only one of its rank. Any other names a section. */
export function titleOfParts(parts: readonly Line[]): string | null {
  const [first] = parts;
  const chief = parts.filter(({ kind, level }) => kind === "heading" && level === 1);
  const top = chief.find(({ label }) => !label);
  const above = parts.slice(0, top ? parts.indexOf(top) : 0);
  const isNearTop = above.length < COVER_PARTS && above.filter(isProse).length <= MOST_PROSE_ABOVE;
  if (top && isNearTop && chief.length === 1) return top.text;
  return (first?.kind === "heading" && !first.label ? first : titleByLooks(parts))?.text ?? null;
}
