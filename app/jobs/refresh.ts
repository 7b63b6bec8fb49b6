import { resolve } from "node:path";
import { z } from "zod";
import type { TeamState } from "../../graphs/state.ts";
import { Change } from "../../src/change.ts";
import { InputError } from "../../src/errors.ts";
import { warn } from "../../src/events.ts";
import { hashOf } from "../../src/hash.ts";
import { isKeyless, isNone } from "../../src/models/lineup.ts";
import { parseOptions, TeamContext, TeamInput } from "../../src/options.ts";
import { lacksCorrections } from "../../src/questions/family.ts";
import { QuestionsContext } from "../../src/questions/options.ts";
import { TABLE_OF_DOCUMENTS } from "../../src/research/tables/documents.ts";
import type { WriteResult } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { loadSnapshot, nothingRead, type Snapshot, snapshotsIn } from "../../src/sources/snapshot.ts";
import { asOfToday, haveAsManyCopies, holdTheSame, withFiles, withoutNamed } from "../../src/sources/update.ts";
import type { TableResult } from "../../src/table-result.ts";
import { contextOfChild, loadFinished } from "../../src/team/parent.ts";
import { templateAndExamplePaths } from "../../src/team/template/files.ts";
import { modelOptions, namedModels, observers } from "./options.ts";
import { checkOutputs, OutputFiles, saveOutputs } from "./outputs.ts";
import { fillJob, tableJob } from "./questions.ts";
import { startRun } from "./run.ts";
import { checkTrackedFile, saveTrackedChanges, TrackedFile } from "./tracked-changes.ts";
import { writeJob } from "./write.ts";

export const RefreshInput = z.object({
  run: z.string("is missing: name the run to refresh").describe("The id of a finished text, table or form."),
  instruction: Change.shape.instruction.describe('What else moves, as in "for November".'),
  sources: TeamInput.shape.sources.describe("Each replaces the file of its name, or is added."),
  without: z.array(z.string().trim().min(1, "is empty")).default([]).describe("Sources to drop, by path or by name."),
  citations: TeamInput.shape.citations,
});

const RefreshOptions = z.strictObject({
  ...TeamContext.shape,
  ...RefreshInput.shape,
  /** `run` is the parent's name, so this is the child's. */
  name: TeamContext.shape.run,
  ...modelOptions,
  out: OutputFiles,
  trackChanges: TrackedFile,
  ...observers,
});
export type RefreshOptions = z.input<typeof RefreshOptions>;

const NOTHING_CHANGED = "No source has changed, so nothing was done and no model was called.";

/** A path or an address that the run was given can't be read today. */
export class SourceLost extends InputError {
  constructor(readonly problem: string) {
    super(`${problem}. To go on without a source, name it with --without.`);
  }
}

/** A follow-up to a table has that table's cells among its sources, and nothing would read them again. */
export const restsOnAnEarlierTable = ({ documents }: Snapshot, { plan }: Partial<TeamState>): boolean =>
  !plan?.columns && documents.some(({ source }) => source === TABLE_OF_DOCUMENTS);

/** What is dropped or replaced goes first, so that a file which has gone for that reason is not looked for. */
async function todaysSources(
  services: Services,
  old: Snapshot,
  options: z.output<typeof RefreshOptions>,
  except: readonly string[],
): Promise<Snapshot> {
  const { store, sources } = services;
  let snapshot = options.without.length > 0 ? await withoutNamed(store, old, options.without) : old;
  if (options.sources.length > 0)
    snapshot = await withFiles(
      store,
      snapshot,
      await sources.snapshot(options.sources, { ...options, mayBeScans: true, except }),
    );
  const today = await asOfToday(services, snapshot, options).catch((error: unknown) => {
    throw error instanceof InputError ? new SourceLost(error.message) : error;
  });
  if (today.documents.length === 0 && !today.illegible) throw nothingRead(today);
  return today;
}

