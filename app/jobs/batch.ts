import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as turn } from "node:timers/promises";
import pLimit from "p-limit";
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { warn, working } from "../../src/events.ts";
import { hashOf } from "../../src/hash.ts";
import { parseOptions, type Source, TeamInput } from "../../src/options.ts";
import {
  type BatchRow,
  batchIdOf,
  fileNameOf,
  isBatchFolder,
  SUMMARY,
  savedResult,
  summaryCsv,
} from "../../src/queue/batch/folder.ts";
import { createChangeFinder } from "../../src/queue/batch/outdated.ts";
import { sharedSignal } from "../../src/queue/batch/signal.ts";
import { readTasks, type TaskRow } from "../../src/queue/batch/tasks.ts";
import { DraftOptions, type Reply } from "../../src/queue/envelope.ts";
import { createLedger } from "../../src/queue/ledger.ts";
import type { Queue } from "../../src/queue/queue.ts";
import { requirePdfRenderer } from "../../src/render/pdf/installed.ts";
import type { Result, Warning } from "../../src/result.ts";
import { outlasting } from "../../src/runs/outage.ts";
import type { Services } from "../../src/services.ts";
import { markAsOwn } from "../../src/sources/own-outputs.ts";
import { templateAndExamplePaths } from "../../src/team/template/files.ts";
import { listed } from "../../src/text/lines.ts";
import { checkDestination, isAmong } from "./destinations.ts";
import { observers } from "./options.ts";
import { saveOutputs } from "./outputs.ts";
import { Concurrency, withQueue } from "./queue.ts";
import { takeTemplateAndExample } from "./template-files.ts";
import { saveFile } from "./user-files.ts";

const BatchOptions = z.strictObject({
  ...DraftOptions.shape,
  file: z.string("is missing: name the task file"),
  out: z.string("is missing: name a folder for the results").min(1, "is empty"),
  formats: z.array(z.enum(["md", "html", "docx", "pdf", "json"])).default(["md"]),
  concurrency: Concurrency,
  detach: z.boolean().default(false),
  ...observers,
});
export type BatchOptions = z.input<typeof BatchOptions>;

export interface BatchResult {
  /** One for each task, as in summary.csv. */
  rows: BatchRow[];
  warnings: Warning[];
}

const RowOptions = DraftOptions.extend({ task: TeamInput.shape.task });
const SAVES_AT_ONCE = 4;

/** A row that is fit to run. `identity` follows from what it asks for, and not from its place in the file. */
interface Task {
  line: BatchRow;
  options: z.infer<typeof RowOptions>;
  identity: string;
}

const lineOf = ({ row, task }: TaskRow): BatchRow => ({
  row,
  task,
  status: "pending",
  file: "",
  run_id: "",
  removed: null,
  gaps: null,
  tokens: null,
  note: "",
});

/** What a change of mind about the result would alter. Who writes, and their limits, may change between attempts. */
function identityOf(options: Task["options"]): string {
  // Options that are not set stay out of it, so that a folder which was begun without them can be finished.
  const { outline, citations, template, like, ...rest } = TeamInput.parse(options);
  return hashOf({
    ...rest,
    ...(outline && { outline }),
    ...(citations && { citations }),
    ...(template && { template }),
    ...(like && { like }),
  });
}

