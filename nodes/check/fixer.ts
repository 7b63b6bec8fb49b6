import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { z } from "zod";
import { checkGivenText } from "../../src/check/report.ts";
import { type Reword, rewordingOf } from "../../src/check/rewording.ts";
import type { CheckState, CheckUpdate, PlainFixes, Report } from "../../src/check/state.ts";
import { isMendable } from "../../src/check/state.ts";
import type { CheckServices } from "../../src/check/statements.ts";
import {
  type GivenText,
  loadGivenText,
  plainTextOf,
  saveGivenText,
  statementsIn,
} from "../../src/document/given/given-text.ts";
import { withOwnQuotes } from "../../src/document/given/splice.ts";
import type { Statement } from "../../src/document/given/statements.ts";
import { type Runtime, warn, working } from "../../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import type { Finding, Fix, Warning } from "../../src/result.ts";
import { MASK } from "../../src/sources/mask.ts";
import { oneLine } from "../../src/text/lines.ts";

const fixer = role({
  name: "fixer",
  instructions: `A sentence or table cell disagrees with its evidence, goes beyond it, or drops a condition. Change, add or take out as few of its words as you can, so that the evidence bears all of it. Keep its other facts, its wording and its tone, and keep it one sentence. If nothing of its point would be left, return it unchanged. It is checked again after you. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ sentence: z.string() }),
});

const isBorneOut = ({ verdict }: Finding): boolean => verdict === "supported" || verdict === "not_stated";

function fixOf({ file, line, location, text: before }: Finding, after: string): Fix {
  return line === null ? { file, line: 0, location, before, after } : { file, line, before, after };
}

/** Rewrites the sentences that the sources contradict, trims those that go beyond them, and keeps a change only if the changed document passes there. */
export const fixerNode =
  (services: CheckServices, { withValuesCorrected, inTheSourcesWords }: PlainFixes) =>
  async (state: CheckState, runtime: Runtime): Promise<CheckUpdate> => {
    const warnings: Warning[] = [];
    const fixes: Fix[] = [];
    const diffs: string[] = [];
    let { trust } = state;
    // The embedded judge that stands in fails true sentences, and a model would then be set to "mend" them.
    if (trust === "disqualified")
      return { warnings: [warn(runtime, "not_fixable", "Nothing was fixed, because the judge was disqualified.")] };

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

    async function fixDocument(original: GivenText, reword: Reword, report: Report, position: number): Promise<Report> {
      const { findings } = report;
      const statements = statementsIn(original);
      const kept = new Map<number, string>();
      const mended: Report["mended"] = [];
      let subject = original;
      let current = findings;

      for (const [at, finding] of findings.entries()) {
        const statement = statements[at];
        if (!isMendable(finding, { ...state, trust }) || !statement || statement.kind === "code") continue;
        // A merged cell stands in several rows, and changes with the first.
        if (current[at]?.text !== finding.text) continue;
        working(runtime, "fixer", `${finding.file}:${finding.line ?? finding.location}`);
        // The smallest change is tried first.
        for (const propose of finding.verdict === "contradicted"
          ? [withValuesCorrected, byModel, inTheSourcesWords]
          : [byModel]) {
          const wording = withOwnQuotes(finding.text, await propose(finding, statement));
          if (!wording || wording === finding.text) continue;
          if (wording.includes(MASK) && !finding.text.includes(MASK)) continue;
          const trial = await reword(new Map(kept).set(at, wording));
          if (!trial) continue;
          const checked = await checkGivenText(services, trial, { ...state, trust }, runtime, { round: 1, position });
          warnings.push(...checked.warnings);
          const after = checked.findings[at];
          trust = checked.trust;
          if (checked.findings.length !== findings.length || after?.text !== wording || !isBorneOut(after)) continue;
          kept.set(at, wording);
          mended.push({ at, fault: finding });
          fixes.push(fixOf(finding, wording));
          [subject, current] = [trial, checked.findings];
          break;
        }
      }
      if (subject !== original) {
        diffs.push(
          createTwoFilesPatch(
            original.file,
            original.file,
            plainTextOf(original),
            plainTextOf(subject),
            undefined,
            undefined,
            {
              context: 1,
              headerOptions: FILE_HEADERS_ONLY,
            },
          ),
        );
      }
      if (trust !== state.trust)
        current = (await checkGivenText(services, subject, { ...state, trust }, runtime, { round: 1, position }))
          .findings;
      const stored = subject === original ? report.stored : await saveGivenText(services.store, subject);
      return { stored, findings: current, mended };
    }

    const reports: Report[] = [];
    for (const report of state.reports) {
      const subject = await loadGivenText(services.store, report.stored);
      const reword = await rewordingOf(services.store, report.stored, subject);
      if (!reword)
        warnings.push(
          warn(
            runtime,
            "not_fixable",
            `${subject.file} was not changed: only Word, Markdown and text files can be fixed.`,
          ),
        );
      reports.push(reword ? await fixDocument(subject, reword, report, reports.length) : report);
    }
    return { reports, fixes, diff: diffs.join(""), trust, warnings };
  };
