import { AsyncLocalStorageProviderSingleton } from "@langchain/core/singletons";
import { type BaseCheckpointSaver, Command, isInterrupted, type StateSnapshot } from "@langchain/langgraph";
import { z } from "zod";
import { InputError, messageOf, RunBusy, RunStopped } from "../../src/errors.ts";
import { RunEvent } from "../../src/events.ts";
import type { Decision } from "../../src/options.ts";
import type { Result } from "../../src/result.ts";
import { onlyAfterFirstNode } from "../../src/runs/one-checkpoint.ts";
import { newRunId } from "../../src/runs/run.ts";
import type { Services } from "../../src/services.ts";
import { markAsOwn } from "../../src/sources/own-outputs.ts";
import { upgradeCheckpoint } from "../../src/stored/checkpoint.ts";
import type { Thread } from "../../src/stored/saved-state.ts";
import { threadOf } from "../../src/stored/saved-state.ts";
import type { Observers } from "./options.ts";

/** All that it takes to start a run, as it is stored. Sources are references, and `out` holds absolute paths. */
export const Request = z.object({
  input: z.record(z.string(), z.unknown()),
  context: z.record(z.string(), z.unknown()),
  out: z.array(z.string()),
});
export type Request = z.infer<typeof Request>;

/** What a job needs of a compiled graph. */
interface Graph {
  checkpointer?: BaseCheckpointSaver | boolean;
  getState(thread: Thread): Promise<StateSnapshot>;
  stream(input: never, options: Thread): Promise<AsyncIterable<unknown>>;
}

/** A kind of run: its graph, its result, and what becomes of that. */
export interface Job<Outcome extends Result> {
  name: string;
  build(services: Services): Graph;
  result: z.ZodType<Outcome>;
  /**
   * Whether a run never pauses, and after its first node only asks a model once over. It then needs no other
   * checkpoint: resumed, it goes on from that node, and the call log repeats the replies.
   */
  isOnePass?(request: Request): boolean;
  /** For a job whose output files are not those of a text. It refuses any in `request` that may not be written. */
  checkOutputs?(services: Services, request: Request): Promise<void>;
  deliver(services: Services, request: Request, result: Outcome): Promise<void>;
}

const Streamed = z.union([
  z.tuple([z.literal("custom"), RunEvent]),
  z.tuple([z.literal("values"), z.record(z.string(), z.unknown())]),
  z.tuple([
    z.literal("tasks"),
    z.object({
      id: z.string(),
      name: z.string(),
      interrupts: z.array(z.unknown()).default([]),
      error: z.unknown().optional(),
    }),
  ]),
]);

/** Inside a node of the user's graph, a run would inherit its checkpointer and become a subgraph. It keeps only the trace. */
function onItsOwn<T>(work: () => T): T {
  const { configurable, callbacks } = AsyncLocalStorageProviderSingleton.getRunnableConfig() ?? {};
  return configurable ? AsyncLocalStorageProviderSingleton.runWithConfig({ callbacks }, work, true) : work();
}

/** Does the work under the run's lock. Its signal is aborted if the lock is lost, so that no two ever work on one run. */
export async function locked<T>(
  { store }: Services,
  id: string,
  { signal, onEvent }: Observers,
  work: (observers: Observers) => Promise<T>,
): Promise<T> {
  const lock = await store.lock(id);
  if (!lock) throw new RunBusy(`Another process is working on the run "${id}".`);
  try {
    return await onItsOwn(() => work({ onEvent, signal: signal ? AbortSignal.any([signal, lock.lost]) : lock.lost }));
  } finally {
    await lock.release();
  }
}

export async function removeRun(services: Services, id: string): Promise<void> {
  const checkpointer = await services.database.checkpointer();
  // Reading makes its tables, which deleting takes for granted.
  await checkpointer.getTuple(threadOf(id));
  await checkpointer.deleteThread(id);
  await services.store.remove(id);
}

/** Streams the graph, storing its steps and events and passing those on. Gives its last state, unless it has paused. */
async function stream(
  { store }: Services,
  graph: Graph,
  id: string,
  input: unknown,
  { context }: Request,
  { onEvent, signal }: Observers,
): Promise<object | undefined> {
  const options = {
    ...threadOf(id),
    context: { ...context, run: id },
    metadata: { run: id },
    streamMode: ["custom", "tasks", "values"],
    durability: "sync",
    signal,
  };
  let announced = false;
  const percents = new Map<string, number>();
  async function log(event: RunEvent): Promise<void> {
    if (event.type === "loading") {
      // A download reports every chunk.
      const percent = Math.floor((100 * event.done) / Math.max(event.total, 1));
      if (percents.get(event.model + event.stage) === percent) return;
      percents.set(event.model + event.stage, percent);
    }
    const numbered = await store.saveEvent(id, event);
    onEvent?.(numbered);
  }
  const started = new Map<string, Date>();
  let state: object | undefined;
  let isPaused = false;
  // The input is stored JSON, or a command. The graph validates it.
  const chunks: AsyncIterable<unknown> = await Reflect.apply(graph.stream, graph, [input, options]);
  for await (const chunk of chunks) {
    const [mode, data] = Streamed.parse(chunk);
    if (mode === "values") {
      state = data;
      isPaused ||= isInterrupted(data);
      continue;
    }
    if (mode === "custom") {
      // Announced with its first work, so that a refused run prints its error and nothing else.
      if (!announced) await log({ type: "started", run: id });
      announced = true;
      await log(data);
      continue;
    }
    // A task is announced once as it starts, and once as it ends.
    const start = started.get(data.id);
    if (!start) started.set(data.id, new Date());
    else if (data.interrupts.length === 0 && !data.error)
      await store.saveStep(id, {
        role: data.name,
        startedAt: start.toISOString(),
        milliseconds: Date.now() - start.getTime(),
      });
  }
  return isPaused ? undefined : state;
}

