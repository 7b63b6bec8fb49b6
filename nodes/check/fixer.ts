import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { z } from "zod";
import { checkGivenText } from "../../src/check/report.ts";
import type { CheckState, CheckUpdate, PlainFixes, Report } from "../../src/check/state.ts";
import { isMendable } from "../../src/check/state.ts";
import type { CheckServices } from "../../src/check/statements.ts";
import { type GivenText, loadGivenText, saveGivenText, statementsIn } from "../../src/document/given/given-text.ts";
import { applySplices, type Splice, splicesFor } from "../../src/document/given/splice.ts";
import type { Statement } from "../../src/document/given/statements.ts";
import { type Runtime, warn, working } from "../../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import type { Finding, Fix, Warning } from "../../src/result.ts";
import { oneLine } from "../../src/text/lines.ts";

const fixer = role({
  name: "fixer",
  instructions: `A sentence or table cell disagrees with its evidence, goes beyond it, or drops a condition. Change, add or take out as few of its words as you can, so that the evidence bears all of it. Keep its other facts, its wording and its tone, and keep it one sentence. If nothing of its point would be left, return it unchanged. It is checked again after you. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ sentence: z.string() }),
});

const isBorneOut = ({ verdict }: Finding): boolean => verdict === "supported" || verdict === "not_stated";

type Editable = Extract<GivenText, { text: string }>;

/** Rewrites the sentences that the sources contradict, trims those that go beyond them, and keeps a change only if the changed document passes there. */
export const fixerNode =
  (services: CheckServices, { withValuesCorrected, inTheSourcesWords }: PlainFixes) =>
  async (state: CheckState, runtime: Runtime): Promise<CheckUpdate> => {
    const warnings: Warning[] = [];
    const fixes: Fix[] = [];
    const diffs: string[] = [];
    let { trust } = state;

    async function byModel({ text, reason, evidence }: Finding, { cell }: Statement): Promise<string> {
      const input = {
        sentence: text,
        is_a_cell_of: cell,
        problem: reason,
        evidence: evidence.map(({ quote }) => quote),
      };
      const answer = await services.ask(fixer, input, {
        run: state.run,
        runtime,
        maxTokens: 100 + text.length,
      });
      warnings.push(...answer.warnings);
      return oneLine(answer.reply?.sentence ?? text);
    }

    async function fixDocument(original: Editable, findings: Finding[], position: number): Promise<Report> {
      const statements = statementsIn(original);
      const asText = (text: string): string =>
        original.format === "markdown" ? text.replace(/[\\*_[\]<>|~&]/g, "\\$&") : text;
      const kept: Splice[] = [];
      let [subject, current] = [original, findings];

      for (const [at, finding] of findings.entries()) {
        const statement = statements[at];
        if (!isMendable(finding, { ...state, trust }) || !statement || statement.kind === "code") continue;
        working(runtime, "fixer", `${finding.file}:${finding.line}`);
        // The smallest change is tried first.
        for (const propose of finding.verdict === "contradicted"
          ? [withValuesCorrected, byModel, inTheSourcesWords]
          : [byModel]) {
          const wording = await propose(finding, statement);
          if (wording === finding.text) continue;
          const splices = splicesFor(statement, wording, asText);
          const trial = { ...original, text: applySplices(original.text, [...kept, ...splices]) };
          const checked = await checkGivenText(services, trial, { ...state, trust }, runtime, { round: 1, position });
          warnings.push(...checked.warnings);
          const after = checked.findings[at];
          trust = checked.trust;
          if (checked.findings.length !== findings.length || after?.text !== wording || !isBorneOut(after)) continue;
          kept.push(...splices);
          fixes.push({ file: original.file, line: finding.line ?? 0, before: finding.text, after: wording });
          [subject, current] = [trial, checked.findings];
          break;
        }
      }
      if (subject !== original) {
        diffs.push(
          createTwoFilesPatch(original.file, original.file, original.text, subject.text, undefined, undefined, {
            context: 1,
            headerOptions: FILE_HEADERS_ONLY,
          }),
        );
      }
      if (trust !== state.trust)
        current = (await checkGivenText(services, subject, { ...state, trust }, runtime, { round: 1, position }))
          .findings;
      return { stored: await saveGivenText(services.store, subject), findings: current };
    }

    const reports: Report[] = [];
    for (const report of state.reports) {
      const subject = await loadGivenText(services.store, report.stored);
      if (subject.format === "parts")
        warnings.push(
          warn(runtime, "not_fixable", `${subject.file} was not changed: only Markdown and text can be fixed.`),
        );
      reports.push(subject.format === "parts" ? report : await fixDocument(subject, report.findings, reports.length));
    }
    return { reports, fixes, diff: diffs.join(""), trust, warnings };
  };
