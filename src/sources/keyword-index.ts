import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { contentWords, wordsOf } from "../text/words.ts";
import { type Passage, textOf } from "./passages.ts";

/** Part of each file's name. Raise it when passages or terms change. */
const INDEX_VERSION = 4;
const INDEXES_KEPT = 16;
const TITLE_WEIGHT = 3;
const MOST_QUERY_WORDS = 64;
const PAGE = 500;

export interface KeywordIndex {
  size: number;
  sources(): Pick<Passage, "source" | "title">[];
  /** Those of the passages, the most common first. */
  languages(): string[];
  /** The best passages by BM25, optionally within some sources. */
  find(query: string, limit: number, within?: readonly string[]): Passage[];
  /** How many passages hold a word, in any of its forms. */
  count(word: string, source?: string): number;
  /** A source's passages in order. */
  passagesOf(source: string, limit: number): Passage[];
  /** The first passage of each source, then the second of each, and so on. */
  openings(limit: number): Passage[];
  /** The passages from one id to another, both included. They are read as they are needed. */
  between(first: number, last: number): Iterable<Passage>;
  close(): void;
}

/** FTS5 stems only English. Arabic writes its article into the word, and Russian inflects every ending. */
const folded = (word: string): string =>
  word
    .replace(/[\u064b-\u0652\u0640]/g, "")
    .replace(/^(?:[وبكف]?ال|لل)(?=.{3})/, "")
    .replace(/^(\p{sc=Cyrillic}{5})\p{sc=Cyrillic}+$/u, "$1");

const NEEDS_FOLDING = /[\p{sc=Cyrillic}\u0600-\u06ff]/u;

const terms = (text: string): string =>
  (NEEDS_FOLDING.test(text.normalize("NFKC")) ? wordsOf(text).map(folded) : wordsOf(text)).join(" ");

async function build(file: string, passages: AsyncIterable<Passage>): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  const db = new Database(draft);
  try {
    db.exec(`
      PRAGMA journal_mode = MEMORY;
      CREATE TABLE passages (id INTEGER PRIMARY KEY, source TEXT NOT NULL, language TEXT NOT NULL, passage TEXT NOT NULL);
      CREATE INDEX by_language ON passages (language);
      CREATE INDEX by_source ON passages (source);
      CREATE VIRTUAL TABLE terms USING fts5(
        title, body, content = '', tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
      );
      BEGIN`);
    const addPassage = db.prepare("INSERT INTO passages VALUES (?, ?, ?, ?)");
    const addTerms = db.prepare("INSERT INTO terms (rowid, title, body) VALUES (?, ?, ?)");
    for await (const passage of passages) {
      addPassage.run(passage.id, passage.source, passage.language ?? "en", JSON.stringify(passage));
      addTerms.run(passage.id, terms([passage.title, ...passage.headings].join(" ")), terms(textOf(passage)));
    }
    db.exec("COMMIT").close();
    renameSync(draft, file);
  } finally {
    db.close();
    rmSync(draft, { force: true });
  }
}

function dropOldest(folder: string): void {
  const usedAt = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const files = readdirSync(folder).map((name) => ({ file: join(folder, name), used: usedAt(join(folder, name)) }));
  for (const { file, used } of files.sort((a, b) => b.used - a.used).slice(INDEXES_KEPT)) {
    if (Date.now() - used > 3_600_000) rmSync(file, { force: true });
  }
}

function open(file: string): KeywordIndex {
  const db = new Database(file, { readonly: true });
  const passages = (sql: string, values: object): Passage[] =>
    db
      .prepare<[object], string>(sql)
      .pluck()
      .all(values)
      .map((json) => JSON.parse(json));
  const number = (sql: string, values: object): number => db.prepare<[object], number>(sql).pluck().get(values) ?? 0;
  const MATCHES = `FROM terms JOIN passages ON id = terms.rowid
    WHERE terms MATCH @match AND (@within IS NULL OR source IN (SELECT value FROM json_each(@within)))`;
  // Every word is quoted, so nothing that a user types is FTS5 syntax.
  const anyOf = (words: string[]): string => [...new Set(words)].map((word) => `"${folded(word)}"`).join(" OR ");

  const size = number("SELECT max(id) FROM passages", {});

  return {
    size,
    languages: () =>
      db.prepare<[], string>("SELECT language FROM passages GROUP BY 1 ORDER BY count(*) DESC, 1").pluck().all(),
    sources: () =>
      passages("SELECT passage FROM passages WHERE id IN (SELECT min(id) FROM passages GROUP BY source)", {}),
    find(query, limit, within) {
      const words = contentWords(query).length > 0 ? contentWords(query) : wordsOf(query);
      if (words.length === 0) return [];
      const match = anyOf(words.slice(0, MOST_QUERY_WORDS));
      return passages(`SELECT passage ${MATCHES} ORDER BY bm25(terms, ${TITLE_WEIGHT}, 1), id LIMIT @limit`, {
        match,
        limit,
        within: within ? JSON.stringify(within) : null,
      });
    },
    count: (word, source) =>
      number(`SELECT count(*) ${MATCHES}`, { match: anyOf([word]), within: source ? JSON.stringify([source]) : null }),
    passagesOf: (source, limit) =>
      passages("SELECT passage FROM passages WHERE source = @source ORDER BY id LIMIT @limit", { source, limit }),
    openings: (limit) =>
      passages(
        `SELECT passage FROM passages JOIN (
           SELECT id, row_number() OVER (PARTITION BY source ORDER BY id) AS n FROM passages ORDER BY n, id LIMIT @limit
         ) USING (id) ORDER BY n, id`,
        { limit },
      ),
    *between(first, last) {
      for (let from = Math.max(first, 1); from <= Math.min(last, size); from += PAGE)
        yield* passages("SELECT passage FROM passages WHERE id BETWEEN @from AND @to ORDER BY id", {
          from,
          to: Math.min(last, from + PAGE - 1),
        });
    },
    close: () => void db.close(),
  };
}

/**
 * Each snapshot has an index file of its own. So search can't leave the set, and the ranking doesn't depend on
 * what else was ever indexed. A file never changes once it is in place, and any of them may be deleted.
 */
export async function openIndex(
  home: string,
  snapshot: string,
  passages: () => AsyncIterable<Passage>,
): Promise<KeywordIndex> {
  const folder = join(home, "indexes");
  const file = join(folder, `${snapshot}-${INDEX_VERSION}.sqlite`);
  if (existsSync(file)) {
    try {
      utimesSync(file, new Date(), new Date());
      return open(file);
    } catch {
      // A damaged cache is built again.
    }
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await build(file, passages());
  dropOldest(folder);
  return open(file);
}
