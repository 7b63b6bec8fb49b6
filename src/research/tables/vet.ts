import { parse } from "pgsql-ast-parser";
import type { Sheet } from "../../sources/sheets/sheets.ts";
import { withOwnAliases } from "./aliases.ts";
import { inCitingOrder } from "./cited-sheets.ts";
import { namesRowFact, ROW_FACTS } from "./row-facts.ts";
import { withSubqueriesNamed } from "./subqueries.ts";
import { FUNCTIONS, field, functionCalled, nodesIn, refuse } from "./syntax.ts";

const LONGEST_QUERY = 2000;

/** Parts of a query that choose, group or order rows, and give no value to the result. */
const FILTERS = new Set(["where", "having", "on", "filter", "when", "groupBy", "orderBy", "limit", "partitionBy"]);
const SELECTS = new Set(["select", "union", "union all", "with"]);
const SUMS = new Set(["sum", "total", "avg", "median"]);
/** "" stands for a node that is no call. */
const KEEP_THE_UNIT = new Set(["", ...SUMS, "min", "max", "abs", "round"]);
const EQUALITIES = new Set(["=", "!=", "IN", "NOT IN"]);

/** A date, a time, a part or a pattern of one, or a number. */
const DATE_OR_NUMBER = /^(?:[\d\s:./%_+-]|(?<=\d)T(?=\d))*$/;
/** What SQLite's date functions take: a format, or a step. */
const DATE_ARGUMENT =
  /^(?:(?:%[a-z]|[-/: ])*|start of (?:day|month|year)|[+-]?\d{1,4} (?:day|month|year)s?|weekday [0-6])$/i;

export interface Vetted {
  /** The query to run and to publish. */
  query: string;
  /** The one that its figures come from is the first. */
  sheets: Sheet[];
  /** The columns that it reads. "*" stands for all, or for a count of rows. */
  columns: Set<string>;
  /** The values that it filters by. */
  filters: string[];
  /** For each column of the result, the columns whose unit it keeps, if it keeps one. */
  measures: (string[] | undefined)[];
}

type Read = Omit<Vetted, "query" | "measures">;

/** Where a part of a query stands. */
interface Position {
  inFilter: boolean;
  /** 0 and 1 may stand here, as in `CASE WHEN … THEN 1 ELSE 0 END`. */
  counts?: boolean;
  inDateFunction?: boolean;
  /** The column that it is tested to be equal to. */
  equalTo?: string | undefined;
}

type TextLiteral = Position & { text: string };

function parseSelect(sql: string): unknown {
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
  return statements[0];
}

/** Whether some cell that a query reads has this text: whole, or for a pattern or a search, in part. */
function isInACell({ text, equalTo, inFilter }: TextLiteral, { sheets, columns }: Read): boolean {
  const read = sheets.flatMap((sheet) => sheet.columns).filter(({ name }) => columns.has(name));
  const own = read.filter(({ name }) => name === equalTo);
  const wanted = text.toLowerCase();
  const pieces = wanted.split(/[%_]/);
  return (own.length > 0 ? own : read).some(({ values }) =>
    values.some((value) => {
      const cell = String(value ?? "").toLowerCase();
      return equalTo || !inFilter ? cell === wanted : pieces.every((piece) => cell.includes(piece));
    }),
  );
}

function vetText(literal: TextLiteral, read: Read): void {
  const { text, inFilter, inDateFunction } = literal;
  if (inDateFunction && DATE_ARGUMENT.test(text)) return;
  if (text === "" || ((inFilter || inDateFunction) && DATE_OR_NUMBER.test(text))) return;
  if (!inFilter && (/\d/.test(text) || !isInACell(literal, read)))
    refuse(`${JSON.stringify(text)} would come from the query and not from the table. Use one query for each label`);
  if (!isInACell(literal, read))
    refuse(`no cell of its column has ${JSON.stringify(text)}. A text must be a date, or match the column's values`);
}

const isRowFact = (node: unknown): boolean =>
  field(node, "type") === "ref" && ROW_FACTS.has(String(field(node, "name")).toLowerCase());

const columnsIn = (node: unknown): string[] =>
  nodesIn(node).flatMap((each) => (field(each, "type") === "ref" ? String(field(each, "name")).toLowerCase() : []));

/** A row's number is any number that a query likes, so a row's facts may only choose rows, and where code can list them. */
function vetRowFacts(sql: string, statement: unknown, sheets: readonly Sheet[]): void {
  const nodes = nodesIn(statement);
  const selects = nodes.filter((node) => field(node, "type") === "select");
  const readsSheet = (select: object): boolean =>
    nodesIn(field(select, "from")).some((node) =>
      sheets.some(({ name }) => name === field(field(node, "name"), "name")),
    );
  const choosing = new Set(
    selects.filter(readsSheet).flatMap((select) => nodesIn([field(select, "where"), field(select, "orderBy")])),
  );
  const misplaced = nodes.find((node) => isRowFact(node) && !choosing.has(node));
  if (misplaced)
    refuse(`${field(misplaced, "name")} may only stand in the WHERE or ORDER BY of a SELECT from its table`);
  // A union goes by position, and would give the facts that "*" brings along the names of other columns.
  const results = selects.flatMap((select) => Object.values(field(select, "columns") ?? []));
  const hasStar = results.some((result) => field(field(result, "expr"), "name") === "*");
  if (hasStar && nodes.some((node) => String(field(node, "type")).startsWith("union")) && namesRowFact(sql))
    refuse("beside a UNION, name the columns in place of *");
}

