import type { ResearchNode, ResearchState } from "../../graphs/state.ts";
import { warn, working } from "../../src/events.ts";
import type { Services } from "../../src/services.ts";
import { loadSnapshot, snapshotOf } from "../../src/sources/snapshot.ts";
import type { WebQuery } from "../../src/sources/web/engines.ts";
import { sectionsFor } from "../../src/team/plan.ts";
import { contentWords } from "../../src/text/words.ts";

const QUERIES_PER_SECTION = 2;
const LONGEST_QUERY = 300;

/** The planner's own queries, or a reviewer's questions. The task is searched for too, in case those are nonsense. */
export const plannedQueries = (state: ResearchState): WebQuery[] =>
  sectionsFor(state.questions, state)
    .flatMap(({ queries, question }) => (queries.length > 0 ? queries.slice(0, QUERIES_PER_SECTION) : question))
    .concat(state.plan ? state.task.slice(0, LONGEST_QUERY) : [])
    .map((question) => ({ question, keywords: contentWords(question).join(" ") }));

/** With --web, adds the pages that new queries find to the sources. Code alone. */
export const scoutNode =
  (
    { sources, store }: Pick<Services, "sources" | "store">,
    queriesFor: (state: ResearchState) => WebQuery[],
  ): ResearchNode =>
  async (state, runtime) => {
    const searched = [...state.searched];
    const queries: WebQuery[] = [];
    for (const query of queriesFor(state)) {
      const { question } = query;
      if (!question || searched.some((done) => done.toLowerCase() === question.toLowerCase())) continue;
      working(runtime, "scout", question);
      searched.push(question);
      queries.push(query);
    }

    const earlier = await loadSnapshot(store, snapshotOf(state));
    const { id, warnings, documents } = await sources.withWeb(earlier.id, queries, runtime.signal);
    const failure = warnings.find(({ code }) => code === "search_failed");
    // With nothing else to read, "the sources don't cover it" would hide the real cause.
    if (failure && documents.length === 0) throw new Error(failure.message);
    const fresh = warnings.slice(earlier.warnings.length).map(({ code, message }) => warn(runtime, code, message));
    return { sources: [{ snapshot: id }], searched, warnings: fresh };
  };
