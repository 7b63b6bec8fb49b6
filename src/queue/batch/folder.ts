import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { z } from "zod";
import { InputError } from "../../errors.ts";
import { hashOf } from "../../hash.ts";
import { Result, type Status } from "../../result.ts";
import { oneLine } from "../../text/lines.ts";

export const SUMMARY = "summary.csv";
const MARKER = ".copydesk-batch.json";
const Marker = z.object({ version: z.literal(1), id: z.string().regex(/^\w+$/) });

/** One row of the summary. */
export interface BatchRow {
  row: number;
  task: string;
  /**
   * A result's status; or `invalid` for a bad row, `error` for a run that kept failing, `outdated` for a text whose
   * sources have changed since, and `pending`.
   */
  status: Status | "invalid" | "error" | "outdated" | "pending";
  /** The text's file, within the folder. */
  file: string;
  run_id: string;
  removed: number | null;
  gaps: number | null;
  tokens: number | null;
  /** The error, or the result's summary. */
  note: string;
}

export const isBatchFolder = (folder: string): boolean => existsSync(join(folder, MARKER));

/** Sessions are named after the folder's own id, so a folder can move, and an emptied one starts afresh. */
export async function batchIdOf(folder: string): Promise<string> {
  const file = join(folder, MARKER);
  const fresh = JSON.stringify({ version: 1, id: randomBytes(4).toString("hex") });
  // On a full disk the file is made, and stays empty. No task was sent under it then.
  const isEmpty = (await stat(file).catch(() => undefined))?.size === 0;
  await writeFile(file, fresh, { flag: isEmpty ? "w" : "wx" }).catch((error) => {
    if (error.code !== "EEXIST") throw new InputError(`Can't write to ${folder}: ${error.message}.`);
  });
  const marker = Marker.safeParse(await jsonIn(file));
  if (!marker.success)
    throw new InputError(`${file} is damaged, or from a newer Copydesk. Delete it, or use another folder.`);
  return marker.data.id;
}

const jsonIn = (file: string): Promise<unknown> =>
  readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);

export const savedResult = async (file: string): Promise<Result | undefined> =>
  Result.safeParse(await jsonIn(file)).data;

/** The task's first words, and a hash of what tells it from others. It is safe on any system, whatever the task. */
export function fileNameOf(task: string, identity: string): string {
  const words = task.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["text"];
  return `${[...words.slice(0, 8).join("-")].slice(0, 50).join("")}-${hashOf(identity).slice(0, 8)}`;
}

/** A spreadsheet that splits at semicolons would start a cell after one, quoted or not. */
const asText = (cell: string): string => oneLine(cell).replace(/(?<=;[\s"]*)(?=[=+\-@])/g, "'");

export function summaryCsv(rows: readonly BatchRow[]): string {
  const columns: (keyof BatchRow)[] = ["row", "task", "status", "file", "run_id", "removed", "gaps", "tokens", "note"];
  const cells = rows.map((row) => ({ ...row, task: asText(row.task), note: asText(row.note) }));
  // Without a byte-order mark, Excel reads UTF-8 as its own code page.
  const bom = /\P{ASCII}/u.test(JSON.stringify(cells));
  return stringify(cells, { header: true, columns, escape_formulas: true, bom });
}
