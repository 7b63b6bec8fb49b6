import type { Draft } from "../../document/draft.ts";
import { type Feedback, personsFeedback } from "../../document/feedback.ts";
import type { Warning } from "../../result.ts";
import type { Run } from "../../runs/run.ts";
import type { Updated } from "./update.ts";

export interface Refreshing extends Updated {
  run: Run;
  instruction: string;
}

/** How a text whose sources have changed gets mended: by a draft of code's, or by feedback for the writer. */
export type Mend = (refreshing: Refreshing) => { drafts: Draft[]; feedback: Feedback[]; warnings?: Warning[] };

const BRING_UP_TO_DATE =
  'Bring the text up to date with the sources that changed. Mend what rests on changed evidence, and the words that depend on it, such as a total, "rose" or "the largest". Take in what is new and matters to the task. Cut or mend what has gone stale, such as old news or an expectation whose time has passed. Leave every other sentence word for word.';

export const mendByWriter: Mend = ({ instruction, touched }) => ({
  drafts: [],
  feedback: [{ ...personsFeedback(`${BRING_UP_TO_DATE} ${instruction}`.trim(), 0), failed: touched }],
});
