import { splitSentences } from "../../../../text/sentences.ts";
import { parseDate } from "../../date.ts";
import { unitIn } from "../../tables/units.ts";
import { withoutMarks } from "./marks.ts";

const YEAR = /\b(?:19|20)\d\d\b/;
const ONLY_YEARS = /^(?:19|20)\d\d(?: ?[-–—/] ?(?:\d\d){1,2})?:?$/;
/** A day with its month and year, in either order. */
const DAY = /(?:\p{L}{3,}\.? \d\d?,|\d\d?\.? \p{L}{3,}) (?:19|20)\d\d\b/u;
const STATED_PERIOD = new RegExp(String.raw`\b(?:as (?:of|at)|at|(?:\p{L}+ months|\p{L}+) ended) ${DAY.source}`, "iu");
const LONGEST_PERIOD = 60;
const MOST_YEARS_APART = 10;

export const hasYear = (text: string): boolean => YEAR.test(text);
/** A year or a range of years, and nothing else. */
export const isYear = (text: string): boolean => ONLY_YEARS.test(withoutMarks(text));

/** Whether there are several, each a few years from the one before, as over the columns of a table. */
export const areSuccessiveYears = (years: readonly string[]): boolean =>
  years.length > 1 &&
  years.slice(1).every((year, at) => Math.abs(Number(year) - Number(years[at])) <= MOST_YEARS_APART);

/** "Year ended December 31,", which a year below completes. */
export function endsInDay(text: string): boolean {
  const day = /(?:\p{L}{3,}\.? \d\d?|\d\d?\.? \p{L}{3,})(?=,?$)/u.exec(withoutMarks(text))?.[0];
  return day !== undefined && parseDate(`${day} 2000`) !== null;
}

/** The time of a table, where the sentence before it gives just one: "… at December 31, 2018 were as follows:". */
export function periodInIntroduction(text: string): string | undefined {
  const sentence = text.slice(splitSentences(text).at(-1)?.start ?? 0);
  const years = new Set(sentence.match(new RegExp(YEAR, "g")));
  return sentence.endsWith(":") && years.size === 1 ? STATED_PERIOD.exec(sentence)?.[0] : undefined;
}

/** The day in a column's name, or else its year. */
export const periodIn = (name: string): string => (DAY.exec(name) ?? YEAR.exec(name))?.[0] ?? "";

function withoutUnit(text: string): string {
  const unit = unitIn(text);
  return unit ? text.replace(unit, "").replace("()", "").trim() : text;
}

/** The period that a line names, if it names nothing else: "2018:", "Year ended December 31, 2018 (Millions)". */
export function asPeriod(text: string): string | undefined {
  if (!hasYear(text)) return undefined;
  const period = withoutUnit(text).replace(/:$/, "");
  const bare = withoutMarks(period);
  const day = DAY.exec(bare)?.[0];
  const isDay = day !== undefined && bare.endsWith(day) && parseDate(day) !== null;
  return bare.length <= LONGEST_PERIOD && (isYear(bare) || isDay) ? period : undefined;
}

/** Where periods are stacked, the first may stand in the header. It is taken out, since it doesn't hold for all rows. */
export function takeFirstPeriod(header: readonly string[][]): { header: string[][]; period: string | undefined } {
  const dated = new Set(header.flat().filter(hasYear));
  const [name = ""] = dated;
  if (dated.size !== 1) return { header: [...header], period: undefined };
  const unit = unitIn(name);
  const rest = unit ? `(${unit})` : "";
  return {
    header: header
      .map((tier) => tier.map((each) => (each === name ? rest : each)))
      .filter((tier) => tier.some(Boolean)),
    period: withoutUnit(name),
  };
}

/** The movements between two balances, such as "Balance at 31 March 2024", are those of the time between them. */
export function withTimeBetweenBalances(rows: readonly string[][]): string[][] {
  const labels = rows.map(([label = ""]) => label);
  const dated = labels.flatMap((label, at) => (hasYear(label) ? { at, label, day: DAY.exec(label)?.[0] ?? "" } : []));
  const balances = dated.filter(({ day }) => day !== "");
  return rows.map(([label = "", ...values], at) => {
    const opening = balances.findLast((balance) => balance.at <= at);
    const closing = balances.find((balance) => balance.at >= at);
    if (!opening || !closing || hasYear(label) || !values.some(Boolean)) return [label, ...values];
    const isSameItem = opening.label.slice(0, 4) === closing.label.slice(0, 4) && !label.includes(closing.day);
    const isLater = (parseDate(opening.day) ?? "9") < (parseDate(closing.day) ?? "");
    const time = isSameItem && isLater ? `${opening.day} to ${closing.day}` : "";
    return [[time, label].filter(Boolean).join(" > "), ...values];
  });
}
