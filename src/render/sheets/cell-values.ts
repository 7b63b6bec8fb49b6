import type { SheetCell } from "./tables.ts";

/** What a workbook stores for a cell: a text, or a number with the format that shows it. */
export interface StoredValue {
  value: string | number;
  format?: string;
}

const DAY = 86_400_000;
const DAY_ZERO = Date.UTC(1899, 11, 30);
/** Excel has no dates before 1900, and takes that for a leap year. */
const FIRST_DATE = "1900-03-01";

const quoted = (words: string): string => `"${words.replace(/["\\]/g, "")}"`;

/** As many decimals as were written, and thousands marked only where they were, so that a year stays a year. */
function digitsFormat(value: number, text: string): string {
  const written = /\d[\d,]*(?:\.\d+)?/.exec(text)?.[0] ?? "";
  const isScaled = Number(written.replaceAll(",", "")) !== Math.abs(value);
  const decimals = /\.(\d+)/.exec(isScaled ? String(value) : written)?.[1]?.length ?? 0;
  const whole = isScaled || written.includes(",") ? "#,##0" : "0";
  return decimals > 0 ? `${whole}.${"0".repeat(decimals)}` : whole;
}

function numberFormat(value: number, unit: string | undefined, text: string): string {
  const digits = digitsFormat(value, text);
  if (!unit) return digits;
  if (unit === "%") return `${digits}%`;
  if (/\p{Sc}$/u.test(unit)) return quoted(unit) + digits;
  if (/^[A-Z]{3}$/.test(unit)) return quoted(`${unit} `) + digits;
  return `[=1]${digits}${quoted(` ${unit.replace(/s$/, "")}`)};${digits}${quoted(` ${unit}`)}`;
}

export function storedValue({ text, typed: { kind, value, unit } }: SheetCell): StoredValue {
  if (kind === "date" && String(value) >= FIRST_DATE)
    return { value: (Date.parse(String(value)) - DAY_ZERO) / DAY, format: "d mmm yyyy" };
  if (typeof value !== "number") return { value: text };
  const format = numberFormat(value, unit, text);
  return {
    value: unit === "%" ? Number((value / 100).toPrecision(15)) : value,
    format: value < 0 && text.includes("(") ? `${format};(${format})` : format,
  };
}

/** About how many characters a cell shows. A number that doesn't fit its column is shown as "####". */
export function shownLength({ text, typed: { kind, value, unit = "" } }: SheetCell): number {
  if (kind === "date") return "28 Feb 2000".length;
  return typeof value === "number"
    ? Math.max(text.length, `${unit} ${value.toLocaleString("en")}`.length)
    : text.length;
}
