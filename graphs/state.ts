import { Annotation } from "@langchain/langgraph";
import type { GraphInput } from "../src/change.ts";
import type { Draft } from "../src/document/draft.ts";
import type { Feedback } from "../src/document/feedback.ts";
import type { TemplatePart } from "../src/document/template/parts.ts";
import type { Runtime } from "../src/events.ts";
import type { StoredConflict } from "../src/research/conflicts.ts";
import type { ResearchNote } from "../src/research/notes.ts";
import type { Reading } from "../src/research/reading.ts";
import type { Gap } from "../src/result.ts";
import { appending, latest, resultChannels } from "../src/runs/channels.ts";
import type { Run } from "../src/runs/run.ts";
import type { Turn } from "../src/team/follow-up.ts";
import type { Plan } from "../src/team/plan.ts";
import type { SourceUpdate } from "../src/team/refresh/update.ts";
import type { Trust } from "../src/verify/judges.ts";
import type { StoredVerdicts } from "../src/verify/stored.ts";

// The folders below graphs/ may import this file's types, and nothing else of graphs/.

/** What the user asked for, beside the task. */
const options = {
  /** After the router, only a reference to the snapshot. */
  sources: Annotation<GraphInput["sources"]>,
  web: Annotation<boolean>,
  route: Annotation<GraphInput["route"]>,
  words: Annotation<number | null>,
  audience: Annotation<string>,
  style: Annotation<string>,
  language: Annotation<string>,
  /** After the router, the name of a shipped outline or the text of the user's. */
  outline: Annotation<GraphInput["outline"]>,
  /** For a follow-up: the questions and answers before it, oldest first. */
  earlier: latest<Turn[]>(() => []),
};

/** What a child run knows of its parent's text. */
export interface Revising {
  words: number;
  /** The first passage of the sources that were added, if any were. */
  firstAdded?: number;
  /** Set where sources were replaced or dropped. */
  update?: SourceUpdate;
}

export const TeamAnnotation = Annotation.Root({
  task: Annotation<string>,
  /** Each source sentence that was picked or cited, with its passage. Every other key refers to these by id. */
  research_notes: appending<ResearchNote>(),
  drafts: appending<Draft>(),
  /** What each round's check and review found, and what a person asked for. */
  feedback: appending<Feedback>(),
  /** `final_output`, and the rest of the result. Its gaps, conflicts and warnings fill up as the team works. */
  ...resultChannels,
  conflicts: latest<StoredConflict[]>(() => []),

  ...options,
  citations: Annotation<GraphInput["citations"]>,
  /** After the router, only references to the stored files. */
  template: Annotation<GraphInput["template"]>,
  like: Annotation<GraphInput["like"]>,
  /** What there is to fill in, if the template has any, and the text of `like`. A run of an earlier release has neither. */
  pattern: Annotation<{ parts: TemplatePart[]; example: string } | undefined>,
  revise: Annotation<GraphInput["revise"]>,
  after: Annotation<GraphInput["after"]>,

  /** Who works, and their limits. */
  run: Annotation<Run>,
  plan: Annotation<Plan | null>,
  /** The queries that have gone to the web, and the passages that have been read. */
  searched: Annotation<string[]>,
  readings: Annotation<Reading[]>,
  /** By a hash of all that the judge saw, so that an edited sentence has none. */
  verdicts: Annotation<StoredVerdicts>,
  trust: Annotation<Trust>,
  /** Null unless the run starts from its parent's text. */
  revising: Annotation<Revising | null>,
  /** All that a person has asked for at a pause or in a revision, and their last decision. */
  wishes: Annotation<string[]>,
  decision: Annotation<"approve" | "reject" | "revise" | null>,
});

export type TeamState = typeof TeamAnnotation.State;
export type TeamUpdate = typeof TeamAnnotation.Update;
export type TeamNode = (state: TeamState, runtime: Runtime) => Promise<TeamUpdate>;

/** The state of the subgraph behind the researcher. Its lists start empty on each visit, and parallel readers add to them. */
export const ResearchAnnotation = Annotation.Root({
  task: Annotation<string>,
  ...options,
  wishes: Annotation<string[]>,
  /** Parallel readers may each find that they must read less at a time. */
  run: Annotation<Run>({ reducer: (_, newest) => newest }),
  plan: Annotation<Plan | null>,
  searched: Annotation<string[]>,

  /** What this visit is for: to plan, to read for the plan or for a reviewer, or to find what a person's request needs. */
  purpose: Annotation<"plan" | "read" | "review" | "request">,
  /** False while a person has yet to approve the plan. */
  mayRead: Annotation<boolean>,
  /** A person has approved the plan, and with it its cost. */
  hasConsent: Annotation<boolean>,
  /** What to read for. */
  questions: Annotation<string[]>,
  /** A person's request, with the headings of the text that it is about. */
  request: Annotation<{ text: string; headings: string[]; revising: Revising | null } | null>,

  research_notes: appending<ResearchNote>(),
  readings: appending<Reading>(),
  conflicts: appending<StoredConflict>(),
  gaps: appending<Gap>(),
  warnings: resultChannels.warnings,
  /** From a reader that found nothing: its reply to the person. */
  summary: latest<string>(() => ""),
});

export type ResearchState = typeof ResearchAnnotation.State;
export type ResearchUpdate = typeof ResearchAnnotation.Update;
export type ResearchNode<State = ResearchState> = (state: State, runtime: Runtime) => Promise<ResearchUpdate>;
