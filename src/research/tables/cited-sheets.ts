import type { Sheet } from "../../sources/sheets/sheets.ts";
import { field, functionCalled, nodesIn } from "./syntax.ts";

const ADDS_UP = new Set(["sum", "total", "avg", "median", "count"]);

/** The sheets whose columns a part of a query names. `tables` are the nodes after each FROM and JOIN. */
function sheetsNamedIn(node: unknown, tables: readonly unknown[], sheets: readonly Sheet[]): Sheet[] {
  const nameOf = (named: unknown, key = "name"): string => String(field(named, key)).toLowerCase();
  // A condition inside a sum chooses rows, and is not what is added.
  const conditions = new Set(nodesIn(node).flatMap((each) => nodesIn(field(each, "when"))));
  const columns = nodesIn(node).filter((each) => field(each, "type") === "ref" && !conditions.has(each));
  return columns.flatMap((column) => {
    const owners = sheets.filter((sheet) => sheet.columns.some(({ name }) => name === nameOf(column)));
    const prefix = field(column, "table") && nameOf(field(column, "table"));
    const table = tables.find((each) => [nameOf(each, "alias"), nameOf(each)].includes(String(prefix)));
    return owners.find(({ name }) => name === nameOf(table)) ?? owners;
  });
}

/**
 * The sheets that a query reads, with the one that its figures come from first: the one that it adds up, or else the
 * one whose values it gives. Among several, the longest holds the records, and the others are looked up.
 */
export function inCitingOrder(sheets: readonly Sheet[], statement: unknown): Sheet[] {
  const nodes = nodesIn(statement);
  const tables = nodes.filter((node) => field(node, "type") === "table").map((node) => field(node, "name"));
  const results = nodes.flatMap((node) => (field(node, "type") === "select" ? [field(node, "columns")] : []));
  const sums = nodesIn(results).filter((node) => ADDS_UP.has(functionCalled(node)));
  const chief = sheetsNamedIn(sums.length > 0 ? sums.map((sum) => field(sum, "args")) : results, tables, sheets);
  const rank = (sheet: Sheet): number => (chief.includes(sheet) ? 0 : 1);
  return [...new Set(sheets)].sort((a, b) => rank(a) - rank(b) || b.rows.length - a.rows.length);
}
