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

/** The claim's dates whose month, day and year the passages don't have together, in any spelling. */
export function strayDates(claim: string, passages: string): string[] {
  const stated = [...datesIn(passages), ...datesIn(withOrdinalsInDigits(withoutStutters(passages)))];
  // "03/04/2024" can be read either way round.
  for (const [text, a, b, year] of passages.matchAll(/\b(\d\d?)[./](\d\d?)[./](\d{4})\b/g)) {
    for (const [month, day] of [
      [a, b],
      [b, a],
    ]) {
      stated.push({ text, month: MONTHS[Number(month) - 1]?.slice(0, 3) ?? "", days: [Number(day)], year });
    }
  }
  return datesIn(claim)
    .filter(({ days, year }) => days.length > 0 || year)
    .filter(({ month, days, year }) => {
      const agreeing = stated.filter((date) => date.month === month && (!year || !date.year || date.year === year));
      return agreeing.length === 0 || !days.every((day) => agreeing.some((date) => date.days.includes(day)));
    })
    .map(({ text }) => text);
}
