import type { Block } from "../document/draft.ts";
import type { Feedback } from "../document/feedback.ts";
import { wellFormed } from "../document/shape.ts";
import type { Runtime } from "../events.ts";
import { working } from "../events.ts";
import type { ResearchNote } from "../research/notes.ts";
import type { Warning } from "../result.ts";
import { fitToOutline } from "./outlined.ts";
import type { TeamState, TeamUpdate } from "./state.ts";
import { hasPersonsFeedback } from "./state.ts";

/** What a writer made. Without `blocks`, a first draft is empty and a revision leaves the text as it was. */
export interface Written {
  blocks: Block[] | undefined;
  /** The notes that it cites beyond the researchers'. */
  notes?: ResearchNote[];
  /** What a person asked for that the sources don't give. */
  gaps?: string[];
  asWritten?: boolean;
  warnings: Warning[];
}

export type Revise = (state: TeamState, blocks: Block[], feedback: Feedback, runtime: Runtime) => Promise<Written>;

/** A writer's turn: a new text if `feedback` is undefined, and otherwise a revision of the last draft. */
export async function writersTurn(
  state: TeamState,
  runtime: Runtime,
  feedback: Feedback | undefined,
  ways: { draft(): Promise<Written>; revise(blocks: Block[], feedback: Feedback): Promise<Written> },
): Promise<TeamUpdate> {
  const last = state.drafts.at(-1);
  const round = last ? state.revisions + 1 : 0;
  working(runtime, "writer", last ? `revision ${round}` : "the first draft");
  const revises = last && feedback;
  const {
    blocks,
    notes = [],
    gaps = [],
    asWritten,
    warnings,
  } = await (revises ? ways.revise(last.blocks, feedback) : ways.draft());
  const fitted = (text: Block[]): Block[] => (hasPersonsFeedback(state) ? text : fitToOutline(state.plan, text));
  const earlier = state.drafts.flatMap((each) => each.blocks);
  const draft = revises
    ? { blocks: wellFormed(fitted(blocks ?? last.blocks), earlier) }
    : { blocks: wellFormed(fitted(blocks ?? [])), fellBack: warnings.length > 0 };
  return {
    drafts: [{ by: "writer", round, ...draft, ...(asWritten && { asWritten }) }],
    research_notes: notes,
    unanswered: gaps.map((question) => ({ question })),
    revisions: round,
    notices: warnings,
  };
}

/** Whether a capable writer wrote all of the present text. */
export const isAsWritten = ({ drafts }: TeamState): boolean =>
  drafts.findLast(({ by }) => by === "writer")?.asWritten === true;
