import { inSourceOrder, type Note, positionOf, quoteOf, type ResearchNote } from "../evidence/notes.ts";
import { untold } from "../evidence/presumed.ts";
import { followsItsLead } from "../evidence/verdicts.ts";
import { countWords, shareIn, stemsOf } from "../sources/words.ts";
import { type Block, numbered, type Sentence, single } from "./draft.ts";
import { quotationOf } from "./mend.ts";
import { titleFor } from "./title.ts";

/** The share of its words that a sentence has in common with one before it, past which it says nothing new. */
const REPEATS = 0.8;

/** The notes in the order of a text: sources as they first come, and each source in its own order. */
function arranged(notes: readonly ResearchNote[]): ResearchNote[] {
  const sources = [...new Set(notes.map(({ source }) => source))];
  return inSourceOrder(notes).sort((a, b) => sources.indexOf(a.source) - sources.indexOf(b.source));
}

/** Leaves out each note that repeats one before it, or refers to something that none before it has told. */
function followable(notes: readonly ResearchNote[], task: string): ResearchNote[] {
  const told = stemsOf(task);
  const kept: ResearchNote[] = [];
  const said: Set<string>[] = [];
  for (const note of notes) {
    const follows = followsItsLead(note, kept.slice(-1));
    if (!follows && (!note.standsAlone || note.lead.some((lead) => kept.some(({ text }) => text === lead)))) continue;
    const stems = stemsOf(follows ? note.text : quoteOf(note));
    const known = new Set([...told, ...stemsOf([note.title, ...note.headings, ...note.lead].join(" "))]);
    // The same words with another figure are another fact.
    const repeats = (earlier: Set<string>): boolean =>
      shareIn(stems, earlier) >= REPEATS && [...stems].every((stem) => !/\d/.test(stem) || earlier.has(stem));
    if (untold(note.presumes, known).length > 0 || said.some(repeats)) continue;
    kept.push(note);
    said.push(stems);
    for (const stem of stems) told.add(stem);
  }
  return kept;
}

/** Picks and orders the notes for a text of a given length. Questions take turns, a passage at a time. */
export function storyline(notes: readonly ResearchNote[], task: string, words: number): ResearchNote[] {
  const turns = [...new Set(notes.map(({ question }) => question))].map((question) => {
    const runs: ResearchNote[][] = [];
    for (const note of notes.filter((each) => each.question === question && each.kind !== "code")) {
      const last = runs.at(-1);
      if (last?.[0] && positionOf(last[0]).passage === positionOf(note).passage) last.push(note);
      else runs.push([note]);
    }
    return runs;
  });
  const picked = new Map<string, ResearchNote>();
  const passages = new Set<number>();
  let line: ResearchNote[] = [];
  const length = (): number =>
    line.reduce(
      (sum, note, at) => sum + countWords(followsItsLead(note, line.slice(at - 1, at)) ? note.text : quoteOf(note)),
      0,
    );

  while (length() < words && turns.some((runs) => runs.length > 0)) {
    for (const runs of turns) {
      // A passage that another question brought in waits until this one has no other.
      const fresh = runs.findIndex(([note]) => note && !passages.has(positionOf(note).passage));
      if (length() >= words) break;
      for (const note of runs.splice(Math.max(fresh, 0), 1)[0] ?? []) {
        if (!picked.has(note.id)) picked.set(note.id, note);
        passages.add(positionOf(note).passage);
      }
      line = followable(arranged([...picked.values()]), task);
    }
  }
  // Where nothing can be followed cleanly, the best note that stands alone is better than no text.
  return line.length > 0 ? line : notes.filter((note) => note.standsAlone && note.kind !== "code").slice(0, 1);
}

/** A block for each passage, under the sources' own headings and a title from the task. */
export function layOut(
  line: readonly Note[],
  sentences: readonly (Sentence | undefined)[],
  kind: "paragraph" | "quotation",
  title: string,
): Block[] {
  const several = new Set(line.map(({ source }) => source)).size > 1;
  const blocks: Block[] = title ? [single("title", title)] : [];
  let [heading, passage] = ["", 0];
  for (const [at, note] of line.entries()) {
    const sentence = sentences[at];
    if (!sentence) continue;
    const above = note.headings.at(-1) ?? (several || heading ? note.title : "");
    if (above !== heading && above !== title) blocks.push(single("heading", above));
    const isListed = note.kind === "item" || note.kind === "row";
    if (isListed) blocks.push({ kind: "item", sentences: [] });
    else if (positionOf(note).passage !== passage || blocks.at(-1)?.kind !== kind) blocks.push({ kind, sentences: [] });
    blocks.at(-1)?.sentences.push(sentence);
    [heading, passage] = [above, positionOf(note).passage];
  }
  return numbered(blocks);
}

export const quotationsOf = (line: readonly Note[]): (Sentence | undefined)[] =>
  line.map((note, at) => quotationOf(note, line.slice(at - 1, at)));

/** The writer's plain way: a brief of quotations. */
export function briefOfQuotations(notes: readonly ResearchNote[], task: string, words: number): Block[] {
  const line = storyline(notes, task, words);
  return layOut(line, quotationsOf(line), "quotation", titleFor(task, notes));
}
