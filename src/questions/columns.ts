import { extname } from "node:path";
import { InputError, messageOf } from "../errors.ts";
import type { Settings } from "../settings.ts";
import { findFiles, readBytes } from "../sources/files.ts";
import { keyOf, readRecords } from "../sources/readers/records.ts";
import { type Column, ColumnType } from "../table-result.ts";
import { oneLine } from "../text/lines.ts";
import type { GivenColumn } from "./options.ts";

export const MOST_COLUMNS = 60;
const LONGEST = { name: 120, question: 2000 };

const ONE_OF = /^(?:one of(?: a list)?|choice)\s*[:(]?\s*(.*?)\)?$/is;
const TYPES = `${ColumnType.exclude(["choice"]).options.join(", ")} or "one of: A, B, C"`;

/** The first of these that a list has is what parts its items. */
const SEPARATORS = [/[;|]/, /,/];

const itemsIn = (list: string): string[] =>
  list
    .split(SEPARATORS.find((separator) => separator.test(list)) ?? "/")
    .map(oneLine)
    .filter(Boolean);

function typeOf({ type = "", choices }: GivenColumn): Pick<Column, "type" | "choices"> {
  const listed = ONE_OF.exec(type.trim())?.[1];
  if (listed !== undefined || choices?.length) {
    const all = [...new Set(choices?.length ? choices.map(oneLine) : itemsIn(listed ?? ""))];
    if (all.length < 2) throw new InputError('needs its choices, as in "one of: A, B, C"');
    return { type: "choice", choices: all };
  }
  const known = ColumnType.options.find((each) => keyOf(each) === (keyOf(type) || "text"));
  if (!known) throw new InputError(`has the type "${type.slice(0, 60)}". Use ${TYPES}`);
  return { type: known };
}

/** Throws an InputError that names the column which can't be used. */
export function columnsFrom(given: readonly GivenColumn[]): Column[] {
  if (given.length > MOST_COLUMNS)
    throw new InputError(`There are ${given.length} columns, and the limit is ${MOST_COLUMNS}.`);
  const names = new Set<string>();
  return given.map((column, at) => {
    const name = oneLine(column.name);
    const question = oneLine(column.question ?? "") || name;
    try {
      if (!name) throw new InputError("has no name");
      if (names.has(name.toLowerCase())) throw new InputError("is there twice");
      if (name.length > LONGEST.name || question.length > LONGEST.question)
        throw new InputError(
          `is too long: a name may have ${LONGEST.name} characters, and a question ${LONGEST.question}`,
        );
      names.add(name.toLowerCase());
      return { name, question, ...typeOf(column) };
    } catch (error) {
      throw new InputError(`The column ${name ? `"${name.slice(0, LONGEST.name)}"` : at + 1} ${messageOf(error)}.`);
    }
  });
}

/** The columns that a CSV file or a workbook lists. */
export async function columnsInFile(file: string, bytes: Uint8Array): Promise<GivenColumn[]> {
  if (![".csv", ".tsv", ".txt", ".xlsx", ".xlsm"].includes(extname(file).toLowerCase()))
    throw new InputError("its name must end in .csv or .xlsx");
  const records = await readRecords(file, bytes, { names: ["name"], holds: "question" });
  if (records.length === 0) throw new InputError("it lists no columns");
  return records.map(({ row, fields, fault }) => {
    if (fault) throw new InputError(`row ${row}: ${fault.replace(/\.$/, "")}`);
    const field = (name: string): string => String(fields.find(([each]) => keyOf(each) === name)?.[1] ?? "");
    return {
      name: field("name"),
      type: field("type"),
      question: field("question"),
      choices: itemsIn(field("choices")),
    };
  });
}

/** The user's columns, from a list or from a file of `name`, `type` and `question`. */
export async function readColumns(given: string | readonly GivenColumn[], { roots }: Settings): Promise<Column[]> {
  if (typeof given !== "string") return columnsFrom(given);
  if (!given) return [];
  await findFiles([given], { roots });
  const listed = await readBytes(given)
    .then((bytes) => columnsInFile(given, bytes))
    .catch((error: unknown) => {
      throw error instanceof InputError
        ? new InputError(`Can't read the columns in ${given}: ${error.message}.`)
        : error;
    });
  return columnsFrom(listed);
}

/** A run's columns, once its opener has read them. */
export const columnsIn = ({ columns }: { columns: string | readonly GivenColumn[] }): Column[] =>
  typeof columns === "string" ? [] : columnsFrom(columns);
