import { z } from "zod";
import { finishingFor } from "../../graphs/roles.ts";
import type { TeamState } from "../../graphs/state.ts";
import { draftHistory } from "../../src/document/history.ts";
import { Citations } from "../../src/options.ts";
import type { Article, CheckedDocument } from "../../src/render/article.ts";
import { documentsIn } from "../../src/render/checked.ts";
import type { RunRecord } from "../../src/render/record.ts";
import type { Result } from "../../src/result.ts";
import { CheckResult } from "../../src/result.ts";
import type { RunStore } from "../../src/runs/store.ts";
import { publicationOf } from "../../src/team/publication.ts";
import { languageOf } from "../../src/text/detect.ts";

const Outcome = z.object({
  article: z.custom<Article>().optional(),
  documents: z.custom<CheckedDocument[]>().optional(),
  language: z.string().optional(),
  citations: Citations.nullish(),
  verbatim: z.boolean().optional(),
});

/** Gathers a run's record. `state` is that of its last checkpoint. */
export async function recordOf(store: RunStore, result: Result, state: unknown): Promise<RunRecord> {
  const run = await store.run(result.run_id);
  if (!run) throw new Error(`The run "${result.run_id}" is no longer stored.`);
  // A paused run has published nothing yet, so its draft is set as the publisher would set it.
  const waits = result.status === "paused" && result.final_output !== "" && state !== undefined;
  const paused = waits ? z.custom<TeamState>().parse(state) : undefined;
  const outcome = Outcome.parse(
    paused ? publicationOf(paused, result.usage, {}, finishingFor(paused)) : (run.outcome ?? {}),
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
