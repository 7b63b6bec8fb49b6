import { z } from "zod";
import type { ResearchNode, ResearchState, ResearchUpdate } from "../../graphs/state.ts";
import type { Outline, OutlineSection } from "../../src/document/outline.ts";
import { outlineOf } from "../../src/document/outline.ts";
import type { Runtime } from "../../src/events.ts";
import { working } from "../../src/events.ts";
import type { Ask } from "../../src/models/ask.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import { MAX_WORDS } from "../../src/options.ts";
import { columnsFrom } from "../../src/questions/columns.ts";
import { documentTasks } from "../../src/questions/documents.ts";
import { type QuestionServices, withWorkload } from "../../src/questions/opening.ts";
import type { GivenColumn } from "../../src/questions/options.ts";
import {
  faultInColumns,
  HOW_TO_CHOOSE_COLUMNS,
  ProposedColumns,
  withCheckedNames,
} from "../../src/questions/proposal.ts";
import { estimateTokens } from "../../src/questions/workload.ts";
import { counted } from "../../src/render/words.ts";
import { catalogOf, fitsIn, tokensOfSources } from "../../src/research/catalog.ts";
import { announceCost, usualTokens } from "../../src/research/cost.ts";
import type { PlannedSection } from "../../src/research/outline.ts";
import { sectionFor, wordsOfSections } from "../../src/research/outline.ts";
import { chooseReading, prefixBudget, readingBudget, readingOf, SHORT_SOURCES } from "../../src/research/reading.ts";
import { shortLine } from "../../src/research/report.ts";
import { hasTableOfDocuments } from "../../src/research/tables/documents.ts";
import type { KeywordIndex } from "../../src/sources/keyword-index.ts";
import { needsQuery, type Sheet } from "../../src/sources/sheets/sheets.ts";
import { snapshotOf } from "../../src/sources/snapshot.ts";
import { groupOf, onlyGroups, planOfOutline } from "../../src/team/outlined.ts";
import {
  LONGEST_SINGLE_DRAFT,
  type Plan,
  planOfTheTask,
  showBrief,
  targetWords,
  tidyParts,
} from "../../src/team/plan.ts";
import { isForeign } from "../../src/text/tags.ts";
import { allowsFreeText } from "../../src/verify/judging.ts";

const CATALOG_TOKENS = 6000;
const SHORTEST_SECTION = 20;
const MOST_QUERIES = 6;
const WORDS_OF_AN_ENTRY = 120;

