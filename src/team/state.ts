import { Annotation } from "@langchain/langgraph";
import type { Draft } from "../document/draft.ts";
import type { Feedback } from "../document/feedback.ts";
import type { Route, TeamInput } from "../options.ts";
import type { SourceConflict } from "../research/conflicts.ts";
import { withoutOutdated } from "../research/conflicts.ts";
import type { ResearchNote } from "../research/notes.ts";
import type { CheckedSentence, Gap, Warning } from "../result.ts";
import { appending, resultChannels } from "../runs/channels.ts";
import type { Run } from "../runs/run.ts";
import { nameOf } from "../text/tags.ts";
import type { Trust } from "../verify/judges.ts";
import type { CheckBasis, Verdicts } from "../verify/verdicts.ts";

export interface Plan {
  goal: string;
  /** On the researched route the questions to research, and on the others the steps of the text. */
  parts: string[];
  /** What the questions are about, for one such as "What followed?" that doesn't say. */
  subject: string;
}

export const TeamAnnotation = Annotation.Root({
  task: Annotation<string>,
  /** After the router, only a reference to the snapshot. */
  sources: Annotation<TeamInput["sources"]>,
  web: Annotation<boolean>,
  route: Annotation<Route | "auto">,
  words: Annotation<number | null>,
  audience: Annotation<string>,
  style: Annotation<string>,
  language: Annotation<string>,

  run: Annotation<Run>,
  plan: Annotation<Plan | null>,
  /** The queries that have gone to the web. */
  searched: Annotation<string[]>,
  /** All that a person has asked for at a pause, and their last decision. */
  wishes: Annotation<string[]>,
  decision: Annotation<"approve" | "reject" | "revise" | null>,
  research_notes: appending<ResearchNote>(),
  disputes: appending<SourceConflict>(),
  drafts: appending<Draft>(),
  feedback: appending<Feedback>(),
  verdicts: Annotation<Verdicts>,
  trust: Annotation<Trust>,
  revisions: Annotation<number>,
  /** What the reviewer cut, what researchers couldn't answer, and every warning, as they came. */
  cuts: appending<CheckedSentence>(),
  unanswered: appending<Gap>(),
  notices: appending<Warning>(),

  ...resultChannels,
});

export type TeamState = typeof TeamAnnotation.State;
export type TeamUpdate = typeof TeamAnnotation.Update;

/** What a Send gives one researcher. */
export type Assignment = Pick<TeamState, "task" | "sources" | "run"> & {
  question: string;
  subject: string;
  /** The length of text that the notes should be enough for. */
  words: number;
};

const DEFAULT_WORDS = 400;

export const targetWords = ({ words }: Pick<TeamState, "words">): number => words ?? DEFAULT_WORDS;

/** What the user asked for, as a model sees it. */
export const briefOf = ({ task, audience, style, language, wishes }: TeamState): object => ({
  task,
  ...(audience && { audience }),
  ...(style && { style }),
  ...(language && {
    language: `The text is in ${nameOf(language)}, its title and headings too. Only words in quotation marks stay in their source's language. Write figures in digits.`,
  }),
  ...(wishes.length > 0 && { also_asked: wishes }),
});

/** The notes that a text may cite: not one that a later source has plainly overtaken. */
export const usableNotes = ({ research_notes, disputes }: TeamState): ResearchNote[] =>
  withoutOutdated(research_notes, disputes);

export const checkBasisOf = (state: TeamState): CheckBasis => ({
  task: state.task,
  notes: usableNotes(state),
  verdicts: state.verdicts,
  language: state.language,
});

/** What to research next: the plan's questions at first, and later the reviewer's. */
export const openQuestions = ({ plan, feedback }: TeamState): string[] =>
  feedback.at(-1)?.questions ?? plan?.parts ?? [];

/** The questions share the text's length between them. */
export function assignments(state: TeamState): Assignment[] {
  const { task, sources, run, plan } = state;
  const questions = openQuestions(state);
  const words = targetWords(state) / Math.max(questions.length, plan?.parts.length ?? 1);
  return questions.map((question) => ({ task, sources, run, question, subject: plan?.subject ?? "", words }));
}
