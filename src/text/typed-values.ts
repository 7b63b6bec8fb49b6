import { de, en, es, fr, nl, type ParsedResult, pt } from "chrono-node";

export interface TypedValue {
  /** A date is YYYY-MM-DD. "12.5%" is 12.5, with the unit "%". */
  value: string | number | string[];
  /** A currency as it is written, a unit of time in the plural, or "%". */
  unit?: string;
  kind: "text" | "number" | "date" | "list";
}

type Reader = (text: string) => TypedValue | undefined;

/** A spreadsheet keeps no more digits than this. */
const MOST_DIGITS = 15;
const LONGEST_VALUE = 60;

const DIGITS = /^(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?$/;
/** A long run of digits with no separator is more likely a phone number or an id than a quantity. */
const PHONE_OR_ID = /^(?:\+\d{7,}|\d{10,})$/;

function wordFor(value: number, part: string, options: Intl.NumberFormatOptions): string {
  const parts = new Intl.NumberFormat("en", options).formatToParts(value);
  return parts.find(({ type }) => type === part)?.value.toLowerCase() ?? "";
}

const scalesIn = (compactDisplay: "long" | "short"): [string, number][] =>
  [3, 6, 9, 12].map((power) => [wordFor(10 ** power, "compact", { notation: "compact", compactDisplay }), power]);

/** "million", with its power of ten. */
const SCALES = new Map(scalesIn("long"));
/** Only beside a currency is "5m" five million. */
const MONEY_SCALES = new Map([...SCALES, ...scalesIn("short"), ["bn", 9]]);

/** "day" and "days", each with its plural. */
const TIME_UNITS = new Map(
  ["second", "minute", "hour", "day", "week", "month", "year"].flatMap((unit) => {
    const name = (count: number): string => wordFor(count, "unit", { style: "unit", unit, unitDisplay: "long" });
    return [1, 2].map((count): [string, string] => [name(count), name(2)]);
  }),
);

const CURRENCY_CODES = new Set(Intl.supportedValuesOf("currency"));
const isCurrency = (word: string): boolean => /^[A-Z]{0,3}\p{Sc}$/u.test(word) || CURRENCY_CODES.has(word);

/** Takes off a sign, or the brackets that accounts put around a loss. */
function splitSign(text: string): { sign: number; rest: string } {
  if (/^\(.*\)$/.test(text)) return { sign: -1, rest: text.slice(1, -1) };
  return { sign: /^[-−–]/.test(text) ? -1 : 1, rest: text.replace(/^[-−–+]/, "") };
}

function readQuantity(text: string, scales: ReadonlyMap<string, number>): number | undefined {
  const { sign, rest } = splitSign(text);
  const [, digits = "", word = ""] = /^([\d,.]+) ?(\p{L}*)$/u.exec(rest) ?? [];
  const power = word ? scales.get(word.toLowerCase()) : 0;
  if (power === undefined || !DIGITS.test(digits) || digits.replace(/\D/g, "").length > MOST_DIGITS) return undefined;
  // As an exponent, since 1.1 * 1e6 is not exactly 1,100,000. Adding zero turns -0 into 0.
  return sign * Number(`${digits.replaceAll(",", "")}e${power}`) + 0;
}

const readNumber: Reader = (text) => {
  const bare = text.replace(/ ?%(\)?)$/, "$1");
  const value = PHONE_OR_ID.test(text) ? undefined : readQuantity(bare, SCALES);
  if (value === undefined) return undefined;
  return bare === text ? { value, kind: "number" } : { value, unit: "%", kind: "number" };
};

const readAmount: Reader = (text) => {
  const { sign, rest } = splitSign(text);
  const { unit = "", figure = "" } =
    /^(?<unit>[A-Z]{0,3}\p{Sc}|[A-Z]{3}) ?(?<figure>.+)$/u.exec(rest)?.groups ??
    /^(?<figure>.+?) ?(?<unit>[A-Z]{0,3}\p{Sc}|[A-Z]{3})$/u.exec(rest)?.groups ??
    {};
  const value = isCurrency(unit) ? readQuantity(figure, MONEY_SCALES) : undefined;
  if (value === undefined || (sign < 0 && value < 0)) return undefined;
  return { value: sign * value + 0, unit, kind: "number" };
};

const readDuration: Reader = (text) => {
  const [, figure = "", word = ""] = /^([\d,.]+) (\p{L}+)$/u.exec(text) ?? [];
  const value = readQuantity(figure, SCALES);
  const unit = TIME_UNITS.get(word.toLowerCase());
  return value === undefined || unit === undefined ? undefined : { value, unit, kind: "number" };
};

const DATE_PARSERS = [en.strict, en.GB, de.strict, fr.strict, es.strict, pt.strict, nl.strict];

/** The day that a reading names, if it covers the whole text and has no time. */
function wholeDay({ start, end, text }: ParsedResult, whole: string): string | undefined {
  const units = (["year", "month", "day"] as const).filter((unit) => start.isCertain(unit));
  if (text !== whole || end || units.length < 3 || start.isCertain("hour")) return undefined;
  const numbers = units.map((unit) => start.get(unit));
  // The parser also works out "2 days after 1 March 2027", and takes "1 March 27" for a year of its choice.
  const isAsWritten = (whole.match(/\d+/g) ?? []).every((digits) => numbers.includes(Number(digits)));
  return isAsWritten ? numbers.map((number) => String(number).padStart(2, "0")).join("-") : undefined;
}

const readDate: Reader = (text) => {
  if (!/(?<!\d)[12]\d{3}(?!\d)/.test(text)) return undefined;
  const readings = DATE_PARSERS.flatMap((parser) => parser.parse(text));
  const [value, ...others] = new Set(readings.flatMap((reading) => wholeDay(reading, text) ?? []));
  return value === undefined || others.length > 0 ? undefined : { value, kind: "date" };
};

const READERS = new Map<string, Reader>([
  ["number", readNumber],
  ["amount", readAmount],
  ["duration", readDuration],
  ["date", readDate],
]);

/**
 * Reads a cell whose whole text is one date, number, amount or duration. Anything else stays text, so that no
 * qualification is lost. With a column's `type`, only that type is tried.
 */
export function typedValue(text: string, type?: string): TypedValue {
  if (type === "list") return { value: text.split("; ").flatMap((item) => item.trim() || []), kind: "list" };
  const plain = text.trim().replace(/\s+/g, " ");
  for (const [name, read] of READERS) {
    const typed = (type ?? name) === name && plain.length <= LONGEST_VALUE && read(plain);
    if (typed) return typed;
  }
  return { value: text, kind: "text" };
}
