import { isForeign } from "./tags.ts";

/** How one language writes numbers and months. All of it comes from the runtime's own locale data. */
interface Notation {
  decimal: string;
  /** "Milliarden" and "億", in lower case, with what each multiplies by. */
  scales: Map<string, number>;
  /** Each form of a month's name, in lower case, with the English one. */
  months: Map<string, string>;
}

const notations = new Map<string, Notation>();

function readNotation(language: string): Notation {
  const numbers = (options: Intl.NumberFormatOptions, value: number): Intl.NumberFormatPart[] =>
    new Intl.NumberFormat(language, { ...options, numberingSystem: "latn" }).formatToParts(value);
  const valueIn = (parts: { type: string; value: string }[], type: string): string =>
    parts.find((part) => part.type === type)?.value.toLowerCase() ?? "";

  const scales = new Map<string, number>();
  for (const compactDisplay of ["long", "short"] as const) {
    for (let power = 12; power >= 3; power--) {
      // These take the different plural forms.
      for (const count of [1, 1.5, 2, 3, 5]) {
        const parts = numbers({ notation: "compact", compactDisplay }, count * 10 ** power);
        const word = parts.flatMap(({ type, value }) => (type === "compact" ? value.toLowerCase() : [])).join(" ");
        const isOwnPower = valueIn(parts, "integer") === String(Math.floor(count));
        if (isOwnPower && word && !/^[a-z]$/.test(word)) scales.set(word, 10 ** power);
      }
    }
  }
  const months = new Map<string, string>();
  for (let month = 0; month < 12; month++) {
    const name = (tag: string, options: Intl.DateTimeFormatOptions): string =>
      new Intl.DateTimeFormat(tag, { ...options, month: "long", calendar: "gregory", timeZone: "UTC" })
        .formatToParts(Date.UTC(2001, month, 15))
        .find(({ type }) => type === "month")?.value ?? "";
    for (const form of [name(language, {}), name(language, { day: "numeric" })])
      if (/^\D+$/.test(form)) months.set(form.toLowerCase(), name("en", {}));
  }
  return { decimal: valueIn(numbers({}, 1.5), "decimal"), scales, months };
}

const anyOf = (words: Iterable<string>): string =>
  [...words]
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"))
    .join("|") || "(?!)";

/** Unicode keeps the digits of each script in order, in a run of its own that starts at zero. */
function westernDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

const twoDigits = (number: string): string => number.padStart(2, "0");
const ENGLISH_MONTH = new Intl.DateTimeFormat("en", { month: "long", timeZone: "UTC" });

function withEnglishDates(text: string, { months }: Notation): string {
  const monthName = (number: string): string => ENGLISH_MONTH.format(Date.UTC(2001, Number(number) - 1));
  // A name counts only beside a number: "mars" and "mai" are other words too.
  const named = new RegExp(
    String.raw`(?:(?<![\d.,])(\d\d?)(?:\.|er|º|°)? (?:de )?)?(?<!\p{L})(${anyOf(months.keys())})(?!\p{L})(?: (?:del? )?(\d{4}))?`,
    "giu",
  );
  return text
    .replace(/(?:(\d{4})\s?[年년]\s?)?(1[0-2]|0?[1-9])\s?[月월](?:\s?(\d\d?)\s?[日号일])?/g, (_, year, month, day) =>
      [" ", day, monthName(month), year, " "].filter(Boolean).join(" "),
    )
    .replace(/\b(\d\d?)\.(1[0-2]|0?[1-9])\.(\d{4})\b/g, (_, day, month, year) =>
      [year, twoDigits(month), twoDigits(day)].join("-"),
    )
    .replace(named, (whole, day, name, year) =>
      day || year ? [day, months.get(name.toLowerCase()), year].filter(Boolean).join(" ") : whole,
    );
}

/** "2.2 billion" rather than its digits, so that the rules still see that it is rounded. */
function inEnglish(value: number): string {
  const scale = Object.entries({ trillion: 1e12, billion: 1e9, million: 1e6 }).find(([, size]) => value >= size);
  return scale ? `${Number((value / scale[1]).toPrecision(15))} ${scale[0]}` : String(Number(value.toPrecision(15)));
}

/**
 * The text with its numbers and dates as English writes them, which is all that the rules can read: German
 * "2,2 Milliarden" and Japanese "22億" become "2.2 billion". It is for checking, and is never shown.
 */
export function inEnglishNotation(text: string, language: string | undefined): string {
  if (!isForeign(language)) return text;
  const notation = notations.get(language) ?? readNotation(language);
  notations.set(language, notation);
  const { decimal, scales } = notation;
  const plain = text
    .replace(/(?![0-9])\p{Nd}/gu, westernDigit)
    .replace(/(?<=\d)[٫．](?=\d)/g, decimal)
    .replace(/(?<=\d)[٬，](?=\d{3}(?!\d))/g, "");
  const grouped = String.raw`(?<![\d.,])[1-9]\d{0,2}(?:[\s'’${decimal === "," ? "." : ","}]\d{3})+(?!\d)`;
  let numbers = withEnglishDates(plain, notation).replace(new RegExp(grouped, "g"), (all) => all.replace(/\D/g, ""));
  // Where the comma is the decimal mark, "1,500" is one and a half. But nobody ends a fraction in three zeros.
  if (decimal === ",") numbers = numbers.replace(/(?<![\d,])(\d+),(?!000(?!\d))(\d+)(?!,?\d)/g, "$1.$2");

  const part = String.raw`(\d[\d,]*(?:\.\d+)?)\s?(千?)(${anyOf(scales.keys())})(?![\p{Ll}\p{M}])`;
  // Chinese, Japanese and Korean add parts up: "1万6000" is 16,000.
  const sum = new RegExp(String.raw`(?:${part})+(?:(?<=\p{Lo})\d+)?`, "giu");
  const summed = numbers.replace(sum, (whole) => {
    const parts = Array.from(
      whole.matchAll(new RegExp(part, "giu")),
      ([, digits = "", thousand, word = ""]) =>
        Number(digits.replaceAll(",", "")) * (thousand ? 1000 : 1) * (scales.get(word.toLowerCase()) ?? 1),
    );
    return `${inEnglish(parts.reduce((total, each) => total + each, Number(/\d*$/.exec(whole)?.[0])))} `;
  });
  // They also write digits where English has "a day" or "both".
  return summed.replace(/(?<![\d.,])[12](?=\p{Lo})/gu, (digit) => (digit === "1" ? " one " : " two "));
}