const questionIn = ({ tasks }: StateSnapshot): unknown => tasks.flatMap(({ interrupts }) => interrupts).at(-1)?.value;

/** Stores the question that a run waits on. Only its last checkpoint is ever read again. */
async function storePause<Outcome extends Result>(
  { database, store }: Services,
  job: Job<Outcome>,
  id: string,
  snapshot: StateSnapshot,
): Promise<Outcome> {
  const result = job.result.parse(questionIn(snapshot));
  await database.prune(id, snapshot.config.configurable?.checkpoint_id);
  await store.finish(id, { result });
  return result;
}

/** Stores a run's last state and its result, unless its last node has. The store shares what checkpoints would copy. */
async function storeEnd({ database, store }: Services, id: string, state: object, result: Result): Promise<void> {
  if (!(await store.state(id, []))) await store.saveState(id, state);
  if (!(await store.run(id))?.outcome) await store.finish(id, { result });
  await (await database.checkpointer()).deleteThread(id);
}

/** Takes a stored run as far as it will go, from wherever it stands. The caller holds its lock. */
export async function driveRun<Outcome extends Result>(
  services: Services,
  job: Job<Outcome>,
  id: string,
  request: Request,
  observers: Observers,
  decision?: Decision,
): Promise<Outcome> {
  const { store } = services;
  const graph = job.build(services);
  const checkpointer = await services.database.checkpointer();
  graph.checkpointer = job.isOnePass?.(request) ? onlyAfterFirstNode(checkpointer) : checkpointer;

  await upgradeCheckpoint(services, id);
  const before = await graph.getState(threadOf(id));
  if (decision && !questionIn(before)) throw new InputError(`The run "${id}" is not waiting for a decision.`);
  if (!decision && questionIn(before)) return storePause(services, job, id, before);
  const isNew = before.createdAt === undefined;
  const goingOn = decision ? new Command({ resume: decision }) : null;
  await store.finish(id, null);
  await store.wake(id);
  let state: object | undefined;
  try {
    state = await stream(services, graph, id, isNew ? request.input : goingOn, request, observers);
  } catch (thrown) {
    // Parallel researchers that meet one outage fail together.
    const error: unknown = thrown instanceof AggregateError ? thrown.errors[0] : thrown;
    if (!(error instanceof InputError))
      throw new RunStopped(id, observers.signal?.aborted ? "Stopped." : messageOf(error), error);
    // A run that was refused before any work must not hold on to its name.
    if (isNew && (await store.usage(id)).calls === 0) await removeRun(services, id);
    throw error;
  }
  if (!state) return storePause(services, job, id, await graph.getState(threadOf(id)));
  // A key that a node has reset is no part of the result.
  const result = job.result.parse(Object.fromEntries(Object.entries(state).filter(([, value]) => value !== undefined)));
  await storeEnd(services, id, state, result);
  await deliver(services, job, id, request, result);
  return result;
}

export async function deliver<Outcome extends Result>(
  services: Services,
  job: Job<Outcome>,
  id: string,
  request: Request,
  result: Outcome,
): Promise<void> {
  try {
    // What goes to stdout may be redirected into a source folder.
    for (const printed of [
      `${JSON.stringify(result, null, 2)}\n`,
      ...(job.name === "check" ? [] : [result.final_output]),
    ])
      await markAsOwn(services.store, printed);
    await job.deliver(services, request, result);
  } catch (error) {
    if (!(error instanceof InputError)) throw new RunStopped(id, messageOf(error), error);
    throw new InputError(`${error.message} The result is kept: copydesk runs ${id} --out <file>`, { cause: error });
  }
  await services.store.deliver(id);
}

/** Names a new run, stores its request before any work, and drives it. */
export function startRun<Outcome extends Result>(
  services: Services,
  job: Job<Outcome>,
  { run: id = newRunId(), title, ...request }: Request & { run: string | undefined; title: string },
  observers: Observers,
): Promise<Outcome> {
  return locked(services, id, observers, async (guarded) => {
    if (await services.store.run(id))
      throw new InputError(
        `A run named "${id}" already exists. Choose another name, or use \`copydesk resume ${id}\`.`,
      );
    await services.store.begin({ id, job: job.name, title, request });
    return driveRun(services, job, id, request, guarded);
  });
}
