import { copyFileSync, renameSync, rmSync } from "node:fs";
import Database from "better-sqlite3";
import { hashOf } from "../../hash.ts";
import { makePrivateFile } from "../../private-files.ts";
import { type Passage, textOf } from "../passages.ts";
import { draftNameFor } from "./drafts.ts";
import { termsOf } from "./terms.ts";

export type StoredPassage = Omit<Passage, "id">;

export interface IndexedDocument {
  /** The same for the same content under the same name. */
  identity: string;
  passages(): Promise<StoredPassage[]>;
}

/** A passage's row is its document's number, shifted by this many bits, plus its place in that document. */
export const SHIFT = 24;

const TABLES = `
  CREATE TABLE documents (
    document INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, source TEXT, language TEXT, size INTEGER NOT NULL, first INTEGER
  );
  CREATE INDEX by_first ON documents (first);
  CREATE INDEX by_source ON documents (source);
  CREATE TABLE passages (row INTEGER PRIMARY KEY, passage TEXT NOT NULL);
  CREATE VIRTUAL TABLE terms USING fts5(
    title, body, content = '', tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
  );
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 16000000)`;

type Held = { document: number; identity: string; size: number };

const heldIn = (db: Database.Database): Held[] =>
  db.prepare<[], Held>("SELECT document, identity, size FROM documents").all();

/** The passages that starting from an index would spare, less those that would have to be taken out of it. */
function gainFrom(file: string, wanted: ReadonlyMap<string, unknown>): number {
  let db: Database.Database | undefined;
  try {
    db = new Database(file, { readonly: true });
    return heldIn(db).reduce((sum, { identity, size }) => sum + (wanted.has(identity) ? size : -size), 0);
  } catch {
    return 0;
  } finally {
    db?.close();
  }
}

const termsIn = (passage: StoredPassage): string[] => [
  termsOf([passage.title, ...passage.headings].join(" ")),
  termsOf(textOf(passage)),
];

/** Takes out what isn't wanted, adds what is missing, and numbers the passages in the order of `wanted`. */
async function update(db: Database.Database, wanted: ReadonlyMap<string, IndexedDocument>): Promise<void> {
  const held = new Map(heldIn(db).map((each) => [each.identity, each]));
  const dropPassages = db.prepare<[number, number], { row: number; passage: string }>(
    "DELETE FROM passages WHERE row >= ? AND row < ? RETURNING *",
  );
  // Only a deletion that is given the terms leaves BM25's counts as a fresh build has them.
  const dropTerms = db.prepare("INSERT INTO terms (terms, rowid, title, body) VALUES ('delete', ?, ?, ?)");
  for (const { document, identity, size } of held.values()) {
    if (wanted.has(identity)) continue;
    const start = document * 2 ** SHIFT;
    for (const { row, passage } of dropPassages.all(start, start + size))
      dropTerms.run(BigInt(row), ...termsIn(JSON.parse(passage)));
    db.prepare("DELETE FROM documents WHERE document = ?").run(document);
  }

  const addDocument = db.prepare("INSERT INTO documents (identity, source, language, size) VALUES (?, ?, ?, ?)");
  const addPassage = db.prepare("INSERT INTO passages VALUES (?, ?)");
  const addTerms = db.prepare("INSERT INTO terms (rowid, title, body) VALUES (?, ?, ?)");
  const place = db.prepare("UPDATE documents SET first = ? WHERE identity = ?");
  let first = 1;
  for (const [identity, { passages: load }] of wanted) {
    const passages = held.has(identity) ? undefined : await load();
    if (passages) {
      const [opening] = passages;
      const { lastInsertRowid } = addDocument.run(
        identity,
        opening?.source,
        opening?.language ?? "en",
        passages.length,
      );
      for (const [at, passage] of passages.entries()) {
        const row = BigInt(Number(lastInsertRowid) * 2 ** SHIFT + at);
        addPassage.run(row, JSON.stringify(passage));
        addTerms.run(row, ...termsIn(passage));
      }
    }
    place.run(first, identity);
    first += passages?.length ?? held.get(identity)?.size ?? 0;
  }
}

/** Writes an index, from a copy of the nearest of the `earlier` ones where that saves work. The result is the same either way. */
export async function buildIndex(
  file: string,
  documents: readonly IndexedDocument[],
  earlier: readonly string[],
): Promise<void> {
  const wanted = new Map<string, IndexedDocument>();
  for (const document of documents) {
    // Another release of Node may cut words differently. Two snapshots that are joined may share a document.
    let identity = hashOf(document.identity, process.versions.icu);
    while (wanted.has(identity)) identity = hashOf(identity);
    wanted.set(identity, document);
  }
  const [nearest] = earlier.map((base) => ({ base, gain: gainFrom(base, wanted) })).sort((a, b) => b.gain - a.gain);
  const base = nearest && nearest.gain > 0 ? nearest.base : undefined;
  const draft = draftNameFor(file);
  let db: Database.Database | undefined;
  try {
    if (base) copyFileSync(base, draft);
    db = new Database(makePrivateFile(draft));
    db.exec(`PRAGMA journal_mode = MEMORY; ${base ? "" : TABLES}; BEGIN`);
    await update(db, wanted);
    db.exec("COMMIT").close();
    renameSync(draft, file);
  } catch (error) {
    if (!base) throw error;
    // The earlier index is damaged, or has just been deleted.
    await buildIndex(file, documents, []);
  } finally {
    db?.close();
    rmSync(draft, { force: true });
  }
}
