import type { Note } from "../research/notes.ts";
import { isStopWord } from "../text/words.ts";
import { type Claim, poolOf } from "./claims.ts";
import { figuresIn } from "./figures.ts";
import { BELOW_A_HUNDRED } from "./number-words.ts";

// Numbers that only label a part of a text are no figures. Where a number could be an amount, it is left as one.

/** "4", "4.2", "7A" or "4.2(b)". */
const NUMBER = String.raw`\d\d?(?:\.\d\d?)*[A-Za-z]?(?:\(\w{1,4}\))*(?![\p{L}\d]|[.,:/]\d)`;
const PART = String.raw`(?:[Ss]ub-?)?(?:[Cc]lause|[Ss]ection|[Pp]aragraph)|[Aa]rticle|[Cc]hapter|[Ss]tep|[Ii]tem|[Tt]able|[Aa]ppendix|[Aa]nnex|Exhibit|Schedule|Figure|Fig\.|Part|Note`;
const SEVERAL = String.raw`${NUMBER}(?:, ${NUMBER})*(?:,? (?:and|or|to) |\s?[–-]\s?)${NUMBER}`;
/** After such a word, the noun names a thing and the number starts something else: "at each table 12 guests sat". */
const DETERMINER = String.raw`\b(?:[Aa]n?|[Tt]he|[Tt]his|[Tt]hese|[Ee]ach|[Ee]very|per|one|its|their|our|first|last|next) `;
/** Numbered by chapter, as in "Table 2-1". */
const CAPTION = String.raw`(?:Table|Figure|Fig\.)\s\d\d?-${NUMBER}`;
const REFERENCE = String.raw`(?<!${DETERMINER}|\p{L})(?:${CAPTION}|(?:${PART})s\s${SEVERAL}|(?:(?:${PART})\s|§\s?)${NUMBER})`;

const REFERENCES = new RegExp(REFERENCE, "gu");
const OPENING_REFERENCE = new RegExp(String.raw`^${REFERENCE}(?:[.:)]|\s[–—-]|(?=\s\p{Lu})|$)\s*`, "u");
const POINTERS = new RegExp(
  String.raw`\s*\([Ss]ee (?:also )?${REFERENCE}\)|[,;] see (?:also )?${REFERENCE}(?=\.?$)`,
  "gu",
);
const NUMBERING_COLUMN = new RegExp(String.raw`^(?:${PART}|#|No\.?|Ref\.?)$`, "u");

/** No amount is written as "2.", "(2)", "2.1." or "2.1.3". */
const PLAIN_NUMBERING = /^(?:\(?\d\d?(?:\.\d\d?)*[.)]|\d\d?(?:\.\d\d?){2,})\s+/;
/** "2.1" could be an amount, so a new sentence must start after it. */
const DECIMAL_NUMBERING = /^(\d\d?)\.\d\d?\s+(?=["“‘(]?[\p{Lu}\p{Lo}\p{Sc}\d])/u;
const ABBREVIATION = /^\p{Lu}\p{L}*\p{Lu}/u;

/** Words that a number could count: "Americans", "Olympic pools". */
const PLURAL = /^(?:\p{Lu}\p{Ll}+ )??\p{L}{3,}s\b/u;
const OF_A_WHOLE = new RegExp(
  String.raw`^ (?:per |(?:in|out of|of|for) (?:every|each) |(?:in|out of) (?:${BELOW_A_HUNDRED}|10+)\b)`,
);

/** Whether "4.5" counts the words after it: they go on as a ratio does, or the evidence has a number of them too. */
function opensWithWhatIsCounted(words: string, evidence: readonly Note[]): boolean {
  const [things] = PLURAL.exec(words) ?? [];
  if (!things || isStopWord(things.split(" ")[0] ?? "")) return false;
  if (OF_A_WHOLE.test(words.slice(things.length))) return true;
  const lines = new Set(evidence.flatMap(({ passage, headings }) => [...headings, ...passage.split("\n")]));
  const hasNumbering = [...lines].filter((line) => /^\d\d?[. ]/.test(line)).length > 1;
  const counted = new RegExp(String.raw`(?<![\d.,])\d{1,3}(?:\.\d+)? ${things}\b`);
  // Among numbered clauses, a number that opens a line is the clause's.
  return [...lines].some((line) => counted.test(hasNumbering ? line.replace(/^[\d.]+/, "") : line));
}

/** Whether the number at the start of a text has a scale, a unit or a percent sign. */
function opensWithAnAmount(text: string): boolean {
  const [figure] = figuresIn(text);
  if (!figure) return false;
  // As an amount, "2.1 Second quarter" or "2.3 Year in review" would have a plural.
  const hasUnit = figure.unit !== undefined && !/ \p{Lu}\p{Ll}+[^s]$/u.test(figure.text);
  return hasUnit || figure.scale > 1 || figure.kind !== "amount";
}

/** A sentence or heading without the "2.1" or "Step 3:" that it opens with. `neighbours` are the texts above it. */
export function withoutNumbering(
  text: string,
  neighbours: readonly string[] = [],
  evidence: readonly Note[] = [],
): string {
  const [certain] = PLAIN_NUMBERING.exec(text) ?? OPENING_REFERENCE.exec(text) ?? [];
  if (certain) return text.slice(certain.length);
  const [number, section] = DECIMAL_NUMBERING.exec(text) ?? [];
  if (!number || opensWithAnAmount(text)) return text;
  const rest = text.slice(number.length);
  // "4.5 FTE" and "2.1 HR will reply" look alike, so there the numbering must go on from above.
  const goesOn = neighbours.some((each) => /^\d+(?=[.) ])/.exec(each)?.[0] === section);
  if (goesOn) return rest;
  return ABBREVIATION.test(rest) || opensWithWhatIsCounted(rest, evidence) ? text : rest;
}

/** What a claim says, without its own number and without an aside such as "(see clause 4.2)". */
export function statementIn(claim: Claim): string {
  const { sentence, cell, heading, before } = claim;
  const { text } = sentence;
  if (!cell) return withoutNumbering(text, [heading, before?.text ?? ""], poolOf(claim)).replace(POINTERS, "");
  if (cell.row.length > 0) return text;
  const numbersItsRow = NUMBERING_COLUMN.test(cell.column);
  return numbersItsRow ? text.replace(new RegExp(String.raw`^[A-Z]?${NUMBER}\.?$`, "u"), "") : withoutNumbering(text);
}

/** A text without "clause 9" or "Q1". Only a chat judge can tell whether they name the right part or period. */
export const withoutReferences = (text: string): string =>
  text
    .replace(REFERENCES, (reference: string, at: number) => {
      const lastNumber = at + reference.search(/\d[\w.()]*$/);
      return opensWithAnAmount(text.slice(lastNumber)) ? reference : "§";
    })
    .replace(/\b[QH][1-4]\b/g, "");
