import { astVisitor, type Expr, parseFirst, type SelectFromStatement, toSql } from "pgsql-ast-parser";
import type { Sheet } from "../../sources/sheets/sheet.ts";
import { ROW_FACTS } from "./row-facts.ts";
import { field, nodesIn } from "./syntax.ts";

const NEGATIONS = new Set(["!=", "NOT", "NOT IN", "NOT LIKE", "NOT BETWEEN", "IS NOT NULL"]);

/** One place at which a query reads a table, and a query for the rows that each condition there leaves out. */
export interface TableUse {
  sheet: Sheet;
  leftOutQueries: string[];
}

function conditionsIn(where: Expr | null | undefined): Expr[] {
  if (!where) return [];
  return where.type === "binary" && where.op === "AND" ? [where.left, where.right].flatMap(conditionsIn) : [where];
}

/** `region = 'North'` picks a subject. A test of a row's facts, or `shop != 'Total'`, leaves rows out. */
const leavesOut = (condition: Expr): boolean =>
  NEGATIONS.has(String(field(condition, "op"))) ||
  nodesIn(condition).some((node) => field(node, "type") === "ref" && ROW_FACTS.has(String(field(node, "name"))));

function selectsIn(query: string): SelectFromStatement[] {
  const selects: SelectFromStatement[] = [];
  const visitor = astVisitor((visit) => ({
    selection(select) {
      selects.push(select);
      visit.super().selection(select);
    },
  }));
  visitor.statement(parseFirst(query));
  return selects;
}

export const tableUses = (query: string, sheets: readonly Sheet[]): TableUse[] =>
  selectsIn(query).flatMap(({ from, where }) =>
    (from ?? []).flatMap((table) => {
      if (table.type !== "table") return [];
      const { name, alias = name } = table.name;
      const sheet = sheets.find((each) => each.name === name.toLowerCase());
      const leftOutQueries = conditionsIn(where)
        .filter(leavesOut)
        .map((condition) => `SELECT _rowid_ FROM "${name}" AS "${alias}" WHERE (${toSql.expr(condition)}) IS NOT TRUE`);
      return sheet ? { sheet, leftOutQueries } : [];
    }),
  );

/** For each table, the numbers of the rows that all its uses leave out. `results` has the rows of each use's queries. */
export function rowsLeftOut(
  uses: readonly TableUse[],
  results: ReadonlyMap<string, number[]>,
): Map<Sheet, Set<number>> {
  const bySheet = new Map<Sheet, Set<number>>();
  for (const { sheet, leftOutQueries } of uses) {
    const earlier = bySheet.get(sheet);
    const own = leftOutQueries.flatMap((query) => results.get(query) ?? []);
    bySheet.set(sheet, new Set(own.filter((row) => earlier?.has(row) ?? true).sort((a, b) => a - b)));
  }
  return bySheet;
}
