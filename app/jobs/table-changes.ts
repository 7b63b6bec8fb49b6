import { buildQuestions } from "../../graphs/questions.ts";
import { InputError, messageOf, RunStopped } from "../../src/errors.ts";
import { isKeyless } from "../../src/models/lineup.ts";
import { type Source, TeamContext } from "../../src/options.ts";
import { columnsFrom, columnsIn } from "../../src/questions/columns.ts";
import { columnAt } from "../../src/questions/correcting.ts";
import type { Position } from "../../src/questions/corrections.ts";
import { type GivenColumn, QuestionsContext } from "../../src/questions/options.ts";
import { choicesOf, keptToList } from "../../src/questions/reader.ts";
import type { QuestionsState } from "../../src/questions/state.ts";
import { loadVersion, storeModelsRows } from "../../src/questions/versions.ts";
import type { Services } from "../../src/services.ts";
import { loadSnapshot, snapshotOf } from "../../src/sources/snapshot.ts";
import { holdTheSame } from "../../src/sources/update.ts";
import { threadOf } from "../../src/stored/saved-state.ts";
import { type Column, STATE_LABELS, type TableResult } from "../../src/table-result.ts";
import { contextOfChild } from "../../src/team/parent.ts";
import { oneLine } from "../../src/text/lines.ts";
import type { Observers } from "./options.ts";
import { fillJob, tableJob } from "./questions.ts";
import { driveRun, locked, Request, removeRun, startRun } from "./run.ts";
import { resultOf, storedRun } from "./runs.ts";

// What a person changes in a table or a form, once it exists.

interface ChildOptions extends Observers {
  /** The finished version to start from, and the new one's name. */
  run: string;
  name?: string | undefined;
  offline?: boolean | undefined;
}

/** A child keeps its parent's title and models. */
async function openParent(
  services: Services,
  { run: id, name, offline }: ChildOptions,
): Promise<{ version: QuestionsState; request: { run: string | undefined; title: string } & Omit<Request, "input"> }> {
  const run = await storedRun(services, id);
  const status = resultOf(run)?.status;
  const isFinished = status === "approved" || status === "needs_review";
  const version = isFinished && ["table", "fill"].includes(run.job) ? await loadVersion(services, id) : undefined;
  if (!version) throw new InputError("Only a finished table or form can be changed.");
  const context = QuestionsContext.parse(contextOfChild(version, TeamContext.parse({ run: name, offline }), services));
  if (isKeyless(context, services.settings())) throw new InputError("Changing it needs a capable model.");
  return { version, request: { run: name, title: run.title, context, out: [] } };
}

/** As a cell holds it: an answer from a list as the list spells it, and "Not stated" as no answer. */
function cleanValue(typed: string, column: Column, isForm: boolean): string {
  const text = isForm ? typed.trim() : oneLine(typed);
  const listed = keptToList(text, column);
  const choices = choicesOf(column);
  if (choices && listed) return listed;
  if (text === "" || text.toLowerCase() === STATE_LABELS.not_stated.toLowerCase()) return "";
  if (choices) throw new InputError(`"${column.name}" must be one of these: ${choices.join(", ")}.`);
  return text;
}

/**
 * Makes a version in which a cell has a person's own value, or with null the model's again. Its result is as it is
 * stored: `wholeResult` adds the rows.
 */
export async function correctCell(
  services: Services,
  options: ChildOptions & Position & { text: string | null },
): Promise<TableResult> {
  const { row, at } = options;
  const { version, request } = await openParent(services, options);
  const column = columnAt(version, options);
  if (!column || !version.rows[row]?.cells[at]) throw new InputError("There is no such cell.");
  const { form, sources } = version;
  const text = options.text === null ? null : cleanValue(options.text, column, form !== null);
  const correction = { row, at, text, rows: await storeModelsRows(services.store, version) };
  const input = { ...(form && { form }), sources, parent: options.run, correction };
  try {
    return await startRun(services, form ? fillJob : tableJob, { ...request, input }, options);
  } catch (error) {
    if (!(error instanceof RunStopped)) throw error;
    // The person still has their value, and a version that holds nothing would only be in the way.
    await removeRun(services, error.run);
    throw new Error(`Your value couldn't be checked, so it is not saved yet. ${messageOf(error.cause)}`, {
      cause: error,
    });
  }
}

/** Makes a version of a table with more columns or more documents. Only the new cells are paid for. */
export async function extendTable(
  services: Services,
  options: ChildOptions & { columns: readonly GivenColumn[]; sources: readonly Source[] },
): Promise<TableResult> {
  const { version, request } = await openParent(services, options);
  if (version.form) throw new InputError("A form has only its own questions.");
  const columns = columnsFrom([...columnsIn(version), ...options.columns]);
  const old = await loadSnapshot(services.store, snapshotOf(version));
  const all = await services.sources.snapshot([...version.sources, ...options.sources], {
    signal: options.signal,
    mayBeScans: true,
  });
  if (options.columns.length === 0 && holdTheSame(old, all))
    throw new InputError("The table has those documents already, perhaps under other names.");
  const { background: task, citations } = version;
  const input = { task, columns, sources: [{ snapshot: all.id }], citations, parent: options.run };
  return startRun(services, tableJob, { ...request, input }, options);
}

/** Answers a table's pause with a person's own columns. With `isTrial`, it tries them and waits again. */
export function resumeWithColumns(
  services: Services,
  options: Observers & { run: string; columns: readonly GivenColumn[]; isTrial: boolean },
): Promise<TableResult> {
  const id = options.run;
  return locked(services, id, options, async (guarded) => {
    const columns = columnsFrom(options.columns);
    if (columns.length === 0) throw new InputError("Keep at least one column.");
    const run = await storedRun(services, id);
    if (run.job !== "table" || run.request === null || resultOf(run)?.status !== "paused")
      throw new InputError("This table is not waiting for its columns.");
    const graph = buildQuestions(services, "table");
    graph.checkpointer = await services.database.checkpointer();
    // As if the pause had ended so. With no decision, the planner takes the columns as they are.
    const decision = options.isTrial ? null : "approve";
    await graph.updateState(threadOf(id), { columns, rows: [], decision }, "approval");
    return driveRun(services, tableJob, id, Request.parse(run.request), guarded);
  });
}
