import { z } from "zod";
import { VerdictName, Warning } from "./result.ts";

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("started"), run: z.string() }),
  z.object({ type: z.literal("working"), role: z.string(), on: z.string() }),
  z.object({
    type: z.literal("loading"),
    model: z.string(),
    stage: z.enum(["download", "convert"]),
    done: z.number(),
    total: z.number(),
  }),
  /** A file's turn has come. It is sent only if there is much to read or to index. */
  z.object({
    type: z.literal("reading"),
    stage: z.enum(["read", "index"]),
    source: z.string(),
    /** The file's place among the `total`, from 1. */
    position: z.number(),
    total: z.number(),
  }),
  /** The writer's first draft, as Markdown with no citations. Nothing in it has been checked. */
  z.object({ type: z.literal("draft"), text: z.string() }),
  z.object({
    type: z.literal("verdict"),
    round: z.number(),
    /** The id of the sentence or cell. */
    sentence: z.string(),
    /** How many sentences and cells the text has. */
    total: z.number(),
    text: z.string(),
    verdict: VerdictName,
    reason: z.string(),
  }),
  z.object({
    type: z.literal("round"),
    round: z.number(),
    passed: z.number(),
    failed: z.number(),
    /** Null where the reviewer abstained. */
    review: z.object({ approved: z.boolean(), score: z.number(), issues: z.array(z.string()) }).nullable(),
  }),
  Warning.extend({ type: z.literal("warning") }),
]);

/**
 * What a run reports as it goes: the graph's `custom` stream, the library's `onEvent` and the CLI's progress. `number` is
 * its place in the run's stored log, from 1.
 */
export const RunEvent = Event.and(z.object({ number: z.number().optional() }));
export type RunEvent = z.infer<typeof RunEvent>;

/** The part of LangGraph's runtime that our code uses. Outside a graph, any of it may be missing. */
export interface Runtime {
  context?: unknown;
  signal?: AbortSignal | undefined;
  writer?: ((event: RunEvent) => void) | undefined;
}

export function working(runtime: Runtime, role: string, on: string): void {
  runtime.writer?.({ type: "working", role, on });
}

/** Gives a function that reports each file's turn. Of more than a hundred files, it reports one for each percent. */
export function fileProgress(
  runtime: Runtime,
  stage: "read" | "index",
  total: number,
): (source: string, position: number) => void {
  let reported = -1;
  return (source, position) => {
    const percent = Math.floor((100 * position) / total);
    if (percent <= reported) return;
    reported = percent;
    runtime.writer?.({ type: "reading", stage, source, position, total });
  };
}

/** Reports a warning now, and returns it for the state. */
export function warn(runtime: Runtime, code: string, message: string): Warning {
  runtime.writer?.({ type: "warning", code, message });
  return { code, message };
}
