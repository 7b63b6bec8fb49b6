import { rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { hashOf } from "../../hash.ts";
import type { Embedder } from "../../models/embedded/embedder.ts";
import { makePrivateFile, makePrivateFolder } from "../../private-files.ts";

/** About 300 MB. The oldest go first. */
const VECTORS_KEPT = 150_000;

const fileIn = (home: string): string => join(home, "vectors", "vectors-1.sqlite");

function open(file: string): Database.Database {
  const db = new Database(makePrivateFile(file));
  try {
    return db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
      CREATE TABLE IF NOT EXISTS vectors (hash TEXT NOT NULL UNIQUE, vector BLOB NOT NULL)`);
  } catch (error) {
    db.close();
    throw error;
  }
}

/** A vector follows from its text and its model alone, so all runs share one cache, and none can tell what else is in it. */
export async function vectorsOf(
  home: string,
  texts: readonly string[],
  { name, embed }: Embedder,
): Promise<Float32Array[]> {
  makePrivateFolder(join(home, "vectors"));
  const file = fileIn(home);
  let db: Database.Database;
  try {
    db = open(file);
  } catch {
    // A damaged cache is started again.
    rmSync(file, { force: true });
    db = open(file);
  }
  try {
    const load = db.prepare<[string], Buffer>("SELECT vector FROM vectors WHERE hash = ?").pluck();
    const save = db.prepare("INSERT OR IGNORE INTO vectors VALUES (?, ?)");
    const vectors: Float32Array[] = [];
    for (const text of texts) {
      const hash = hashOf(name, text);
      const known = load.get(hash);
      const vector = known ? new Float32Array(new Uint8Array(known).buffer) : await embed(text);
      if (!known) save.run(hash, Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength));
      vectors.push(vector);
    }
    db.prepare("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?").run(VECTORS_KEPT);
    return vectors;
  } finally {
    db.close();
  }
}

export function removeVectors(home: string): void {
  for (const ending of ["", "-wal", "-shm"]) rmSync(fileIn(home) + ending, { force: true });
}
