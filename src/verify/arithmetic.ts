import { FormulaError } from "./operands.ts";
import { converted } from "./units.ts";

const DAY = 86_400_000;

export interface Value {
  value: number;
  unit?: string | undefined;
  isDate?: true | undefined;
}

export function fail(reason: string): never {
  throw new FormulaError(reason);
}

const numbers = (values: readonly Value[]): number[] =>
  values.map(({ value, isDate }) =>
    isDate ? fail("a date can only go into days, months, years, after, dayAfter or dayBefore") : value,
  );

const dates = (values: readonly Value[]): Date[] =>
  values.map(({ value, isDate }) => (isDate ? new Date(value) : fail("it needs a date there")));

function total(values: readonly Value[]): Value {
  const [unit, ...others] = new Set(values.flatMap((each) => each.unit ?? []));
  const other = others.find((each) => converted(1, each, unit ?? "") !== 1);
  if (other) fail(`it adds ${unit} to ${other}: convert one first`);
  return { value: numbers(values).reduce((sum, value) => sum + value, 0), unit };
}

const ofTwo =
  (work: (a: number, b: number) => number) =>
  (values: Value[]): Value => {
    const [a = NaN, b = NaN] =
      values.length === 2 ? numbers(values) : fail("a function has the wrong number of operands");
    return { value: work(a, b) };
  };

function between(values: Value[], unit: "day" | "month" | "year"): Value {
  const [from, to] = dates(values);
  if (!from || !to || values.length > 2) return fail("it needs two dates");
  const months =
    (to.getUTCFullYear() - from.getUTCFullYear()) * 12 +
    to.getUTCMonth() -
    from.getUTCMonth() +
    (to.getUTCDate() - from.getUTCDate()) / 31;
  const lengths = { day: (to.getTime() - from.getTime()) / DAY, month: months, year: months / 12 };
  return { value: lengths[unit], unit };
}

function after([start, duration]: Value[]): Value {
  const [date] = dates(start ? [start] : []);
  if (!date || !duration?.unit) return fail("after needs a date, and a duration with its unit");
  const size = (unit: string): number =>
    converted(duration.value, duration.unit ?? "", unit) ?? fail("that is no duration");
  const inMonths = ["month", "quarter", "year", "decade"].includes(duration.unit);
  return {
    value: inMonths ? date.setUTCMonth(date.getUTCMonth() + size("month")) : date.getTime() + size("day") * DAY,
    isDate: true,
  };
}

/** The only way for a constant into a formula. */
export const FUNCTIONS = new Map<string, (values: Value[]) => Value>([
  ["sum", total],
  ["average", (values) => ({ ...total(values), value: total(values).value / values.length })],
  ["percent", ofTwo((part, whole) => (100 * part) / whole)],
  ["change", ofTwo((old, now) => (100 * (now - old)) / Math.abs(old))],
  ["percentOf", ofTwo((rate, amount) => (rate * amount) / 100)],
  ["days", (values) => between(values, "day")],
  ["months", (values) => between(values, "month")],
  ["years", (values) => between(values, "year")],
  ["after", after],
  ["dayAfter", (values) => after([...values.slice(0, 1), { value: 1, unit: "day" }])],
  ["dayBefore", (values) => after([...values.slice(0, 1), { value: -1, unit: "day" }])],
]);

export const OPERATORS = new Map<string, { sign: string; rank: number; work(a: Value, b: Value): Value }>([
  ["+", { sign: "+", rank: 1, work: (a, b) => total([a, b]) }],
  ["-", { sign: "−", rank: 1, work: (a, b) => total([a, { ...b, value: -b.value }]) }],
  ["*", { sign: "×", rank: 2, work: (a, b) => ofTwo((x, y) => x * y)([a, b]) }],
  ["/", { sign: "÷", rank: 2, work: (a, b) => ofTwo((x, y) => x / y)([a, b]) }],
]);

/** What a reader knows better than a function's name. */
export const SPELLED_OUT = new Map<string, (parts: string[]) => string>([
  ["sum", (parts) => parts.join(" + ")],
  ["average", (parts) => `(${parts.join(" + ")}) ÷ ${parts.length}`],
  ["percent", ([part, whole]) => `${part} ÷ ${whole} × 100`],
  ["change", ([old = "", now]) => `(${now} − ${old}) ÷ ${old.replace(/^\(−(.*)\)$/, "$1")} × 100`],
]);
