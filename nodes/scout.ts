import { type Runtime, warn, working } from "../src/events.ts";
import { wordingOf } from "../src/keyless/search.ts";
import { distinctiveWords, topicsOf } from "../src/keyless/topic.ts";
import type { Services } from "../src/services.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import { openQuestions, type TeamState, type TeamUpdate } from "../src/team/state.ts";

/** With --web, adds pages to the sources: for the task before it is planned, and then for each new question. Code alone. */
export const scoutNode =
  ({ sources }: Pick<Services, "sources">) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { plan, searched, task } = state;
    const wanted = plan
      ? openQuestions(state).map((question) => wordingOf({ question, subject: plan.subject }))
      : topicsOf(task).slice(0, 2);
    const queries = wanted.filter(
      (query) => query && !searched.some((done) => done.toLowerCase() === query.toLowerCase()),
    );
    for (const query of queries) working(runtime, "scout", query);

    const { id, warnings, documents } = await sources.withWeb(
      snapshotOf(state),
      queries.map((question) => ({ question, keywords: distinctiveWords(question).join(" ") })),
      runtime.signal,
    );
    const failure = warnings.find(({ code }) => code === "search_failed");
    // With nothing else to read, "the sources don't cover it" would hide the real cause.
    if (failure && documents.length === 0) throw new Error(failure.message);
    const fresh = warnings.filter(({ message }) => !state.notices.some((notice) => notice.message === message));
    return {
      sources: [{ snapshot: id }],
      searched: [...searched, ...queries],
      notices: fresh.map(({ code, message }) => warn(runtime, code, message)),
    };
  };
