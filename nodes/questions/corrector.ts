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
import { type CorrectionInput, isAt, withCorrections } from "../../src/questions/corrections.ts";
import { type Inheritance, inheritedCorrections, recordLastCorrection } from "../../src/questions/family.ts";
import { withWorkload } from "../../src/questions/opening.ts";
import { QuestionsContext } from "../../src/questions/options.ts";
import { publishAnswers } from "../../src/questions/publication.ts";
import type { QuestionsNode, QuestionsState } from "../../src/questions/state.ts";
import { loadRows, loadVersion } from "../../src/questions/versions.ts";
import type { Workload } from "../../src/questions/workload.ts";
import type { Usage, Warning } from "../../src/result.ts";
import { openRun } from "../../src/runs/run.ts";
import type { Services } from "../../src/services.ts";
import type { Snapshot } from "../../src/sources/snapshot.ts";
import { isSettled, type Row, type TableResult } from "../../src/table-result.ts";

/** The earlier corrections, with the new one in place of any for the same cell. */
async function applyCorrection(
  work: Workload,
  answers: Answers,
  earlier: Inheritance,
  { row, at, text }: CorrectionInput,
): Promise<Inheritance & { warnings: Warning[] }> {
  const carried = await carryOverCorrections(work, answers, earlier.corrections);
  const replaced = carried.corrections.filter((each) => isAt(each, { row, at }));
  const others = carried.corrections.filter((each) => !replaced.includes(each));
  const made = text === null ? undefined : await makeCorrection(work, answers, { row, at }, text);
  return {
    family: earlier.family,
    corrections: made ? [...others, made.correction] : others,
    withdrawn: [...earlier.withdrawn, ...replaced.map(({ id }) => id)],
    warnings: [...carried.warnings, ...(made?.warnings ?? [])],
  };
}

/** Setting a large table takes seconds, and its status is that of any one row which is not settled. */
function decidingRows({ form, rows }: QuestionsState): Row[] {
  if (form) return rows;
  const unsettled = rows.find(({ cells }) => !cells.every(isSettled));
  return unsettled ? [unsettled] : rows.slice(0, 1);
}

/** The result without its rows and its text, which `wholeResult` adds for whoever needs them. */
function briefResult(before: QuestionsState, after: QuestionsState, snapshot: Snapshot, usage: Usage): TableResult {
  const { result } = publishAnswers({ ...after, rows: decidingRows(after) }, snapshot, usage);
  const corrected = new Set([...before.corrections, ...after.corrections].map(({ position }) => position?.row));
  const isCorrected = (_: Row, number: number): boolean => corrected.has(number);
  return {
    ...result,
    parent: before.run.id,
    summary: "A person corrected a cell.",
    changes: changesBetweenRows(before.rows.filter(isCorrected), after.rows.filter(isCorrected)),
    read: before.read,
    rows: [],
    final_output: "",
  };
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
    const earlier = await inheritedCorrections(services, run.id, parent);
    const modelsRows = await loadRows(store, correction.rows);
    const kind = before.form ? "form" : "table";

    return withWorkload(services, { ...before, run, kind }, runtime, async (work, snapshot) => {
      const applied = await applyCorrection(work, { ...before, rows: modelsRows, snapshot }, earlier, correction);
      const stillTrue = before.warnings.filter(({ code }) => code !== OUTDATED);
      const after = {
        ...before,
        ...applied,
        run,
        correction,
        rows: withCorrections(modelsRows, applied.corrections),
        warnings: [...stillTrue, ...applied.warnings, ...outdatedWarnings(applied.corrections)],
      };
      const result = briefResult(before, after, snapshot, await store.usage(run.id));
      await store.finish(run.id, { result, citations: before.citations });
      await recordLastCorrection(store, applied.family, run.id);
      return { ...after, ...result };
    });
  };
