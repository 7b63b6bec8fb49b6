import { z } from "zod";
import { isHeading, sentencesIn } from "../src/document/draft.ts";
import type { Runtime } from "../src/events.ts";
import { working } from "../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { catalogOf } from "../src/research/catalog.ts";
import { sectionFor } from "../src/research/outline.ts";
import { readingBudget } from "../src/research/reading.ts";
import { labelOf } from "../src/research/shown.ts";
import type { Services } from "../src/services.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import type { TeamState, TeamUpdate } from "../src/team/state.ts";
import { briefOf, tidyParts, withFollowUps } from "../src/team/state.ts";
import { isShownWhole } from "../src/team/writers-sources.ts";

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
  ({ ask, sources }: Pick<Services, "ask" | "sources">) =>
  (state: TeamState, runtime: Runtime): Promise<TeamUpdate> =>
    sources.withIndex(snapshotOf(state), async (index) => {
      const { run, revising } = state;
      if (!state.web && isShownWhole(index, run)) return {};
      const request = state.feedback.at(-1)?.person ?? "";
      working(runtime, "planner", request);
      const added = revising?.firstAdded ? [labelOf({ first: revising.firstAdded, last: index.size })] : [];
      const input = {
        catalog: catalogOf(index, `${request} ${state.task}`, Math.min(CATALOG_TOKENS, readingBudget(run))),
        new_passages: added[0],
        headings: sentencesIn(state.drafts.at(-1)?.blocks.filter(isHeading) ?? []).map(({ text }) => text),
        ...briefOf(state),
        request,
      };
      const { reply, warnings } = await ask(replanner, input, { run, runtime, maxTokens: 1000 });
      const planned = reply?.research ?? [{ question: request, queries: [], open: [] }];
      // New sources are always read, whatever the model thinks of them.
      const wanted =
        planned.length === 0 && added.length > 0 ? [{ question: state.task, queries: [], open: [] }] : planned;
      const followUps = wanted.slice(0, MOST_QUESTIONS).flatMap(({ question: asked, queries, open }) =>
        tidyParts([asked]).map((question) => ({
          ...sectionFor(question, WORDS_OF_AN_ADDITION),
          queries: tidyParts(queries),
          open: [...added, ...open],
        })),
      );
      return { ...withFollowUps(state, followUps), notices: warnings };
    });
