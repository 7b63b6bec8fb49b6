import { z } from "zod";
import { finishingFor } from "../../graphs/roles.ts";
import type { TeamState } from "../../graphs/state.ts";
import { draftHistory } from "../../src/document/history.ts";
import { Citations, StoredFile } from "../../src/options.ts";
import type { Article, CheckedDocument } from "../../src/render/article.ts";
import { documentsIn } from "../../src/render/checked.ts";
import type { PageRecord, RunRecord } from "../../src/render/record.ts";
import { tableArticle } from "../../src/render/table-article.ts";
import type { Result } from "../../src/result.ts";
import { CheckResult } from "../../src/result.ts";
import { callCosts } from "../../src/runs/call-costs.ts";
import type { RunStore } from "../../src/runs/store.ts";
import type { Services } from "../../src/services.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { isTableResult } from "../../src/table-result.ts";
import { publicationOf } from "../../src/team/publication.ts";
import { languageOf } from "../../src/text/detect.ts";

const Outcome = z.object({
  article: z.custom<Article>().optional(),
  documents: z.custom<CheckedDocument[]>().optional(),
  language: z.string().optional(),
  citations: Citations.nullish(),
  template: StoredFile.optional(),
  verbatim: z.boolean().optional(),
});

/** A paused run has published nothing yet, so its draft is set as the publisher would set it. */
export const hasWaitingDraft = (result: Result): boolean =>
  result.status === "paused" && result.final_output !== "" && !isTableResult(result);

/** For a table that has published nothing, such as the trial rows of a paused one. */
function articleOfRows(result: Result): Article | undefined {
  if (!isTableResult(result) || result.rows.length === 0) return undefined;
  return tableArticle(result.rows, result.columns.length > 0 ? "Document" : "Question");
}

/** Gathers a run's record. `state` is that of its last checkpoint, and is read only where a draft waits. */
export async function recordOf(store: RunStore, result: Result, state: unknown): Promise<RunRecord> {
  const run = await store.run(result.run_id);
  if (!run) throw new Error(`The run "${result.run_id}" is no longer stored.`);
  const paused = hasWaitingDraft(result) && state !== undefined ? z.custom<TeamState>().parse(state) : undefined;
  const outcome = Outcome.parse(
    paused ? publicationOf(paused, result.usage, {}, finishingFor(paused)) : (run.outcome ?? {}),
  );
  const check = "diff" in result ? CheckResult.safeParse(result).data : undefined;
  const said = isTableResult(result) ? result.rows.slice(0, 50).flatMap(({ cells }) => cells) : result.sentences;
  const text = said.map((sentence) => sentence.text).join(" ");
  return {
    ...outcome,
    result,
    article: outcome.article ?? articleOfRows(result),
    documents: outcome.documents ?? (check && documentsIn(check)),
    writtenIn: outcome.language || (await languageOf(text)),
    job: run.job,
    title: run.title,
    createdAt: run.createdAt,
  };
}

/** Adds what only the evidence page shows: the run's turns, calls and drafts. */
export async function withHistory(services: Services, record: RunRecord): Promise<PageRecord> {
  const id = record.result.run_id;
  return {
    ...record,
    steps: await services.store.steps(id),
    calls: await callCosts(services.database, id),
    drafts: draftHistory(await savedState(services, id)),
  };
}
