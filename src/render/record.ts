import type { DraftHistory } from "../document/history.ts";
import type { Call, Step } from "../runs/store.ts";
import type { Publication } from "./article.ts";

/** All that a renderer may read: what a run published, and how it got there. */
export interface RunRecord extends Publication {
  /** The language that was asked for, or else the one that the text seems to be in. Labels follow only the first. */
  writtenIn: string;
  job: string;
  title: string;
  createdAt: string;
  steps: Step[];
  calls: Call[];
  drafts: DraftHistory[];
}
