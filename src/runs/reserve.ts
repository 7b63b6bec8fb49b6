import { appendFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { PRIVATE } from "../private-files.ts";

// SQLite needs room even to delete. A file holds that room, so that runs can be listed and deleted on a full disk.

const RESERVE = "runs.reserve";
const BYTES = { least: 256 * 1024, most: 64 * 1024 * 1024 };
const SHARE_OF_THE_DATABASE = 1 / 16;

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

export const releaseReserve = (home: string): void => rmSync(join(home, RESERVE), { force: true });

/** Sets aside room in proportion to the database, or as much of that as the disk has. */
export function keepReserve(home: string, database: string): void {
  const file = join(home, RESERVE);
  const wanted = Math.ceil(Math.min(Math.max(sizeOf(database) * SHARE_OF_THE_DATABASE, BYTES.least), BYTES.most));
  const lacking = wanted - sizeOf(file);
  try {
    if (lacking > 0) appendFileSync(file, Buffer.alloc(lacking), PRIVATE);
    if (lacking < 0) truncateSync(file, wanted);
  } catch {
    // The disk is full or read-only, which the next write to the database reports.
  }
}
