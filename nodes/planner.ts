import { z } from "zod";
import type { Runtime } from "../src/events.ts";
import { working } from "../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { MAX_WORDS } from "../src/options.ts";
import { catalogOf } from "../src/research/catalog.ts";
import type { PlannedSection } from "../src/research/outline.ts";
import { Form, sectionFor } from "../src/research/outline.ts";
import { chooseReading, readingBudget } from "../src/research/reading.ts";
import { shortLine } from "../src/research/report.ts";
import type { Services } from "../src/services.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import type { TeamState, TeamUpdate } from "../src/team/state.ts";
import { briefOf, planOfTheTask, targetWords, tidyParts } from "../src/team/state.ts";

const CATALOG_TOKENS = 6000;
const SHORTEST_SECTION = 20;
const MOST_QUERIES = 6;

const outlinePlanner = role({
  name: "planner",
  instructions: `Plan a text that will be written from the user's sources. You see their catalog, not their text. A researcher reads them after you and a writer follows, so do not answer the task, and do not guess at what the sources say.
Give the outline that a skilled colleague would choose for this kind of text and its reader. A question for a fact needs one section and a short answer. A summary or overview, minutes or a report needs a few sections, and about one for every 400 words of a long text. Plan only what the task asks for, and let no two sections overlap. If the sources seem not to cover the task, plan it all the same: the researcher decides that.
If "will_search" is false, leave "queries" and "open" empty. Otherwise the researcher starts from them. Search goes by words, so use the words that the sources would use at the right place, in their own language, and give several wordings. A figure that must be worked out needs a query for each of its inputs. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    goal: z.string().describe("What the reader should get from the text."),
    words_asked: z
      .number()
      .nullable()
      .catch(null)
      .describe("The length in words that the task sets for the text (a page is 400), or null if it sets none."),
    needs_all: z
      .boolean()
      .catch(false)
      .describe(
        "True if the task needs every part of the sources, as a summary or a complete list does. False if it needs certain places.",
      ),
    sections: z
      .array(
        z.object({
          heading: z.string().describe("Empty if the section needs none."),
          question: z.string().describe("What the section must answer, as a question that stands alone."),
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
  const total = sections.reduce((sum, { words }) => sum + words, 0);
  return sections.map((section) => ({
    ...section,
    heading: shortLine(section.heading),
    words: Math.ceil((section.words * (asked ?? clamp(total))) / total),
    queries: tidyParts(section.queries).slice(0, MOST_QUERIES),
  }));
}

/** With sources it outlines the text from their catalog. Without, it lays out steps. It never refuses a task. */
export const plannerNode =
  ({ ask, sources }: Pick<Services, "ask" | "sources">) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { task, run } = state;
    const brief = { earlier_plan: state.plan?.parts, words: state.words ?? undefined, ...briefOf(state) };
    working(runtime, "planner", task);

    if (state.route !== "researched") {
      const { reply, warnings } = await ask(stepPlanner, brief, { run, runtime });
      const plan = reply ? { goal: reply.goal, parts: tidyParts(reply.steps), subject: "" } : planOfTheTask(state);
      return { plan, notices: warnings };
    }
    return sources.withIndex(snapshotOf(state), async (index) => {
      const catalog = catalogOf(index, [task, ...state.wishes].join(" "), Math.min(CATALOG_TOKENS, readingBudget(run)));
      const web = state.web
        ? "The web will be searched too, for each section's first two queries. Each must name its subject."
        : undefined;
      const faultIn = ({ sections }: { sections: PlannedSection[] }): string | undefined =>
        tidySections(sections, null).length > 0 ? undefined : "no section has a question";
      const { reply, warnings } = await ask(
        outlinePlanner,
        { catalog, web, will_search: state.web || chooseReading(index, run, false) !== "whole", ...brief },
        { run, runtime, faultIn, maxTokens: 3000 },
      );
      const words = state.words ?? (reply?.words_asked ? clamp(reply.words_asked) : null);
      // With no outline, the task is its own one section. The researcher can still read for it.
      const sections = tidySections(reply?.sections ?? [sectionFor(task, targetWords(state))], words);
      const needsAll = reply?.needs_all ?? false;
      const parts = sections.map(({ question }) => question);
      const reading = chooseReading(index, run, needsAll);
      return {
        plan: { goal: reply?.goal ?? task, parts, subject: "", sections, needsAll, reading },
        words,
        notices: warnings,
      };
    });
  };
