import { withOrdinalsInDigits, withoutStutters } from "./number-words.ts";

export const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);

const MONTH = `(${MONTHS.join("|")}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\\b\\.?)(?![a-z])`;
const DAY = String.raw`(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\w%]|[.,]\d)`;
const DAYS = `${DAY}(?:(?:\\s?[–-]\\s?| and | to )${DAY})?`;
const DATE = new RegExp(
  String.raw`(?:(?<![\w.,$])${DAYS}(?:(?: day)? of)? )?\b${MONTH}(?: (?:the )?${DAYS})?(?:,? (\d{4})\b)?`,
  "g",
);

export interface Day {
  text: string;
  month: string;
  days: number[];
  year: string | undefined;
}

const spelledOut = (text: string): string =>
  text.replace(
    /\b(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?(?!\d)/g,
    (_, year, month, day = "") => `${day} ${MONTHS[month - 1]} ${year}`,
  );

export function datesIn(text: string): Day[] {
  return Array.from(spelledOut(text).matchAll(DATE), ([whole, first, second, month = "", third, fourth, year]) => ({
    text: whole,
    month: month.slice(0, 3),
    days: [first, second, third, fourth].filter(Boolean).map(Number),
    year,
  }));
}

/** The text with each date cut down to its year. */
export const withoutDays = (text: string): string =>
  spelledOut(text).replace(DATE, (date) => /\d{4}$/.exec(date)?.[0] ?? "");

/** "FY22", "fiscal 2022" or "FY2021/22". The last two digits are those of the year in which it ends. */
export const FISCAL_YEAR = /\b(?:FY ?['’]?|[Ff]iscal (?:year )?)(?:\d\d){1,2}(?:[/–-](?:\d\d){1,2})?\b/g;

/** The years that a text gives as in "the year ended December 31, 2022". */
export const yearsEndedIn = (text: string): string[] =>
  Array.from(text.matchAll(/\b(?:years?|weeks|months) end(?:ed|ing)\s.{0,24}?\b(\d{4})\b/gis), ([, year = ""]) => year);

const IN_DIGITS = /\b(\d\d?)[./](\d\d?)[./](\d{4})\b/g;
const AS_IN_A_SHEET = new RegExp(String.raw`\b(\d\d?)-${MONTH}-(\d\d)?(\d\d)\b`, "g");

/** "03/04/2024" can be read either way round. */
const readingsOf = (first: string, second: string, year: string): string[] =>
  [
    [first, second],
    [second, first],
  ].flatMap(([day, month]) => (Number(month) <= 12 ? `${day} ${MONTHS[Number(month) - 1]} ${year}` : []));

/** A claim with each date that is in digits spelled out, in the reading that the passages have, if they have one. */
export const withDatesSpelled = (claim: string, passages: string): string =>
  withoutHyphenatedDates(claim).replace(IN_DIGITS, (date, first, second, year) => {
    const readings = readingsOf(first, second, year);
    return readings.find((reading) => strayDates(reading, passages).length === 0) ?? readings[0] ?? date;
  });

export const withoutHyphenatedDates = (text: string): string =>
  text.replace(AS_IN_A_SHEET, (_, day, month, century = "20", year) => `${day} ${month} ${century}${year}`);

/** The claim's dates whose month, day and year the passages don't have together, in any spelling. */
export function strayDates(claim: string, passages: string): string[] {
  const inDigits = Array.from(passages.matchAll(IN_DIGITS), ([, first = "", second = "", year = ""]) =>
    readingsOf(first, second, year),
  );
  const stated = [
    withoutHyphenatedDates(passages),
    withOrdinalsInDigits(withoutStutters(passages)),
    ...inDigits.flat(),
  ].flatMap(datesIn);
  return datesIn(claim)
    .filter(({ days, year }) => days.length > 0 || year)
    .filter(({ month, days, year }) => {
      const agreeing = stated.filter((date) => date.month === month && (!year || !date.year || date.year === year));
      return agreeing.length === 0 || !days.every((day) => agreeing.some((date) => date.days.includes(day)));
    })
    .map(({ text }) => text);
}
