import { inSourceOrder, positionOf, quoteOf, type ResearchNote } from "../../research/notes.ts";
import { countWords, shareIn, stemsOf } from "../../text/words.ts";
import { followsItsLead } from "../../verify/verdicts.ts";
import { untold } from "../presumed.ts";
import { headingsFor } from "./title.ts";

/** The share of its words that a sentence has in common with one before it, past which it says nothing new. */
const REPEATS = 0.8;
/** About how long the writer's answer to a question is, however long its note. */
const WORDS_OF_AN_ANSWER = 22;

/** A note in its place in a text. */
export interface PlacedNote extends ResearchNote {
  /** The question of the task that it stands under, if the text has a section for each. */
  section: string;
  /** What it leans on stands right before it. */
  follows: boolean;
}

/** Answers come first, then sources as they first come, each in its own order. */
function arranged(notes: readonly ResearchNote[]): ResearchNote[] {
  const sources = [...new Set(notes.map(({ source }) => source))];
  const rest = inSourceOrder(notes.filter(({ answers }) => !answers));
  return [
    ...notes.filter(({ answers }) => answers),
    ...rest.sort((a, b) => sources.indexOf(a.source) - sources.indexOf(b.source)),
  ];
}

/** Leaves out each note that repeats one before it, or refers to something that none before it has told. */
function followable(notes: readonly Omit<PlacedNote, "follows">[], task: string): PlacedNote[] {
  const told = stemsOf(task);
  const kept: PlacedNote[] = [];
  const said: Set<string>[] = [];
  for (const note of notes) {
    const follows = kept.at(-1)?.section === note.section && followsItsLead(note, kept.slice(-1));
    const isAdrift = !note.standsAlone || note.lead.some((lead) => kept.some(({ text }) => text === lead));
    // An answer may yet stand alone in the writer's words.
    if (!follows && isAdrift && !note.answers) continue;
    const stems = stemsOf(follows ? note.text : quoteOf(note));
    const known = new Set([...told, ...stemsOf([note.title, ...note.headings, ...note.lead].join(" "))]);
    // The same words with another figure are another fact.
    const repeats = (earlier: Set<string>): boolean =>
      shareIn(stems, earlier) >= REPEATS && [...stems].every((stem) => !/\d/.test(stem) || earlier.has(stem));
    if (untold(note.presumes, known).length > 0 || said.some(repeats)) continue;
    kept.push({ ...note, follows });
    said.push(stems);
    for (const stem of stems) told.add(stem);
  }
  return kept;
}

/** A question's notes, in runs that each come from one passage. */
function runsOf(notes: readonly ResearchNote[]): ResearchNote[][] {
  const runs: ResearchNote[][] = [];
  for (const note of notes) {
    const last = runs.at(-1);
    if (last?.[0] && positionOf(last[0]).passage === positionOf(note).passage) last.push(note);
    else runs.push([note]);
  }
  return runs;
}

const lengthOf = (line: readonly PlacedNote[]): number =>
  line.reduce(
    (sum, step) => sum + (step.answers ? WORDS_OF_AN_ANSWER : countWords(step.follows ? step.text : quoteOf(step))),
    0,
  );

/**
 * Picks and orders the notes for a text of a given length. Questions take turns, a passage at a time. Single facts in
 * source order would read as a jumble, so where the task asks for some, each of its questions gets a section.
 */
export function storyline(all: readonly ResearchNote[], task: string, words: number): PlacedNote[] {
  const notes = all.filter(({ kind }) => kind !== "code");
  const answers = notes.filter((note) => note.answers);
  const sections = ["", ...(answers.length > 0 ? headingsFor(task, all) : [])];
  const sectionOf = ({ question }: ResearchNote): string => (sections.includes(question) ? question : "");
  // An answer is kept for its question, unless the text opens with it.
  const isFree = (note: ResearchNote): boolean =>
    note.answers || note === notes[0] || !answers.some(({ id }) => id === note.id);
  const turns = [...new Set(notes.map(({ question }) => question))].map((question) =>
    runsOf(notes.filter((note) => note.question === question && isFree(note))),
  );
  const picked = new Map<string, ResearchNote>();
  const passages = new Set<number>();
  let line: PlacedNote[] = [];

  while (lengthOf(line) < words && turns.some((runs) => runs.length > 0)) {
    for (const runs of turns) {
      // A passage that another question brought in waits until this one has no other.
      const fresh = runs.findIndex(([note]) => note && (note.answers || !passages.has(positionOf(note).passage)));
      if (lengthOf(line) >= words) break;
      for (const note of runs.splice(Math.max(fresh, 0), 1)[0] ?? []) {
        if (!picked.has(note.id)) picked.set(note.id, note);
        passages.add(positionOf(note).passage);
      }
      const placed = sections.flatMap((section) =>
        arranged([...picked.values()].filter((note) => sectionOf(note) === section)).map((note) => ({
          ...note,
          section,
        })),
      );
      line = followable(placed, task);
    }
  }
  // Where nothing can be followed cleanly, the best note that stands alone is better than no text.
  const lastResort = notes.filter(({ standsAlone }) => standsAlone).slice(0, 1);
  return line.length > 0 ? line : lastResort.map((note) => ({ ...note, section: "", follows: false }));
}

/** A text that runs long loses its spare notes, longest first, where no other note needs them. */
export function shortened(
  line: readonly PlacedNote[],
  task: string,
  words: number,
  { isSpare, wordsOf }: { isSpare: (step: PlacedNote) => boolean; wordsOf: (step: PlacedNote) => number },
): PlacedNote[] {
  let kept = [...line];
  const spare = line.slice(1).filter((step) => !step.answers && step.rank > 0 && isSpare(step));
  for (const step of spare.sort((a, b) => wordsOf(b) - wordsOf(a))) {
    const rest = kept.filter((other) => other !== step);
    const still = followable(rest, task);
    const isNeeded = rest.some(({ id, follows }, at) => still[at]?.id !== id || still[at].follows !== follows);
    if (!isNeeded && rest.reduce((sum, other) => sum + wordsOf(other), 0) >= words) kept = rest;
  }
  return kept;
}
