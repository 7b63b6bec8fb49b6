import type { Block, Draft } from "../assemble.ts";
import type { CellCount } from "../limits.ts";
import { isNoValue, kindOf } from "./cells.ts";
import { firstRowOf } from "./first-row.ts";
import { listsFields } from "./preamble.ts";
import { regionsOf } from "./regions.ts";
import { emptyColumns, HIDDEN, rowText, rowWriter } from "./rows.ts";
import { cellMarks, rowMarks, withStruckCellsMarked } from "./sheet-marks.ts";
import { filled, hasFigure, isAlone, isBold, isStruckRow, type Row, sheetRowFrom } from "./sheet-rows.ts";
import { asUnit } from "./units.ts";

export type { Row };

const ROWS_SAMPLED = 200;
const MOST_PREAMBLE_ROWS = 8;
const ROWS_UNDER_NAMES = 3;
const MAX_NAME_LENGTH = 40;
const MAX_TITLE_LENGTH = 120;
const DASH = /^[-–—]$/;
const UNIT = /^[([]?[\p{L}\p{Sc}%°].{0,10}$/u;

export interface SheetParts {
  drafts: Draft[];
  /** Where the layout can be read in two ways. */
  warnings: string[];
}

/** Finds the tables, titles and column names in a grid that doesn't mark them, and gives every other row its names. */
export function sheetParts(grid: Row[], placeOf: (row: number) => string, count: CellCount): SheetParts {
  const warnings: string[] = [];
  const asLines = (rows: readonly Row[]): Draft[] =>
    rows.map((row, index) => ({ ...lineOf(row, index === 0), place: placeOf(row.number) }));
  const regions = regionsOf(grid.filter((row) => row.cells.some(Boolean)));
  const drafts = regions.flatMap((region, at) => {
    const { rows, mayContinue } = region;
    if (listsFields(region, regions.slice(at + 1, at + 1 + MOST_PREAMBLE_ROWS))) return asLines(rows);
    const table = withGroupsSpread(rows);
    const start = Math.max(0, tableStart(table));
    const place = placeOf(table[start]?.number ?? 1);
    const { header, isGuess } = findHeader(table.slice(start, start + ROWS_SAMPLED));
    if (isGuess && header.length > 0)
      warnings.push(
        `${place} was taken for column names, but looks like the rows below; if it is a record, add names above it`,
      );
    if (mayContinue)
      warnings.push(
        `in ${place}, the columns after an empty one were read as a table of their own; if they aren't, delete the empty column`,
      );
    const body = table.slice(start).filter((row) => !header.includes(row));
    const above = asLines(table.slice(0, start));
    const own = bodyParts(header, body, placeOf, count, body[0] === table[0]);
    const top = own.find((part) => part.table)?.table;
    if (top && isGuess && header.length === 0) top.mayOpenWithNames = true;
    return above.concat(own);
  });
  return { drafts, warnings };
}

/** A row that is no record: a title, a note, or a field above the table. */
function lineOf(row: Row, isFirst: boolean): Block {
  const cells = withStruckCellsMarked(row).filter(Boolean);
  const [first = ""] = cells;
  const isHidden = row.hidden || row.cells.every((cell, column) => !cell || row.facts?.[column]?.hidden);
  const mark = isHidden ? ` ${HIDDEN}` : "";
  if (!isAlone(row)) return { kind: "row", text: rowText({ cells }) + mark };
  const isTitle =
    isFirst && !isHidden && !isStruckRow(row) && first.length <= MAX_TITLE_LENGTH && /^[\p{L}\d]/u.test(first);
  return isTitle ? { kind: "heading", level: 2, text: first } : { kind: "paragraph", text: first + mark };
}

function bodyParts(
  header: readonly Row[],
  body: readonly Row[],
  placeOf: (row: number) => string,
  count: CellCount,
  opensRegion: boolean,
): Draft[] {
  const names = header.map((row, tier) =>
    withStruckCellsMarked(row).map((cell) => (tier > 0 && DASH.test(cell) ? "" : cell)),
  );
  const hidden = new Set<number>();
  for (const { facts = [] } of [...header, ...body])
    for (const [column, cell] of facts.entries()) if (cell?.hidden) hidden.add(column);
  const write = rowWriter(names, count, { hidden, empty: emptyColumns(names, body) });
  return body.map((row, index) => {
    const place = placeOf(row.number);
    if (row.spans && isAlone(row)) return { ...lineOf(row, opensRegion && index === 0), place };
    const draft: Draft = Object.assign(write(row, cellMarks(row)), { place });
    draft.text = [draft.text, ...rowMarks(row)].join(" ");
    if (row.facts) draft.sheetRow = sheetRowFrom(row);
    return draft;
  });
}

/** `isGuess` is set where nothing shows whether a first row of words names the columns. */
function findHeader(rows: Row[]): { header: Row[]; isGuess: boolean } {
  const [first, second] = rows;
  const header = headerOf(rows);
  if (!first || !second || header.length > 1) return { header, isGuess: false };
  // A group's row is bold too, and stands over indented rows.
  const isMarked = isBold(first) && !isBold(second) && !isAlone(first) && !sheetRowFrom(second).indent;
  if (isMarked) return { header: [first], isGuess: false };
  const kind = header.length === 0 ? "record" : firstRowOf(rows.map(({ cells }) => cells));
  // A CSV file can't mark its header, and nearly always has one. In a workbook, plain rows are better than wrong names.
  const keeps = kind === "names" || (kind === "unknown" && !first.facts);
  return { header: keeps ? header : [], isGuess: kind === "unknown" };
}

/** CSV saves a name that was merged over several columns as that name and empty cells: "Plan,,Actual,". */
function withGroupsSpread(rows: Row[]): Row[] {
  const start = tableStart(rows);
  return rows.map((row, index) => {
    const names = rows[index + 1];
    const below = rows[index + 2];
    if ((index !== start - 1 && index !== start) || row.spans || !below || names?.number !== row.number + 1) return row;
    const hasGap = row.cells.slice(row.cells.findIndex(Boolean), row.cells.findLastIndex(Boolean)).includes("");
    const isOverNames = !hasFigure(names) && hasFigure(below) && filled(names).length > filled(row).length;
    if (!hasGap || !isOverNames || filled(row)[0]?.endsWith(":")) return row;
    let group = "";
    const cells = names.cells.map((_, column) => {
      group = row.cells[column] || group;
      return group;
    });
    return { ...row, cells, spans: true };
  });
}

/** Skips titles, and lines such as "Exported:, 3 March", which are narrower than the table under them. */
function tableStart(rows: Row[]): number {
  const sample = rows.slice(0, ROWS_SAMPLED);
  const widths = sample.flatMap((row) => (isAlone(row) ? [] : [filled(row).length])).toSorted((a, b) => a - b);
  const usual = widths[Math.floor(widths.length / 2)] ?? 1;
  return sample.findIndex((row, index) => {
    const next = rows[index + 1];
    const isOverNext = next?.number === row.number + 1;
    // Names over an empty corner cell.
    if (isAlone(row))
      return isOverNext && !row.cells[0] && !!next.cells[0] && (!!row.spans || (usual === 2 && hasFigure(next)));
    if (isPreamble(rows, index)) return false;
    const width = filled(row).length;
    if (width >= usual || !row.cells[0]) return true;
    const isField = hasFigure(row) || row.cells[0].endsWith(":");
    return isOverNext && (width > 2 || (!isField && hasFigure(next)));
  });
}

/**
 * A line with a separator in it, such as "Sales by region,2023", can be as wide as its table. It is told by the
 * names that come after it, over figures: after a gap, or under a line that has a figure or a colon itself.
 */
function isPreamble(rows: Row[], index: number): boolean {
  const ahead = rows.slice(index, index + MOST_PREAMBLE_ROWS);
  const at = ahead.findIndex((row, step) => {
    const body = rows.slice(index + step + 1, index + step + 1 + ROWS_UNDER_NAMES);
    const isName = (cell: string): boolean => cell !== "" && kindOf(cell) === "words" && !isNoValue(cell);
    const isOverFigures = row.cells.some((_, column) => body.every(({ cells }) => kindOf(cells[column]) !== "words"));
    const width = Math.max(...body.map((each) => filled(each).length));
    return body.length > 0 && isOverFigures && filled(row).every(isName) && filled(row).length >= Math.max(width, 2);
  });
  const row = ahead[0];
  const last = ahead[at - 1];
  const names = ahead[at];
  if (!row || !last || !names || row.spans) return false;
  return names.number > last.number + 1 || ahead.slice(0, at).every((each) => isAlone(each) || opensPreamble(each));
}

const opensPreamble = (row: Row): boolean =>
  !!row.cells[0] && filled(row).length === 2 && (hasFigure(row) || row.cells[0].endsWith(":"));

/** The first row names the columns, unless it holds the same kinds of figure as the second. */
function headerOf([first, second, third]: Row[]): Row[] {
  if (!first || !second) return [];
  const [name = ""] = filled(first);
  if (isAlone(first) && name.length > MAX_NAME_LENGTH) return [];
  if (name.endsWith(":") && filled(second)[0]?.endsWith(":")) return [];
  const figures = first.cells.flatMap((cell, column) => (kindOf(cell) === "words" ? [] : [column]));
  const isLikeSecond = (column: number): boolean => kindOf(first.cells[column]) === kindOf(second.cells[column]);
  if (figures.length > 0 && figures.every(isLikeSecond)) return [];
  const hasTwoTiers = first.spans && third && second.cells.every((cell) => ["words", "year"].includes(kindOf(cell)));
  return hasTwoTiers || (third && holdsUnits(second, third)) ? [first, second] : [first];
}

/** A row such as ",kg,EUR", whose only cells stand over figures. A dash there means no unit. */
function holdsUnits({ cells }: Row, below: Row): boolean {
  const isUnit = (cell: string): boolean => (UNIT.test(cell) && !isNoValue(cell)) || !!asUnit(cell);
  const fits = (cell: string, column: number): boolean =>
    !cell || DASH.test(cell) || (isUnit(cell) && kindOf(below.cells[column]) !== "words");
  return !cells[0] && cells.some(isUnit) && cells.every(fits);
}
