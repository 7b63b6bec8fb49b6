import { type Runtime, warn, working } from "../events.ts";
import { type Note, quoteOf } from "../evidence/notes.ts";
import { followsItsLead } from "../evidence/verdicts.ts";
import type { Answer, Ask } from "../models/ask.ts";
import type { Warning } from "../result.ts";
import { countWords } from "../sources/words.ts";
import { type Feedback, type TeamState, targetWords, usableNotes } from "../state.ts";
import { type Block, unnumbered } from "./draft.ts";
import { layOut, quotationsOf, storyline } from "./plain.ts";
import { canBeReworded, restate, WAYS } from "./restate.ts";
import { titleFor } from "./title.ts";

/** In words. On a longer note the second prompt takes long, and mostly gives a copy. */
const LONGEST_SECOND_TRY = 32;

/** Rewords notes one way. All of one way go together, so that an embedded model reads its examples once. */
async function restateAll(
  ask: Ask,
  way: keyof typeof WAYS,
  notes: readonly Note[],
  { run }: TeamState,
  runtime: Runtime,
): Promise<Answer<Map<string, string>>> {
  const texts = new Map<string, string>();
  let done = 0;
  const warnings: Warning[][] = await Promise.all(
    notes.map(async (note) => {
      const { reply, warnings } = await restate(ask, WAYS[way], note, { run, runtime });
      if (reply) texts.set(note.id, reply);
      working(runtime, "writer", `${way === "free" ? "note" : "a second try at note"} ${++done} of ${notes.length}`);
      return warnings;
    }),
  );
  return { reply: texts, warnings: warnings.flat() };
}

/** Code picks and orders the notes, and the model puts each one plainly. A note that it can't is quoted. */
export async function draftInSmallSteps(ask: Ask, state: TeamState, runtime: Runtime): Promise<Answer<Block[]>> {
  const { task } = state;
  const usable = usableNotes(state);
  const line = storyline(usable, task, targetWords(state));
  const workable = line.filter(
    (note, at) => canBeReworded(note) && (quoteOf(note) === note.text || followsItsLead(note, line.slice(at - 1, at))),
  );
  const first = await restateAll(ask, "free", workable, state, runtime);
  const second = await restateAll(
    ask,
    "close",
    workable.filter(({ id, text }) => !first.reply?.has(id) && countWords(text) <= LONGEST_SECOND_TRY),
    state,
    runtime,
  );

  const foreign = line.some(({ english }) => !english)
    ? [
        warn(
          runtime,
          "language_unsupported",
          "The embedded models serve English only, so other languages are searched by keyword and quoted. A larger model can write from them.",
        ),
      ]
    : [];
  const quotations = quotationsOf(line);
  const sentences = line.map(({ id }, at) => {
    const text = first.reply?.get(id) ?? second.reply?.get(id);
    return text ? unnumbered(text, [id]) : quotations[at];
  });
  return {
    reply: layOut(line, sentences, "paragraph", titleFor(task, usable)),
    warnings: [...foreign, ...first.warnings, ...second.warnings],
  };
}

/** Gives each failed sentence the try that stays closer to its note. One with no better wording stays, to be cut. */
export async function reviseInSmallSteps(
  ask: Ask,
  state: TeamState,
  blocks: Block[],
  { failed }: Feedback,
  runtime: Runtime,
): Promise<Answer<Block[]>> {
  const ids = new Set(failed.map(({ sentence }) => sentence));
  const cited = new Set(
    blocks.flatMap(({ sentences }) => sentences.flatMap(({ id, notes }) => (ids.has(id) ? notes : []))),
  );
  const notes = [...cited].flatMap(
    (id) => state.research_notes.find((note) => note.id === id && canBeReworded(note)) ?? [],
  );
  const { reply, warnings } = await restateAll(ask, "close", notes, state, runtime);
  const revised = blocks.map((block) => ({
    ...block,
    sentences: block.sentences.map((sentence) => {
      const text = ids.has(sentence.id) ? reply?.get(sentence.notes[0] ?? "") : undefined;
      return text && text !== sentence.text ? unnumbered(text, sentence.notes) : sentence;
    }),
  }));
  return { reply: revised, warnings };
}
