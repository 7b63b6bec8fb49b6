import { z } from "zod";
import { VerdictName, Warning } from "./result.ts";

/** What a run reports as it goes: the graph's `custom` stream, the library's `onEvent` and the CLI's progress. */
export const RunEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("started"), run: z.string() }),
  z.object({ type: z.literal("working"), role: z.string(), on: z.string() }),
  z.object({
    type: z.literal("loading"),
    model: z.string(),
    stage: z.enum(["download", "convert"]),
    done: z.number(),
    total: z.number(),
  }),
  z.object({
    type: z.literal("verdict"),
    round: z.number(),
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

/** Reports a warning now, and returns it for the state. */
export function warn(runtime: Runtime, code: string, message: string): Warning {
  runtime.writer?.({ type: "warning", code, message });
  return { code, message };
}