async function refreshRun(
  services: Services,
  id: string,
  options: z.output<typeof RefreshOptions>,
): Promise<WriteResult | TableResult> {
  const { instruction, citations } = options;
  const named = TeamContext.parse({ ...options, ...namedModels(services, options), run: options.name });
  const parent = await loadFinished(services, id, ["write", "table", "fill"]);
  const [snapshot] = snapshotsIn(parent.state.sources);
  if (!snapshot)
    throw new InputError(`The run "${id}" had no sources. To give it some: copydesk revise ${id} --source …`);
  const old = await loadSnapshot(services.store, snapshot);
  if (parent.job === "write" && restsOnAnEarlierTable(old, parent.state))
    throw new InputError(`The run "${id}" answers from the cells of a table. Refresh that table, and ask again.`);
  const neverSources = parent.job === "write" ? templateAndExamplePaths(parent.state) : [];
  const today = await todaysSources(services, old, options, neverSources);
  const sources = [{ snapshot: today.id }];
  await checkOutputs(services, options.out, sources, parent.job);
  await checkTrackedFile(services, options.trackChanges, sources);

  const isFinished =
    parent.job === "write" || parent.result.rows.every(({ cells }) => cells.every(({ state }) => state !== "pending"));
  const isCorrectedSince = parent.job !== "write" && (await lacksCorrections(services, id));
  // Only a table names a document's copies.
  const isUnchanged = holdTheSame(old, today) && (parent.job !== "table" || haveAsManyCopies(old, today));
  if (isUnchanged && !instruction && isFinished && !isCorrectedSince) {
    const usage = { calls: 0, input_tokens: 0, output_tokens: 0 };
    const warnings = [warn({ writer: options.onEvent }, "nothing_changed", NOTHING_CHANGED)];
    const result = { ...parent.result, changes: [], usage, summary: NOTHING_CHANGED };
    await saveOutputs(services, options.out, result, citations ? { citations } : undefined);
    return { ...result, warnings: [...result.warnings, ...warnings] };
  }
  const title = (await services.store.run(id))?.title ?? instruction;
  const request = { run: named.run, title, out: options.out.map((file) => resolve(file)) };
  if (parent.job === "write") {
    const isModels = parent.state.run.steps === "large" && !isNone(parent.state.run.model);
    if ((isModels || instruction) && isKeyless(contextOfChild(parent.state, named, services), services.settings()))
      throw new InputError(
        `${instruction ? "Following an instruction" : "Refreshing a capable model's text"} needs a capable model.`,
      );
    const input = { task: parent.state.task, sources, citations, revise: { run: id, instruction, refresh: true } };
    return startRun(services, writeJob, { ...request, input, context: named }, options);
  }
  const { state } = parent;
  const own = state.form ? { form: state.form, task: state.task } : { columns: state.columns, task: state.background };
  const input = {
    ...own,
    task: `${own.task} ${instruction}`.trim(),
    sources,
    citations: citations ?? state.citations,
    parent: id,
    // For whoever reads the stored request, since other jobs make a table from a parent too.
    refresh: true,
  };
  const context = QuestionsContext.parse(contextOfChild(state, named, services));
  return startRun(services, state.form ? fillJob : tableJob, { ...request, input, context }, options);
}

/** A scheduled job names the same run each time, so a refresh that asks for nothing more goes on from the last such one. */
export async function refresh(services: Services, given: RefreshOptions): Promise<WriteResult | TableResult> {
  const { store } = services;
  const options = parseOptions(RefreshOptions, given);
  const { run: id, instruction, sources, without } = options;
  const isPlain = !instruction && sources.length + without.length === 0;
  const key = hashOf("last refresh", id, (await store.run(id))?.createdAt);
  const last = isPlain ? await store.run((await store.text(key)) ?? "") : undefined;
  const result = await refreshRun(services, last?.id ?? id, options);
  if (isPlain && result.final_output && result.status !== "paused") {
    await store.removeTexts(key);
    await store.saveText(key, result.run_id);
  }
  await saveTrackedChanges(services, options.trackChanges, result, last?.id ?? id);
  return result;
}
