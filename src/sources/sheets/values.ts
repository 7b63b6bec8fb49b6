/** How a column writes its numbers: "1,200.50" or "1.200,50". */
export type Notation = "point" | "comma";

const TYPED =
  /^([(\-−–+]?)\s*(\p{Sc}|\p{Lu}{2}\p{Sc}|\p{Lu}{3}(?=[ \d]))?\s*([(\-−–]?)(\d(?:[\d.,'’\s]*\d)?|[.,]\d+)(?:[.,]-)?\s*(\)?)\s*(\p{Sc}|%|\p{Lu}{3})?\s*([)-]?)$/u;

/** The marks of notes after a figure. After a bare 10, raised digits are an exponent. */
const NOTE_MARKS = /(?<=[\d%)\p{Sc}])(?<!(?<![\d.,])10) ?(?:[¹²³⁰-⁾ᵃ-ᶻʰ-ˣ*†‡][, ]?|\(\w\)|\[\w\])+$/u;
/** Only beside a currency sign is "m" sure to be a million. */
const SCALED_AMOUNT = /^(.*\p{Sc}.*\d) ?(k|m|mn|b|bn)(\)?)$/iu;
const SCALES: Record<string, number> = { k: 1e3, m: 1e6, mn: 1e6, b: 1e9, bn: 1e9 };
const FULL_WIDTH = /[\uff01-\uffe6]+/g;
const DURATION = /^(-?)(\d+):([0-5]\d)(?::([0-5]\d))?$/;
/** Could be either a whole number in thousands or one with three decimals. */
export const READS_BOTH_WAYS = /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/;
/** A year of two digits is in the last century from here on, and from `doubtful` on it could be in either. */
const SHORT_YEARS = { lastCentury: 50, doubtful: 30 };

/** The notation that a cell's digits can only be in, if they tell. "1.200" and "12" don't. */
export function notationOf(cell: string): Notation | undefined {
  const digits = TYPED.exec(cell)?.[4]?.replace(/['’\s]/g, "") ?? "";
  const point = valueIn(digits, "point");
  const comma = valueIn(digits, "comma");
  if ((point === undefined) === (comma === undefined)) return undefined;
  return point === undefined ? "comma" : "point";
}

/** The notation that most of some cells can only be in. */
export function notationOfMost(cells: readonly string[]): Notation | undefined {
  const lead = cells.reduce((sum, cell) => sum + { point: 1, comma: -1, neither: 0 }[notationOf(cell) ?? "neither"], 0);
  if (lead === 0) return undefined;
  return lead > 0 ? "point" : "comma";
}

/** A column with three decimals would have "950.000", and one with as few as needed "1.2". So "1.200" beside "950" is in thousands. */
export function notationOfWholeNumbers(cells: readonly string[]): Notation | undefined {
  const padded = cells.find((cell) => READS_BOTH_WAYS.test(cell) && /0\D*$/.test(cell));
  if (!padded || !cells.some((cell) => /^\D*[1-9]\d{0,2}\D*$/.test(cell))) return undefined;
  return /\d\.\d/.test(padded) ? "comma" : "point";
}

/** "7:30" is 7.5. */
export function hoursIn(cell: string): number | undefined {
  const [whole, sign, hours, minutes, seconds = 0] = DURATION.exec(cell) ?? [];
  return whole ? (sign ? -1 : 1) * (Number(hours) + Number(minutes) / 60 + Number(seconds) / 3600) : undefined;
}

function valueIn(digits: string, notation: Notation): number | undefined {
  const plain = notation === "point" ? digits : digits.replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));
  return /^(?:\d*|[1-9]\d{0,2}(?:,\d\d,\d{3}|,\d{3})+)(?:\.\d+)?$/.test(plain) && plain
    ? Number(plain.replaceAll(",", ""))
    : undefined;
}

/** A figure as people type it: "1.200,50 €", "(5,207)", "12%". A percentage stays 12. */
export function numberIn(marked: string, notation: Notation): { value: number; unit: string } | undefined {
  const cell = marked.replace(NOTE_MARKS, "").replace(FULL_WIDTH, (characters) => characters.normalize("NFKC"));
  const [, amount, scale = "", bracket] = SCALED_AMOUNT.exec(cell) ?? [];
  const unscaled = amount && numberIn(amount + bracket, notation);
  if (unscaled) return { ...unscaled, value: unscaled.value * (SCALES[scale.toLowerCase()] ?? 1) };
  if (/^-?\d(?:\.\d+)?e[+-]?\d\d?$/i.test(cell)) return { value: Number(cell), unit: "" };
  const [, sign, before, inner, typed = "", , after, last] = TYPED.exec(cell) ?? [];
  // Leading zeros make an identifier, and so do spaces that part no thousands.
  if (/^0\d|['’\s](?!\d{3}(?!\d))/.test(typed)) return undefined;
  const value = valueIn(typed.replace(/['’\s]/g, ""), notationOf(cell) ?? notation);
  if (value === undefined) return undefined;
  return { value: /[(\-−–]/.test(`${sign}${inner}`) || last === "-" ? -value : value, unit: before ?? after ?? "" };
}

const NUMERIC_DATE = /^(\d{1,4})([./-])(\d\d?)\2(\d{1,4})((?:[ T]\d.*)?)$/;
const NAMED_DATE =
  /^(?=.*\d{4})(?:\d\d?[ -])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ -](?:\d\d?,? )?\d{4}$/i;

export function hasDoubtfulCentury(cell: string): boolean {
  const [, first = "", , , last = ""] = NUMERIC_DATE.exec(cell) ?? [];
  return first.length < 3 && last.length === 2 && Number(last) >= SHORT_YEARS.doubtful;
}

/** A column of dates as YYYY-MM-DD. "ambiguous" where no cell tells the day from the month, and undefined for any other column. */
export function datesIn(cells: readonly string[]): (string | undefined)[] | "ambiguous" | undefined {
  const filled = cells.filter(Boolean);
  if (filled.filter((cell) => NUMERIC_DATE.test(cell) || NAMED_DATE.test(cell)).length <= filled.length / 2)
    return undefined;
  const parts = cells.map((cell) => NUMERIC_DATE.exec(cell));
  const endsInYear = parts.flatMap((each) => (each && (each[1]?.length ?? 0) < 3 ? [each] : []));
  const dayFirst = endsInYear.some(([, first, mark]) => Number(first) > 12 || mark === ".");
  const monthFirst = endsInYear.some(([, , , second]) => Number(second) > 12);
  if (endsInYear.some(([, first, , second]) => Number(first) !== Number(second)) && dayFirst === monthFirst)
    return "ambiguous";
  const two = (number: string): string => number.padStart(2, "0");
  return cells.map((cell, at) => {
    if (NAMED_DATE.test(cell)) return new Date(`${cell} UTC`).toJSON()?.slice(0, 10);
    const [whole, a = "", , b = "", c = "", time] = parts[at] ?? [];
    if (!whole) return undefined;
    const century = Number(c) < SHORT_YEARS.lastCentury ? "20" : "19";
    const year = c.length === 2 ? century + c : c;
    return (
      (a.length > 2 ? [a, two(b), two(c)] : monthFirst ? [year, two(a), two(b)] : [year, two(b), two(a)]).join("-") +
      time
    );
  });
}
