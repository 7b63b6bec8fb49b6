import { existsSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type Database from "better-sqlite3";
import type { Runtime } from "../events.ts";
import { makePrivateFolder } from "../private-files.ts";
import { contentWords, wordsOf } from "../text/words.ts";
import { buildIndex, type IndexedDocument, SHIFT } from "./index/build.ts";
import { holdIndex } from "./index/claims.ts";
import { removeAbandonedDrafts } from "./index/drafts.ts";
import { termsOfWord } from "./index/terms.ts";
import type { Passage } from "./passages.ts";

/** Part of each file's name. Raise it when passages or terms change. */
const INDEX_VERSION = 7;
const INDEXES_KEPT = 16;
const MOST_BUILDS = 3;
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
  /** The same, among those that hold one of some runs of words. */
  findWith(phrases: readonly string[], query: string, limit: number): Passage[];
  /** Whether any word starts with these letters. */
  hasPrefix(letters: string): boolean;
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

/** The most recently used first. */
function filesIn(folder: string): { file: string; used: number }[] {
  const usedAt = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // The folder may have been there before, with the user's own files in it.
  const names = readdirSync(folder).filter((name) => /-\d+\.sqlite$/.test(name));
  const files = names.map((name) => ({ file: join(folder, name), used: usedAt(join(folder, name)) }));
  return files.sort((a, b) => b.used - a.used);
}

const ID = `first + (row & ${2 ** SHIFT - 1})`;
const ROWS = `FROM documents JOIN passages ON row BETWEEN document << ${SHIFT} AND (document << ${SHIFT}) + size - 1`;
const MATCHES = `FROM terms JOIN documents ON document = terms.rowid >> ${SHIFT}
  WHERE terms MATCH @match AND (@within IS NULL OR source IN (SELECT value FROM json_each(@within)))`;

/** Every term is quoted, so nothing that a user types is FTS5 syntax. */
const anyOf = (terms: readonly string[]): string => [...new Set(terms)].map((term) => `"${term}"`).join(" OR ");

function termsOfQuery(query: string): string[] {
  const words = contentWords(query).length > 0 ? contentWords(query) : wordsOf(query);
  return words.slice(0, MOST_QUERY_WORDS).flatMap(termsOfWord);
}

function indexOver(db: Database.Database): KeywordIndex {
  const passages = (sql: string, values: object): Passage[] =>
    db
      .prepare<[object], { id: number; passage: string }>(`SELECT ${ID} AS id, passage ${sql}`)
      .all(values)
      .map(({ id, passage }) => ({ id, ...JSON.parse(passage) }));
  const number = (sql: string, values: object): number => db.prepare<[object], number>(sql).pluck().get(values) ?? 0;
  const best = (match: string, limit: number, within?: readonly string[]): Passage[] =>
    passages(
      `FROM (
         SELECT terms.rowid AS row, first, bm25(terms, ${TITLE_WEIGHT}, 1) AS score ${MATCHES} ORDER BY score, first, row LIMIT @limit
       ) JOIN passages USING (row) ORDER BY score, id`,
      { match, limit, within: within ? JSON.stringify(within) : null },
    );
  const size = number("SELECT sum(size) FROM documents", {});

  return {
    size,
    languages: () =>
      db
        .prepare<[], string>("SELECT language FROM documents WHERE size > 0 GROUP BY 1 ORDER BY sum(size) DESC, 1")
        .pluck()
        .all(),
    sources: () =>
      passages(
        `FROM documents JOIN passages ON row = document << ${SHIFT}
         WHERE first IN (SELECT min(first) FROM documents WHERE size > 0 GROUP BY source) ORDER BY first`,
        {},
      ),
    find(query, limit, within) {
      const terms = termsOfQuery(query);
      return terms.length > 0 ? best(anyOf(terms), limit, within) : [];
    },
    findWith(phrases, query, limit) {
      const runs = phrases.map((phrase) => wordsOf(phrase).join(" "));
      return best(`(${anyOf(runs)}) AND (${anyOf([...runs, ...termsOfQuery(query)])})`, limit);
    },
    hasPrefix: (letters) =>
      number("SELECT 1 FROM terms WHERE terms MATCH @match", { match: `${anyOf(wordsOf(letters).slice(0, 1))} *` }) > 0,
    count: (word, source) =>
      number(`SELECT count(*) ${MATCHES}`, {
        match: anyOf(termsOfWord(word).slice(0, 1)),
        within: source ? JSON.stringify([source]) : null,
      }),
    passagesOf: (source, limit) =>
      passages(`${ROWS} WHERE source = @source ORDER BY first, row LIMIT @limit`, { source, limit }),
    openings: (limit) =>
      passages(`${ROWS} AND row < (document << ${SHIFT}) + @limit ORDER BY id - first, id LIMIT @limit`, { limit }),
    *between(first, last) {
      for (let from = Math.max(first, 1); from <= Math.min(last, size); from += PAGE)
        yield* passages(
          `FROM documents JOIN passages
             ON row BETWEEN (document << ${SHIFT}) + max(0, @from - first) AND (document << ${SHIFT}) + min(size - 1, @to - first)
           WHERE first <= @to AND first + size > @from ORDER BY id`,
          { from, to: Math.min(last, from + PAGE - 1) },
        );
    },
    close: () => void db.close(),
  };
}

function open(file: string): KeywordIndex {
  utimesSync(file, new Date(), new Date());
  const db = holdIndex(file);
  try {
    return indexOver(db);
  } catch (error) {
    db.close();
    throw error;
  }
}

/**
 * Each snapshot has an index file of its own. So search can't leave the set, and the ranking doesn't depend on
 * what else was ever indexed. A file never changes while it is open, and any of them may be deleted.
 */
export async function openIndex(
  home: string,
  snapshot: string,
  documents: () => Promise<IndexedDocument[]>,
  runtime: Runtime = {},
): Promise<KeywordIndex> {
  const folder = join(home, "indexes");
  const file = join(folder, `${snapshot}-${INDEX_VERSION}.sqlite`);
  makePrivateFolder(folder);
  removeAbandonedDrafts(folder);
  for (let builds = 0; ; builds++) {
    try {
      return open(file);
    } catch (error) {
      // It is missing or damaged, or another process has claimed it. That can happen even to one that was just built.
      if (builds === MOST_BUILDS) throw error;
    }
    const earlier = filesIn(folder)
      .map((each) => each.file)
      .filter((each) => each.endsWith(`-${INDEX_VERSION}.sqlite`));
    await buildIndex({ file, snapshot, documents: await documents() }, earlier.slice(0, INDEXES_KEPT), runtime);
    for (const old of filesIn(folder).slice(INDEXES_KEPT))
      if (Date.now() - old.used > 3_600_000) rmSync(old.file, { force: true });
  }
}

export const removeIndexes = (home: string): void => {
  const folder = join(home, "indexes");
  if (!existsSync(folder)) return;
  removeAbandonedDrafts(folder);
  // One that is being built has another ending, and holds only its own snapshot's words.
  for (const { file } of filesIn(folder)) rmSync(file, { force: true });
};
