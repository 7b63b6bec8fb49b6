import { plainText } from "./plain.ts";

/** A row that can be quoted alone: "Site: North; Output: 12 MWh". Two cells without column names are a name and a value. */
export function rowText(cells: readonly string[], columns: readonly string[] = []): string {
  const names = columns.slice(0, cells.length).map(label);
  const values = cells.map(plainText);
  const [first, second] = values;
  if (values.length === 2 && first && second && !names.some(Boolean)) return `${label(first)}: ${second}`;
  return values.flatMap((value, i) => (value ? [names[i] ? `${names[i]}: ${value}` : value] : [])).join("; ");
}

/** For a table whose first row is not marked as its header. Two columns of words are more often names and values. */
export function opensWithColumnNames(rows: readonly (readonly string[])[]): boolean {
  const [first, ...rest] = rows;
  if (!first || rest.length === 0 || first.some((cell) => isFigure(cell) || /:\s*$/.test(cell))) return false;
  return first.length > 2 || (!/\d/.test(first.join("")) && rest.every((row) => /\d/.test(row[1] ?? "")));
}

const label = (name: string): string => plainText(name).replace(/:$/, "");
const isFigure = (cell: string): boolean => /^\P{L}*\d/u.test(cell) && !/^\s*(?:19|20)\d\d\b/.test(cell);
