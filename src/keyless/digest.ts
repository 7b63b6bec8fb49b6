import type { Note } from "../research/notes.ts";
import { inTurns } from "../research/shown.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";
import { textOf } from "../sources/passages.ts";
import { countWords, stemsOf } from "../text/words.ts";
import { awkwardness, TOO_AWKWARD } from "./best-notes.ts";
import { caveatOf } from "./caveats.ts";
import { notesWithLeads } from "./notes.ts";

/** Bounds the work, however long the sources are. */
const MOST_PASSAGES = 600;
const WORDS_PER_SENTENCE = 18;

/** At most `count` items, evenly spaced. */
const spread = <T>(items: readonly T[], count: number): T[] =>
  items.filter((_, at) => Math.floor((at * count) / items.length) > Math.floor(((at - 1) * count) / items.length));

/** The items in at most `count` runs of about equal length. */
const runsOf = <T>(items: readonly T[], count: number): T[][] =>
  Array.from({ length: count }, (_, at) =>
    items.slice(Math.floor((at * items.length) / count), Math.floor(((at + 1) * items.length) / count)),
  ).filter((run) => run.length > 0);

/** The best sentence of each of a source's stretches. A good one has words that recur in the source, but not everywhere. */
function bestOfEachStretch(passages: readonly Passage[], count: number): Note[] {
  const holders = new Map<string, number>();
  for (const stem of passages.flatMap((passage) => [...stemsOf(textOf(passage))]))
    holders.set(stem, (holders.get(stem) ?? 0) + 1);
  function worthOf(note: Note): number {
    // Short words are mostly the fillers of speech.
    const counts = [...stemsOf(note.text)].filter((stem) => stem.length > 3).map((stem) => holders.get(stem) ?? 1);
    const weight = counts.reduce((sum, held) => sum + Math.log(1 + held) * Math.log(1 + passages.length / held), 0);
    return weight / Math.sqrt(countWords(note.text) + 10) / (1 + awkwardness(note) / 2);
  }
  const all = passages.flatMap(notesWithLeads).filter((note) => note.kind !== "code" && note.standsAlone);
  const clean = all.filter((note) => awkwardness(note) < TOO_AWKWARD && !caveatOf(note));
  const scored = (clean.length > 0 ? clean : all).map((note) => ({ note, worth: worthOf(note) }));
  return runsOf(scored, count)
    .map((run) => run.reduce((best, each) => (each.worth > best.worth ? each : best)))
    .sort((a, b) => b.worth - a.worth)
    .map(({ note }) => note);
}

/** For a task that names no subject: sentences from across all the sources, which take turns, and the passages considered. */
export function digestOf(index: KeywordIndex, words: number): { notes: Note[]; passages: Passage[] } {
  const count = Math.ceil(words / WORDS_PER_SENTENCE);
  const documents = spread(index.sources(), count).map(({ source }, _, all) =>
    spread(index.passagesOf(source, index.size), Math.ceil(MOST_PASSAGES / all.length)),
  );
  const notes = documents.map((passages) => bestOfEachStretch(passages, Math.ceil(count / documents.length) + 1));
  return { notes: inTurns(notes), passages: inTurns(documents) };
}
