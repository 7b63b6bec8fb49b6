import { diffArrays } from "diff";
import { z } from "zod";
import { type Draft, sentencesIn } from "../document/draft.ts";
import { jsonIn } from "../models/reply.ts";
import type { Usage } from "../result.ts";
import type { Feedback, Review } from "../team/state.ts";
import type { Call, Message, Step } from "./store.ts";

export interface DraftHistory {
  by: Draft["by"];
  round: number;
  text: string;
  /** A line for each sentence that came or went since the draft before, starting with + or -. */
  diff: string;
  /** Null for a draft that nobody reviewed. */
  review: Review | null;
  failed: { text: string; reason: string }[];
  /** What a person asked for, on seeing it. */
  feedback: string | null;
}

export interface RoleHistory extends Usage {
  role: string;
  /** While any of its turns or calls was under way. */
  seconds: number;
}

export interface CallHistory {
  role: string;
  model: string;
  started_at: string;
  seconds: number;
  input_tokens: number;
  output_tokens: number;
  prompt: Message[];
  reply: string;
  /** The reply as it was understood, or null with the fault. */
  decision: unknown;
  fault: string | null;
}

const Checkpointed = z.object({
  drafts: z.custom<Draft[]>().default([]),
  feedback: z.custom<Feedback[]>().default([]),
});

/** The drafts in a run's last checkpointed state. A job that writes none has none. */
export function draftHistory(state: unknown): DraftHistory[] {
  const { drafts, feedback } = Checkpointed.parse(state ?? {});
  const lines = (draft: Draft | undefined): string[] => sentencesIn(draft?.blocks ?? []).map(({ text }) => text);
  return drafts.map((draft, at) => {
    const ofItsRound = drafts.filter(({ round }) => round === draft.round);
    const heard = feedback.filter(({ round }) => round === draft.round);
    // The reviewer's own draft is what was left after its cuts, so the one that it reviewed is the one before.
    const review =
      draft === ofItsRound.findLast(({ by }) => by !== "reviewer") ? heard.find(({ person }) => !person) : undefined;
    const changes =
      at === 0 ? [] : diffArrays(lines(drafts[at - 1]), lines(draft)).filter(({ added, removed }) => added || removed);
    return {
      by: draft.by,
      round: draft.round,
      text: draft.blocks.map(({ sentences }) => sentences.map(({ text }) => text).join(" ")).join("\n\n"),
      diff: changes.flatMap(({ added, value }) => value.map((line) => `${added ? "+" : "-"} ${line}`)).join("\n"),
      review: review?.review ?? null,
      failed: review?.failed.map(({ text, reason }) => ({ text, reason })) ?? [],
      feedback: (draft === ofItsRound.at(-1) && heard.find(({ person }) => person)?.person) || null,
    };
  });
}

/** Parallel work counts once. */
function secondsOf(spans: readonly Step[]): number {
  let [total, end] = [0, 0];
  for (const { startedAt, milliseconds } of spans.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt))) {
    const start = Date.parse(startedAt);
    total += Math.max(0, start + milliseconds - Math.max(start, end));
    end = Math.max(end, start + milliseconds);
  }
  return total / 1000;
}

export function roleHistory(steps: readonly Step[], calls: readonly Call[]): RoleHistory[] {
  const all = [...steps, ...calls];
  return [...new Set(all.map(({ role }) => role))].map((role) => {
    const own = calls.filter((call) => call.role === role);
    return {
      role,
      calls: own.length,
      input_tokens: own.reduce((sum, { inputTokens }) => sum + inputTokens, 0),
      output_tokens: own.reduce((sum, { outputTokens }) => sum + outputTokens, 0),
      seconds: secondsOf(all.filter((span) => span.role === role)),
    };
  });
}

export const callHistory = ({
  role,
  model,
  startedAt,
  milliseconds,
  inputTokens,
  outputTokens,
  messages,
  text,
  fault,
}: Call): CallHistory => ({
  role,
  model,
  started_at: startedAt,
  seconds: milliseconds / 1000,
  input_tokens: inputTokens,
  output_tokens: outputTokens,
  prompt: messages,
  reply: text,
  decision: fault ? null : jsonIn(text),
  fault,
});
