import type { Column, Sheet } from "../../sources/sheets/sheet.ts";
import { listed } from "../../text/lines.ts";

function straysCaveat({ rows }: Sheet, column: Column, leftOut: ReadonlySet<number>): string | undefined {
  const { header, type, strays = [], displayed = [] } = column;
  const cells = strays.flatMap((at) => {
    const number = rows[at]?.number ?? 0;
    return leftOut.has(number) ? [] : `${JSON.stringify(displayed[at]?.slice(0, 30))} in row ${number}`;
  });
  if (cells.length === 0) return undefined;
  const what = cells.length === 1 ? `cell is no ${type} and was` : `cells are no ${type}s and were`;
  return `In the column "${header}", ${cells.length} ${what} left out: ${listed(cells)}.`;
}

/** What a result that uses a column must say: cells that have no value, mixed units, or a reading that was assumed. */
export function caveatOn(sheet: Sheet, column: Column, leftOut: ReadonlySet<number> = new Set()): string | undefined {
  const { header, units, doubt } = column;
  const mixed = units.length > 1 && `The column "${header}" mixes ${listed(units)}.`;
  return [straysCaveat(sheet, column, leftOut), mixed, doubt].filter(Boolean).join(" ") || undefined;
}
