import { renameSync, rmSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import Database from "better-sqlite3";
import { fileProgress, type Runtime } from "../../events.ts";
import { hashOf } from "../../hash.ts";
import { makePrivateFile } from "../../private-files.ts";
import { type Passage, textOf } from "../passages.ts";
import { assignIndex, claimIndex, holdIndex, SNAPSHOTS_TABLE } from "./claims.ts";
import { draftNameFor } from "./drafts.ts";
import { termsOf } from "./terms.ts";

export type StoredPassage = Omit<Passage, "id">;

export interface IndexedDocument {
  source: string;
  /** The same for the same content under the same name. */
  identity: string;
  passages(): Promise<StoredPassage[]>;
}

/** A passage's row is its document's number, shifted by this many bits, plus its place in that document. */
export const SHIFT = 24;

/** Indexing fewer passages is over too soon to be worth reporting. */
const FEW_PASSAGES = 2000;
/** An index is taken from its snapshot only if at most this share of it is then thrown away. */
const MOST_DROPPED = 0.2;

const TABLES = `
  ${SNAPSHOTS_TABLE};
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

/** An earlier index, with the numbers of its passages that are still wanted, and of those that are not. */
type Base = { file: string; kept: number; dropped: number };

function asBase(file: string, wanted: ReadonlyMap<string, unknown>): Base {
  const base = { file, kept: 0, dropped: 0 };
  let db: Database.Database | undefined;
  try {
    db = holdIndex(file);
    for (const { identity, size } of heldIn(db)) base[wanted.has(identity) ? "kept" : "dropped"] += size;
  } catch {
    // It is damaged or gone, and so spares nothing.
  } finally {
    db?.close();
  }
  return base;
}

const gainFrom = ({ kept, dropped }: Base): number => kept - dropped;

/** Moves the earlier index to `draft` if it can be had, and else copies it there. */
async function startFrom({ file, kept, dropped }: Base, draft: string, snapshot: string): Promise<void> {
  if (dropped <= MOST_DROPPED * (kept + dropped) && claimIndex(file, snapshot)) return renameSync(file, draft);
  const db = holdIndex(file);
  try {
    await db.backup(makePrivateFile(draft));
  } finally {
    db.close();
  }
}

const termsIn = (passage: StoredPassage): string[] => [
  termsOf([passage.title, ...passage.headings].join(" ")),
  termsOf(textOf(passage)),
];

/** Takes out what isn't wanted, adds what is missing, and numbers the passages in the order of `wanted`. */
async function update(
  db: Database.Database,
  wanted: ReadonlyMap<string, IndexedDocument>,
  runtime: Runtime,
): Promise<void> {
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
  const report = fileProgress(runtime, "index", wanted.size);
  let first = 1;
  let added = 0;
  for (const [position, [identity, { source, passages: load }]] of [...wanted].entries()) {
    const passages = held.has(identity) ? undefined : await load();
    if (passages) {
      added += passages.length;
      if (added > FEW_PASSAGES) report(source, position + 1);
      // SQLite never waits, so without this no signal or request would be heard until the end.
      await setImmediate();
      runtime.signal?.throwIfAborted();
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

/** Writes an index, from the nearest of the `earlier` ones where that saves work. The result is the same either way. */
export async function buildIndex(
  target: { file: string; snapshot: string; documents: readonly IndexedDocument[] },
  earlier: readonly string[],
  runtime: Runtime,
): Promise<void> {
  const { file, snapshot, documents } = target;
  const wanted = new Map<string, IndexedDocument>();
  for (const document of documents) {
    // Another release of Node may cut words differently. Two snapshots that are joined may share a document.
    let identity = hashOf(document.identity, process.versions.icu);
    while (wanted.has(identity)) identity = hashOf(identity);
    wanted.set(identity, document);
  }
  const [nearest] = earlier.map((each) => asBase(each, wanted)).sort((a, b) => gainFrom(b) - gainFrom(a));
  const base = nearest && gainFrom(nearest) > 0 ? nearest : undefined;
  const draft = draftNameFor(file);
  let db: Database.Database | undefined;
  try {
    if (base) await startFrom(base, draft, snapshot);
    db = new Database(makePrivateFile(draft));
    db.exec(`PRAGMA journal_mode = MEMORY; ${base ? "" : TABLES}; BEGIN`);
    await update(db, wanted, runtime);
    assignIndex(db, snapshot);
    db.exec("COMMIT").close();
    renameSync(draft, file);
  } catch (error) {
    if (!base || runtime.signal?.aborted) throw error;
    // The earlier index is damaged, or has just been deleted.
    await buildIndex(target, [], runtime);
  } finally {
    db?.close();
    rmSync(draft, { force: true });
  }
}
