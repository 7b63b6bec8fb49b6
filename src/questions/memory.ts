import type { z } from "zod";
import { hashOf } from "../hash.ts";
import { modelFor, type Run } from "../runs/run.ts";
import type { RunStore } from "../runs/store.ts";

/** Part of every key. Raise it when the instructions for answering change. */
const ANSWERS_VERSION = 1;

/** What earlier runs with the same models have paid for. It is deleted with the run that paid. */
export interface Memory {
  recall<T>(schema: z.ZodType<T>, about: unknown): Promise<T | undefined>;
  keep(about: unknown, value: unknown): Promise<void>;
}

export function memoryFor(store: RunStore, run: Run): Memory {
  const team = [["planner", "researcher", "judge"].map((role) => modelFor(run, role)), run.instructions];
  const keyOf = (about: unknown): string => `ruling.${hashOf(ANSWERS_VERSION, team, about)}`;
  return {
    recall: async (schema, about) => schema.safeParse(JSON.parse((await store.text(keyOf(about))) ?? "{}").value).data,
    keep: (about, value) => store.saveText(keyOf(about), JSON.stringify({ value, run: run.id })),
  };
}