const outlinePlanner = role({
  name: "planner",
  instructions: `Plan a text that will be written from the user's sources. You see their catalog, not their text. A researcher reads them after you and a writer follows, so do not answer the task, and do not guess at what the sources say.
Give the outline that a skilled colleague would choose for this kind of text and its reader. A question for a fact needs one section and a short answer. A summary or overview, minutes or a report needs a few sections, and about one for every 400 words of a long text. A report of over 1,000 words opens with a short summary. Plan only what the task asks for, and let no two other sections overlap. If the sources seem not to cover the task, plan it all the same: the researcher decides that.
If "outline" is given, it is the user's: give one section for each of its entries, in its order, and follow their guidance, on length too. Keep its headings, but if "translate_headings" is true, put them into the language of the text.
If "will_search" is false, leave "queries" and "open" empty. Otherwise the researcher starts from them. Search goes by words, so use the words that the sources would use at the right place, in their own language, and give several wordings. A figure that must be worked out needs a query for each of its inputs. Where the task is about certain documents among several, such as one company's report for one year, name just those in "files".
A task may ask the same few facts of every one of many like documents, to count, list, rank or compare them. Only then give "ask_each_document": each document will be read into a row of a table, which is queried. Include a column that says which document it is, such as the other party. ${HOW_TO_CHOOSE_COLUMNS} ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    goal: z.string().describe("What the reader should get from the text."),
    words_asked: z
      .number()
      .nullable()
      .catch(null)
      .describe(
        "The length in words that the task sets for the new text, not for a source (a page is 400), or null if it sets none.",
      ),
    needs_all: z
      .boolean()
      .catch(false)
      .describe(
        "True if what the task needs may stand anywhere in the sources, as for a summary, a complete list, or a theme across many documents. False if it needs certain facts or sections, or totals, counts or rankings from a spreadsheet, which are queried.",
      ),
    ask_each_document: ProposedColumns.catch([]).describe("Mostly empty."),
    sections: z
      .array(
        z.object({
          heading: z.string().describe("Empty if the section needs none."),
          question: z.string().describe("What the section must answer, as a question that stands alone."),
          sums_up: z
            .boolean()
            .catch(false)
            .describe("True if it only sums up the other sections, or concludes from them."),
          words: z.number(),
          queries: z.array(z.string()).describe("If it will search: two to five searches, of a few keywords each."),
          open: z.array(z.string()).catch([]).describe('Passages that the catalog shows to matter, as "p12-p18".'),
          files: z.array(z.string()).catch([]).describe("Names from the catalog, or none to search all."),
        }),
      )
      .min(1),
  }),
});

const stepPlanner = role({
  name: "planner",
  instructions: `Plan a text for the writer. List its steps in order, two to six, one line each. Do not write the text.
An explanation needs the idea in plain words, an example (in code, if it is about programming) and a summary.`,
  output: z.object({
    goal: z.string().describe("What the reader should get from the text."),
    steps: z.array(z.string()).min(1),
  }),
});

const clamp = (words: number): number => Math.round(Math.min(Math.max(words, SHORTEST_SECTION), MAX_WORDS));

/** The sections as state holds them. Together they have the length that was asked for, if one was. */
function tidySections(planned: readonly PlannedSection[], asked: number | null): PlannedSection[] {
  const sections = tidyParts(planned.map(({ question }) => question)).flatMap((question) => {
    const section = planned.find((each) => tidyParts([each.question])[0] === question);
    return section ? { ...section, question, words: clamp(section.words) } : [];
  });
  return scaled(sections, asked);
}

function scaled(sections: readonly PlannedSection[], asked: number | null): PlannedSection[] {
  const total = wordsOfSections(sections);
  return sections.map((section) => ({
    ...section,
    heading: shortLine(section.heading),
    words: Math.ceil((section.words * (asked ?? clamp(total))) / total),
    queries: tidyParts(section.queries).slice(0, MOST_QUERIES),
  }));
}

/** The entries of an outline that need a section. */
const entriesOf = ({ sections }: Outline): OutlineSection[] => sections.filter((_, at) => !onlyGroups(sections, at));

/** Whatever the planner replied, the outline gives the sections and their order. */
function planWithOutline(
  state: ResearchState,
  outline: Outline,
  planned: readonly PlannedSection[],
  words: number | null,
): Plan {
  const plan = planOfOutline(state.task, outline, (entry) => {
    const section = planned[entriesOf(outline).indexOf(entry)];
    const heading = (typeof state.outline === "string" && section?.heading.trim()) || entry.heading;
    const question = shortLine(section?.question.trim() || `${entry.heading}: ${entry.guidance}`);
    return { ...section, heading, question, words: clamp(section?.words ?? WORDS_OF_AN_ENTRY) };
  });
  return { ...plan, sections: scaled(plan.sections, words) };
}

/** Whether the writer can simply read the sources, with no call before its own. The task's wording plays no part. */
function canHandOver(state: ResearchState, index: KeywordIndex, sheets: readonly Sheet[]): boolean {
  const { run, web, words, outline, language } = state;
  const hasOwnResearch = ["planner", "researcher"].some((name) => name in run.models || name in run.instructions);
  const isLong = (words ?? 0) > LONGEST_SINGLE_DRAFT;
  // A shipped outline's headings are English, and the planner translates them.
  const needsHeadings = typeof outline === "string" && outline !== "" && isForeign(language || index.languages()[0]);
  if (
    hasTableOfDocuments(index) ||
    run.pause ||
    hasOwnResearch ||
    isLong ||
    web ||
    sheets.some(needsQuery) ||
    needsHeadings
  )
    return false;
  // A follow-up's sources are in the provider's cache already.
  return fitsIn(index, Math.min(state.earlier.length > 0 ? Infinity : SHORT_SOURCES, prefixBudget(run)));
}

/** A plain follow-up needs no plan where the reader sees all the sources, or has a table of the documents to query. */
function followUpPlan(state: ResearchState, index: KeywordIndex, outline: Outline | undefined): Plan | undefined {
  const { run, earlier, web, words } = state;
  const isPlain = earlier.length > 0 && !outline && !web && !run.pause && (words ?? 0) <= LONGEST_SINGLE_DRAFT;
  if (!isPlain || !(hasTableOfDocuments(index) || fitsIn(index, prefixBudget(run)))) return undefined;
  return { ...planOfTheTask(state), reading: chooseReading(index, run, false) };
}

function handOver(state: ResearchState, index: KeywordIndex, outline: Outline | undefined): ResearchUpdate {
  const plan = outline ? planWithOutline(state, outline, [], state.words) : planOfTheTask(state);
  const readings = [readingOf(index, [...index.between(1, index.size)])];
  return { plan: { ...plan, reading: "hand over" }, questions: [], readings };
}

const plannersBrief = (state: ResearchState): object => ({
  earlier_plan: state.plan?.reading === "hand over" ? undefined : state.plan?.parts,
  words: state.words ?? undefined,
  ...showBrief(state),
});

async function planSteps(ask: Ask, state: ResearchState, runtime: Runtime): Promise<ResearchUpdate> {
  const { reply, warnings } = await ask(stepPlanner, plannersBrief(state), { run: state.run, runtime, required: true });
  const plan = reply ? { goal: reply.goal, parts: tidyParts(reply.steps), subject: "" } : planOfTheTask(state);
  return { plan, warnings };
}

/** How a plan's sources will be read, and what that will cost where it takes many calls. */
async function planReading(
  services: QuestionServices,
  state: ResearchState,
  { index, needsAll, proposed }: { index: KeywordIndex; needsAll: boolean; proposed: readonly GivenColumn[] },
  runtime: Runtime,
): Promise<Pick<Plan, "reading" | "columns" | "estimate">> {
  const { run, task, wishes, web } = state;
  const documents = index.sources().length;
  if (proposed.length > 0 && documents > 1 && !web && allowsFreeText(run, "good"))
    return withWorkload(services, { ...state, background: "", kind: "table" }, runtime, async (work, snapshot) => {
      const columns = await withCheckedNames(work, columnsFrom(proposed), [task, ...wishes].join("\n"));
      return {
        reading: "each",
        columns,
        estimate: await estimateTokens(work, await documentTasks(work, snapshot, columns)),
      };
    });
  const reading = chooseReading(index, run, needsAll);
  return reading === "sweep" ? { reading, estimate: usualTokens(tokensOfSources(index)) } : { reading };
}

async function planSections(
  services: QuestionServices,
  state: ResearchState,
  { index, outline }: { index: KeywordIndex; outline: Outline | undefined },
  runtime: Runtime,
): Promise<ResearchUpdate> {
  const { task, run, web } = state;
  const entries = outline && entriesOf(outline);
  function faultIn({ sections, ask_each_document }: z.infer<typeof outlinePlanner.output>): string | undefined {
    if (entries && sections.length !== entries.length) return `the outline has ${entries.length} entries`;
    return tidySections(sections, null).length > 0 ? faultInColumns(ask_each_document) : "no section has a question";
  }
  const input = {
    catalog: catalogOf(index, [task, ...state.wishes].join(" "), Math.min(CATALOG_TOKENS, readingBudget(run))),
    web: web
      ? "The web will be searched too, for each section's first two queries. Each must name its subject."
      : undefined,
    will_search: web || chooseReading(index, run, false) !== "whole",
    ...(outline && {
      outline: {
        title: outline.title || undefined,
        guidance: outline.guidance || undefined,
        entries: entries?.map((entry) => ({ ...entry, under: groupOf(outline.sections, entry) })),
      },
      translate_headings: typeof state.outline === "string",
    }),
    ...plannersBrief(state),
  };
  const maxTokens = 3000 + 200 * (entries?.length ?? 0);
  const { reply, warnings } = await services.ask(outlinePlanner, input, {
    run,
    runtime,
    required: true,
    faultIn,
    maxTokens,
  });
  const words = state.words ?? (reply?.words_asked ? clamp(reply.words_asked) : null);
  const planned = reply?.sections.map(({ sums_up, ...section }) => ({ ...section, ...(sums_up && { sumsUp: true }) }));
  const proposed = reply?.ask_each_document ?? [];
  const needsAll = proposed.length > 0 || (reply?.needs_all ?? false);
  // With the budget spent and no outline, the task is its own one section.
  const sections = tidySections(planned ?? [sectionFor(task, targetWords(state))], words);
  const own = outline
    ? planWithOutline(state, outline, planned ?? [], words)
    : { parts: sections.map(({ question }) => question), subject: "", sections };
  const reading = await planReading(services, state, { index, needsAll, proposed }, runtime);
  announceCost(run, runtime, counted(index.sources().length, "source"), reading.estimate ?? 0);
  const plan = { ...own, goal: reply?.goal ?? task, needsAll, ...reading };
  return { plan, questions: plan.parts, words, warnings };
}

/** Hands short sources over, outlines a text from the catalog of long ones, and with none lays out steps. It never refuses a task. */
export const plannerNode =
  (services: QuestionServices): ResearchNode =>
  async (state, runtime) => {
    const { ask, sources } = services;
    const outline = state.outline ? await outlineOf(state.outline) : undefined;
    if (state.route !== "researched") {
      working(runtime, "planner", state.task);
      return outline ? { plan: planWithOutline(state, outline, [], state.words) } : planSteps(ask, state, runtime);
    }
    const sheets = await sources.tables(snapshotOf(state));
    const plan = async (index: KeywordIndex): Promise<ResearchUpdate> => {
      if (canHandOver(state, index, sheets)) return handOver(state, index, outline);
      const own = followUpPlan(state, index, outline);
      if (own) return { plan: own, questions: own.parts };
      working(runtime, "planner", state.task);
      return planSections(services, state, { index, outline }, runtime);
    };
    return sources.withIndex(snapshotOf(state), plan, runtime);
  };
