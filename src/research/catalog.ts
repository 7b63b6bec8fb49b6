import { extname } from "node:path";
import { fitting, tokensIn } from "../models/chat.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { shortNames } from "../sources/names.ts";
import type { Passage } from "../sources/passages.ts";
import { textOf } from "../sources/passages.ts";
import { speakersIn } from "../sources/setting.ts";
import { nameOf } from "../text/tags.ts";
import { countWords } from "../text/words.ts";
import { byLabel } from "./library.ts";
import type { Range } from "./shown.ts";
import { labelOf, tokensOfPassage } from "./shown.ts";

/** In characters: how much of a source's start is shown where there is room, and of a table's where there is not. */
const OPENING = { roomy: 1200, tight: 160 };
const HITS = 200;
const MOST_SPEAKERS = 30;

interface Section extends Range {
  headings: string[];
}

interface Entry extends Range, Pick<Passage, "source" | "title" | "date" | "language"> {
  words: number;
  tokens: number;
  opening: Record<keyof typeof OPENING, string>;
  speakers: string[];
  columns: string[];
  sections: Section[];
}

/** Readers write a row under column names as "Site: North; Output: 12". */
function columnsOf(passages: readonly Passage[]): string[] {
  const row = passages.flatMap(({ sentences }) => sentences).find(({ kind }) => kind === "row");
  const names = row?.text.split("; ").flatMap((cell) => /^(.+?): /.exec(cell)?.[1] ?? []) ?? [];
  return names.length > 1 ? names : [];
}

function entryOf(head: Passage, passages: readonly Passage[]): Entry {
  const sections: Section[] = [];
  for (const { id, headings } of passages) {
    const open = sections.at(-1);
    if (open && open.headings.join("\n") === headings.join("\n")) open.last = id;
    else sections.push({ first: id, last: id, headings });
  }
  const { id, source, title, date, language } = head;
  const start = passages.slice(0, 6).map(textOf).join("\n");
  return {
    source,
    title,
    date,
    language,
    first: id,
    last: id + passages.length - 1,
    words: passages.reduce((sum, passage) => sum + countWords(textOf(passage)), 0),
    tokens: passages.reduce((sum, passage) => sum + tokensOfPassage(passage), 0),
    opening: { roomy: start.slice(0, OPENING.roomy), tight: head.opening ?? start.slice(0, OPENING.tight) },
    speakers: [...speakersIn(passages.flatMap(({ sentences }) => sentences.filter(({ opens }) => opens)))].slice(
      0,
      MOST_SPEAKERS,
    ),
    columns: columnsOf(passages.slice(0, 3)),
    sections: sections.filter(({ headings }) => headings.length > 0),
  };
}

const entriesByIndex = new WeakMap<KeywordIndex, Entry[]>();

function entriesOf(index: KeywordIndex): Entry[] {
  const entries =
    entriesByIndex.get(index) ??
    index.sources().flatMap(({ source }) => {
      const passages = index.passagesOf(source, index.size);
      return passages[0] ? entryOf(passages[0], passages) : [];
    });
  entriesByIndex.set(index, entries);
  return entries;
}

/** What it would cost to show a model all the sources. */
export const tokensOfSources = (index: KeywordIndex, counts: (source: string) => boolean = () => true): number =>
  entriesOf(index).reduce((sum, { source, tokens }) => sum + (counts(source) ? tokens : 0), 0);

function shownSection(section: Section): string {
  const [own = "", above] = section.headings.toReversed();
  return `${above ? `${above.slice(0, 30)} > ` : ""}${own.slice(0, 100)} (${labelOf(section)})`;
}

function documentKind({ source, speakers }: Entry): string {
  if (speakers.length > 0) return "transcript";
  if (/^https?:/i.test(source)) return "web page";
  return extname(source).slice(1).toLowerCase() || "text";
}

function shownEntry(entry: Entry, name: string, room: keyof typeof OPENING, sections: readonly Section[]): object {
  const { title, date, language, words, speakers, columns } = entry;
  return {
    name,
    title,
    ...(date && { date }),
    kind: documentKind(entry),
    ...(language && { language: nameOf(language) }),
    words,
    passages: labelOf(entry),
    ...(speakers.length > 0 && { speakers }),
    ...(columns.length > 0 && { columns }),
    opening: entry.opening[room],
    ...(sections.length > 0 && { contents: sections.map(shownSection) }),
  };
}

export interface Catalog {
  sources: object[];
  /** Where it was too long: the names of some sources that it doesn't describe, and how much it leaves out. */
  other_files?: string[];
  left_out?: { sources: number; headings: number };
}

/** Shares of a catalog that is cut: for the sources that it describes, and for the names of others. The rest is for contents. */
const SHARE = { described: 0.55, named: 0.2 };
/** Only the likeliest sources of many have their contents shown. */
const MOST_WITH_CONTENTS = 2;

/**
 * What the sources are and hold. Only where that is more than `tokens` is it cut: to the sources that were `picked`, or else
 * that `query` names or finds, and to the headings that it finds.
 */
export function catalogOf(index: KeywordIndex, query: string, tokens: number, picked?: readonly string[]): Catalog {
  const entries = entriesOf(index);
  const nameOf = shortNames(entries.map(({ source }) => source));
  const sizeOf = (shown: unknown): number => tokensIn(JSON.stringify(shown));
  for (const room of ["roomy", "tight"] as const) {
    const sources = entries.map((entry) => shownEntry(entry, nameOf(entry.source), room, entry.sections));
    if (sizeOf(sources) <= tokens) return { sources };
  }
  const hits = index.find(query, HITS, picked).map(({ id }) => id);
  const byRelevance = <T extends Range>(ranges: readonly T[]): T[] =>
    ranges
      .map((range) => ({ range, rank: hits.findIndex((id) => id >= range.first && id <= range.last) + 1 || HITS + 1 }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ range }) => range);
  const ranked = byLabel(
    byRelevance(entries),
    (entry) => `${nameOf(entry.source)} ${entry.title} ${entry.opening.tight}`,
    query,
  );
  const bare = (entry: Entry): object => shownEntry(entry, nameOf(entry.source), "tight", []);
  const wanted = picked ? ranked.filter(({ source }) => picked.includes(source)) : ranked;
  const described = fitting(wanted, tokens * SHARE.described, bare);
  const others = ranked.filter((entry) => !described.includes(entry)).map(({ source }) => nameOf(source));
  const named = fitting(others, tokens * SHARE.named);
  const outermostFirst = described
    .slice(0, picked || others.length === 0 ? undefined : MOST_WITH_CONTENTS)
    .flatMap(({ sections }) => sections)
    .sort((a, b) => a.headings.length - b.headings.length);
  const kept = new Set(
    fitting(byRelevance(outermostFirst), tokens - sizeOf([described.map(bare), named]), shownSection),
  );
  return {
    sources: described
      .sort((a, b) => a.first - b.first)
      .map((entry) =>
        shownEntry(
          entry,
          nameOf(entry.source),
          "tight",
          entry.sections.filter((section) => kept.has(section)),
        ),
      ),
    ...(named.length > 0 && { other_files: named }),
    left_out: {
      sources: others.length - named.length,
      headings: entries.reduce((sum, { sections }) => sum + sections.length, 0) - kept.size,
    },
  };
}

/** It reads no further than it must, since the sources may be very long. */
export function fitsIn(index: KeywordIndex, tokens: number): boolean {
  let left = tokens;
  for (const passage of index.between(1, index.size)) {
    left -= tokensOfPassage(passage);
    if (left < 0) return false;
  }
  return true;
}
