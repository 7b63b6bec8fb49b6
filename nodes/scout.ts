import { type Runtime, warn, working } from "../src/events.ts";
import { chooseWay } from "../src/models/ways.ts";
import type { Services } from "../src/services.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import type { WebQuery } from "../src/sources/web/engines.ts";
import { openQuestions, sectionsFor, type TeamState, type TeamUpdate } from "../src/team/state.ts";
import { contentWords } from "../src/text/words.ts";

const QUERIES_PER_SECTION = 2;
const LONGEST_QUERY = 300;

/** The planner's own queries, or a reviewer's questions. The task is searched for too, in case those are nonsense. */
const plannedQueries = (state: TeamState): WebQuery[] =>
  sectionsFor(openQuestions(state), state)
    .flatMap(({ queries, question }) => (queries.length > 0 ? queries.slice(0, QUERIES_PER_SECTION) : question))
    .concat(state.plan ? state.task.slice(0, LONGEST_QUERY) : [])
    .map((question) => ({ question, keywords: contentWords(question).join(" ") }));

/** With --web, adds the pages that new queries find to the sources. Code alone. */
export const scoutNode =
  ({ sources }: Pick<Services, "sources">, keyless: (state: TeamState) => WebQuery[]) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const searched = [...state.searched];
    const queries = chooseWay(state.run, "planner", { capable: plannedQueries, keyless })(state).filter(
      ({ question }) =>
        question && !searched.some((done) => done.toLowerCase() === question.toLowerCase()) && searched.push(question),
    );
    for (const { question } of queries) working(runtime, "scout", question);

    const { id, warnings, documents } = await sources.withWeb(snapshotOf(state), queries, runtime.signal);
    const failure = warnings.find(({ code }) => code === "search_failed");
    // With nothing else to read, "the sources don't cover it" would hide the real cause.
    if (failure && documents.length === 0) throw new Error(failure.message);
    const fresh = warnings.filter(({ message }) => !state.notices.some((notice) => notice.message === message));
    return {
      sources: [{ snapshot: id }],
      searched,
      notices: fresh.map(({ code, message }) => warn(runtime, code, message)),
    };
  };
