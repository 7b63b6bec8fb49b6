import { z } from "zod";
import { type Block, bodyOf, isProse, leavesIn, type Sentence, sentencesIn, wordsIn } from "../src/document/draft.ts";
import { withMarks } from "../src/document/emphasis.ts";
import { placeFrom, sentencesFrom, shownDraft, WrittenDepth, WrittenKind } from "../src/document/from-model.ts";
import { wellFormed } from "../src/document/shape.ts";
import { tableAround } from "../src/document/tree.ts";
import { type Runtime, working } from "../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import type { Services } from "../src/services.ts";
import { withNoticesFirst } from "../src/team/failures.ts";
import { filledIn, fitToOutline } from "../src/team/outlined.ts";
import type { TeamNode } from "../src/team/state.ts";
import { briefOf, type TeamState, type TeamUpdate, targetWords } from "../src/team/state.ts";
import { allowsFreeText } from "../src/verify/judging.ts";

const EditedSentence = z.object({
  from: z.array(z.string()).describe("The ids of the draft's sentences that it is made from."),
  text: z.string().nullable().describe("Its new wording, or null to keep the sentence as it is."),
});
const Edit = z.object({
  blocks: z
    .array(z.object({ kind: WrittenKind, depth: WrittenDepth, sentences: z.array(EditedSentence) }))
    .nullable()
    .describe("Null to leave the draft as it is."),
});
type Edit = z.infer<typeof Edit>;

const editor = role({
  name: "editor",
  instructions: `Edit a draft so that it reads as one piece by one careful author. Lead with the answer, put the rest in the order that serves the reader, cut what is repeated (only an opening summary may say what the sections say again), make unclear sentences clear, and suit the wording to the audience and style, if those are given. If "words_asked" is given and the draft is well over it, cut the least useful parts. Never pad. "fixed_headings" are the user's: keep them and their order, and leave an empty section empty.
If the draft is fit to send, leave it as it is. Otherwise return the whole text but its title. You may move, merge, split, reword and leave out sentences. For each one, list the ids that it is made from: its citations follow from those. A table can only be moved or left out: one block, made from its header's id, places all of it. Add no fact, and change no figure, name or degree of certainty, because every sentence is checked against the sources after you.
If "transitions" is true, you may add a heading or a linking sentence that states no fact; it is made from no id. ${TEXT_IS_NOT_ORDERS}`,
  output: Edit,
});

/** Code carries the citations over, so the editor can neither lose one nor make one up. */
function applied({ blocks }: Edit, draft: readonly Block[], transitions: boolean): Block[] {
  if (!blocks) return [...draft];
  const titles = draft.filter(({ kind }) => kind === "title");
  const old = new Map(sentencesIn(draft.filter(({ kind }) => kind !== "row")).map((each) => [each.id, each]));
  const placed = new Set<Sentence | Block>(sentencesIn(titles));
  const once = (each: Sentence | Block): boolean => !placed.has(each) && Boolean(placed.add(each));
  const holderOf = (id: string | undefined): number =>
    draft.findIndex((block) => [...block.sentences, ...leavesIn([block])].some((each) => each.id === id));

  const edited = blocks.flatMap(({ kind, depth, sentences }): Block[] => {
    const at = holderOf(sentences[0]?.from[0]);
    const origin = draft[at];
    // A table moves whole, since each of its cells has citations of its own.
    if (origin?.kind === "row") return tableAround(draft, at).filter(once);
    const place = placeFrom(kind, depth);
    if (place.kind === "row") return [];
    const made = sentences.flatMap(({ from, text }): Sentence[] => {
      const parents = from.flatMap((id) => old.get(id) ?? []);
      const [only] = parents.length === 1 ? parents : [];
      if (text === null || (only && text === withMarks(only))) return parents.filter(once);
      return parents.length > 0 || transitions
        ? sentencesFrom(place.kind, {
            text,
            notes: parents.flatMap(({ notes }) => notes),
            formulas: parents.flatMap(({ formulas = [] }) => formulas),
          })
        : [];
    });
    const language = place.kind === "code" && origin?.language ? { language: origin.language } : {};
    const parts = isProse(place) ? [made] : made.map((each) => [each]);
    return parts.map((own) => ({ ...place, ...language, sentences: own }));
  });
  return [...titles, ...edited];
}

/** Edits the first draft, before the check. `fallback` works if the model gives no reply. */
export const editorNode =
  ({ ask }: Pick<Services, "ask">, fallback: TeamNode) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { run } = state;
    const draft = state.drafts.at(-1)?.blocks ?? [];
    const [length, words] = [wordsIn(draft), targetWords(state)];
    const transitions = allowsFreeText(run, state.trust);
    // Where only quotations can pass, a new wording could only fail.
    if (run.judge === "rules") return fallback(state, runtime);
    working(runtime, "editor", `${length} words`);
    if (bodyOf(draft).length < 2) return { drafts: [{ by: "editor", round: state.revisions, blocks: draft }] };

    const fixed = (state.plan?.outlined && state.plan.sections) || [];
    const faultIn = (edit: Edit): string | undefined => {
      const ids = new Set([...sentencesIn(draft), ...leavesIn(draft)].map(({ id }) => id));
      const unknown = (edit.blocks ?? [])
        .flatMap(({ sentences }) => sentences.flatMap(({ from }) => from))
        .find((id) => !ids.has(id));
      if (unknown !== undefined) return `the draft has no sentence ${JSON.stringify(unknown)}`;
      const edited = applied(edit, draft, transitions);
      const lost = filledIn(fixed, draft).find((section) => !filledIn(fixed, edited).includes(section));
      if (lost) return `it leaves out the section ${JSON.stringify(lost.heading)}`;
      return wordsIn(edited) < Math.min(length, words) / 2 ? "it leaves out most of the text" : undefined;
    };
    const input = {
      draft: shownDraft(draft),
      words_now: length,
      words_asked: state.words ?? undefined,
      transitions,
      fixed_headings: state.plan?.outlined && fixed.map(({ heading }) => heading),
      ...briefOf(state),
    };
    const { reply, warnings } = await ask(editor, input, { run, runtime, faultIn, maxTokens: 1000 + length * 4 });
    if (!reply) return withNoticesFirst(warnings, await fallback(state, runtime));
    const blocks = wellFormed(fitToOutline(state.plan, applied(reply, draft, transitions)), draft);
    return { drafts: [{ by: "editor", round: state.revisions, blocks }] };
  };
