import { parse } from "pgsql-ast-parser";
import type { Sheet } from "../../sources/sheets/sheets.ts";

const LONGEST_QUERY = 2000;

/** Why a query was refused or failed, in words for the model that wrote it. */
export class QueryError extends Error {}

/** For each function, the place from which its arguments only say how to round, cut or read, and so may be literals. */
const FUNCTIONS = new Map<string, number>([
  ...`sum total avg count min max median abs percent lower upper trim length coalesce ifnull nullif date julianday strftime rank dense_rank row_number lag lead`
    .split(" ")
    .map((name): [string, number] => [name, Infinity]),
  ...["round", "substr", "instr"].map((name): [string, number] => [name, 1]),
]);

/** Parts of a query that choose, group or order rows, and give no value to the result. */
const FILTERS = new Set(["where", "having", "on", "filter", "when", "groupBy", "orderBy", "limit", "partitionBy"]);
const SELECTS = new Set(["select", "union", "union all", "with"]);
const NUMBER_WORD =
  /\d|\b(?:hundred|thousand|[mb]illion|dozen|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty)\b/i;

export interface Vetted {
  sheets: Sheet[];
  /** The columns that it reads. "*" stands for all, or for a count of rows. */
  columns: Set<string>;
  /** The values that it filters by. */
  filters: string[];
}

function refuse(reason: string): never {
  throw new QueryError(reason);
}

const field = (node: unknown, key: string): unknown =>
  typeof node === "object" && node !== null ? Reflect.get(node, key) : undefined;

/** Lets through one SELECT whose values all come from the tables. A literal may only filter: `SELECT 4200000` proves nothing. */
export function vet(sql: string, all: readonly Sheet[]): Vetted {
  if (sql.length > LONGEST_QUERY) refuse(`it is longer than ${LONGEST_QUERY} characters`);
  // The parser and SQLite would each read these in their own way.
  if (/--|\/\*|[$[]|\be'/i.test(sql.replace(/(?<!\b[eE])'[^']*'/g, "")) || sql.includes("`"))
    refuse("it has a comment, or quotes other than ' and \"");
  let statements: unknown[];
  try {
    statements = parse(sql);
  } catch {
    return refuse("it can't be parsed. Use a plain SELECT, with AS before each alias");
  }
  if (statements.length !== 1 || !SELECTS.has(String(field(statements[0], "type"))))
    refuse("only one SELECT may run, and no recursive one");

  const vetted: Vetted = { sheets: [], columns: new Set(), filters: [] };
  const known = new Set(all.flatMap(({ columns }) => columns.map(({ name }) => name)));
  const own = new Set<string>();

  /** `free` is true inside a filter. `counts` is true where 0 and 1 may stand, as in `CASE WHEN … THEN 1 ELSE 0 END`. */
  function walk(node: unknown, free: boolean, counts = false): void {
    if (typeof node !== "object" || node === null) return;
    const [type, value, name] = [field(node, "type"), field(node, "value"), field(node, "name")];
    if (type === "integer" || type === "numeric" || type === "string") {
      if (free) vetted.filters.push(String(value));
      else if (type === "string" ? NUMBER_WORD.test(String(value)) : !(counts && (value === 0 || value === 1)))
        refuse(
          `${JSON.stringify(value)} would come from the query and not from the table. A literal may only filter; for a share, use percent(part, whole)`,
        );
      return;
    }
    if (["values", "with recursive", "insert", "update", "delete"].includes(String(type)))
      refuse("only a plain SELECT from the tables may run");
    if (type === "with")
      for (const bound of Object.values(field(node, "bind") ?? []))
        own.add(String(field(field(bound, "alias"), "name")));
    if (type === "ref") vetted.columns.add(String(name).toLowerCase());
    if (type === "table") {
      const table = String(field(name, "name")).toLowerCase();
      const sheet = all.find((each) => each.name === table);
      if (sheet) vetted.sheets.push(sheet);
      else if (!own.has(table)) refuse(`there is no table ${table}`);
    }
    // A result is read with its columns' names, so a name must bring no figure but a period.
    const alias = field(node, "expr") ? String(field(field(node, "alias"), "name") ?? "") : "";
    if (
      !known.has(alias) &&
      NUMBER_WORD.test(alias.replace(/(?:19|20)\d\d(?!\d)|[qh][1-4](?!\d)/gi, "").replaceAll("_", " "))
    )
      refuse(`the alias ${alias} has a figure in it`);
    const called = type === "call" ? String(field(field(node, "function"), "name")).toLowerCase() : "";
    const literalFrom = called ? (FUNCTIONS.get(called) ?? refuse(`there is no function ${called}`)) : Infinity;
    for (const [key, child] of Object.entries(node)) {
      if (key !== "args") walk(child, free || FILTERS.has(key), key === "else" || (key === "value" && "when" in node));
      else
        for (const [at, each] of Object.values(child).entries())
          walk(each, free || at >= literalFrom, /^(?:coalesce|ifnull|nullif|count)$/.test(called));
    }
  }
  walk(statements[0], false);
  return vetted.sheets.length > 0 ? vetted : refuse("it reads no table");
}
