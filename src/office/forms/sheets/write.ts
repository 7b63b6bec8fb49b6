import { isDateFormat } from "numfmt";
import { formatted } from "../../../sources/readers/xlsx/values.ts";
import type { XmlElement } from "../../xml.ts";
import { entryDate } from "../dates.ts";
import type { Entry } from "../form.ts";
import type { Position } from "./ranges.ts";
import type { Sheet } from "./sheet.ts";
import type { Workbook } from "./workbook.ts";

/** `numberFormat` is set where the cell's own would not show the number as it was given. */
type Figure = { number: number; numberFormat?: string };

const MOST_CHARACTERS = 32_767;
const DAYS_FROM_1900_TO_1904 = 1462;
const BEGINS_LIKE_FORMULA = /^[=+\-@]/;

export function writeAnswer(workbook: Workbook, sheet: Sheet, position: Position, entry: Entry): void {
  const style = sheet.style(position);
  const format = workbook.styles.formats[style] ?? "General";
  const figure = format === "@" ? undefined : (asDate(workbook, entry, format) ?? asNumber(entry, format));
  if (!figure) {
    writeText(workbook, sheet, position, entry.text ?? "");
    return;
  }
  const cell = emptied(sheet.ensureCell(position));
  cell.append(cell.create("v").setText(String(figure.number)));
  cell.set("s", workbook.styles.derive(style, { numberFormat: figure.numberFormat }));
}

/** As an inline string, which is never read as a formula, and leaves the shared strings as they are. */
export function writeText(workbook: Workbook, sheet: Sheet, position: Position, text: string): void {
  const cell = emptied(sheet.ensureCell(position));
  if (!text) return;
  const fitting = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text;
  // Excel reads _x0041_ as "A", unless its first underscore is itself written that way.
  const stored = fitting.replace(/_(?=x[\dA-F]{4}_)/gi, "_x005F_");
  cell.set("t", "inlineStr");
  cell.append(cell.create("is", {}, [cell.create("t", { "xml:space": "preserve" }).setText(stored)]));
  if (BEGINS_LIKE_FORMULA.test(text)) cell.set("s", workbook.styles.derive(sheet.style(position), { quote: true }));
}

function emptied(cell: XmlElement): XmlElement {
  cell.set("t", undefined);
  cell.set("vm", undefined);
  return cell.setText("");
}

function asDate({ startsIn1904 }: Workbook, entry: Entry, format: string): Figure | undefined {
  const date = entryDate(entry);
  if (!date) return undefined;
  const number = date.serial - (startsIn1904 ? DAYS_FROM_1900_TO_1904 : 0);
  if (number < 0) return undefined;
  return isDateFormat(format) ? { number } : { number, numberFormat: "yyyy-mm-dd" };
}

function asNumber({ value }: Entry, format: string): Figure | undefined {
  if (!value || !("number" in value) || !Number.isFinite(value.number)) return undefined;
  const unit = value.unit?.replace(/["\\]/g, "").trim() ?? "";
  const number = unit === "%" ? Number((value.number / 100).toPrecision(15)) : value.number;
  const shown = formatted(format, number);
  const hasSameDigits = Number(shown.replace(/[^\d.]/g, "")) === Math.abs(value.number);
  if (hasSameDigits && shown.includes(unit) && !isDateFormat(format)) return { number };
  return { number, numberFormat: formatWithUnit(value.number, unit) };
}

function formatWithUnit(number: number, unit: string): string {
  if (!unit) return "General";
  const decimals = number.toLocaleString("en", { maximumFractionDigits: 15 }).split(".")[1] ?? "";
  const digits = decimals ? `#,##0.${"0".repeat(decimals.length)}` : "#,##0";
  if (unit === "%") return `${digits}%`;
  return /^\p{Sc}$/u.test(unit) ? `"${unit}"${digits}` : `${digits} "${unit}"`;
}
