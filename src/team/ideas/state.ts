import { Annotation } from "@langchain/langgraph";
import { z } from "zod";
import { type Route, TeamContext, TeamInput, wholeNumber } from "../../options.ts";
import { Evidence, Result } from "../../result.ts";
import { resultChannels } from "../../runs/channels.ts";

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

export const IdeasContext = TeamContext.omit({ pause: true, judge: true, maxRevisions: true });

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
  revisions: Annotation<number>,
  ideas: Annotation<Idea[]>,
});

export type IdeasState = typeof IdeasAnnotation.State;
