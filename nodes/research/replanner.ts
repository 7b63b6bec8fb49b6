import { z } from "zod";
import type { ResearchNode } from "../../graphs/state.ts";
import { working } from "../../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import { catalogOf, fitsIn } from "../../src/research/catalog.ts";
import { sectionFor } from "../../src/research/outline.ts";
import { prefixBudget, readingBudget, readingOf } from "../../src/research/reading.ts";
import { labelOf } from "../../src/research/shown.ts";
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

/** Decides what a person's request needs researched. Sources that the writer sees whole need no research, and no call. */
export const replannerNode =
  ({ ask, sources }: Pick<Services, "ask" | "sources">): ResearchNode =>
  (state, runtime) =>
    sources.withIndex(snapshotOf(state), async (index) => {
      const { run, task, request } = state;
      const hasSheets = index.sources().some(({ source }) => isSpreadsheet(source));
      if (!request) return { questions: [] };
      if (!state.web && !hasSheets && fitsIn(index, prefixBudget(run)))
        return { questions: [], readings: [readingOf(index, [...index.between(1, index.size)])] };
      working(runtime, "planner", request.text);
      const firstAdded = request.revising?.firstAdded;
      const added = firstAdded ? [labelOf({ first: firstAdded, last: index.size })] : [];
      const input = {
        catalog: catalogOf(index, `${request.text} ${task}`, Math.min(CATALOG_TOKENS, readingBudget(run))),
        new_passages: added[0],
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
      return { ...withFollowUps(state, followUps), warnings };
    });
