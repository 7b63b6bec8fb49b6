import type { Block } from "../document/draft.ts";
import { isHeading, single, withoutIds } from "../document/draft.ts";
import type { Outline } from "../document/outline.ts";
import { oneLine } from "../text/lines.ts";
import { splitSentences } from "../text/sentences.ts";
import { outlinedSection, outlinedTitle, planOfOutline } from "./outlined.ts";
import { type Brief, DEFAULT_WORDS, type Plan } from "./plan.ts";

const SHORTEST_SECTION = 80;

/** A section's guidance is its question. Where part of that is put as questions, the rest is taken to be about form. */
function questionOf(heading: string, guidance: string): string {
  const questions = splitSentences(oneLine(guidance)).filter(({ text }) => text.endsWith("?"));
  return (questions.map(({ text }) => text).join(" ") || guidance || heading).slice(0, 300);
}

export function keylessPlanOfOutline({ task, words }: Brief, outline: Outline): Plan {
  const { length } = outline.sections;
  const each = Math.ceil(words ? words / length : Math.max(DEFAULT_WORDS / length, SHORTEST_SECTION));
  return planOfOutline(task, outline, ({ heading, guidance }) => ({
    question: questionOf(heading, guidance),
    words: each,
  }));
}

/** One text from a body for each of the outline's sections. The bodies' own titles and headings go. */
export const underOutline = (plan: Plan, title: string, bodies: readonly Block[][]): Block[] => [
  ...outlinedTitle(plan, title && title !== plan.sections?.[0]?.heading ? [single("title", title)] : []),
  ...(plan.sections ?? []).flatMap((section, at) =>
    outlinedSection(section, withoutIds((bodies[at] ?? []).filter((block) => !isHeading(block)))),
  ),
];
