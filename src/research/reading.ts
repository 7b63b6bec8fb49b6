import { READING_SHARE } from "../models/reading-limits.ts";
import type { Read } from "../result.ts";
import type { Run } from "../runs/run.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";
import { isSpreadsheet } from "../sources/sheets/sheets.ts";
import { tokensOfSources } from "./catalog.ts";
import type { Range } from "./shown.ts";
import { inTurns, labelsOf, passagesWithin, rangeOf, tokensOfPassage } from "./shown.ts";

/** Far below the 272,000 tokens past which OpenAI's price doubles, whatever the window. */
const DEFAULT_READ_TOKENS = 100_000;
const PREFIX_SHARE = { ofTheWindow: 0.55, ofTheBudget: 0.15 };
/** The most parts in a sweep that only a small window makes necessary. */
const PARTS_FOR_THE_WINDOW = 4;
/** Up to this many files that a model has picked are searched one by one, so that none crowds out the others. */
const SEARCHED_APART = 4;
/** In tokens, by a high estimate. Up to this size a plan and a reading cost more than they add, so the writer does without. */
export const SHORT_SOURCES = 45_000;
/** A spreadsheet of more tokens than this is queried, and not read. */
const LONG_SHEETS = 12_000;
const HITS_PER_QUERY = 30;
const SHARE_FOR_OPENED = 0.7;
/** This many of a query's best hits bring their neighbours, since a table or an argument runs on past one passage. */
const HITS_WITH_NEIGHBOURS = 3;

/** Sources that are handed over get no reading of their own: the writer reads them. */
export type ReadingWay = "hand over" | "whole" | "sweep" | "look up" | "each";

const askedBudget = ({ readTokens = DEFAULT_READ_TOKENS, tokenBudget }: Run): number =>
  Math.min(readTokens, (tokenBudget ?? Infinity) * READING_SHARE.ofTheBudget);

/** The most tokens of the sources that go into one prompt. */
export const readingBudget = (run: Run): number =>
  Math.floor(Math.min(askedBudget(run), run.window * READING_SHARE.ofTheWindow));

/** The same for the sources that every role's prompt begins with. A draft must fit beside them, and a budget pays for them often. */
export const prefixBudget = (run: Run): number =>
  Math.min(
    readingBudget(run),
    run.window * PREFIX_SHARE.ofTheWindow,
    (run.tokenBudget ?? Infinity) * PREFIX_SHARE.ofTheBudget,
  );

/** Size and the plan choose, never the request's wording. */
export function chooseReading(index: KeywordIndex, run: Run, needsAll: boolean): ReadingWay {
  const size = tokensOfSources(index);
  const budget = readingBudget(run);
  // Rows are queried, so a long spreadsheet is read only for a task that needs all its words.
  if (!needsAll && size > LONG_SHEETS && tokensOfSources(index, isSpreadsheet) > size / 2) return "look up";
  if (size <= budget) return "whole";
  return needsAll || size <= Math.min(askedBudget(run), budget * PARTS_FOR_THE_WINDOW) ? "sweep" : "look up";
}

/** Some passages in order, in even parts that each fit a number of tokens. */
export function inEvenParts(passages: readonly Passage[], tokens: number): Passage[][] {
  const size = passages.reduce((sum, passage) => sum + tokensOfPassage(passage), 0);
  const even = size / Math.ceil(size / tokens);
  const parts: Passage[][] = [];
  let used = 0;
  for (const passage of passages) {
    const open = parts.at(-1);
    const continues = open !== undefined && used < even;
    if (continues) open.push(passage);
    else parts.push([passage]);
    used = (continues ? used : 0) + tokensOfPassage(passage);
  }
  return parts;
}

export const withNeighbours = (index: KeywordIndex, passage: Passage): Passage[] => [
  passage,
  ...[...index.between(passage.id - 1, passage.id + 1)].filter(
    ({ id, source }) => id !== passage.id && source === passage.source,
  ),
];

/** What a model asks to see: keyword queries, and passages that the catalog names. */
export interface LookUp {
  queries: readonly string[];
  open: readonly string[];
  /** The sources to search, where not all are. */
  within?: readonly string[] | undefined;
}

/** The unseen passages that a look-up finds. What it opens was chosen, and so comes first for most of the room. Its queries take turns. */
export function lookUp(
  index: KeywordIndex,
  { queries, open, within }: LookUp,
  seen: ReadonlyMap<number, Passage>,
  tokens: number,
): Passage[] {
  const isNew = ({ id }: Passage): boolean => !seen.has(id);
  // A range may be as long as the sources, so it is read only as far as it fits.
  function* newIn({ first, last }: Range): Iterable<Passage> {
    for (const passage of index.between(first, last)) if (isNew(passage)) yield passage;
  }
  const opened = open.flatMap((label) => rangeOf(label) ?? []).map((range) => passagesWithin(newIn(range), tokens));
  const scopes = within && within.length <= SEARCHED_APART ? within.map((source) => [source]) : [within];
  const searches = [...new Set(queries)].flatMap((query) => scopes.map((scope) => ({ query, scope })));
  const found = searches.map(({ query, scope }) =>
    index
      .find(query, HITS_PER_QUERY, scope)
      .map((hit, rank) => (rank < HITS_WITH_NEIGHBOURS ? withNeighbours(index, hit) : [hit]).filter(isNew))
      .filter((group) => group.length > 0),
  );
  const first = passagesWithin(inTurns(opened), found.length > 0 ? tokens * SHARE_FOR_OPENED : tokens);
  return passagesWithin([...first, ...inTurns(found).flat(), ...inTurns(opened)], tokens);
}

/** The parts of some opened ranges that have not been shown, as labels. */
export const unseenOf = (index: KeywordIndex, open: readonly string[], seen: ReadonlyMap<number, Passage>): string[] =>
  labelsOf(
    open
      .flatMap((label) => rangeOf(label) ?? [])
      .flatMap(({ first, last }) =>
        Array.from({ length: Math.min(last, index.size) - first + 1 }, (_, at) => first + at),
      )
      .filter((id) => id > 0 && !seen.has(id)),
  );

/** What one researcher read, and how much there was. */
export interface Reading {
  passages: number[];
  sources: string[];
  of: { passages: number; sources: number };
  /** The sources that it should have read whole, and didn't. */
  unread?: string[];
  /** It made a table of the documents, on which follow-ups rest too. */
  isOfTheTable?: true;
}

/** The sources that have a passage beside these. */
export function sourcesLeftOver(index: KeywordIndex, read: ReadonlyMap<number, Passage>): string[] {
  const left = new Set<string>();
  for (const { id, source } of index.between(1, index.size)) if (!read.has(id)) left.add(source);
  return [...left];
}

export const readingOf = (index: KeywordIndex, passages: readonly Passage[]): Reading => ({
  passages: passages.map(({ id }) => id),
  sources: [...new Set(passages.map(({ source }) => source))],
  of: { passages: index.size, sources: index.sources().length },
});

export function totalRead(readings: readonly Reading[]): Read {
  const all = Math.max(1, ...readings.map(({ of }) => of.passages));
  return {
    sources: new Set(readings.flatMap(({ sources }) => sources)).size,
    of: Math.max(0, ...readings.map(({ of }) => of.sources)),
    share: Number((new Set(readings.flatMap(({ passages }) => passages)).size / all).toPrecision(3)),
  };
}
