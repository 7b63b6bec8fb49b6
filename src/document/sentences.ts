import { printable } from "../text/lines.ts";
import { splitSentences } from "../text/sentences.ts";
import { countWords } from "../text/words.ts";
import type { Emphasised } from "./emphasis.ts";
import { PARAGRAPH_NUMBER } from "./template/parts.ts";

export interface Span {
  start: number;
  end: number;
}

const LONGEST_LEAD_IN = 3;

/** Where each sentence of a line stands. A bold lead-in, such as "2.1 **Costs.**", stays with the sentence that it leads to. */
export function sentenceSpans({ text, emphasis = [] }: Emphasised): Span[] {
  const spans = splitSentences(text);
  const [first, second, ...rest] = spans;
  if (!first || !second) return spans;
  const start = PARAGRAPH_NUMBER.exec(text)?.[0].length ?? 0;
  const isBold = emphasis[0] !== undefined && emphasis[0].start <= start && emphasis[0].end === first.end;
  const isLeadIn = isBold && countWords(text.slice(start, first.end)) <= LONGEST_LEAD_IN;
  return isLeadIn ? [{ start: 0, end: second.end }, ...rest] : spans;
}

/** A piece of code, without the empty lines around it. */
export const trimCode = (code: string): string => printable(code).replace(/^\n+|\s+$/g, "");
