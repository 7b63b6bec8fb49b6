import { z } from "zod";
import { CheckResult } from "../check/state.ts";
import { languageOf } from "../languages/detect.ts";
import { publicationOf } from "../publication.ts";
import type { Result } from "../result.ts";
import { type DraftHistory, draftHistory } from "../runs/history.ts";
import type { Call, RunStore, Step } from "../runs/store.ts";
import type { TeamState } from "../state.ts";
import type { Article, CheckedDocument, Publication } from "./article.ts";
import { documentsIn } from "./checked.ts";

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

const Outcome = z.object({
  article: z.custom<Article>().optional(),
  documents: z.custom<CheckedDocument[]>().optional(),
  language: z.string().optional(),
  verbatim: z.boolean().optional(),
});

/** Gathers a run's record. `state` is that of its last checkpoint. */
export async function recordOf(store: RunStore, result: Result, state: unknown): Promise<RunRecord> {
  const run = await store.run(result.run_id);
  if (!run) throw new Error(`The run "${result.run_id}" is no longer stored.`);
  // A paused run has published nothing yet, so its draft is set as the publisher would set it.
  const waits = result.status === "paused" && result.final_output !== "" && state !== undefined;
  const outcome = Outcome.parse(
    waits ? publicationOf(z.custom<TeamState>().parse(state), result.usage, {}) : (run.outcome ?? {}),
  );
  const check = CheckResult.safeParse(result).data;
  const text = result.sentences.map((sentence) => sentence.text).join(" ");
  return {
    ...outcome,
    result,
    documents: outcome.documents ?? (check && documentsIn(check)),
    writtenIn: outcome.language || (await languageOf(text)),
    job: run.job,
    title: run.title,
    createdAt: run.createdAt,
    steps: await store.steps(run.id),
    calls: await store.calls(run.id),
    drafts: draftHistory(state),
  };
}
