import type { DraftHistory } from "../document/history.ts";
import type { CallCost } from "../runs/call-costs.ts";
import type { Step } from "../runs/store.ts";
import type { Publication } from "./article.ts";

/** All that a renderer may read: what a run published. */
export interface RunRecord extends Publication {
  /** The language that was asked for, or else the one that the text seems to be in. Labels follow only the first. */
  writtenIn: string;
  job: string;
  title: string;
  createdAt: string;
}

/** The evidence page also shows how the run got there. */
export interface PageRecord extends RunRecord {
  steps: Step[];
  calls: CallCost[];
  drafts: DraftHistory[];
}
