import type { Block, Draft } from "../assemble.ts";
import { plainText } from "../plain.ts";
import { textOf } from "../tables/index.ts";
import { type Row, sheetParts } from "../tables/sheet.ts";
import { childOf, prefixed, type Tag } from "../xml.ts";
import { blocksOf, type Context, repeatsOf } from "./text.ts";

/** The visitors that read a spreadsheet a row at a time, and add each visible sheet to `sheets`. */
export function sheetVisitors(
  sheets: { name: string; drafts: Draft[] }[],
  context: Context,
): [string, (tag: Tag) => void][] {
  let rows: Row[] = [];
  let extras: { number: number; block: Block }[] = [];
  let number = 0;
  /** By column, the last merged cell that covers it. */
  let merged: string[] = [];

  function addRow(row: Tag): void {
    const cells: string[] = [];
    let [column, spans] = [0, false];
    for (const cell of row.children) {
      const blocks = blocksOf(cell, context);
      const isOwn = ({ kind, aside, cells }: Block): boolean => !aside && !cells && kind === "paragraph";
      const text = cell.name === "covered-table-cell" ? merged[column] : textOf(blocks.filter(isOwn)).trim();
      for (const block of blocks) if (!isOwn(block)) extras.push({ number: number + 1, block });
      const [repeats, across] = [repeatsOf(cell, "columns"), Number(prefixed(cell, "number-columns-spanned"))];
      if (text) context.count.add(Math.max(across || 0, column + repeats - cells.length));
      for (let step = 0; text && step < repeats; step++) cells[column + step] = text;
      for (let step = 0; step < Math.min(across, 1000); step++) merged[column + step] = text ?? "";
      spans ||= !!text && across > 1;
      column += repeats;
    }
    const filled = Array.from(cells, (cell) => cell ?? "");
    for (let step = 0; filled.length > 0 && step < repeatsOf(row, "rows"); step++) {
      if (step > 0) context.count.add(filled.length);
      rows.push({ number: number + step + 1, cells: filled, spans });
    }
    number += repeatsOf(row, "rows");
  }

  function addSheet(table: Tag): void {
    const name = plainText(prefixed(table, "name"));
    const style = childOf(context.styles.get(prefixed(table, "style-name")), "table-properties");
    const placeOf = (row: number): string => `sheet ${name}, row ${row}`;
    const over = childOf(table, "shapes")?.children.flatMap((shape) => blocksOf(shape, context)) ?? [];
    const drafts = sheetParts(rows, placeOf, context.count).concat(
      extras.map(({ number, block }) => ({ ...block, place: placeOf(number) })),
      over.map((block) => ({ ...block, place: `sheet ${name}` })),
    );
    if (prefixed(style, "display") !== "false") sheets.push({ name, drafts });
    [rows, extras, merged, number] = [[], [], [], 0];
  }

  return [
    ["table-row", addRow],
    ["table", addSheet],
  ];
}
