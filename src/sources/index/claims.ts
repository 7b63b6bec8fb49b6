import Database from "better-sqlite3";

// An index may be changed into that of another snapshot. SQLite's locks keep that from happening under a reader.
// Only SQLite may open these files: closing one in any other way drops all this process's locks on it.

/** `current` marks the snapshot that the index is of. The others are those that it was of before. */
export const SNAPSHOTS_TABLE = "CREATE TABLE snapshots (snapshot TEXT PRIMARY KEY, current INTEGER NOT NULL)";

/** Opens an index for reading. It stays as it is until it is closed. Throws if it is damaged, missing or claimed. */
export function holdIndex(file: string): Database.Database {
  const db = new Database(file, { readonly: true });
  try {
    db.exec("BEGIN");
    if (!db.prepare("SELECT 1 FROM snapshots WHERE current").get()) throw new Error(`${file} is being rewritten.`);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/**
 * Takes an index from its snapshot, for the caller to rewrite. It is refused while anyone holds the index. It is also
 * refused to a snapshot that has lost this index before, so that two which are both in use don't pass it to and fro.
 */
export function claimIndex(file: string, snapshot: string): boolean {
  let db: Database.Database | undefined;
  try {
    db = new Database(file, { fileMustExist: true, timeout: 0 });
    db.pragma("journal_mode = MEMORY");
    const claim = db.prepare(
      "UPDATE snapshots SET current = 0 WHERE current AND ? NOT IN (SELECT snapshot FROM snapshots)",
    );
    return claim.run(snapshot).changes > 0;
  } catch {
    return false;
  } finally {
    db?.close();
  }
}

export function assignIndex(db: Database.Database, snapshot: string): void {
  db.exec("UPDATE snapshots SET current = 0");
  db.prepare("INSERT OR REPLACE INTO snapshots VALUES (?, 1)").run(snapshot);
}
