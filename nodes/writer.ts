import { z } from "zod";
import type { TeamNode, TeamState, TeamUpdate } from "../graphs/state.ts";
import { HOW_TO_CHART } from "../src/document/chart-line.ts";
import { type Block, bodyOf, isHeading, withoutIds } from "../src/document/draft.ts";
import { blocksFromMarkdown } from "../src/document/from-markdown.ts";
import { draftAsMarkdown } from "../src/document/to-markdown.ts";
import { type Runtime, working } from "../src/events.ts";
import type { Ask } from "../src/models/ask.ts";
import { jsonIn } from "../src/models/reply.ts";
import { role } from "../src/models/role.ts";
import { type PlannedSection, sharesOf, wordsOfSections } from "../src/research/outline.ts";
import { pointsIn, shownPoint } from "../src/research/points.ts";
import { shortLine } from "../src/research/report.ts";
import type { SourceView } from "../src/research/view.ts";
import type { Warning } from "../src/result.ts";
import type { Services } from "../src/services.ts";
import { writersDraft } from "../src/team/drafts.ts";
import { dividedBy, groupOf, outlinedSection } from "../src/team/outlined.ts";
import { LONGEST_SINGLE_DRAFT, sectionsFor, showBrief, targetWords } from "../src/team/plan.ts";
import { fillsTemplate } from "../src/team/template/fit.ts";
import { roomForTemplate, showTemplateAndExample } from "../src/team/template/prompt.ts";
import { viewFor } from "../src/team/view.ts";
import {
  Findings,
  FROM_THE_SOURCES,
  ON_FINDINGS,
  prefixForWriting,
  showSituation,
  withEvidence,
  withSentencesCited,
} from "../src/team/writing.ts";
import { allowsFreeText } from "../src/verify/judging.ts";

const writer = role({
  name: "writer",
  instructions: `Write the text that the task asks for, as an excellent writer would: one that its reader can use, and that its sender would sign unedited. That reader hasn't seen the sources.

- Open with the answer in a sentence or two: the figure, the verdict, the outcome or the gist. A question for one figure needs only that figure, in bold, and a line that shows the arithmetic, as in (4 + 6 + 8) ÷ 3 = 6, since the reader sees no formula.
- Then give every point that bears on the task, once. Look through all the sources for them. Make each concrete with its names and its best figure or example, and say what that shows.
- Leave out what the reader didn't ask for: asides, second examples, and who said what, unless the task asks or views differ. Merge related points, and give a caveat once. A summary is shorter than minutes, and a page is 400 words.
- Tell a story or a process in its own order, and group anything else under the few parts that the reader would expect. Keep apart what was found, what was decided and what stayed open, and say how each matter ended.
- Write connected sentences in your own plain words, and quote only where the wording matters. Say who or what something is when you first name it.
- Choose the form: prose for a story or an argument, a list for parallel points, each opening with a bold label, and a table for many figures or to compare things on several counts. Use headings, in sentence case, only where a reader must find their way. A report or minutes open with a # title; an answer, a summary and a letter have none.
- ${HOW_TO_CHART}

${FROM_THE_SOURCES}`,
  format: `Follow "rules". Add no list of references, and no link, image or footnote.
Only if there is something to report, end with <report>{"gaps": [], "conflicts": [{"summary": "", "sides": [ids], "replaced": [ids]}]}</report>. ${ON_FINDINGS}
If the sources don't bear on the task at all, write no text but <report>{"declined": "…"}</report>, telling the person in up to 50 words what the sources are instead, and what would answer it.`,
  output: z.string(),
});

const writerWithoutSources = role({
  name: "writer",
  instructions: `Write what the task asks for, clearly and for its audience, following the plan if there is one. An explanation gives the idea in plain words, then an example (a code block, if it is about programming), then a short summary.`,
  format: "You have no sources: cite nothing, and invent no reference. Reply with the text alone.",
  output: z.string(),
});

const OUTLINE_IS = {
  fixed:
    "the user's: open with a # title that names the subject, then copy its headings letter for letter, keep its order, follow its guidance, and add only subheadings. Leave a section empty if there is nothing for it",
  planned: "planned before anyone had read the sources, so drop or add a section where they call for that",
};

