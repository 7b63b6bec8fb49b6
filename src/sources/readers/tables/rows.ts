import type { Table } from "../../document.ts";
import type { Block } from "../assemble.ts";
import type { CellCount } from "../limits.ts";
import { PICTURE, plainText } from "../plain.ts";
import { isFigure, kindOf } from "./cells.ts";
import { asUnit, unitIn } from "./units.ts";

/** `spans` marks a row with a cell that is merged across columns, and repeated in each. */
export type GridRow = { cells: string[]; spans?: boolean | undefined };

/** A row that can be quoted alone: "Site: North; Output: 12 MWh". Two cells without column names are a name and a value. */
export function rowText({ cells, spans }: GridRow, names: readonly string[] = []): string {
  const [first, second] = cells;
  if (cells.length === 2 && first && second && !spans && !names.some(Boolean)) return `${label(first)}: ${second}`;
  const fields = cells.flatMap((cell, column) => (cell ? (names[column] ? `${names[column]}: ${cell}` : cell) : []));
  return (spans ? fields.filter((field, at) => field !== fields[at - 1]) : fields).join("; ");
}

export const HIDDEN = "[hidden]";
const ALWAYS_EMPTY = "[empty in every row]";

/** The columns that have a name of their own, and no value in any row. */
export function emptyColumns(header: readonly string[][], body: readonly GridRow[]): number[] {
  const names = (header.at(-1) ?? []).map((_, column) =>
    header
      .map((tier) => tier[column] ?? "")
      .join("")
      .trim(),
  );
  const used = new Set(names.filter((_, column) => body.some(({ cells }) => cells[column]?.trim())));
  return names.flatMap((name, column) => (name && !used.has(name) ? column : []));
}

/**
 * Gives the function that writes a table's rows, from the first to the last. The first names the `empty` columns.
 * `marks` are written after the cells, by column.
 */
export function rowWriter(
  header: readonly string[][],
  count: CellCount,
  { hidden = new Set(), empty = [] }: { hidden?: ReadonlySet<number>; empty?: readonly number[] } = {},
): (row: GridRow, marks?: readonly string[][]) => Block {
  const plain = header.map((row) => row.map(plainText));
  const { names, unit } = columnsOf(plain);
  let table: Table | undefined = { header: plain, ...(unit && { unit }) };
  if (hidden.size > 0) table.hiddenColumns = [...hidden];
  const unused = [...new Set(empty.flatMap((column) => names[column] || []))];
  return ({ cells: raw, spans }, marks = []) => {
    const cells = withSignsJoined(raw.map(plainText), names);
    count.addText(cells.concat(names.slice(0, cells.length)));
    const [first = ""] = cells;
    const isBanner = spans && cells.every((cell) => cell === first);
    const marked = cells.map((cell, column) => {
      const isWrittenAlready = spans && cell === cells[column - 1] && names[column] === names[column - 1];
      if (!cell || (isWrittenAlready && marks[column]?.length)) return "";
      return [cell, ...(hidden.has(column) ? [HIDDEN] : []), ...(marks[column] ?? [])].join(" ");
    });
    const own = isBanner ? first : rowText({ cells: marked, spans }, names);
    const text = table && own ? [own, ...unused.map((name) => `${name}: ${ALWAYS_EMPTY}`)].join("; ") : own;
    const row: Block = { kind: "row", text: raw.some((cell) => cell.includes(PICTURE)) ? text + PICTURE : text, cells };
    if (table && text) [row.table, table] = [table, undefined];
    return row;
  };
}

/** A format that can't merge cells sets "As of December 31," over one of the years that it belongs to. */
function withPeriodSpread(header: readonly string[][]): string[][] {
  const isYear = (header.at(-1) ?? []).map((name) => kindOf(name) === "year");
  return header.map((tier) => {
    const [only = "", ...others] = tier.slice(1).filter(Boolean);
    const endsAPeriod =
      others.length === 0 && /\p{L}/u.test(only) && /\b(?:30|31)\b|\d,$/.test(only) && !/\d{4}/.test(only);
    return endsAPeriod ? isYear.map((year, column) => (year && column > 0 ? only : (tier[column] ?? ""))) : tier;
  });
}

/** A unit in the corner, or in a row of its own, is the whole table's. Any other stays in its column's name. */
function columnsOf(header: readonly string[][]): { names: string[]; unit: string | undefined } {
  let unit: string | undefined;
  const tiers = withPeriodSpread(header).map(([corner = "", ...rest]) => {
    const [only = "", ...others] = new Set(rest.filter(Boolean));
    const isForAll = others.length === 0 && header.length > 1 && (rest.length < 2 || rest.every(Boolean));
    const own = unitIn(corner);
    const shared = isForAll ? asUnit(only) : undefined;
    unit = own ?? shared ?? unit;
    const name = own ? (asUnit(corner) ? "" : corner.replace(`(${own})`, "")) : corner;
    return [name, ...(shared ? [] : rest)];
  });
  const names = Array.from({ length: Math.max(0, ...tiers.map(({ length }) => length)) }, (_, column) =>
    label(plainText([...new Set(tiers.map((tier) => tier[column] ?? ""))].join(" "))),
  );
  // "Year ended 31 March" in the corner completes the years beside it, and doesn't name the labels.
  const [corner = "", ...rest] = names;
  const isPeriod = /\d/.test(corner) && rest.filter((name) => kindOf(name) === "year").length > 1;
  const dated = (name: string): string => (kindOf(name) === "year" ? `${corner.replace(/,$/, "")}, ${name}` : name);
  return { names: isPeriod ? ["", ...rest.map(dated)] : names, unit };
}

/** Accounts set a currency sign, a closing bracket or a per cent sign in a narrow column of its own. */
function withSignsJoined(cells: string[], names: readonly string[]): string[] {
  for (const [column, cell] of cells.entries()) {
    if (cell.length > 3) continue;
    const other = /^\p{Sc}$/u.test(cell) ? column + 1 : /^\)?%?$/.test(cell) && cell ? column - 1 : -1;
    const own = names[column];
    const theirs = names[other];
    if (!isFigure(cells[other]) || (own && theirs && own !== theirs)) continue;
    const joined = other > column ? cell + cells[other] : cells[other] + cell;
    [cells[column], cells[other]] = own && !theirs ? [joined, ""] : ["", joined];
  }
  return cells;
}

const label = (name: string): string => name.replace(/:$/, "");
