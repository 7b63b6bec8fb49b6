import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { InputError } from "../../errors.ts";
import { isWebAddress } from "../../settings.ts";
import { readBytes } from "../../sources/files.ts";
import { keyOf, type ListedRecord, readRecords } from "../../sources/readers/records.ts";

const MOST_TASKS = 10_000;
const TOTAL = /^(?:(?:grand|sub)?totals?|sum)$/;

/** A row's task and its own options, which are yet to be validated, or what is wrong with it. */
export interface TaskRow {
  row: number;
  task: string;
  options: Record<string, unknown>;
  fault: string | undefined;
}

/** Turns a cell's text into an option. What it can't read it leaves as text, for the option's schema to refuse. */
type Cell = (text: string, folder: string) => unknown;

/** Spreadsheets put an apostrophe before what could be a formula. */
const text: Cell = (cell) => cell.replace(/^'(?=[=+\-@])/, "").replace(/\r\n?/g, "\n");
const word: Cell = (cell) => cell.toLowerCase();

/** All these options are whole numbers, so "1.200" and "1,200" can only be twelve hundred. */
const whole: Cell = (cell) => {
  if (/^\d(?:[.,]\d+)?e\+?\d+$/i.test(cell)) return Number(cell.replace(",", "."));
  const [, digits] =
    /^['+]?(\d{1,3}(?:[.,\s'’_]\d{3})+|\d+)(?:[.,]0{1,2})?(?:\s*(?:words|tokens|seconds|s))?$/i.exec(
      cell.normalize("NFKC"),
    ) ?? [];
  return digits ? Number(digits.replace(/\D/g, "")) : cell;
};

const YesOrNo = z.stringbool({
  truthy: ["true", "yes", "y", "1", "x", "on", "wahr", "vrai", "verdadero", "ja"],
  falsy: ["false", "no", "n", "0", "off", "falsch", "faux", "falso", "nein"],
});

/** A path is looked for beside the task file first, and then in the working folder. */
function located(source: string, folder: string): string {
  const [fixed = ""] = source.split(/[*?[{]/);
  const isBeside = existsSync(join(folder, fixed === source ? source : dirname(`${fixed}x`)));
  return isWebAddress(source) || isAbsolute(source) || !isBeside ? source : join(folder, source);
}

const paths: Cell = (cell, folder) =>
  cell.split(/[;|\r\n]/).flatMap((source) => (source.trim() ? located(source.trim(), folder) : []));

const COLUMNS: Record<string, Cell> = {
  task: text,
  sources: paths,
  web: (cell) => YesOrNo.safeParse(cell).data ?? cell,
  route: word,
  words: whole,
  audience: text,
  style: text,
  language: text,
  outline: (cell, folder) => (/\.\w+$/.test(cell) && !cell.includes("\n") ? located(cell, folder) : cell),
  template: located,
  like: located,
  citations: word,
  model: text,
  judge: word,
  steps: word,
  maxRevisions: whole,
  readTokens: whole,
  tokenBudget: whole,
  timeLimit: whole,
};

const optionOf = (name: string): string | undefined =>
  Object.keys(COLUMNS).find((option) =>
    [keyOf(name), `${keyOf(name)}s`, keyOf(name).replace(/s$/, "")].includes(keyOf(option)),
  );

function rowOf({ row, fields, fault }: ListedRecord, folder: string): TaskRow {
  const options: Record<string, unknown> = {};
  for (const [name, given] of fields) {
    const option = optionOf(name);
    const value = typeof given === "string" ? stripVTControlCharacters(given).replaceAll("\0", "").trim() : given;
    if (!option || value === "" || value === null) continue;
    const read = (each: unknown): unknown => (typeof each === "string" ? COLUMNS[option]?.(each, folder) : each);
    if (option === "sources") options.sources = [options.sources ?? [], [value].flat().map(read)].flat(2);
    else if (option in options) fault ??= `It has two columns for "${option}".`;
    else options[option] = read(value);
    if (typeof value === "string" && /^#(?:N\/A|[A-Z/0]+[!?])$/.test(value))
      fault ??= `"${name}" holds the spreadsheet error ${value}.`;
  }
  const { task = "", ...rest } = options;
  if (typeof task !== "string") fault ??= '"task" must be text.';
  else if (TOTAL.test(keyOf(task)))
    fault ??= `"${task}" looks like a row of totals. Delete it, or word the task in full.`;
  else if (task && !/[\p{L}\p{N}]/u.test(task)) fault ??= '"task" has no words.';
  return { row, task: typeof task === "string" ? task : "", options: rest, fault };
}

/** Reads a task file. `ignored` names its columns that are no option. */
export async function readTasks(file: string): Promise<{ rows: TaskRow[]; ignored: string[] }> {
  try {
    if (!existsSync(file)) throw new InputError("there is no such file");
    const records = await readRecords(file, await readBytes(file), { names: ["task", "tasks"], holds: "task" });
    if (records.length === 0) throw new InputError("it has no task");
    if (records.length > MOST_TASKS)
      throw new InputError(`it has over ${MOST_TASKS.toLocaleString("en")} tasks. Split it`);
    const names = new Set(records.flatMap(({ fields }) => fields.map(([name]) => name)));
    return {
      rows: records.map((record) => rowOf(record, dirname(file))),
      ignored: [...names].filter((name) => !optionOf(name)),
    };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}.`) : error;
  }
}
