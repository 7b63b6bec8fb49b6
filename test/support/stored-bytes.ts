import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import Sqlite from "better-sqlite3";

/** What the rows of the `parts` table hold, uncompressed. */
export const textOfParts = (rows) => rows.map(({ bytes }) => brotliDecompressSync(bytes).toString("latin1")).join("");

/** All the bytes of a data folder, and what is compressed in them, to search for words. */
export function everythingStoredIn(home) {
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const bytes = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
  if (!existsSync(join(home, "runs.sqlite"))) return bytes;
  const db = new Sqlite(join(home, "runs.sqlite"));
  const parts = textOfParts(db.prepare("SELECT bytes FROM parts").all());
  db.close();
  return bytes + parts;
}
