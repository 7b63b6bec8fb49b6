import type { Sheet } from "../../sources/sheets/sheets.ts";
import { ROW_FACTS } from "./row-facts.ts";
import { FUNCTIONS, field, functionCalled, nodesIn, refuse } from "./syntax.ts";

const KEYWORDS =
  `select distinct all from where group by having order asc desc nulls first last limit offset as with union join inner left
  right full outer cross on using and or not in is null like between exists case when then else end cast integer int real float
  numeric text over partition filter true false`.split(/\s+/);

/** A text in quotes, a number, or a name with or without its quotes. */
const TOKEN = /'[^']*'|\d[\d.]*|"((?:[^"]|"")*)"|([\p{L}_][\p{L}\p{N}_]*)/gu;
const MOST_WORDS_IN_A_NAME = 4;

/** Each name that a query gives to a column or a table, and the node that it names. */
function aliasesIn(statement: unknown): [alias: string, named: object][] {
  return nodesIn(statement).flatMap((node): [string, object][] => {
    const alias = field(node, "alias");
    const name = field(alias, "name") ?? alias;
    return typeof name === "string" ? [[name.toLowerCase(), node]] : [];
  });
}

/** What a result's column is made of, as in "sum_amount". */
function describe(expression: unknown, columns: ReadonlySet<string>): string {
  const words = nodesIn(expression).flatMap((node) => {
    const name = String(field(node, "name")).toLowerCase();
    if (field(node, "type") === "ref") return columns.has(name) ? name : [];
    const called = functionCalled(node);
    return called === "round" || called === "" ? [] : called;
  });
  const name = [...new Set(words)].slice(0, MOST_WORDS_IN_A_NAME).join("_");
  return name === "count" ? "count_rows" : name || "result";
}

/** With letters, since a digit in a result's name would pass for a figure. */
function unusedName(base: string, taken: ReadonlySet<string>): string {
  let name = base;
  for (let copy = 0; taken.has(name); copy++)
    name = `${base}_${String.fromCharCode(97 + (copy % 26)).repeat(1 + Math.floor(copy / 26))}`;
  return name;
}

/** A query is published, so it may hold no word but SQL's own and the sheets'. This gives it names of code's making. */
export function withOwnAliases(sql: string, statement: unknown, sheets: readonly Sheet[]): string {
  const columns = new Set(sheets.flatMap((sheet) => sheet.columns.map(({ name }) => name)));
  const allowed = new Set([
    ...KEYWORDS,
    ...FUNCTIONS.keys(),
    ...ROW_FACTS.keys(),
    ...sheets.map(({ name }) => name),
    ...columns,
  ]);
  const taken = new Set(allowed);
  const renamed = new Map<string, string>();
  for (const [alias, named] of aliasesIn(statement)) {
    if (allowed.has(alias) || renamed.has(alias)) continue;
    const expression = field(named, "expr");
    const name = unusedName(expression ? describe(expression, columns) : "t", taken);
    renamed.set(alias, name);
    taken.add(name);
  }
  return sql.replace(TOKEN, (token: string, quoted: string | undefined, bare: string | undefined) => {
    const name = (quoted?.replaceAll('""', '"') ?? bare)?.toLowerCase();
    if (name === undefined || allowed.has(name)) return token;
    return renamed.get(name) ?? refuse(`no such column: ${name}`);
  });
}
