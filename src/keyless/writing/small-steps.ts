import { type Block, type Sentence, sentencesIn, unnumbered, wordsIn } from "../../document/draft.ts";
import type { Feedback } from "../../document/feedback.ts";
import { type Runtime, warn, working } from "../../events.ts";
import type { Answer, Ask } from "../../models/ask.ts";
import { bestFirst, type ResearchNote } from "../../research/notes.ts";
import type { Warning } from "../../result.ts";
import type { Run } from "../../runs/run.ts";
import { countWords } from "../../text/words.ts";
import { layOut, quoted } from "./quotations.ts";
import { canBeReworded, restate, type Way } from "./restate.ts";
import { type PlacedNote, shortened, storyline } from "./storyline.ts";
import { titleFor } from "./title.ts";

/** In words. On a longer note the close way takes long, and mostly gives a copy. */
const LONGEST_CLOSE_TRY = 32;

const DOING: Record<Way, string> = { answer: "answer", free: "note", short: "main point", close: "close wording" };

export interface SmallStepsJob {
  task: string;
  notes: readonly ResearchNote[];
  words: number;
  run: Run;
}

/** Rewords notes one way. All of one way go together, so that an embedded model reads its examples once. */
async function restateAll(
  ask: Ask,
  way: Way,
  notes: readonly ResearchNote[],
  run: Run,
  runtime: Runtime,
): Promise<Answer<Map<string, string[]>>> {
  const texts = new Map<string, string[]>();
  let done = 0;
  const warnings: Warning[][] = await Promise.all(
    notes.map(async (note) => {
      const { reply, warnings } = await restate(ask, way, note, { run, runtime });
      if (reply) texts.set(note.id, reply);
      working(runtime, "writer", `${DOING[way]} ${++done} of ${notes.length}`);
      return warnings;
    }),
  );
  return { reply: texts, warnings: warnings.flat() };
}

/** Code picks and orders the notes, and the model puts each one plainly. A note that it can't is quoted. */
export async function draftInSmallSteps(
  ask: Ask,
  { task, notes: usable, words, run }: SmallStepsJob,
  runtime: Runtime,
): Promise<Answer<Block[]>> {
  const line = storyline(usable, task, words);
  const standsClear = ({ lead, follows }: PlacedNote): boolean => lead.length === 0 || follows;
  const suits: Record<Way, (step: PlacedNote) => boolean> = {
    answer: ({ answers }) => answers === true,
    free: standsClear,
    close: (step) => !step.answers && standsClear(step) && countWords(step.text) <= LONGEST_CLOSE_TRY,
    short: (step) => !step.answers && standsClear(step),
  };
  const texts = new Map<string, string[]>();
  const warnings: Warning[] = [];
  for (const way of ["answer", "free", "short", "close"] as const) {
    const open = line.filter((step) => !texts.has(step.id) && canBeReworded(step) && suits[way](step));
    const tried = await restateAll(ask, way, open, run, runtime);
    for (const [id, text] of tried.reply ?? []) texts.set(id, text);
    warnings.push(...tried.warnings);
  }

  const foreign = line.some(({ english }) => !english)
    ? [
        warn(
          runtime,
          "language_unsupported",
          "The embedded models serve English only, so other languages are searched by keyword and quoted. A larger model can write from them.",
        ),
      ]
    : [];
  const wordingOf = (step: PlacedNote): Sentence[] =>
    texts.get(step.id)?.map((text) => unnumbered(text, [step.id])) ?? quoted(step);
  const kept = shortened(line, task, words, {
    isSpare: (step) => canBeReworded(step) && !texts.has(step.id),
    wordsOf: (step) => wordsIn([{ kind: "paragraph", sentences: wordingOf(step) }]),
  });
  return { reply: layOut(kept, wordingOf, "paragraph", titleFor(task, usable)), warnings: [...foreign, ...warnings] };
}

/** Gives each failed sentence the try that stays closer to its note. One with no better wording stays, to be cut. */
export async function reviseInSmallSteps(
  ask: Ask,
  { notes: all, run }: SmallStepsJob,
  blocks: Block[],
  { failed }: Feedback,
  runtime: Runtime,
): Promise<Answer<Block[]>> {
  const ids = new Set(failed.map(({ sentence }) => sentence));
  const citing = (note: string): Sentence[] => sentencesIn(blocks).filter(({ notes }) => notes.includes(note));
  // A new wording of a note that became two sentences would repeat the other.
  const notes = bestFirst(all).filter((note) => {
    const [sentence, ...others] = citing(note.id);
    return sentence && ids.has(sentence.id) && others.length === 0 && canBeReworded(note);
  });
  const { reply, warnings } = await restateAll(ask, "close", notes, run, runtime);
  const revised = blocks.map((block) => ({
    ...block,
    sentences: block.sentences.flatMap((sentence) => {
      const texts = ids.has(sentence.id) ? reply?.get(sentence.notes[0] ?? "") : undefined;
      return texts && texts[0] !== sentence.text ? texts.map((text) => unnumbered(text, sentence.notes)) : sentence;
    }),
  }));
  return { reply: revised, warnings };
}
