import type { SheetRow } from "../document.ts";

export interface Column {
  /** Its name in SQL. */
  name: string;
  header: string;
  type: "number" | "date" | "text";
  /** Its currencies, the percent sign, or "hours". */
  units: string[];
  /** One for each row. A date is YYYY-MM-DD. */
  values: (number | string | null)[];
  /** Each cell as a file displays it. */
  displayed?: string[];
  hidden?: boolean;
  /** The indexes of the rows in which its cell is struck out, and not the whole row. */
  struck?: ReadonlySet<number>;
  /** The indexes of the rows whose cell is not of its type, and so has no value. */
  strays?: number[];
  /** Where its cells can be read in two ways: what was assumed. */
  doubt?: string | undefined;
  /** Someone who reads the displayed text would take some of its cells for other values. */
  differsFromDisplay?: boolean;
}

/** What helps to tell a record from a total or a heading. None of it takes a row out of its table. */
export interface RowFacts extends Omit<SheetRow, "values" | "repeats"> {
  /** As a spreadsheet numbers it. */
  number: number;
  /** It has the columns' names again. */
  isHeader?: boolean;
  looksLikeTotal?: boolean;
}

/** A table that can be queried: all its rows, with their values typed. */
export interface Sheet {
  /** Its name in SQL. */
  name: string;
  source: string;
  title: string;
  /** As in "sheet Sales, rows 2–900". */
  location: string;
  unitLine?: string | undefined;
  columns: Column[];
  rows: RowFacts[];
}

export const HOURS = "hours";
