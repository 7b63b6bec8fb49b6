import type { StoredValue } from "../../document.ts";
import { type CellFacts, formulaIn } from "../tables/sheet-rows.ts";
import { childOf, prefixed, type Tag } from "../xml.ts";

const DURATION = /^(-?)P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/;
/** In each unit of length, about one step of indent. */
const INDENT_STEP: Record<string, number> = { cm: 0.353, mm: 3.53, in: 0.139, pt: 10 };

function storedValue(cell: Tag): StoredValue | undefined {
  const type = prefixed(cell, "value-type");
  if (type === "date") return prefixed(cell, "date-value").replace("T00:00:00", "").replace("T", " ") || undefined;
  if (type === "time") {
    const [whole, sign, days = 0, hours = 0, minutes = 0, seconds = 0] =
      DURATION.exec(prefixed(cell, "time-value")) ?? [];
    const length = Number(days) * 24 + Number(hours) + Number(minutes) / 60 + Number(seconds) / 3600;
    return whole ? { hours: sign ? -length : length } : undefined;
  }
  const value = Number.parseFloat(prefixed(cell, "value"));
  if (!Number.isFinite(value)) return undefined;
  if (type === "percentage") return Number((value * 100).toPrecision(15));
  return type === "float" || type === "currency" ? value : undefined;
}

function indentOf(style: Tag | undefined): number {
  const [, length, unit = ""] =
    /^([\d.]+)(\w+)$/.exec(prefixed(childOf(style, "paragraph-properties"), "margin-left")) ?? [];
  return Math.round(Number(length) / (INDENT_STEP[unit] ?? Infinity)) || 0;
}

/** What an OpenDocument cell holds, and how it is set. */
export function cellFacts(cell: Tag, column: number, style: Tag | undefined): CellFacts {
  // "of:=SUM([.B2:.B4])" and "[$Rates.A1]" become "=SUM(B2:B4)" and "Rates!A1".
  const formula = prefixed(cell, "formula")
    .replace(/^\w+:/, "")
    .replace(/\[\$?([^\].]*)\.([^\]]*)\]/g, (_, sheet, range) => (sheet && `${sheet}!`) + range.replace(":.", ":"));
  return {
    value: storedValue(cell),
    formula: formula ? formulaIn(column, formula) : undefined,
    bold: prefixed(childOf(style, "text-properties"), "font-weight") === "bold",
    indent: indentOf(style),
  };
}