const Report = Findings.extend({ declined: z.string().catch("") });
type Report = z.infer<typeof Report>;

/** What one call wrote. */
interface Part extends Report {
  blocks: Block[];
  warnings: Warning[];
}

/** Inside code, the tag is part of the text, unless JSON follows it. */
function startOfReport(reply: string): number {
  const isInCode = (at: number): boolean => (reply.slice(0, at).match(/`+/g)?.length ?? 0) % 2 === 1;
  const tag = [...reply.matchAll(/<report>(\s*\{)?/gi)].find(({ 1: json, index }) => json || !isInCode(index));
  return tag?.index ?? reply.length;
}

function readReply(reply: string): Report & { blocks: Block[] } {
  const start = startOfReport(reply);
  const markdown = reply.slice(0, start);
  const report = reply.slice(start);
  return { ...Report.parse({ ...Object(jsonIn(report)) }), blocks: blocksFromMarkdown(markdown) };
}

/** Text under a reworded heading would be filed under another section, and its own would say that nothing was found. */
function faultIn(reply: string, fixed: readonly PlannedSection[]): string | undefined {
  const { blocks, declined } = readReply(reply);
  if (bodyOf(blocks).length === 0)
    return declined || (fixed.length > 0 && blocks.length > 0) ? undefined : "it has no text";
  const lost = fixed.length > 1 && fixed[dividedBy(fixed, blocks).findIndex(({ heading }) => !heading)];
  return lost ? `it lacks the heading ${JSON.stringify(lost.heading)}` : undefined;
}

/** Whether the research left a writer anything for a section. A summary draws on the others. */
const hasMaterial = ({ research_notes }: TeamState, { question, sumsUp }: PlannedSection): boolean =>
  sumsUp === true || research_notes.some((note) => note.question === question);

/** The sections whose headings a text must have. One for which a researcher found nothing may be left out. */
function requiredSections(state: TeamState, sections: PlannedSection[]): PlannedSection[] {
  if (!state.plan?.outlined) return [];
  const wasResearched = state.route === "researched" && state.plan.reading !== "hand over";
  return wasResearched ? sections.filter((section) => hasMaterial(state, section)) : sections;
}

/** The plan as a writer sees it. Where the sources were simply handed over, there is none but the user's outline. */
function showOutline(state: TeamState, showsLengths: boolean): object {
  const { plan, research_notes } = state;
  if (!plan?.sections && research_notes.length === 0)
    return { plan: state.route === "researched" ? undefined : plan?.parts };
  const points = pointsIn(research_notes);
  const questions = new Set([...(plan?.parts ?? []), ...points.map(({ question }) => question)]);
  const outline = sectionsFor([...questions], state).map((section) => ({
    under: section.level ? groupOf(plan?.sections ?? [], section) : undefined,
    heading: section.heading || undefined,
    about: section.guidance || section.question,
    words: showsLengths ? section.words : undefined,
    leads: points.filter(({ question }) => question === section.question).map(shownPoint),
  }));
  if (fillsTemplate(state)) return { outline };
  return { outline, the_outline_is: plan?.outlined ? OUTLINE_IS.fixed : OUTLINE_IS.planned };
}

interface Job {
  ask: Ask;
  state: TeamState;
  view: SourceView | undefined;
  runtime: Runtime;
}

/** Writes the whole text, or a `share` of its sections. A summary is shown the `rest`. */
async function write({ ask, state, view, runtime }: Job, share?: PlannedSection[], rest?: Block[]): Promise<Part> {
  const { run, plan } = state;
  const own = share ?? sectionsFor(plan?.parts ?? [], state);
  const words = share ? wordsOfSections(share) : state.words;
  const input = {
    ...showOutline(state, share !== undefined),
    ...(share && {
      write_only: share.map(({ heading, question }) => heading || question),
      note: "Others write the other sections at the same time, so add no introduction or conclusion of your own. Begin with the whole text's # title all the same.",
      sum_up_or_conclude_from: rest && draftAsMarkdown(rest, { ids: false, citations: true }),
    }),
    length: words ? `${words} words` : undefined,
    ...(view ? showSituation(state, view) : { ...showTemplateAndExample(state), ...showBrief(state) }),
  };
  const { reply, warnings } = await ask(view ? writer : writerWithoutSources, input, {
    run,
    runtime,
    prefix: prefixForWriting(state, view),
    required: true,
    maxTokens: Math.min(1000 + 4 * (words ?? 1200) + roomForTemplate(state), (run.tokenBudget ?? Infinity) / 4),
    faultIn: (text) => faultIn(text, requiredSections(state, own)),
  });
  const { blocks, ...report } = readReply(reply ?? "");
  // Only a chat judge can pass a heading of the writer's own.
  const keepsHeadings = !view || allowsFreeText(run, state.trust);
  const passable = (all: Block[]): Block[] => all.filter((block) => keepsHeadings || !isHeading(block));
  if (!plan?.outlined || blocks.length === 0 || fillsTemplate(state))
    return { ...report, blocks: passable(blocks), warnings };
  const bodies = dividedBy(own, blocks).map(({ body }) => passable(body));
  const sections = own.flatMap((section, at) => outlinedSection(section, bodies[at] ?? []));
  return { ...report, blocks: [...passable(blocks.filter(({ kind }) => kind === "title")), ...sections], warnings };
}

/** A long text's sections are written in parallel, and those that sum up the others last. */
async function writeInParts(job: Job): Promise<Part[]> {
  if (fillsTemplate(job.state)) return [await write(job)];
  const shares = sharesOf((job.state.plan?.sections ?? []).filter((section) => hasMaterial(job.state, section)));
  const isSummary = ([first]: PlannedSection[]): boolean => first?.sumsUp === true;
  if (targetWords(job.state) <= LONGEST_SINGLE_DRAFT || shares.filter((share) => !isSummary(share)).length < 2)
    return [await write(job)];
  const others = await Promise.all(shares.map((share) => (isSummary(share) ? undefined : write(job, share))));
  const rest = others.flatMap((part) => part?.blocks ?? []);
  return Promise.all(shares.map((share, at) => others[at] ?? write(job, share, rest)));
}

function joined(parts: readonly Part[]): Block[] {
  const all = withoutIds(parts.flatMap(({ blocks }) => blocks));
  const titles = all.filter(({ kind }) => kind === "title");
  return [...titles.slice(0, 1), ...all.filter(({ kind }) => kind !== "title")];
}

/** Writes the first draft in Markdown, with its citations and formulas inline. It may decline a task that the sources don't cover. */
export const writerNode =
  (services: Pick<Services, "ask" | "sources" | "store">): TeamNode =>
  async (state, runtime): Promise<TeamUpdate> => {
    const view = await viewFor(services, state);
    const wasHandedOver = state.plan?.reading === "hand over";
    if (wasHandedOver && !view?.isWhole) return {};
    const nothingWasFound = view !== undefined && !wasHandedOver && state.research_notes.length === 0;
    if (nothingWasFound) return writersDraft(state, { blocks: [], asWritten: true }, runtime);

    working(runtime, "writer", "the first draft");
    const parts = await writeInParts({ ask: services.ask, state, view, runtime });
    const blocks = withSentencesCited(joined(parts), view);
    const declined = bodyOf(blocks).length === 0 && parts.find((part) => part.declined)?.declined;
    // The writer of a section can't settle the gaps of the whole.
    const standing = parts.length > 1 ? state.gaps.map(({ question }) => question) : [];
    const reported = [...standing, ...parts.flatMap(({ gaps }) => gaps ?? [])];
    const findings = {
      gaps: declined && reported.length === 0 ? [state.task] : [...new Set(reported)],
      conflicts: parts.flatMap(({ conflicts }) => conflicts),
    };
    // A writer that reports no gaps of its own leaves the researchers' as they are.
    const keepsGaps = !declined && parts.every(({ gaps }) => gaps === null);
    return {
      ...writersDraft(state, { blocks, asWritten: true }, runtime),
      ...withEvidence(state, view, blocks, keepsGaps ? { ...findings, gaps: null } : findings),
      summary: shortLine(declined || ""),
      warnings: parts.flatMap(({ warnings }) => warnings),
    };
  };
