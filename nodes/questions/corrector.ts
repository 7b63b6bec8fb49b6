import { InputError } from "../../src/errors.ts";
import { chooseLineup } from "../../src/models/lineup.ts";
import { parseOptions } from "../../src/options.ts";
import { changesBetweenRows } from "../../src/questions/changes.ts";
import {
  type Answers,
  carryOverCorrections,
  makeCorrection,
  OUTDATED,
  outdatedWarnings,
} from "../../src/questions/correcting.ts";
import { type Correction, type CorrectionInput, isAt, withCorrections } from "../../src/questions/corrections.ts";
import { inheritedCorrections, recordLastCorrection } from "../../src/questions/family.ts";
import { withWorkload } from "../../src/questions/opening.ts";
import { QuestionsContext } from "../../src/questions/options.ts";
import { publishAnswers } from "../../src/questions/publication.ts";
import type { QuestionsNode } from "../../src/questions/state.ts";
import { loadRows, loadVersion } from "../../src/questions/versions.ts";
import type { Workload } from "../../src/questions/workload.ts";
import type { Warning } from "../../src/result.ts";
import { openRun } from "../../src/runs/run.ts";
import type { Services } from "../../src/services.ts";
import { isSettled, type Row } from "../../src/table-result.ts";

/** The earlier corrections, with the new one in place of any for the same cell. */
async function correctionsAfter(
  work: Workload,
  answers: Answers,
  earlier: readonly Correction[],
  { row, at, text }: CorrectionInput,
): Promise<{ corrections: Correction[]; warnings: Warning[] }> {
  const carried = await carryOverCorrections(work, answers, earlier);
  const others = carried.corrections.filter((each) => !isAt(each, { row, at }));
  if (text === null) return { corrections: others, warnings: carried.warnings };
  const { correction, warnings } = await makeCorrection(work, answers, { row, at }, text);
  return { corrections: [...others, correction], warnings: [...carried.warnings, ...warnings] };
}

/** Checks a person's value for one cell of the parent, and stores a version that holds only the corrections. */
export const correctorNode =
  (services: Services, job: "table" | "fill"): QuestionsNode =>
  async ({ parent = "", correction }, runtime) => {
    const { store } = services;
    const context = parseOptions(QuestionsContext, runtime.context ?? {});
    // Only `correctCell` may name a parent, and it has stored the request.
    const stored = await store.run(context.run ?? "");
    const before = stored?.request ? await loadVersion(services, parent) : undefined;
    if (!stored || !before || !correction) throw new InputError("There is no such table or form to correct.");
    const { lineup } = await chooseLineup(services, { ...context, steps: "large", judge: "model" }, true, runtime);
    const run = await openRun(store, { job, title: stored.title }, lineup, context);
    const { family, corrections: earlier } = await inheritedCorrections(services, run.id, parent);
    const modelsRows = await loadRows(store, correction.rows);
    const kind = before.form ? "form" : "table";

    return withWorkload(services, { ...before, run, kind }, runtime, async (work, snapshot) => {
      const answers = { ...before, rows: modelsRows, snapshot };
      const { corrections, warnings: own } = await correctionsAfter(work, answers, earlier, correction);
      const rows = withCorrections(modelsRows, corrections);
      const kept = before.warnings.filter(({ code }) => code !== OUTDATED);
      const warnings = [...kept, ...own, ...outdatedWarnings(corrections)];
      const after = { ...before, run, family, correction, corrections, warnings };
      const { result } = publishAnswers(
        { ...after, rows: decidingRows(rows, kind) },
        snapshot,
        await store.usage(run.id),
      );
      const corrected = new Set([correction.row, ...corrections.map(({ position }) => position?.row)]);
      const isCorrected = (_: Row, number: number): boolean => corrected.has(number);
      const changes = changesBetweenRows(before.rows.filter(isCorrected), rows.filter(isCorrected));
      const summary = "A person corrected a cell.";
      const brief = { ...result, parent, changes, summary, read: before.read, rows: [], final_output: "" };
      await store.finish(run.id, { result: brief, citations: before.citations });
      await recordLastCorrection(store, family, run.id);
      return { ...after, ...brief };
    });
  };

/** Setting a large table takes seconds, and its status is that of any one row which is not settled. */
function decidingRows(rows: Row[], kind: Workload["kind"]): Row[] {
  if (kind === "form") return rows;
  const unsettled = rows.find(({ cells }) => !cells.every(isSettled));
  return unsettled ? [unsettled] : rows.slice(0, 1);
}