export async function batch(services: Services, given: BatchOptions): Promise<BatchResult> {
  const {
    file,
    out,
    formats,
    concurrency,
    detach,
    signal: stop,
    onEvent,
    ...common
  } = parseOptions(BatchOptions, given);
  const signal = sharedSignal(stop);
  const runtime = { writer: onEvent };
  if (detach && !services.settings().databaseUrl)
    throw new InputError("--detach needs workers: set COPYDESK_DATABASE_URL.");
  if (formats.includes("pdf")) requirePdfRenderer();
  const { rows, ignored } = await readTasks(file);
  await takeTemplateAndExample(services, common);
  if (await isAmong(join(out, SUMMARY), [file]))
    throw new InputError(`Can't write ${join(out, SUMMARY)}: it is one of the sources.`);
  // A summary that this batch wrote lies beside its marker.
  await checkDestination(services, join(out, SUMMARY), isBatchFolder(out) ? [] : common.sources);
  const id = await batchIdOf(out);
  const ledger = createLedger(services.database);
  const saving = pLimit(SAVES_AT_ONCE);
  const warnings =
    ignored.length > 0
      ? [warn(runtime, "columns_ignored", `These columns are no options, and were ignored: ${ignored.join(", ")}.`)]
      : [];
  const lines: BatchRow[] = [];

  function fail(line: BatchRow, status: "invalid" | "error", note: string): void {
    Object.assign(line, { status, note });
    warnings.push(warn(runtime, `row_${status}`, `Row ${line.row}: ${note}`));
  }
  const badRow =
    (line: BatchRow) =>
    (error: unknown): undefined => {
      if (!(error instanceof InputError)) throw error;
      fail(line, "invalid", error.message);
    };
  const pathOf = ({ line, identity }: Task, format: string): string =>
    join(out, `${fileNameOf(line.task, identity)}.${format}`);

  async function save(task: Task, result: Result): Promise<void> {
    // The JSON goes last: it is what marks a task as finished. A file that is there may have been edited.
    const missing = [...new Set([...formats, "json"].reverse())]
      .reverse()
      .map((format) => pathOf(task, format))
      .filter((path) => !existsSync(path));
    // A result whose run was deleted since stays as it was saved.
    await saving(async () => (await services.store.run(result.run_id)) && saveOutputs(services, missing, result));
    const { status, run_id, removed, gaps, usage, summary } = result;
    const name = result.final_output ? `${fileNameOf(task.line.task, task.identity)}.${formats[0] ?? "json"}` : "";
    Object.assign(task.line, {
      status,
      file: name,
      run_id,
      removed: removed.length,
      gaps: gaps.length,
      tokens: usage.input_tokens + usage.output_tokens,
      note: summary,
    });
  }

  const findChanges = createChangeFinder(services);
  const outdated: BatchRow[] = [];
  /** For a result from an earlier command. Its text may have been edited, and costs money, so it is not written again unasked. */
  async function markIfOutdated(line: BatchRow): Promise<void> {
    const files = line.run_id ? await findChanges(line.run_id) : [];
    if (files.length === 0) return;
    const remedy = line.file ? `copydesk refresh ${line.run_id}` : "run the batch into a new folder";
    line.note = `Its sources have changed since: ${listed(files)}. To bring it up to date: ${remedy}`;
    if (line.file) line.status = "outdated";
    outdated.push(line);
  }

  const unfinished: Task[] = [];
  const seen = new Map<string, number>();
  for (const row of rows) {
    const line = lineOf(row);
    lines.push(line);
    try {
      if (row.fault) throw new InputError(row.fault);
      const options = parseOptions(RowOptions, { ...common, ...row.options, task: row.task });
      const asked = identityOf(options);
      // Two rows that ask for the same are two tasks, perhaps for two models.
      seen.set(asked, (seen.get(asked) ?? 0) + 1);
      const task = { line, options, identity: hashOf(asked, row.options, seen.get(asked)) };
      const result = await savedResult(pathOf(task, "json"));
      if (result) await save(task, result);
      else unfinished.push(task);
      await markIfOutdated(line);
    } catch (error) {
      badRow(line)(error);
    }
  }

  if (outdated.length > 0) {
    const message = `The sources of these rows have changed since they were written: ${listed(outdated.map(({ row }) => row))}. Refresh each as its note in ${SUMMARY} says, or run the batch into a new folder.`;
    warnings.push(warn(runtime, "source_changed", message));
  }

  // One row's example is no evidence for another.
  const except = [...new Set([common, ...unfinished.map(({ options }) => options)].flatMap(templateAndExamplePaths))];

  /** Each set of sources is read once, however many rows name it. */
  const snapshots = new Map<string, Source[]>();
  async function stored({ sources, web }: Task["options"]): Promise<Source[]> {
    if (sources.length === 0) return [];
    const key = hashOf(sources, web);
    const snapshot = snapshots.get(key) ?? [
      { snapshot: (await services.sources.snapshot(sources, { mayBeEmpty: web, except, signal, onEvent })).id },
    ];
    snapshots.set(key, snapshot);
    return snapshot;
  }

  const sessionOf = (identity: string): string => `${id}-${identity.slice(0, 12)}`;

  /** A fault in the command's own sources is said once, and not for every row. Tasks that were sent need them no more. */
  async function checkCommonSources(): Promise<void> {
    const key = hashOf(common.sources, common.web);
    const task = unfinished.find(({ options }) => hashOf(options.sources, options.web) === key);
    if (task && !(await ledger.latest(sessionOf(task.identity)))) await stored(task.options);
  }

  /** Sends a task unless it is under way or done. Resolves to its session, and whether its reply is there to collect. */
  async function send(
    queue: Queue,
    { options: { task, ...options }, identity }: Task,
  ): Promise<{ session: string; ready: boolean }> {
    const session = sessionOf(identity);
    const earlier = await ledger.latest(session);
    const reply: Reply | null = JSON.parse(earlier?.reply ?? "null");
    if (!earlier || reply?.message_type === "DRAFT_ERROR") {
      const files = await takeTemplateAndExample(services, options);
      const payload = { topic: task, options: { ...options, ...files, sources: await stored({ task, ...options }) } };
      await queue.send({
        sender_id: "batch",
        receiver_id: "team",
        session_id: session,
        message_type: "IDEA_PROPOSAL",
        payload,
      });
    }
    return { session, ready: reply?.message_type === "DRAFT_RESPONSE" };
  }

  async function summarise(): Promise<void> {
    const summary = summaryCsv(lines);
    await markAsOwn(services.store, summary);
    await saveFile(services.store, join(out, SUMMARY), summary);
  }
  const report = (): void =>
    working(runtime, "batch", `done ${lines.filter(({ status }) => status !== "pending").length} of ${lines.length}`);
  async function collect(queue: Queue, task: Task, session: string): Promise<void> {
    const reply = await queue.reply(session, { signal });
    if (reply.message_type === "DRAFT_RESPONSE" && reply.payload.result)
      await save(task, reply.payload.result).catch(badRow(task.line));
    else fail(task.line, "error", "error" in reply.payload ? reply.payload.error : "The reply has no result.");
    report();
  }

  report();
  try {
    if (unfinished.length > 0) {
      await withQueue(services, { concurrency, onEvent }, async (queue) => {
        await outlasting(checkCommonSources, signal);
        const collecting: Promise<PromiseSettledResult<void>[]>[] = [];
        for (const task of unfinished) {
          // SQLite answers at once, so without this no signal and no saved file would get through until all are sent.
          await turn();
          const sent = await outlasting(() => send(queue, task), signal).catch(badRow(task.line));
          if (sent && (sent.ready || !detach))
            collecting.push(Promise.allSettled([outlasting(() => collect(queue, task, sent.session), signal)]));
        }
        await summarise();
        for (const outcome of (await Promise.all(collecting)).flat())
          if (outcome.status === "rejected") throw outcome.reason;
      });
    }
  } catch (error) {
    throw signal.aborted ? new Error("Stopped. Run the same command again to go on.", { cause: error }) : error;
  } finally {
    await summarise();
  }
  return { rows: lines, warnings };
}
