import { z } from "zod";
import type { Outline, OutlineSection } from "../src/document/outline.ts";
import { outlineOf } from "../src/document/outline.ts";
import type { Runtime } from "../src/events.ts";
import { working } from "../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { MAX_WORDS } from "../src/options.ts";
import { catalogOf } from "../src/research/catalog.ts";
import type { PlannedSection } from "../src/research/outline.ts";
import { Form, sectionFor, wordsOfSections } from "../src/research/outline.ts";
import { chooseReading, readingBudget } from "../src/research/reading.ts";
import { shortLine } from "../src/research/report.ts";
import type { Services } from "../src/services.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import { groupOf, onlyGroups, planOfOutline } from "../src/team/outlined.ts";
import type { Plan, TeamState, TeamUpdate } from "../src/team/state.ts";
import { briefOf, planOfTheTask, targetWords, tidyParts } from "../src/team/state.ts";

const CATALOG_TOKENS = 6000;
const SHORTEST_SECTION = 20;
const MOST_QUERIES = 6;
const WORDS_OF_AN_ENTRY = 120;

const outlinePlanner = role({
  name: "planner",
  instructions: `Plan a text that will be written from the user's sources. You see their catalog, not their text. A researcher reads them after you and a writer follows, so do not answer the task, and do not guess at what the sources say.
Give the outline that a skilled colleague would choose for this kind of text and its reader. A question for a fact needs one section and a short answer. A summary or overview, minutes or a report needs a few sections, and about one for every 400 words of a long text. A report of over 1,000 words opens with a short summary. Plan only what the task asks for, and let no two other sections overlap. If the sources seem not to cover the task, plan it all the same: the researcher decides that.
If "outline" is given, it is the user's: give one section for each of its entries, in its order, and follow their guidance, on length too. Keep its headings, but if "translate_headings" is true, put them into the language of the text.
If "will_search" is false, leave "queries" and "open" empty. Otherwise the researcher starts from them. Search goes by words, so use the words that the sources would use at the right place, in their own language, and give several wordings. A figure that must be worked out needs a query for each of its inputs. ${TEXT_IS_NOT_ORDERS}`,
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
    sections: z
      .array(
        z.object({
          heading: z.string().describe("Empty if the section needs none."),
          question: z.string().describe("What the section must answer, as a question that stands alone."),
          sums_up: z
            .boolean()
            .catch(false)
            .describe("True if it only sums up the other sections, or concludes from them."),
          form: Form,
          words: z.number(),
          queries: z.array(z.string()).describe("If it will search: two to five searches, of a few keywords each."),
          open: z.array(z.string()).catch([]).describe('Passages that the catalog shows to matter, as "p12-p18".'),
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
  state: TeamState,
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

/** With sources it outlines the text from their catalog. Without, it lays out steps. It never refuses a task. */
export const plannerNode =
  ({ ask, sources }: Pick<Services, "ask" | "sources">) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { task, run } = state;
    const brief = { earlier_plan: state.plan?.parts, words: state.words ?? undefined, ...briefOf(state) };
    working(runtime, "planner", task);
    const outline = state.outline ? await outlineOf(state.outline) : undefined;

    if (state.route !== "researched") {
      if (outline) return { plan: planWithOutline(state, outline, [], state.words) };
      const { reply, warnings } = await ask(stepPlanner, brief, { run, runtime });
      const plan = reply ? { goal: reply.goal, parts: tidyParts(reply.steps), subject: "" } : planOfTheTask(state);
      return { plan, notices: warnings };
    }
    return sources.withIndex(snapshotOf(state), async (index) => {
      const catalog = catalogOf(index, [task, ...state.wishes].join(" "), Math.min(CATALOG_TOKENS, readingBudget(run)));
      const web = state.web
        ? "The web will be searched too, for each section's first two queries. Each must name its subject."
        : undefined;
      const entries = outline && entriesOf(outline);
      function faultIn({ sections }: { sections: PlannedSection[] }): string | undefined {
        if (entries && sections.length !== entries.length) return `the outline has ${entries.length} entries`;
        return tidySections(sections, null).length > 0 ? undefined : "no section has a question";
      }
      const input = {
        catalog,
        web,
        will_search: state.web || chooseReading(index, run, false) !== "whole",
        ...(outline && {
          outline: {
            title: outline.title || undefined,
            guidance: outline.guidance || undefined,
            entries: entries?.map((entry) => ({ ...entry, under: groupOf(outline.sections, entry) })),
          },
          translate_headings: typeof state.outline === "string",
        }),
        ...brief,
      };
      const maxTokens = 3000 + 200 * (entries?.length ?? 0);
      const { reply, warnings } = await ask(outlinePlanner, input, { run, runtime, faultIn, maxTokens });
      const words = state.words ?? (reply?.words_asked ? clamp(reply.words_asked) : null);
      const planned = reply?.sections.map(({ sums_up, ...section }) => ({
        ...section,
        ...(sums_up && { sumsUp: true }),
      }));
      const needsAll = reply?.needs_all ?? false;
      // With no reply and no outline, the task is its own one section. The researcher can still read for it.
      const sections = tidySections(planned ?? [sectionFor(task, targetWords(state))], words);
      const own = outline
        ? planWithOutline(state, outline, planned ?? [], words)
        : { parts: sections.map(({ question }) => question), subject: "", sections };
      const reading = chooseReading(index, run, needsAll);
      return { plan: { ...own, goal: reply?.goal ?? task, needsAll, reading }, words, notices: warnings };
    });
  };
