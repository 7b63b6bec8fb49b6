import { Annotation, Overwrite } from "@langchain/langgraph";
import type { GraphInput } from "../change.ts";
import type { Draft } from "../document/draft.ts";
import type { Feedback } from "../document/feedback.ts";
import type { Runtime } from "../events.ts";
import { chooseWay } from "../models/ways.ts";
import type { Route, TeamInput } from "../options.ts";
import type { SourceConflict } from "../research/conflicts.ts";
import { withoutOutdated } from "../research/conflicts.ts";
import type { ResearchNote } from "../research/notes.ts";
import type { PlannedSection } from "../research/outline.ts";
import { sectionFor, sharesOf, wordsOfSections } from "../research/outline.ts";
import type { Reading, ReadingWay } from "../research/reading.ts";
import type { CheckedSentence, Gap, Warning } from "../result.ts";
import { appending, resultChannels } from "../runs/channels.ts";
import type { Run } from "../runs/run.ts";
import { oneLine } from "../text/lines.ts";
import { nameOf } from "../text/tags.ts";
import type { Trust } from "../verify/judges.ts";
import type { CheckBasis, Verdicts } from "../verify/verdicts.ts";

export interface Plan {
  goal: string;
  /** On the researched route the questions to research, and on the others the steps of the text. */
  parts: string[];
  /** What the questions are about, for one such as "What followed?" that doesn't say. */
  subject: string;
  /** A capable planner's outline, a section for each of the parts. */
  sections?: PlannedSection[];
  /** The task needs all of the sources, as a summary does, and not just the places that a search finds. */
  needsAll?: boolean;
  reading?: ReadingWay;
  /** Set where the user's outline fixes the sections. `copied` are its own title and headings. */
  outlined?: { title: string; guidance: string; copied: string[] };
  /** What to look for on a person's later requests. */
  followUps?: PlannedSection[];
}

export interface Unanswered extends Gap {
  /** From a researcher that found nothing: its reply to the person. Nothing checks it, so it stays out of the text. */
  instead?: string;
}

/** What a child run knows of its parent's text. */
export interface Revising {
  words: number;
  /** The first passage of the sources that were added, if any were. */
  firstAdded?: number;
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
  /** After the router, the name of a shipped outline or the text of the user's. */
  outline: Annotation<TeamInput["outline"] | undefined>,
  citations: Annotation<TeamInput["citations"] | undefined>,
  revise: Annotation<GraphInput["revise"] | undefined>,

  /** Parallel researchers may each find that it must read less at a time. */
  run: Annotation<Run>({ reducer: (_, latest) => latest }),
  /** Null unless the run starts from its parent's text. */
  revising: Annotation<Revising | null | undefined>,
  plan: Annotation<Plan | null>,
  /** The queries that have gone to the web. */
  searched: Annotation<string[]>,
  /** All that a person has asked for at a pause or in a revision, and their last decision. */
  wishes: Annotation<string[]>,
  decision: Annotation<"approve" | "reject" | "revise" | null>,
  research_notes: appending<ResearchNote>(),
  readings: appending<Reading>(),
  disputes: appending<SourceConflict>(),
  drafts: appending<Draft>(),
  feedback: appending<Feedback>(),
  verdicts: Annotation<Verdicts>,
  trust: Annotation<Trust>,
  revisions: Annotation<number>,
  /** What the reviewer cut, what researchers couldn't answer, and every warning, as they came. */
  cuts: appending<CheckedSentence>(),
  unanswered: appending<Unanswered>(),
  notices: appending<Warning>(),

  ...resultChannels,
});

export type TeamState = typeof TeamAnnotation.State;
export type TeamUpdate = typeof TeamAnnotation.Update;

export type TeamNode<State = TeamState> = (state: State, runtime: Runtime) => Promise<TeamUpdate>;

/** What a Send gives one researcher. */
export type Assignment = Pick<TeamState, "task" | "sources" | "run"> & {
  question: string;
  subject: string;
  /** The length of text that the notes should be enough for. */
  words: number;
  /** A capable researcher reads once for all of these, and they stand in place of `question`. */
  sections?: PlannedSection[];
  needsAll?: boolean;
  looksUp?: boolean | undefined;
  brief?: object;
};

export const DEFAULT_WORDS = 400;

/** In words. A longer text is researched and written a section at a time, all at once. */
export const LONGEST_SINGLE_DRAFT = 800;

export const targetWords = ({ words, plan }: Pick<TeamState, "words" | "plan">): number =>
  words ?? (plan?.sections ? wordsOfSections(plan.sections) : DEFAULT_WORDS);

