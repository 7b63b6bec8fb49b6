import { z } from "zod";
import { type Runtime, working } from "../src/events.ts";
import type { Findings } from "../src/keyless/search.ts";
import { searchSources } from "../src/keyless/search.ts";
import { distinctiveWords, halvesOf, questionsIn } from "../src/keyless/topic.ts";
import { fitting } from "../src/models/chat.ts";
import { rerankerOf } from "../src/models/models.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { worksByModel } from "../src/models/ways.ts";
import type { Services } from "../src/services.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import { briefOf, type Plan, type TeamState, type TeamUpdate, targetWords } from "../src/team/state.ts";
import { languageOf } from "../src/text/detect.ts";
import { oneLine } from "../src/text/lines.ts";
import { nameOf } from "../src/text/tags.ts";
import { stemOf, stemsOf } from "../src/text/words.ts";

const MOST_PARTS = 10;
const MOST_LANGUAGES = 3;
const IN_THEIR_LANGUAGE =
  "Ask each question in the language of the sources that could answer it, as the outline shows it.";

const researchPlanner = role({
  name: "planner",
  instructions: `Plan the research for a text. Break the task into questions, in the order in which the text should answer them: three to five, or one for every 400 words of a long text. Do not answer them.
Each question goes to its own researcher, who searches for its words and sees no other question. So name the subject in each, ask one thing, and let no two overlap.
The outline shows what the sources hold. Use its words, but also ask what the task needs and the outline lacks, so that the gap is reported. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    goal: z.string().describe("What the reader should get from the text."),
    questions: z.array(z.string()).min(1),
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

const searchTranslator = role({
  name: "planner",
  fixed: true,
  instructions: `Translate each question into "language", for a keyword search of documents in that language. Use the words and the forms of names that such documents would use. Do not answer them.`,
  output: z.object({ questions: z.array(z.string()).min(1) }),
});

const tidy = (parts: readonly string[]): string[] =>
  [...new Set(parts.map((part) => oneLine(part).slice(0, 300)).filter(Boolean))].slice(0, MOST_PARTS);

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

/** The sources' most common languages, but for the task's own. */
async function otherLanguages(sources: Services["sources"], state: TeamState): Promise<string[]> {
  const own = await languageOf(state.task);
  const all = await sources.withIndex(snapshotOf(state), async (index) => index.languages());
  return all
    .filter((language) => language !== own)
    .slice(0, MOST_LANGUAGES)
    .map(nameOf);
}

function outlineOf(findings: readonly Findings[], tokens: number): string[] {
  const passages = [
    ...findings.flatMap(({ hits }) => hits.slice(0, 10).map(({ passage }) => passage)),
    ...findings.flatMap(({ document }) => document),
  ];
  const lines = passages.map(
    ({ title, headings, sentences }) => `${[title, ...headings].join(" > ")}: ${sentences[0]?.text.slice(0, 140)}`,
  );
  return fitting([...new Set(lines)], tokens);
}

/** With sources it asks the questions to research, and none if the sources don't cover the task. Without, it lays out steps. */
export const plannerNode =
  ({ ask, models, sources }: Pick<Services, "ask" | "models" | "sources">) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { task, run } = state;
    const plan = (parts: string[], goal = task, subject = ""): Plan => ({ goal, parts, subject });
    const brief = { ...briefOf(state), words: targetWords(state), earlier_plan: state.plan?.parts };
    working(runtime, "planner", task);

    if (state.route !== "researched") {
      const answer = worksByModel(run, "planner") ? await ask(stepPlanner, brief, { run, runtime }) : undefined;
      return {
        plan: plan(tidy(answer?.reply?.steps ?? [task, ...state.wishes]), answer?.reply?.goal),
        notices: answer?.warnings ?? [],
      };
    }

    const reranker = await rerankerOf(models, run, runtime);
    const look: Look = (question, subject = "") =>
      searchSources(sources, snapshotOf(state), { question, subject, reranker });
    const asked = tidy([task, ...(worksByModel(run, "planner") ? [] : state.wishes)].flatMap(questionsIn));
    const { own, subject, findings } = await survey(asked, look);
    // Search goes by words, so sources in another language than the task's need the questions in theirs.
    const languages = worksByModel(run, "planner") ? await otherLanguages(sources, state) : [];
    const translations = await Promise.all(
      languages.map((language) => ask(searchTranslator, { language, questions: asked }, { run, runtime })),
    );
    const translated = translations.flatMap(({ reply }) => tidy(reply?.questions ?? []));
    findings.push(...(await Promise.all(translated.map((question) => look(question)))));
    // Code decides this, since a model could ask its way from an uncovered task to some other text.
    if (!findings.some(({ covered }) => covered)) {
      return { plan: plan([]), unanswered: own.map((question) => ({ question: question || task })) };
    }
    if (!worksByModel(run, "planner")) return { plan: plan(own, task, subject) };

    const outline = outlineOf(findings, run.evidenceTokens / 4);
    const { reply, warnings } = await ask(
      researchPlanner,
      { ...brief, outline, ...(languages.length > 0 && { note: IN_THEIR_LANGUAGE }) },
      { run, runtime },
    );
    const questions = tidy(reply?.questions ?? []);
    if (questions.length === 0)
      return { plan: plan(translated.length > 0 ? translated : own, task, subject), notices: warnings };
    const unanswered = own
      .filter((_, at) => languages.length === 0 && !findings[at]?.covered)
      .map((question) => ({ question }));
    return { plan: plan(questions, reply?.goal), unanswered };
  };
