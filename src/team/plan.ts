import type { ResearchState } from "../../graphs/state.ts";
import { struckOutOf } from "../document/outline.ts";
import type { PlannedSection } from "../research/outline.ts";
import { sectionFor, wordsOfSections } from "../research/outline.ts";
import type { ReadingWay } from "../research/reading.ts";
import type { Column } from "../table-result.ts";
import { oneLine } from "../text/lines.ts";
import { nameOf } from "../text/tags.ts";

export interface Plan {
  goal: string;
  /** On the researched route the questions to research, and on the others the steps of the text. */
  parts: string[];
  /** What the questions are about, for one such as "What followed?" that doesn't say. */
  subject: string;
  /** The text's outline, a section for each of the parts. */
  sections?: PlannedSection[];
  /** The task needs all of the sources, as a summary does, and not just the places that a search finds. */
  needsAll?: boolean;
  reading?: ReadingWay;
  /** For the way "each": what to ask of every document. */
  columns?: Column[];
  /** The tokens that a reading of everything, in many calls, is expected to cost. */
  estimate?: number;
  /** Set where the user's outline fixes the sections. `copied` are its own title and headings. */
  outlined?: { title: string; guidance: string; copied: string[] };
  /** What to look for on a person's later requests. */
  followUps?: PlannedSection[];
}

/** What the user asked for, and the plan for it. Both the team's state and the researchers' have these. */
export type Brief = Pick<
  ResearchState,
  "task" | "words" | "audience" | "style" | "language" | "wishes" | "earlier" | "plan" | "outline"
>;

export const DEFAULT_WORDS = 400;

/** In words. A longer text is planned, and then researched and written a section at a time. */
export const LONGEST_SINGLE_DRAFT = 800;

export const targetWords = ({ words, plan }: Pick<Brief, "words" | "plan">): number =>
  words ?? (plan?.sections ? wordsOfSections(plan.sections) : DEFAULT_WORDS);

const FOLLOW_UP =
  "The task is the person's next question. Answer only that, every part of it, and don't repeat the earlier answers. Those are no evidence, but what they cite may be cited again. Word what the person supposes as their supposition.";

const STRUCK_OUT_IS =
  'sections that the person took out of the plan, which overrules the task. Their subjects stay out of the text, under any heading and in any summary. That is no omission and no gap. Only what a section of their outline has taken over under a new name, or what "also_asked" asks to have back, is still wanted.';

/** What the user asked for, as a model sees it. */
export const showBrief = ({ task, audience, style, language, wishes, earlier, plan, outline }: Brief): object => ({
  ...(earlier.length > 0 && {
    earlier: earlier.map(({ question, answer }) => ({ question, answer })),
    follow_up: FOLLOW_UP,
  }),
  task,
  guidance: plan?.outlined?.guidance || undefined,
  audience: audience || undefined,
  style: style || undefined,
  ...(language && {
    language: `The text is in ${nameOf(language)}, its title and headings too. Only words in quotation marks stay in their source's language. Write figures in digits.`,
  }),
  ...(struckOutOf(outline).length > 0 && { struck_out: struckOutOf(outline), struck_out_is: STRUCK_OUT_IS }),
  also_asked: wishes.length > 0 ? wishes : undefined,
});

/** The plan's section for each question, or else a plain one. Those share the text's length between them. */
export function sectionsFor(questions: readonly string[], brief: Brief): PlannedSection[] {
  const { plan } = brief;
  const words = targetWords(brief) / Math.max(questions.length, plan?.parts.length ?? 1);
  const planned = [...(plan?.sections ?? []), ...(plan?.followUps ?? [])];
  return questions.map(
    (question) => planned.findLast((each) => each.question === question) ?? sectionFor(question, words),
  );
}

const MOST_PARTS = 12;

/** A plan's parts as state holds them: one line each, with none empty or twice. */
export const tidyParts = (parts: readonly string[]): string[] =>
  [...new Set(parts.map((part) => oneLine(part).slice(0, 300)).filter(Boolean))].slice(0, MOST_PARTS);

/** The plan where no model lays one out. */
export const planOfTheTask = ({ task, wishes }: Brief): Plan => ({
  goal: task,
  parts: tidyParts([task, ...wishes]),
  subject: "",
});

/** The plan with what a person's request needs looked for, and those questions. */
export const withFollowUps = (
  { plan, task }: Brief,
  followUps: PlannedSection[],
): { plan: Plan; questions: string[] } => ({
  plan: { goal: task, parts: [], subject: "", ...plan, followUps: [...(plan?.followUps ?? []), ...followUps] },
  questions: followUps.map(({ question }) => question),
});