/** What the user asked for, as a model sees it. */
export const briefOf = ({ task, audience, style, language, wishes, plan }: TeamState): object => ({
  task,
  ...(plan?.outlined?.guidance && { guidance: plan.outlined.guidance }),
  ...(audience && { audience }),
  ...(style && { style }),
  ...(language && {
    language: `The text is in ${nameOf(language)}, its title and headings too. Only words in quotation marks stay in their source's language. Write figures in digits.`,
  }),
  ...(wishes.length > 0 && { also_asked: wishes }),
});

/** The notes that code may quote: not a query's result, and not one that a later source has plainly overtaken. */
export const usableNotes = ({ research_notes, disputes }: TeamState): ResearchNote[] =>
  withoutOutdated(
    research_notes.filter(({ query }) => !query),
    disputes,
  );

export const checkBasisOf = (state: TeamState): CheckBasis => ({
  task: state.task,
  notes: state.research_notes,
  verdicts: state.verdicts,
  language: state.language,
  copiedHeadings: [
    ...(state.plan?.outlined?.copied ?? []),
    ...(state.plan?.followUps ?? []).map(({ heading }) => heading),
  ],
});

/** What to research next: the plan's questions at first, and later the reviewer's. */
export const openQuestions = ({ plan, feedback }: TeamState): string[] =>
  feedback.at(-1)?.questions ?? plan?.parts ?? [];

/** The plan's section for each question, or else a plain one. Those share the text's length between them. */
export function sectionsFor(questions: readonly string[], state: TeamState): PlannedSection[] {
  const words = targetWords(state) / Math.max(questions.length, state.plan?.parts.length ?? 1);
  const planned = [...(state.plan?.sections ?? []), ...(state.plan?.followUps ?? [])];
  return questions.map(
    (question) => planned.findLast((each) => each.question === question) ?? sectionFor(question, words),
  );
}

/** Keyless, each question has its researcher. With a capable model, only a long text that is looked up has several. */
export function assignments(state: TeamState): Assignment[] {
  const { task, sources, run, plan } = state;
  const common = { task, sources, run, subject: plan?.subject ?? "" };
  const all = sectionsFor(openQuestions(state), state);
  const sought = all.some(({ sumsUp }) => !sumsUp) ? all.filter(({ sumsUp }) => !sumsUp) : all;
  const apart = plan?.reading === "look up" && targetWords(state) > LONGEST_SINGLE_DRAFT;
  // A person's later request pays for a search, and not for all the reading again.
  const looksUp = Boolean(state.feedback.at(-1)?.person) || undefined;
  // A reviewer's question is narrow, so the sources are not swept again for it.
  const needsAll = Boolean(plan?.needsAll) && state.feedback.length === 0;
  return chooseWay<Assignment[]>(run, "researcher", {
    keyless: all.map(({ question, words }) => ({ ...common, question, words })),
    capable: (apart ? sharesOf(sought) : [sought]).map((sections) => ({
      ...{ ...common, sections, needsAll, looksUp, brief: briefOf(state) },
      question: sections.map(({ question }) => question).join(" "),
      words: wordsOfSections(sections),
    })),
  });
}

/** The questions that researchers could not answer, but for those that the last review found answered or beside the point. */
export function openGaps({ unanswered, feedback }: TeamState): string[] {
  const settled = feedback.findLast(({ review }) => review)?.settledGaps ?? [];
  return [...new Set(unanswered.map(({ question }) => question))].filter((question) => !settled.includes(question));
}

const MOST_PARTS = 12;

/** A plan's parts as state holds them: one line each, with none empty or twice. */
export const tidyParts = (parts: readonly string[]): string[] =>
  [...new Set(parts.map((part) => oneLine(part).slice(0, 300)).filter(Boolean))].slice(0, MOST_PARTS);

/** The plan of a text without sources, where no model lays out its steps. */
export const planOfTheTask = ({ task, wishes }: TeamState): Plan => ({
  goal: task,
  parts: tidyParts([task, ...wishes]),
  subject: "",
});

/** Whether a person has asked for a change to the draft. From then on their word counts for more than the outline. */
export const hasPersonsFeedback = ({ feedback }: TeamState): boolean => feedback.some(({ person }) => person);

export const personsFeedback = (person: string, round: number): Feedback => ({
  ...{ round, review: null, failed: [], questions: [], final: false, cut: 0 },
  person,
});

/** Adds to a person's request what must be looked for. */
export const withFollowUps = ({ plan, feedback, task }: TeamState, followUps: PlannedSection[]): TeamUpdate => ({
  plan: { goal: task, parts: [], subject: "", ...plan, followUps: [...(plan?.followUps ?? []), ...followUps] },
  feedback: new Overwrite(
    feedback.map((each) =>
      each === feedback.at(-1) ? { ...each, questions: followUps.map(({ question }) => question) } : each,
    ),
  ),
});
