import type { Block } from "../document/draft.ts";
import { bodyOf, isHeading, single } from "../document/draft.ts";
import type { Outline, OutlineSection } from "../document/outline.ts";
import { outlineText } from "../document/outline.ts";
import { levelOf } from "../document/tree.ts";
import type { PlannedSection } from "../research/outline.ts";
import { sectionFor } from "../research/outline.ts";
import { oneLine } from "../text/lines.ts";
import { wordsOf } from "../text/words.ts";
import type { Plan } from "./plan.ts";

/** A heading that only groups those under it has nothing of its own to research or write. */
export const onlyGroups = (sections: readonly OutlineSection[], at: number): boolean =>
  sections[at]?.guidance === "" && (sections[at + 1]?.level ?? 0) > sections[at].level;

/** The heading that a subsection stands under. */
export const groupOf = <Section extends { heading: string; level?: number }>(
  sections: readonly Section[],
  own: Section,
): string | undefined =>
  sections.slice(0, sections.indexOf(own)).findLast(({ level = 2 }) => level < (own.level ?? 2))?.heading;

/** A plan with the outline's sections, in its order. `planned` says what a planner made of each. */
export function planOfOutline(
  goal: string,
  outline: Outline,
  planned: (
    section: OutlineSection,
    at: number,
  ) => Partial<PlannedSection> & Pick<PlannedSection, "question" | "words">,
): Plan & { sections: PlannedSection[] } {
  const asked = new Set<string>();
  const sections = outline.sections.map((section, at): PlannedSection => {
    if (onlyGroups(outline.sections, at)) return { ...sectionFor("", 0), ...section };
    const own = planned(section, at);
    // Notes are filed under a section's question, so no two may have the same.
    const wordings = [own.question, `${section.heading}: ${own.question}`, `${own.question} (${at + 1})`];
    const question = wordings.map(oneLine).find((each) => each && !asked.has(each)) ?? "";
    asked.add(question);
    return { ...sectionFor(question, 0), ...section, ...own, question };
  });
  const copied = [outline.title, ...outline.sections.map(({ heading }) => heading)];
  return {
    goal,
    parts: [...asked],
    subject: "",
    sections,
    outlined: { title: outline.title, guidance: outline.guidance, copied },
  };
}

/** A plan as an outline that a person can edit and hand back. */
export function planAsOutline({ sections, parts, outlined }: Plan): string {
  const own = sections?.map(({ heading, level = 2, question, guidance, words }) => ({
    heading: heading || question,
    level,
    guidance: guidance ?? `${heading ? `${question} ` : ""}About ${words} words.`,
  }));
  return outlineText({
    title: outlined?.title ?? "",
    guidance: outlined?.guidance ?? "",
    sections: own ?? parts.map((part) => ({ heading: part || "Overview", level: 2, guidance: "" })),
  });
}

const bare = (heading: string): string =>
  wordsOf(heading.replace(/^\d[\d.]*\)?\s+/, ""))
    .join(" ")
    .toLowerCase();

/** The planned sections of which an edited outline has kept neither the heading nor the question. */
export function sectionsStruckOut({ sections, parts }: Plan, edited: Outline): string[] {
  const headings = edited.sections.map(({ heading }) => bare(heading));
  const guidance = edited.sections.map((section) => ` ${bare(section.guidance)} `);
  const isStillAsked = (question: string): boolean =>
    headings.includes(bare(question)) || guidance.some((text) => text.includes(` ${bare(question)} `));
  return (sections ?? parts.map((part) => sectionFor(part, 0)))
    .filter(({ heading, question }) => question && !headings.includes(bare(heading)) && !isStillAsked(question))
    .map(({ heading, question }) => (question.startsWith(heading) ? question : `${heading}: ${question}`));
}

/** The blocks under each section's heading, and that heading if the text has it. What stands before any goes to the first. */
export function dividedBy(
  sections: readonly PlannedSection[],
  blocks: readonly Block[],
): { heading: Block | undefined; body: Block[] }[] {
  const parts = sections.map((): { heading: Block | undefined; body: Block[] } => ({ heading: undefined, body: [] }));
  let open = Math.max(
    0,
    sections.findIndex(({ question }) => question),
  );
  for (const block of blocks.filter(({ kind }) => kind !== "title")) {
    const text = block.kind === "heading" ? bare(block.sentences[0]?.text ?? "") : undefined;
    const free = sections.flatMap(({ heading }, at) => (bare(heading) === text && !parts[at]?.heading ? at : []));
    const found = free.find((at) => at >= open) ?? free[0];
    const part = parts[found ?? open];
    if (found === undefined) part?.body.push(block);
    else if (part) [part.heading, open] = [block, found];
  }
  return parts;
}

/** The sections that have something under them. */
export const filledIn = (sections: readonly PlannedSection[], blocks: readonly Block[]): PlannedSection[] =>
  dividedBy(sections, blocks).flatMap(({ body }, at) => (bodyOf(body).length > 0 && sections[at]) || []);

/** A section under the outline's own heading. A heading of the writer's becomes a subheading. */
export function outlinedSection(
  { heading, level = 2 }: PlannedSection,
  body: readonly Block[],
  written?: Block,
): Block[] {
  const own = written?.sentences[0]?.text === heading ? written : single("heading", heading);
  const deeper = Math.max(0, level + 1 - Math.min(...body.filter(isHeading).map(levelOf)));
  return [
    { ...own, level, outlined: true },
    ...body.map((block) => (isHeading(block) ? { ...block, level: levelOf(block) + deeper } : block)),
  ];
}

/** The text's title: the outline's, if it has one. */
export function outlinedTitle({ outlined }: Plan, blocks: readonly Block[]): Block[] {
  const written = blocks.filter(({ kind }) => kind === "title");
  return !outlined?.title || written[0]?.sentences[0]?.text === outlined.title
    ? written
    : [single("title", outlined.title)];
}

/** Gives a text the sections of the user's outline, in its order, whatever a model made of them. */
export function fitToOutline(plan: Plan | null, blocks: readonly Block[]): Block[] {
  if (!plan?.outlined || !plan.sections || blocks.length === 0) return [...blocks];
  const parts = dividedBy(plan.sections, blocks);
  return [
    ...outlinedTitle(plan, blocks),
    ...plan.sections.flatMap((section, at) => outlinedSection(section, parts[at]?.body ?? [], parts[at]?.heading)),
  ];
}
