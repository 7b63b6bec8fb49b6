import { createHash } from "node:crypto";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { Database, Statement } from "./database.ts";
import { isRecord, withoutRepeats, withRepeats } from "./repeats.ts";

// A run's request, calls, state and outcome are mostly those of its parent, or of the call before. So each long field
// is cut into parts, which are compressed and stored once, under a hash, for as long as some run uses them.

/** In characters of JSON. A shorter field stays in its row, where SQL can search it. */
const LONG_FIELD = 4096;
/** In bytes. Smaller parts are shared more often, but compress worse, and each costs a row for each run. */
const PART = { least: 16 * 1024, most: 256 * 1024 };
/** Past its least length, a part ends at the first rolling hash below this: once in 32,768 bytes. */
const BOUNDARY = 2 ** 17;
const QUICKLY = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } };
/** Rows in one statement, which keeps its values within the limits of both databases. */
const AT_ONCE = 200;

/** The key in a row's JSON that lists the parts of each long field. The field itself is null there. */
const PARTS = "$parts";

/** A fixed random number for each byte. Other numbers would be as correct, but would share nothing with what is stored. */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) =>
  createHash("sha256").update(Uint8Array.of(byte)).digest().readInt32BE(),
);

/** Where a part ends follows from the 32 bytes before, so an insertion changes only the part that it falls in. */
function endOfPart(bytes: Buffer, start: number): number {
  const last = Math.min(start + PART.most, bytes.length);
  let hash = 0;
  for (let at = start + PART.least; at < last; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] ?? 0] ?? 0)) | 0;
    if (hash >>> 0 < BOUNDARY) return at + 1;
  }
  return last;
}

function* partsOf(json: string): Generator<Buffer> {
  const bytes = Buffer.from(json);
  for (let start = 0; start < bytes.length; ) {
    const end = endOfPart(bytes, start);
    yield bytes.subarray(start, end);
    start = end;
  }
}

const keyOfPart = (part: Buffer): string => createHash("sha256").update(part).digest().toString("base64url", 0, 16);

function* inGroups<T>(items: readonly T[]): Generator<T[]> {
  for (let at = 0; at < items.length; at += AT_ONCE) yield items.slice(at, at + AT_ONCE);
}

const repeated = (marks: string, items: readonly unknown[]): string => items.map(() => marks).join(", ");

function statementsToStore(runId: string, parts: ReadonlyMap<string, Buffer>): Statement[] {
  // In one order, so that two processes that store the same parts can't each wait for the other.
  const sorted = [...parts].sort(([a], [b]) => (a < b ? -1 : 1));
  return [...inGroups(sorted)].flatMap((group): Statement[] => [
    [
      `INSERT INTO parts (key, bytes) VALUES ${repeated("(?, ?)", group)} ON CONFLICT DO NOTHING`,
      ...group.flatMap(([key, part]) => [key, brotliCompressSync(part, QUICKLY)]),
    ],
    [
      `INSERT INTO part_users (key, run_id) VALUES ${repeated("(?, ?)", group)} ON CONFLICT DO NOTHING`,
      ...group.flatMap(([key]) => [key, runId]),
    ],
  ]);
}

/** A value's JSON for its row, and the statements that store its parts. Those must be in the row's transaction. */
export function pack(runId: string, value: unknown): { json: string; statements: Statement[] } {
  if (!isRecord(value)) return { json: JSON.stringify(value), statements: [] };
  const row = { ...value };
  const fields: Record<string, string[]> = {};
  const parts = new Map<string, Buffer>();
  for (const [name, field] of Object.entries(value)) {
    const json = JSON.stringify(withoutRepeats(field)) ?? "";
    if (json.length < LONG_FIELD) continue;
    const keys: string[] = [];
    for (const part of partsOf(json)) {
      const key = keyOfPart(part);
      parts.set(key, part);
      keys.push(key);
    }
    row[name] = null;
    fields[name] = keys;
  }
  if (parts.size > 0) row[PARTS] = fields;
  return { json: JSON.stringify(row), statements: statementsToStore(runId, parts) };
}

async function loadField({ query }: Pick<Database, "query">, keys: readonly string[]): Promise<unknown> {
  const stored = new Map<string, Buffer>();
  for (const group of inGroups(keys)) {
    const sql = `SELECT key, bytes FROM parts WHERE key IN (${repeated("?", group)})`;
    for (const { key, bytes } of await query<{ key: string; bytes: Buffer }>(sql, ...group)) stored.set(key, bytes);
  }
  const parts = keys.flatMap((key) => stored.get(key) ?? []);
  if (parts.length < keys.length) return undefined;
  const json = Buffer.concat(parts.map((part) => brotliDecompressSync(part))).toString();
  return withRepeats(JSON.parse(json));
}

/**
 * The value of a row's JSON. Given `needed`, it lacks any other long field. Undefined if its run was deleted since the
 * row was read.
 */
export async function unpack<T>(
  database: Pick<Database, "query">,
  json: string,
  needed?: readonly string[],
): Promise<T | undefined> {
  const value = JSON.parse(json);
  const fields: Record<string, string[]> | undefined = value?.[PARTS];
  if (!fields) return value;
  delete value[PARTS];
  for (const [name, keys] of Object.entries(fields)) {
    if (needed && !needed.includes(name)) {
      delete value[name];
      continue;
    }
    value[name] = await loadField(database, keys);
    if (value[name] === undefined) return undefined;
  }
  return value;
}

/** Removes the parts that only this run uses. These must be in a transaction that runs alone. */
export const statementsToRelease = (runId: string): Statement[] => [
  [
    `DELETE FROM parts WHERE key IN (SELECT key FROM part_users WHERE run_id = ?)
      AND NOT EXISTS (SELECT 1 FROM part_users others WHERE others.key = parts.key AND others.run_id <> ?)`,
    runId,
    runId,
  ],
  ["DELETE FROM part_users WHERE run_id = ?", runId],
];
