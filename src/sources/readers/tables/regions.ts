import { isNoValue, kindOf } from "./cells.ts";
import { firstRowOf } from "./first-row.ts";
import { filled, hasFigure, isAlone, isBold, type Row } from "./sheet-rows.ts";

const MOST_TITLE_ROWS = 3;
const ROWS_AHEAD = 12;
const ROWS_SAMPLED = 200;

/** The rows of one table, with the titles and notes around it. */
export interface Region {
  rows: Row[];
  /** It may as well be more columns of the table to its left. */
  mayContinue?: boolean;
}

/** Cuts a sheet into the tables that stand on it, under one another or side by side. */
export function regionsOf(rows: Row[]): Region[] {
  const stackedIn = (side: Region): Region[] => stacked(side.rows).map((own) => ({ ...side, rows: own }));
  return sideBySide({ rows })
    .flatMap(stackedIn)
    .flatMap((block) => {
      const sides = sideBySide(block);
      return sides.length > 1 ? sides.flatMap(stackedIn) : sides;
    });
}

/** An empty row alone doesn't end a table. One does that is followed by new column names. */
function stacked(rows: Row[]): Row[][] {
  const tables: Row[][] = [];
  for (const [index, row] of rows.entries()) {
    const table = tables.at(-1);
    const above = rows[index - 1];
    const isSetOff = above && (row.number > above.number + 1 || (isBold(row) && !isBold(above)));
    if (!table || (isSetOff && opensTable(table, above, rows.slice(index, index + ROWS_AHEAD)))) tables.push([]);
    tables.at(-1)?.push(row);
  }
  return tables;
}

function opensTable(table: readonly Row[], above: Row, ahead: readonly Row[]): boolean {
  const titles = ahead.findIndex((row) => !isAlone(row));
  const [names, below] = ahead.slice(titles);
  if (!names || !below || titles < 0 || titles > MOST_TITLE_ROWS) return false;
  if (isAlone(above) && table.findIndex((row) => !isAlone(row)) === table.findLastIndex((row) => !isAlone(row)))
    return false;
  const last = table.findLast((row) => !isAlone(row)) ?? above;
  const isName = (cell: string, column: number): boolean =>
    kindOf(cell) === "words" || (kindOf(cell) === "year" && kindOf(last.cells[column]) !== "year");
  if (!names.cells.every(isName) || new Set(filled(names)).size < filled(names).length) return false;

  const isAfterGap = (ahead[0]?.number ?? 0) > above.number + 1;
  const width = filled(names).length;
  const isReshaped = titles > 0 || (width !== filled(last).length && filled(below).length === width);
  const overFigures = names.cells.filter((name, column) => name && kindOf(last.cells[column]) !== "words");
  if (isAfterGap && hasFigure(below) && overFigures.length >= (isReshaped ? 1 : 2)) return true;

  const isRepeatedHeader = table.slice(0, ROWS_AHEAD).some((row) => filled(row).join() === filled(names).join());
  const namesAllColumns = below.cells.every((cell, column) => !cell || column === 0 || names.cells[column]);
  if (isRepeatedHeader || !namesAllColumns || names.cells.some(isNoValue)) return false;
  const isOverFigures = names.cells.some((name, column) => name && kindOf(below.cells[column]) !== kindOf(name));
  if (isBold(names) && !isBold(below)) return isAfterGap || isOverFigures;
  if (!isAfterGap) return false;
  const body = ahead.slice(titles).filter((row, step) => row.number === names.number + step);
  return isOverFigures || (width !== filled(last).length && body.length > 2 && opensWithNames(body));
}

const opensWithNames = (rows: readonly Row[]): boolean => firstRowOf(rows.map(({ cells }) => cells)) === "names";

function sliced(rows: readonly Row[], from: number, to?: number): Row[] {
  return rows
    .map((row) => ({ ...row, cells: row.cells.slice(from, to), facts: row.facts?.slice(from, to) }))
    .filter((row) => row.cells.some(Boolean));
}

/** The first column after each run of empty columns that has cells on its left. */
function columnsAfterGaps(rows: readonly Row[]): number[] {
  const used: boolean[] = [];
  for (const row of rows) {
    if (row.spans && isAlone(row)) continue;
    for (const [column, cell] of row.cells.entries()) if (cell) used[column] = true;
  }
  const first = used.indexOf(true);
  return used.flatMap((_, column) => (column > first && !used[column - 1] ? column : []));
}

/** An empty column often only spaces out one table's figures. What follows is a table if it has labels of its own. */
function sideBySide(region: Region): Region[] {
  const sides: Region[] = [];
  let from = 0;
  let mayContinue = region.mayContinue ?? false;
  const gaps = columnsAfterGaps(region.rows);
  for (const [at, column] of gaps.entries()) {
    const left = sliced(region.rows, from, column - 1);
    const relation = relationOf(left, sliced(region.rows, column, gaps[at + 1]));
    if (relation === "one table") continue;
    sides.push({ rows: left, mayContinue });
    [from, mayContinue] = [column, relation === "likely two"];
  }
  return sides.length > 0 ? [...sides, { rows: sliced(region.rows, from), mayContinue }] : [region];
}

function relationOf(leftRows: readonly Row[], rightRows: readonly Row[]): "one table" | "two" | "likely two" {
  const [left = [], right = []] = [leftRows, rightRows].map((rows) => rows.filter((row) => !isAlone(row)));
  const [leftTop] = left;
  const [rightTop, ...rightBody] = right;
  if (!leftTop || !rightTop || left.length < 2 || rightBody.length === 0) return "one table";
  const sample = rightBody.slice(0, ROWS_SAMPLED);
  const labels = sample.filter(({ cells: [label] }) => label && kindOf(label) !== "number" && !isNoValue(label));
  const sharesKey = rightTop.cells[0] === filled(leftTop)[0];
  const leftNumbers = new Set(leftRows.map(({ number }) => number));
  if (sharesKey || (!leftNumbers.has(rightBody.at(-1)?.number ?? 0) && hasOwnNames(right))) return "two";
  if (labels.length <= sample.length / 2) return "one table";
  const endsInFigures = (rows: readonly Row[]): boolean =>
    rows.slice(1, ROWS_AHEAD).some((row) => kindOf(filled(row).at(-1)) === "number");
  // The last rows of one table may well lack their last columns, but then the rows above have gaps there too.
  const isUnbroken = right.every((row, step) => row.number === rightTop.number + step);
  if (isUnbroken && (rightTop.number !== leftTop.number || right.length < left.length - 1)) return "two";
  return endsInFigures(left) && endsInFigures(right) ? "likely two" : "one table";
}

const hasOwnNames = (rows: readonly Row[]): boolean =>
  rows.slice(0, 1).some((row) => !hasFigure(row)) && opensWithNames(rows.slice(0, ROWS_AHEAD));
