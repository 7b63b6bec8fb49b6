import { type Expr, parseFirst, type SelectFromStatement } from "pgsql-ast-parser";
import type { Sheet } from "../../sources/sheets/sheet.ts";
import { ROW_FACTS } from "./row-facts.ts";
import { field, nodesIn } from "./syntax.ts";

// A query in plain words, for a reference. Like the query itself, it has no words but code's and the sheet's.

const AGGREGATES: Record<string, string> = {
  sum: "total",
  total: "total",
  avg: "average",
  median: "median",
  min: "lowest",
  max: "highest",
};
/** These change only how a value is shown. */
const TRANSPARENT = ["round", "coalesce", "ifnull", "lower", "upper", "trim", "date"];
const PERIODS: Record<string, string> = { "%Y": "year", "%Y-%m": "month", "%m": "month", "7": "month", "4": "year" };
const OPERATORS: Record<string, string> = {
  "=": "is",
  "!=": "is not",
  "<": "is below",
  ">": "is above",
  "<=": "is at most",
  ">=": "is at least",
  IN: "is",
  "NOT IN": "is not",
  LIKE: "matches",
  "NOT LIKE": "does not match",
  OR: "or",
  "+": "plus",
  "-": "less",
  "*": "times",
  "/": "divided by",
};
const FOR_DATES: Record<string, string> = { "<": "is before", ">": "is after", "<=": "is up to", ">=": "is from" };
const TESTS: Record<string, string> = { "IS NULL": "is empty", "IS NOT NULL": "is filled in" };

/** In characters. */
const LONGEST = 240;

/** The query has a part that has no plain words. */
class TooIntricate extends Error {}

function giveUp(): never {
  throw new TooIntricate();
}

const inList = (items: readonly string[], type: "conjunction" | "disjunction" = "conjunction"): string =>
  new Intl.ListFormat("en-GB", { type }).format(new Set(items));

const namesIn = (node: unknown): string[] =>
  nodesIn(node).flatMap((each) => (field(each, "type") === "ref" ? String(field(each, "name")).toLowerCase() : []));

const conditionsIn = (expr: Expr | null | undefined): Expr[] => {
  if (!expr) return [];
  return expr.type === "binary" && expr.op === "AND"
    ? [...conditionsIn(expr.left), ...conditionsIn(expr.right)]
    : [expr];
};

interface Wording {
  /** All that it does. */
  inFull(): string;
  /** What it adds up, by what, and over which rows, without the arithmetic that follows. */
  outline(): Record<"measures" | "groups" | "filters" | "cases", string[]>;
}

function orNothing(words: () => string): string[] {
  try {
    return [words()].filter(Boolean);
  } catch (error) {
    if (error instanceof TooIntricate) return [];
    throw error;
  }
}

const isAggregate = (node: unknown): node is Extract<Expr, { type: "call" }> => {
  const name = String(field(field(node, "function"), "name"));
  return field(node, "type") === "call" && (name === "count" || name in AGGREGATES);
};

