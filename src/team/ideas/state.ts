import { Annotation } from "@langchain/langgraph";
import { z } from "zod";
import type { Runtime } from "../../events.ts";
import { type Route, TeamContext, TeamInput, wholeNumber } from "../../options.ts";
import type { Note } from "../../research/notes.ts";
import type { Warning } from "../../result.ts";
import { Evidence, Result } from "../../result.ts";
import { resultChannels } from "../../runs/channels.ts";
import type { Run } from "../../runs/run.ts";

export const IdeasInput = z.object({
  theme: z
    .string()
    .trim()
    .max(2000, "is longer than 2000 characters")
    .default("")
    .describe("What the topics should be about."),
  sources: TeamInput.shape.sources.describe("With sources, only topics that they can support are proposed."),
  count: wholeNumber(1, 50).default(5).describe("The most topics to propose."),
});
export type IdeasInput = z.infer<typeof IdeasInput>;

export const IdeasContext = TeamContext.omit({ pause: true, judge: true, maxRevisions: true, readTokens: true });

export const Idea = z.object({ topic: z.string(), evidence: z.array(Evidence) });
export type Idea = z.infer<typeof Idea>;

export const IdeasResult = Result.extend({ ideas: z.array(Idea) });
export type IdeasResult = z.infer<typeof IdeasResult>;

export const IdeasAnnotation = Annotation.Root({
  theme: Annotation<string>,
  sources: Annotation<IdeasInput["sources"]>,
  count: Annotation<number>,

  ...resultChannels,
  route: Annotation<Route>,
  warnings: Annotation<Warning[]>,
  ideas: Annotation<Idea[]>,
});

export type IdeasState = typeof IdeasAnnotation.State;

export interface Proposal {
  topic: string;
  notes: Note[];
}

/** What either way of proposing topics works from. It adds its warnings to `warnings`. */
export interface IdeasRequest extends Pick<IdeasInput, "theme" | "count"> {
  snapshot: string | undefined;
  warnings: Warning[];
  run: Run;
  runtime: Runtime;
}

/** Makes proposals only as they are needed. */
export type Propose = (request: IdeasRequest) => AsyncIterable<Proposal>;
