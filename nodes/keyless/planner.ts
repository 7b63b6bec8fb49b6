import type { ResearchNode } from "../../graphs/state.ts";
import { outlineOf } from "../../src/document/outline.ts";
import { working } from "../../src/events.ts";
import { asksForOneFact } from "../../src/keyless/answers.ts";
import type { Findings } from "../../src/keyless/search.ts";
import { searchSources } from "../../src/keyless/search.ts";
import { distinctiveWords, halvesOf, namesNoSubject, questionsIn } from "../../src/keyless/topic.ts";
import { rankersOf } from "../../src/models/models.ts";
import { sectionFor } from "../../src/research/outline.ts";
import { readingOf } from "../../src/research/reading.ts";
import type { Services } from "../../src/services.ts";
import { snapshotOf } from "../../src/sources/snapshot.ts";
import { keylessPlanOfOutline } from "../../src/team/outline-by-rule.ts";
import { type Plan, planOfTheTask, tidyParts } from "../../src/team/plan.ts";
import { shareIn, stemOf, stemsOf } from "../../src/text/words.ts";

const WORDS_OF_A_SHORT_ANSWER = 40;

/** The words of a question that name its subject: those in the title of its best source, or else all distinctive ones. */
function subjectOf(question: string, { hits }: Findings): string {
  const title = stemsOf(hits[0]?.passage.title ?? "");
  const named = distinctiveWords(question).filter((word) => title.has(stemOf(word)));
  return (named.length > 0 ? named : distinctiveWords(question)).join(" ");
}

type Look = (question: string, subject?: string) => Promise<Findings>;

/** Looks up the task's own questions. "A and B" becomes two if the sources know only one, so that the other is a gap. */
async function survey(
  [first = "", ...others]: string[],
  look: Look,
): Promise<{ own: string[]; subject: string; findings: Findings[] }> {
  const halves = halvesOf(first);
  const apart = await Promise.all(halves.map((half) => look(half)));
  const isHalfCovered = new Set(apart.map(({ covered }) => covered)).size > 1;
  const [heads, opening] = isHalfCovered ? [halves, apart] : [[first], [await look(first)]];
  const subject = isHalfCovered || !opening[0] ? "" : subjectOf(first, opening[0]);
  const findings = [...opening, ...(await Promise.all(others.map((question) => look(question, subject))))];
  return { own: [...heads, ...others], subject, findings };
}

/** Whether the best hits stand under a heading with the question's own words, as "Action items" may. */
const hasItsOwnSection = (question: string, findings: Findings | undefined): boolean =>
  findings?.covered === true &&
  findings.hits
    .slice(0, 3)
    .some(
      ({ passage }) =>
        shareIn(stemsOf(distinctiveWords(question).join(" ")), stemsOf(passage.headings.join(" "))) === 1,
    );

const toRead = (plan: Plan): { plan: Plan; questions: string[] } => ({ plan, questions: plan.parts });

/** Splits the task into its questions, and gives none if search finds that the sources don't cover it. */
export const keylessPlannerNode =
  ({ models, sources }: Pick<Services, "models" | "sources">): ResearchNode =>
  async (state, runtime) => {
    const { task, run, wishes } = state;
    working(runtime, "planner", task);
    const outlined = state.outline ? keylessPlanOfOutline(state, await outlineOf(state.outline)) : undefined;
    if (state.route !== "researched") return { plan: outlined ?? planOfTheTask(state) };

    const { reranker, embedder } = await rankersOf(models, run, runtime);
    const look: Look = (question, subject = "") =>
      searchSources(sources, snapshotOf(state), { question, subject, reranker, embedder }, runtime);
    const { own, subject, findings } = await survey(tidyParts([task, ...wishes].flatMap(questionsIn)), look);
    const isCovered = findings.some(({ covered }) => covered);
    if (outlined) return toRead({ ...outlined, subject: isCovered && !namesNoSubject(task) ? subject : "" });
    // An empty question asks for a digest of the sources.
    if (namesNoSubject(task) && !hasItsOwnSection(own[0] ?? "", findings[0]))
      return toRead({ goal: task, parts: ["", ...tidyParts(wishes.flatMap(questionsIn))], subject: "" });
    const [only = ""] = own;
    const isShort = own.length === 1 && !state.words && asksForOneFact(only);
    const short = isShort && { sections: [sectionFor(only, WORDS_OF_A_SHORT_ANSWER)] };
    if (isCovered) return toRead({ goal: task, parts: own, subject, ...short });
    const ranked = findings.flatMap(({ hits }) => hits.map(({ passage }) => passage));
    return {
      plan: { goal: task, parts: [], subject: "" },
      questions: [],
      gaps: own.map((question) => ({ question: question || task })),
      readings: [await sources.withIndex(snapshotOf(state), async (index) => readingOf(index, ranked))],
    };
  };
