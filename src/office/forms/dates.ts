import type { Entry } from "./form.ts";

const DAY = 86_400_000;
const DAYS_FROM_1900_TO_1970 = 25_569;
/** Excel counts a 29 February 1900 that never was, so its earlier days are off by one. */
const FIRST_TRUE_DAY = 61;

/** An entry's date, with its number in Excel's calendar. Nothing if it has none, or one that Office can't hold. */
export function entryDate({ value }: Entry): { iso: string; serial: number } | undefined {
  if (!value || !("date" in value)) return undefined;
  const date = new Date(`${value.date}T00:00:00Z`);
  const serial = date.getTime() / DAY + DAYS_FROM_1900_TO_1970;
  if (serial >= FIRST_TRUE_DAY && date.toISOString().startsWith(`${value.date}T`)) return { iso: value.date, serial };
  return undefined;
}
