import type { ResearchState } from "../../graphs/state.ts";
import { wordingOf } from "../../src/keyless/search.ts";
import { distinctiveWords, topicsOf } from "../../src/keyless/topic.ts";
import type { WebQuery } from "../../src/sources/web/engines.ts";

/** What the keyless way searches the web for: the task before it is planned, and then each question with its subject. */
export function keylessQueries(state: ResearchState): WebQuery[] {
  const { plan, task } = state;
  const questions = plan
    ? state.questions.map((question) => wordingOf({ question, subject: plan.subject }))
    : topicsOf(task).slice(0, 2);
  return questions.map((question) => ({ question, keywords: distinctiveWords(question).join(" ") }));
}
