import type { Note } from "../research/notes.ts";
import { contextOf, groundsOf, subjectOf } from "../research/notes.ts";
import type { Calculation } from "../result.ts";
import type { Worked } from "./calculations.ts";
import { calculationOf, givesDate, givesFigure, workOut } from "./calculations.ts";
import type { Claim, Grounds } from "./claims.ts";
import { isLabel, poolOf } from "./claims.ts";
import { datesIn, FISCAL_YEAR, yearsEndedIn } from "./dates.ts";
import { figuresIn, scalesIn } from "./figures.ts";
import { withoutOwnDate } from "./letterhead.ts";
import { BELOW_A_HUNDRED } from "./number-words.ts";
import { statementIn, withoutReferences } from "./numbering.ts";
import { brokenWording, faultOfStrays, proseOf, straysIn } from "./rules.ts";

/** The id by which a formula points into the user's request. */
export const REQUEST_ID = "p0s1";
export const THE_REQUEST = "the request";

/** What code makes of a sentence's figures, dates, quotations and links. No judge can overrule a fault. */
export interface Account {
  fault: string | undefined;
  /** The figures and dates that neither the evidence nor a formula gives. */
  unaccounted: string[];
  calculation: Calculation | undefined;
  /** The evidence, and the request too if something in the sentence comes only from that. */
  notes: Note[];
}

/**
 * `figures` stand in its reference, so that `check` can tell them from those of the sources. What is published of a request
 * is those figures alone, since the rest may be private.
 */
const requestAsNote = (text: string, figures: readonly string[] = []): Note => ({
  id: REQUEST_ID,
  source: THE_REQUEST,
  title: "",
  location: figures.map((each) => `“${each}”`).join(" "),
  headings: [],
  date: null,
  english: true,
  kind: "paragraph",
  text,
  lead: [],
  standsAlone: false,
  passage: text,
});

const withoutTheRequest = (worked: Worked): Worked => ({
  ...worked,
  operands: worked.operands.map(({ text, note }) => ({
    text,
    note: note.id === REQUEST_ID ? requestAsNote(text, [text]) : note,
  })),
});

/** A label may repeat a period or a product without citing it, and a walk-through the figures of its code. */
function furtherGrounds(claim: Claim, notes: readonly Note[], basis: Grounds): string {
  if (!isLabel(claim)) return notes.length === 0 ? (claim.code ?? "") : "";
  return [
    basis.task,
    ...new Set(basis.notes.flatMap((note) => [contextOf(note), subjectOf(note)])),
    groundsOf([...(claim.tableNotes ?? []), ...(claim.around ?? [])]),
  ].join("\n");
}

/** What is at hand of the documents that some evidence comes from, or of all where there is none. */
export function documentsBehind(evidence: readonly Note[], claim: Claim, { view, notes }: Grounds): string {
  const sources = new Set(evidence.map(({ source }) => source));
  const all = [...evidence, ...poolOf(claim), ...notes, ...(view?.notes.values() ?? [])];
  return groundsOf(all.filter(({ source }) => sources.size === 0 || sources.has(source)));
}

/** A report says once which year it is for, and not in each passage. */
const withoutReportingYears = (text: string, documents: () => string): string =>
  text.replace(FISCAL_YEAR, (name) =>
    yearsEndedIn(documents()).some((year) => year.endsWith(name.slice(-2))) ? "the year" : name,
  );

