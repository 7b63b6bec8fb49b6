import type { TeamState } from "../../graphs/state.ts";
import type { Block, Draft } from "../document/draft.ts";
import { bodyOf } from "../document/draft.ts";
import { hasPersonsFeedback } from "../document/feedback.ts";
import { wellFormed } from "../document/shape.ts";
import { draftAsMarkdown } from "../document/to-markdown.ts";
import type { Runtime } from "../events.ts";
import { fitToOutline } from "./outlined.ts";
import { fillsTemplate, fitToTemplate, withFieldsMarked } from "./template/fit.ts";

export const currentDraft = ({ drafts }: Pick<TeamState, "drafts">): Block[] => drafts.at(-1)?.blocks ?? [];

/** A model's text as the next draft has it: in the user's outline, unless they have since asked for more, and numbered. */
export function shaped(state: TeamState, blocks: readonly Block[]): Block[] {
  const earlier = state.drafts.flatMap((draft) => draft.blocks);
  if (hasPersonsFeedback(state.feedback)) return wellFormed(withFieldsMarked(state, blocks), earlier);
  return wellFormed(fillsTemplate(state) ? fitToTemplate(state, blocks) : fitToOutline(state.plan, blocks), earlier);
}

/** The state's update for a writer's draft. The user sees the first at once, unchecked. */
export function writersDraft(
  state: TeamState,
  written: Omit<Draft, "by" | "round">,
  runtime: Runtime,
): { drafts: Draft[]; revisions: number } {
  const round = state.drafts.length > 0 ? state.revisions + 1 : 0;
  const blocks = shaped(state, written.blocks);
  if (round === 0 && state.route === "researched" && bodyOf(blocks).length > 0)
    runtime.writer?.({ type: "draft", text: draftAsMarkdown(blocks, { ids: false, citations: false }) });
  return { drafts: [{ ...written, by: "writer", round, blocks }], revisions: round };
}

/** Whether a capable writer wrote all of the present text. */
export const isAsWritten = ({ drafts }: Pick<TeamState, "drafts">): boolean =>
  drafts.findLast(({ by }) => by === "writer")?.asWritten === true;

/** A person who only edits has asked for no other change. */
export const isOnlyEdited = ({ revising, feedback }: TeamState): boolean =>
  revising !== null && !hasPersonsFeedback(feedback);

export const isReviewed = ({ route }: TeamState): boolean => route === "researched" || route === "reviewed";
