import { z } from "zod";
import type { ResearchNode } from "../../graphs/state.ts";
import { working } from "../../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import { catalogOf, fitsIn } from "../../src/research/catalog.ts";
import { type PlannedSection, sectionFor } from "../../src/research/outline.ts";
import { prefixBudget, readingBudget, readingOf } from "../../src/research/reading.ts";
import { labelOf, labelsOf } from "../../src/research/shown.ts";
import type { Services } from "../../src/services.ts";
import { isSpreadsheet } from "../../src/sources/sheets/sheets.ts";
import { snapshotOf } from "../../src/sources/snapshot.ts";
import { showBrief, tidyParts, withFollowUps } from "../../src/team/plan.ts";

const CATALOG_TOKENS = 2000;
const MOST_QUESTIONS = 4;
const WORDS_OF_AN_ADDITION = 150;

const replanner = role({
  name: "planner",
  fixed: true,
  instructions: `A person asks for a change to a finished text. Say what a researcher must look for in the sources before the writer can make it. A change of length, order, tone or wording needs nothing, unless the text must grow. New content does, and so do "new_passages", which are sources that were added since: ask of them what the task asks.
Search goes by words, so use the words that the sources would use at the right place, and give several wordings. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    research: z.array(
      z.object({
        question: z.string().describe("What to find out, as a question that stands alone."),
        queries: z.array(z.string()).describe("Two to five searches, of a few keywords each."),
        open: z.array(z.string()).catch([]).describe('Passages that the catalog shows to matter, as "p12-p18".'),
      }),
    ),
  }),
});

/** Code has run a refreshed text's queries as they were. Their period, or the rows that they leave out, may have to move. */
function queriesAgain(queries: readonly string[], request: string): PlannedSection[] {
  if (queries.length === 0) return [];
  const guidance = `The text's queries have been run again as they stand. Give only those that must change for today's rows or for the request, mended, and any new one that it needs. The queries: ${queries.join("; ")}. The request: ${request}`;
  return [{ ...sectionFor("What do today's spreadsheets give for the text?", WORDS_OF_AN_ADDITION), guidance }];
}

/** Decides what a person's request needs researched. Sources that the writer sees whole need no research, and no call. */
export const replannerNode =
  ({ ask, sources }: Pick<Services, "ask" | "sources">): ResearchNode =>
  (state, runtime) =>
    sources.withIndex(snapshotOf(state), async (index) => {
      const { run, task, request } = state;
      const hasSheets = index.sources().some(({ source }) => isSpreadsheet(source));
      const update = request?.revising?.update;
      if (!request || update?.isInFigures) return { questions: [] };
      const again = queriesAgain(update?.queries ?? [], request.text);
      if (again.length > 0 && !state.web && fitsIn(index, prefixBudget(run))) return withFollowUps(state, again);
      if (!state.web && !hasSheets && fitsIn(index, prefixBudget(run)))
        return { questions: [], readings: [readingOf(index, [...index.between(1, index.size)])] };
      working(runtime, "planner", request.text);
      const firstAdded = request.revising?.firstAdded;
      const added = firstAdded ? [labelOf({ first: firstAdded, last: index.size })] : labelsOf(update?.passages ?? []);
      const input = {
        catalog: catalogOf(index, `${request.text} ${task}`, Math.min(CATALOG_TOKENS, readingBudget(run))),
        new_passages: added.join(", ") || undefined,
        headings: request.headings,
        ...showBrief(state),
        request: request.text,
      };
      const { reply, warnings } = await ask(replanner, input, { run, runtime, required: true, maxTokens: 1000 });
      const planned = reply?.research ?? [];
      // New sources are always read, whatever the model thinks of them.
      const wanted = planned.length === 0 && added.length > 0 ? [{ question: task, queries: [], open: [] }] : planned;
      const followUps = wanted.slice(0, MOST_QUESTIONS).flatMap(({ question: asked, queries, open }) =>
        tidyParts([asked]).map((question) => ({
          ...sectionFor(question, WORDS_OF_AN_ADDITION),
          queries: tidyParts(queries),
          open: [...added, ...open],
        })),
      );
      return { ...withFollowUps(state, [...again, ...followUps]), warnings };
    });