const CAPITALISED = /(?<=\p{Ll},? )\p{Lu}\p{Ll}+(?![\p{L}-])|^\p{Lu}\p{Ll}+(?=['’]s)/gu;
const NUMBER_WORD = new RegExp(`^${BELOW_A_HUNDRED}$`, "i");

/** Capitals and digits in one word, but for an amount such as "$3M". */
const NAME_WITH_DIGITS = /(?<![\p{L}\p{Sc}\d.,-])(?:\d{1,2}\p{Lu}|\p{Lu}{2,}-\d{1,2})(?![\p{L}\d-])/gu;

/** "3M", "COVID-19" and a character called Four are names, and no figures, if the documents have them so too. */
export function withoutNumberNames(text: string, documents: () => string): string {
  const isTitleCase = !/(?:^|\s)\p{Ll}{4}/u.test(text);
  const isName = (word: string): boolean =>
    NUMBER_WORD.test(word) && new RegExp(String.raw`\b\p{Ll}+,? ${word}\b`, "u").test(documents());
  const hasWord = (word: string): boolean => documents().match(NAME_WITH_DIGITS)?.includes(word) === true;
  const named = text.replace(NAME_WITH_DIGITS, (word) => (hasWord(word) ? "something" : word));
  if (isTitleCase) return named;
  return named.replace(CAPITALISED, (word) => (isName(word) ? "someone" : word));
}

/**
 * Holds a sentence against some evidence. `formulas` is given where a chat judge hears it: only such a judge can confirm
 * operands, tell whether "Q1" or "clause 9" is the right one, or see that a figure is the user's own and no fact.
 */
export function accountFor(
  claim: Claim,
  evidence: readonly Note[],
  basis: Grounds,
  formulas?: readonly string[],
): Account {
  const { text } = claim.sentence;
  const task = claim.request ?? basis.task;
  const request = formulas && task ? [requestAsNote(task)] : [];
  const { worked, faults } = workOut(formulas ?? [], [...evidence, ...request]);
  let behind: string | undefined;
  function documents(): string {
    behind ??= documentsBehind(evidence, claim, basis);
    return behind;
  }
  const statement = withoutNumberNames(statementIn(claim), documents);
  const prose = proseOf(
    formulas ? withoutReportingYears(withoutReferences(statement), documents) : statement,
    basis.language,
  );
  const ownScales = scalesIn(
    [claim.cell?.column, claim.cell?.row[0], claim.kind === "row" && text].filter(Boolean).join("\n"),
  );
  const gives = (each: Worked): boolean =>
    figuresIn(prose).some((figure) => givesFigure(each, figure, ownScales)) ||
    datesIn(prose).some((date) => givesDate(each, date.text));
  const used = worked.filter(gives);

  // A sentence that shows its arithmetic may have the "÷ 3" of an average, or the "× 100" of a percentage.
  const factorsIn = (words: string): string[] =>
    Array.from(words.matchAll(/(?:[÷×]|\s[/*x]) (\d+)\b/g), ([, factor = ""]) => factor);
  const isFactorOfAWorking = (figure: string): boolean =>
    factorsIn(prose).includes(figure) && used.some(({ working }) => factorsIn(working).includes(figure));

  function against(notes: readonly Note[]): Pick<Account, "fault" | "unaccounted"> {
    const grounds = `${groundsOf(notes)}\n${furtherGrounds(claim, evidence, basis)}`;
    const strays = straysIn(prose, notes, grounds, ownScales);
    const dates = strays.dates.filter((date) => !used.some((each) => givesDate(each, date)));
    const figures = strays.figures.filter(
      (figure) => !used.some((each) => givesFigure(each, figure, ownScales)) && !isFactorOfAWorking(figure.text),
    );
    const stray = faultOfStrays({ dates, figures }, evidence);
    const others = worked.filter((each) => !used.includes(each)).map(({ working }) => `Its formula gives ${working}.`);
    const remedy =
      [...faults, ...others].join(" ") || (formulas && evidence.length > 0 ? "No formula gives it either." : "");
    return {
      fault: brokenWording(text, evidence, grounds, formulas !== undefined) ?? (stray && `${stray} ${remedy}`.trim()),
      unaccounted: [...dates, ...figures.map((figure) => figure.text)],
    };
  }

  const own = against(evidence);
  const withRequest = own.fault && request.length > 0 ? against([...evidence, ...request]) : own;
  // With no evidence, all that a judge can pass a memo's own date as is a line that claims nothing.
  const undated = withoutOwnDate(text, claim);
  if (withRequest.fault && formulas && evidence.length === 0 && undated !== text)
    return accountFor({ ...claim, sentence: { ...claim.sentence, text: undated } }, evidence, basis, formulas);
  const operands = used.flatMap(({ operands }) => operands).filter(({ note }) => note.id === REQUEST_ID);
  const needsRequest = (own.fault && !withRequest.fault) || operands.length > 0;
  const given = [...new Set([...own.unaccounted, ...operands.map((operand) => operand.text)])];
  return {
    ...withRequest,
    calculation: calculationOf(used.map(withoutTheRequest), evidence),
    notes: [...evidence, ...(needsRequest ? [requestAsNote(given.join("; "), given)] : [])],
  };
}
