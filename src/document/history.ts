import { diffArrays } from "diff";
import { z } from "zod";
import type { Draft } from "./draft.ts";
import { sentencesIn } from "./draft.ts";
import type { Feedback, Review } from "./feedback.ts";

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