/** SQLite adds up a text by its leading digits. That is right for "12 kg" and "9 kg", and wrong for "1,200 kg" or "ca. 5". */
function vetSums(statement: unknown, sheets: readonly Sheet[]): void {
  for (const sum of nodesIn(statement).filter((node) => SUMS.has(functionCalled(node)))) {
    const argument = field(field(sum, "args"), "0");
    const named = sheets.flatMap(({ columns }) => columns).filter(({ name }) => name === field(argument, "name"));
    if (named.length === 0 || named.some(({ type }) => type === "number")) continue;
    const cells = named.flatMap(({ values }) => values.filter((value) => /\d/.test(String(value))));
    const units = new Set(cells.map((cell) => String(cell).replace(/^-?\d+(?:\.\d+)? ?/, "")));
    if (units.size !== 1 || /\d/.test([...units].join()))
      refuse(`${named[0]?.name} holds no numbers, so it can't be added up`);
  }
}

function measuresOf(statement: unknown): Vetted["measures"] {
  const results = Object.values(field(field(statement, "in") ?? statement, "columns") ?? []);
  const changesUnit = (node: object): boolean =>
    ["*", "/"].includes(String(field(node, "op"))) || !KEEP_THE_UNIT.has(functionCalled(node));
  return results.map((result) => {
    const columns = columnsIn(result);
    return columns.length === 0 || nodesIn(result).some(changesUnit) ? undefined : columns;
  });
}

/**
 * Lets through one SELECT whose values all come from the tables. A number may only filter, since `SELECT 4200000` proves
 * nothing. A text must be a date or stand in a cell, since the query is published.
 */
export function vet(written: string, all: readonly Sheet[]): Vetted {
  const sql = withSubqueriesNamed(written);
  const statement = parseSelect(sql);
  const read: Read = { sheets: [], columns: new Set(), filters: [] };
  const texts: TextLiteral[] = [];
  const ownTables = new Set<string>();

  function noteLiteral(value: unknown, position: Position): void {
    if (position.inFilter && !ROW_FACTS.has(position.equalTo ?? "")) read.filters.push(String(value));
    if (typeof value === "string") texts.push({ ...position, text: value });
    else if (!position.inFilter && !(position.counts && (value === 0 || value === 1)))
      refuse(
        `${value} would come from the query and not from the table. A literal may only filter; for a share, use percent(part, whole)`,
      );
  }

  function noteTable(name: string): void {
    const sheet = all.find((each) => each.name === name);
    if (sheet) read.sheets.push(sheet);
    else if (!ownTables.has(name)) refuse(`there is no table ${name}`);
  }

  function walkCall(call: unknown, called: string, inFilter: boolean): void {
    const literalsFrom = FUNCTIONS.get(called) ?? refuse(`there is no function ${called}`);
    for (const [at, argument] of Object.values(field(call, "args") ?? []).entries())
      walk(argument, {
        inFilter: inFilter || at >= literalsFrom,
        counts: ["coalesce", "ifnull", "nullif", "count"].includes(called),
        inDateFunction: ["date", "julianday", "strftime"].includes(called),
      });
  }

  function walk(node: unknown, position: Position): void {
    if (typeof node !== "object" || node === null) return;
    const type = String(field(node, "type"));
    if (["integer", "numeric", "string"].includes(type)) {
      noteLiteral(field(node, "value"), position);
      return;
    }
    if (["values", "with recursive", "insert", "update", "delete", "constant"].includes(type))
      refuse("only a plain SELECT from the tables may run");
    if (type === "with")
      for (const bound of Object.values(field(node, "bind") ?? []))
        ownTables.add(String(field(field(bound, "alias"), "name")));
    if (type === "ref") read.columns.add(String(field(node, "name")).toLowerCase());
    if (type === "table") noteTable(String(field(field(node, "name"), "name")).toLowerCase());
    const called = functionCalled(node);
    if (called) walkCall(node, called, position.inFilter);

    const isList = type === "list" || Array.isArray(node);
    const equalTo = isList ? position.equalTo : columnTested(node);
    for (const [key, child] of Object.entries(node))
      if (key !== "args")
        walk(child, {
          inFilter: position.inFilter || FILTERS.has(key),
          counts: key === "else" || (key === "value" && "when" in node),
          equalTo,
        });
  }

  walk(statement, { inFilter: false });
  if (read.sheets.length === 0) refuse("it reads no table");
  for (const literal of texts) vetText(literal, read);
  vetRowFacts(sql, statement, read.sheets);
  vetSums(statement, read.sheets);
  return {
    ...read,
    sheets: inCitingOrder(read.sheets, statement),
    query: withOwnAliases(sql, statement, read.sheets),
    measures: measuresOf(statement),
  };
}

/** The column of a test such as `region = 'North'`. */
function columnTested(node: object): string | undefined {
  const left = field(node, "left");
  const isTest = EQUALITIES.has(String(field(node, "op"))) && field(left, "type") === "ref";
  return isTest ? String(field(left, "name")).toLowerCase() : undefined;
}
