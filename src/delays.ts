import type { RunEvent, Runtime } from "./events.ts";

// The desk's pages import this file, so it must load nothing.

/** Warnings that a model is slow to answer. They are news of the moment, and so are events but never part of a result. */
const DELAY_CODES = ["model_retry", "model_waiting"] as const;
export type Delay = Extract<RunEvent, { type: "warning" }> & { code: (typeof DELAY_CODES)[number] };

export function warnOfDelay({ writer }: Pick<Runtime, "writer">, code: Delay["code"], message: string): void {
  writer?.({ type: "warning", code, message });
}

export const isDelay = (event: RunEvent): event is Delay =>
  event.type === "warning" && DELAY_CODES.some((code) => code === event.code);