function wordsFor(select: SelectFromStatement, headers: ReadonlyMap<string, string>): Wording {
  const results = select.columns ?? [];
  const where = (expr: Expr | null | undefined): string => {
    // The reference names the rows that these leave out.
    const conditions = conditionsIn(expr).filter((each) => !namesIn(each).some((name) => ROW_FACTS.has(name)));
    return conditions.length > 0 ? ` where ${conditions.map(said).join(" and ")}` : "";
  };

  function call({ function: { name }, args, distinct, filter, over }: Extract<Expr, { type: "call" }>): string {
    const [first, second, third] = args;
    if (!first || over) return giveUp();
    if (TRANSPARENT.includes(name)) return said(first);
    if (name === "percent" && second) return `${said(first)} as a percentage of ${said(second)}`;
    if (name === "strftime" && second)
      return `the ${PERIODS[String(field(first, "value"))] ?? giveUp()} of ${said(second)}`;
    if (name === "substr") return `the ${PERIODS[String(field(third, "value"))] ?? giveUp()} of ${said(first)}`;
    const [only, other] = first.type === "case" ? first.whens : [];
    if (other) return giveUp();
    const [counted, condition] = only ? [only.value, where(only.when)] : [first, where(filter)];
    const countsRows = counted.type === "integer" || field(counted, "name") === "*";
    if (countsRows) return `the number of rows${condition}`;
    if (name === "count")
      return `the number of ${distinct ? "different values" : "entries"} of ${said(counted)}${condition}`;
    return `the ${AGGREGATES[name] ?? giveUp()} of ${said(counted)}${condition}`;
  }

  function said(expr: Expr): string {
    switch (expr.type) {
      case "ref": {
        const aliased = results.find(({ alias }) => alias?.name === expr.name)?.expr;
        return headers.get(expr.name.toLowerCase()) ?? (aliased && aliased.type !== "ref" ? said(aliased) : giveUp());
      }
      case "string":
        return /^[\d:. -]+$/.test(expr.value) ? expr.value : `“${expr.value.replaceAll("%", "…")}”`;
      case "integer":
      case "numeric":
        return String(expr.value);
      case "list":
        return inList(expr.expressions.map(said), "disjunction");
      case "call":
        return call(expr);
      case "cast":
        return said(expr.operand);
      case "unary":
        return `${said(expr.operand)} ${TESTS[expr.op] ?? giveUp()}`;
      case "ternary":
        return expr.op === "BETWEEN" ? `${said(expr.value)} is from ${said(expr.lo)} to ${said(expr.hi)}` : giveUp();
      case "binary": {
        const forDates = expr.right.type === "string" ? FOR_DATES[expr.op] : undefined;
        const inner = (side: Expr): string =>
          side.type === "binary" && expr.op !== "OR" ? `(${said(side)})` : said(side);
        const words = `${inner(expr.left)} ${forDates ?? OPERATORS[expr.op] ?? giveUp()} ${inner(expr.right)}`;
        return expr.op === "OR" ? `either ${words}` : words;
      }
      default:
        return giveUp();
    }
  }

  const groupIn = (expr: Expr): string =>
    said(expr.type === "integer" ? (results[expr.value - 1]?.expr ?? expr) : expr);

  function inFull(): string {
    if (select.from?.length !== 1 || select.from[0]?.type !== "table" || select.having) return giveUp();
    const groups = (select.groupBy ?? []).map(groupIn);
    const values = results.map(({ expr }) => said(expr)).filter((words) => !groups.includes(words));
    const limit = select.limit?.limit ? `, the first ${said(select.limit.limit)} in order` : "";
    const each = groups.length > 0 ? `, by ${inList(groups)}` : "";
    const filter = where(select.where);
    return `${inList(values)}${each}${filter && `,${filter}`}${limit}`;
  }

  function outline(): ReturnType<Wording["outline"]> {
    const calls = nodesIn(results).filter(isAggregate);
    const parts = calls.flatMap((each) => orNothing(() => call(each))).map((words) => words.split(/(?= where )/));
    return {
      measures: parts.flatMap(([measure]) => measure ?? []),
      groups: (select.groupBy ?? []).flatMap((expr) => orNothing(() => groupIn(expr))),
      filters: orNothing(() => where(select.where)),
      cases: parts.flatMap(([, ...condition]) => condition.join("") || []),
    };
  }
  return { inFull, outline };
}

/** As in "the total of Amount, by Region, where Status is not “Cancelled”". A long or intricate query is told in outline. */
export function queryInWords(query: string, sheets: readonly Sheet[]): string {
  const headers = new Map(
    sheets.flatMap(({ columns }) => columns.map(({ name, header }) => [name, header.replaceAll("`", "'")])),
  );
  const statement = parseFirst(query);
  const selects = nodesIn(statement).filter((node): node is SelectFromStatement => field(node, "type") === "select");
  const [whole] = statement.type === "select" ? orNothing(wordsFor(statement, headers).inFull) : [];
  if (whole && whole.length <= LONGEST) return whole;

  const outlines = selects.map((select) => wordsFor(select, headers).outline());
  const all = (part: keyof (typeof outlines)[number]): string[] => outlines.flatMap((each) => each[part]);
  const columns = namesIn(statement).flatMap((name) => headers.get(name) ?? []);
  const basis = all("measures").length > 0 ? all("measures") : columns;
  return [
    `worked out from ${basis.length > 0 ? inList(basis) : "all the columns"}`,
    all("groups").length > 0 && `by ${inList(all("groups"))}`,
    inList(all("filters").map((each) => each.trim())),
    all("cases").length > 0 && `separately ${inList(all("cases").map((each) => each.trim()))}`,
  ]
    .filter(Boolean)
    .join(", ");
}
