import { type CellState, type Column, shownText } from "../../../../src/table-result.ts";
import type { GridCell, GridRow } from "../../tables/api.ts";

/** In place of a cell's number: the column of the documents' names. */
export const NAMES = -1;

export interface Sorting {
  at: number;
  isDescending: boolean;
}

export type Kind = Exclude<CellState, "answered"> | "corrected";

export interface Filter {
  words: string;
  /** The one column to look in. */
  at: number | undefined;
  kind: Kind | undefined;
}

export const NO_FILTER: Filter = { words: "", at: undefined, kind: undefined };

export const isOfKind = (cell: GridCell, kind: Kind): boolean =>
  kind === "corrected" ? cell.edited === true : cell.state === kind;

const inNaturalOrder = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;

const DAYS = new Map(
  Object.entries({
    seconds: 1 / 86_400,
    minutes: 1 / 1440,
    hours: 1 / 24,
    days: 1,
    weeks: 7,
    months: 30.4375,
    years: 365.25,
  }),
);
const WITHOUT_A_VALUE: CellState[] = ["not_stated", "failed", "unreadable", "pending"];

/** Cells are in order of `rank`, whichever way the column is sorted, and within a rank in order of the rest. */
interface SortKey {
  rank: number;
  words: string;
  number: number;
}

/** Dates and numbers come first, then answers in words, and last the cells with no answer. Currencies are kept apart. */
function sortKey(cell: GridCell | undefined, column: Column | undefined): SortKey {
  if (!cell?.text) return { rank: 2 + WITHOUT_A_VALUE.indexOf(cell?.state ?? "pending"), words: "", number: 0 };
  const { value, unit = "", text } = cell;
  const days = DAYS.get(unit);
  if (typeof value === "number") return { rank: 0, words: days ? "" : unit, number: value * (days ?? 1) };
  const isDate = column?.type === "date" && typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value);
  return isDate ? { rank: 0, words: "", number: Date.parse(value) } : { rank: 1, words: text, number: 0 };
}

export function sortRows(rows: GridRow[], columns: readonly Column[], sorting: Sorting | undefined): GridRow[] {
  if (!sorting) return rows;
  const { at, isDescending } = sorting;
  const direction = isDescending ? -1 : 1;
  const keyOfRow = ({ name, cells }: GridRow): SortKey =>
    at === NAMES ? { rank: 0, words: name, number: 0 } : sortKey(cells[at], columns[at]);
  return rows
    .map((row) => ({ row, ...keyOfRow(row) }))
    .sort((a, b) => a.rank - b.rank || direction * (inNaturalOrder(a.words, b.words) || a.number - b.number))
    .map(({ row }) => row);
}

/** So that "zurich" finds Zürich, and 250000 finds £250,000. */
const plain = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{M}|(?<=\d),(?=\d)/gu, "")
    .replace(/[‘’]/g, "'")
    .toLowerCase();

/** A row's name and then its cells, worked out once for each row. */
const searchable = new WeakMap<GridRow, string[]>();

function wordsIn(row: GridRow, at: number | undefined): string {
  const texts =
    searchable.get(row) ?? [[row.name, ...(row.amendments ?? [])].join(" "), ...row.cells.map(shownText)].map(plain);
  searchable.set(row, texts);
  return at === undefined ? texts.join("\n") : (texts[at + 1] ?? "");
}

export function filterRows(rows: GridRow[], { words, at, kind }: Filter): GridRow[] {
  const terms = plain(words).split(/\s+/).filter(Boolean);
  if (terms.length === 0 && !kind) return rows;
  const hasKind = ({ cells }: GridRow): boolean =>
    !kind || cells.some((cell, own) => (at === undefined || at === own) && isOfKind(cell, kind));
  return rows.filter((row) => hasKind(row) && terms.every((term) => wordsIn(row, at).includes(term)));
}

/** Upwards, then downwards, then as it was. */
export function nextSorting(last: Sorting | undefined, at: number): Sorting | undefined {
  if (last?.at !== at) return { at, isDescending: false };
  return last.isDescending ? undefined : { at, isDescending: true };
}
