import type { Block } from "../assemble.ts";
import { plainText } from "../plain.ts";
import { textOf } from "../tables/index.ts";
import { type SheetParts, sheetParts } from "../tables/sheet.ts";
import type { CellFacts, Row } from "../tables/sheet-rows.ts";
import { childOf, prefixed, type Tag } from "../xml.ts";
import { cellFacts } from "./cell-facts.ts";
import { blocksOf, type Context, repeatsOf, strikesOut } from "./text.ts";

const LAST_COLUMN = 16_384;

const isHidden = (tag: Tag | undefined): boolean => ["collapse", "filter"].includes(prefixed(tag, "visibility"));

const paragraphsIn = (cell: Tag): Tag[] => cell.children.filter(({ name }) => name === "p");

/** The visitors that read a spreadsheet a row at a time, and add each visible sheet to `sheets`. */
export function sheetVisitors(
  sheets: ({ name: string } & SheetParts)[],
  context: Context,
): [string, (tag: Tag) => void][] {
  let rows: Row[] = [];
  let extras: { number: number; block: Block }[] = [];
  let number = 0;
  /** By column, the last merged cell that covers it. */
  let merged: { text: string; facts: CellFacts }[] = [];
  let columns: Tag[] = [];

  function addColumns(tag: Tag): void {
    for (let left = repeatsOf(tag, "columns"); left > 0 && columns.length < LAST_COLUMN; left--) columns.push(tag);
  }

  /** The text of a cell that has fonts of its own, to which the cell's doesn't apply. */
  const spansIn = (cell: Tag): Block[] =>
    paragraphsIn(cell).flatMap((paragraph) => {
      const children = paragraph.children.filter(({ name }) => name !== "a");
      return blocksOf({ ...paragraph, text: "", children }, context);
    });

  const withStruckWords = (cell: Tag): Block[] =>
    paragraphsIn(cell).flatMap((paragraph) => blocksOf(paragraph, { ...context, keepsStruckWords: true }));

  function readCell(cell: Tag, column: number, own: readonly Block[]): { text: string; facts: CellFacts } {
    if (cell.name === "covered-table-cell") return merged[column] ?? { text: "", facts: {} };
    const style = prefixed(cell, "style-name") || prefixed(columns[column], "default-cell-style-name");
    const standing = textOf(strikesOut(style, context) ? spansIn(cell) : own).trim();
    const text = standing || textOf(withStruckWords(cell)).trim();
    const facts: CellFacts = text ? { ...cellFacts(cell, column, context.styles.get(style)), struck: !standing } : {};
    // A loss may differ from a profit by its colour alone.
    const lacksSign = typeof facts.value === "number" && facts.value < 0 && /[1-9]/.test(text) && !/[-−–(]/.test(text);
    return { text: lacksSign ? `-${text}` : text, facts };
  }

  function addRow(row: Tag): void {
    const cells: string[] = [];
    const facts: CellFacts[] = [];
    let column = 0;
    let spans = false;
    for (const cell of row.children) {
      const blocks = cell.children.flatMap((child) => blocksOf(child, context));
      const isOwn = ({ kind, aside, cells }: Block): boolean => !aside && !cells && kind === "paragraph";
      const { text, facts: own } = readCell(cell, column, blocks.filter(isOwn));
      for (const block of blocks) if (!isOwn(block)) extras.push({ number: number + 1, block });
      const repeats = repeatsOf(cell, "columns");
      const across = Number(prefixed(cell, "number-columns-spanned"));
      if (text) context.count.add(Math.max(across || 0, column + repeats - cells.length));
      for (let step = 0; text && step < repeats; step++) {
        cells[column + step] = text;
        facts[column + step] = { ...own, hidden: isHidden(columns[column + step]) };
      }
      for (let step = 0; step < Math.min(across, 1000); step++)
        merged[column + step] = { text, facts: { ...own, repeats: own } };
      spans ||= !!text && across > 1;
      column += repeats;
    }
    const filled = Array.from(cells, (cell) => cell ?? "");
    for (let step = 0; filled.length > 0 && step < repeatsOf(row, "rows"); step++) {
      if (step > 0) context.count.add(filled.length);
      rows.push({ number: number + step + 1, cells: filled, spans, facts, hidden: isHidden(row) });
    }
    number += repeatsOf(row, "rows");
  }

  function addSheet(table: Tag): void {
    const name = plainText(prefixed(table, "name"));
    const style = childOf(context.styles.get(prefixed(table, "style-name")), "table-properties");
    const placeOf = (row: number): string => `sheet ${name}, row ${row}`;
    const over = childOf(table, "shapes")?.children.flatMap((shape) => blocksOf(shape, context)) ?? [];
    const parts = sheetParts(rows, placeOf, context.count);
    const drafts = parts.drafts.concat(
      extras.map(({ number, block }) => ({ ...block, place: placeOf(number) })),
      over.map((block) => ({ ...block, place: `sheet ${name}` })),
    );
    if (prefixed(style, "display") !== "false") sheets.push({ name, drafts, warnings: parts.warnings });
    [rows, extras, merged, columns, number] = [[], [], [], [], 0];
  }

  return [
    ["table-column", addColumns],
    ["table-row", addRow],
    ["table", addSheet],
  ];
}
