import type { CheckState, CheckUpdate } from "../../src/check/state.ts";
import { loadGivenText, type ParsedText, parseGivenText, plainTextOf } from "../../src/document/given/given-text.ts";
import type { Publication } from "../../src/render/article.ts";
import { checkedArticleOf, withRows } from "../../src/render/checked.ts";
import { counted } from "../../src/render/words.ts";
import { type CheckResult, Finding, type Skipped, SkipReason, VerdictName, type Warning } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";

/** The warnings after which not all was checked, or not against all the sources. */
const NOT_ALL_CHECKED = ["text_incomplete", "source_unreadable", "judge_disqualified", "budget_spent"];

const VERDICT_IN_WORDS: Partial<Record<VerdictName, string>> = {
  no_claim: "with no claim",
  not_stated: "on what is absent",
};

function summaryOf(findings: readonly Finding[], fixed: number, skipped: readonly Skipped[]): string {
  const verdicts = VerdictName.options.flatMap((name) => {
    const { length } = findings.filter(({ verdict }) => verdict === name);
    return length > 0 ? `${length} ${VERDICT_IN_WORDS[name] ?? name}` : [];
  });
  const skips = SkipReason.options.flatMap((name) => {
    const { length } = skipped.filter(({ reason }) => reason === name);
    return length > 0 ? `${length} as ${name}` : [];
  });
  const checked = [counted(findings.length, "sentence"), verdicts.join(", ")].filter(Boolean).join(": ");
  const fixes = fixed > 0 ? `, after ${fixed} ${fixed === 1 ? "fix" : "fixes"}` : "";
  return `${checked}${fixes}.${skips.length > 0 ? ` Skipped: ${skips.join(", ")}.` : ""}`;
}

/** Whether all that could have made a claim was skipped. */
const wasNotChecked = ({ statements, skipped }: ParsedText): boolean =>
  statements.every(({ waived, kind }) => waived || kind === "code" || (kind === "heading" && skipped.length > 0));

function doubtAbout(unchecked: readonly string[], warnings: readonly Warning[]): string | undefined {
  if (unchecked.length > 0) return `Nothing was checked in ${unchecked.join(", ")}.`;
  return warnings.find(({ code }) => NOT_ALL_CHECKED.includes(code))?.message;
}

/** Code alone: computes the status, and stores the result with the documents that the evidence page shows. */
export const reporterNode =
  ({ store }: Pick<Services, "store">) =>
  async ({ run, reports, fixes, diff, conflicts, warnings }: CheckState): Promise<CheckUpdate> => {
    const texts = await Promise.all(
      reports.map(async ({ stored, findings }) => {
        const subject = await loadGivenText(store, stored);
        return { subject, parsed: parseGivenText(subject), findings };
      }),
    );
    const leaves = reports.flatMap(({ findings }) => findings);
    const skipped = texts.flatMap(({ parsed }) => parsed.skipped);
    const unchecked = texts.filter(({ parsed }) => wasNotChecked(parsed));
    const doubt = doubtAbout(
      unchecked.map(({ subject }) => subject.file),
      warnings,
    );
    const hasFailures = leaves.some(({ failed }) => failed);
    const summary = summaryOf(leaves, fixes.length, skipped);
    const [only] = texts.length === 1 ? texts : [];
    const result = {
      run_id: run.id,
      status: hasFailures || doubt ? "needs_review" : "approved",
      summary: doubt && !hasFailures ? `${summary} ${doubt}` : summary,
      route: "researched",
      final_output: only ? plainTextOf(only.subject) : "",
      revisions: Math.min(fixes.length, 1),
      sentences: texts.flatMap(({ parsed, findings }) => withRows(parsed, findings).map((each) => Finding.parse(each))),
      skipped,
      removed: [],
      gaps: [],
      conflicts,
      warnings,
      usage: await store.usage(run.id),
      fixes,
      diff,
    } satisfies CheckResult;
    const documents = texts.map(({ subject, parsed, findings }) => ({
      file: subject.file,
      article: checkedArticleOf(parsed, findings, fixes),
    }));
    await store.finish(run.id, { result, documents } satisfies Publication);
    return result;
  };
