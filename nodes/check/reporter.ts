import type { CheckState, CheckUpdate } from "../../src/check/state.ts";
import { loadGivenText, plainTextOf } from "../../src/document/given/given-text.ts";
import type { CheckedDocument, Publication } from "../../src/render/article.ts";
import { checkedDocument } from "../../src/render/checked.ts";
import type { CheckResult } from "../../src/result.ts";
import { Finding, VerdictName } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";

function summaryOf(findings: readonly Finding[], fixed: number): string {
  const counts = VerdictName.options.flatMap((name) => {
    const { length } = findings.filter(({ verdict }) => verdict === name);
    return length > 0 ? `${length} ${name === "no_claim" ? "with no claim" : name}` : [];
  });
  const sentences = `${findings.length} ${findings.length === 1 ? "sentence" : "sentences"}`;
  return `${sentences}${counts.length > 0 ? `: ${counts.join(", ")}` : ""}${fixed > 0 ? `, after ${fixed} ${fixed === 1 ? "fix" : "fixes"}` : ""}.`;
}

/** Code alone: computes the status, and stores the result with the documents that the evidence page shows. */
export const reporterNode =
  ({ store }: Pick<Services, "store">) =>
  async ({ run, reports, fixes, diff, conflicts, warnings }: CheckState): Promise<CheckUpdate> => {
    const sentences = reports.flatMap(({ findings }) => findings.map((finding) => Finding.parse(finding)));
    const [only] = reports.length === 1 ? reports : [];
    const result = {
      run_id: run.id,
      status: sentences.some(({ failed }) => failed) ? "needs_review" : "approved",
      summary: summaryOf(sentences, fixes.length),
      route: "researched",
      final_output: only ? plainTextOf(await loadGivenText(store, only.stored)) : "",
      revisions: Math.min(fixes.length, 1),
      sentences,
      removed: [],
      gaps: [],
      conflicts,
      warnings,
      usage: await store.usage(run.id),
      fixes,
      diff,
    } satisfies CheckResult;
    const documents: CheckedDocument[] = [];
    for (const { stored, findings } of reports)
      documents.push(checkedDocument(await loadGivenText(store, stored), findings, fixes));
    await store.finish(run.id, { result, documents } satisfies Publication);
    return result;
  };
