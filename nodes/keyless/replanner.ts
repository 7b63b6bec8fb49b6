import type { ResearchNode } from "../../graphs/state.ts";
import { warn } from "../../src/events.ts";
import { distinctiveWords, questionsIn } from "../../src/keyless/topic.ts";
import { sectionFor } from "../../src/research/outline.ts";
import type { Warning } from "../../src/result.ts";
import { USE_NEW_SOURCES } from "../../src/team/inheritance.ts";
import { sectionsFor, withFollowUps } from "../../src/team/plan.ts";

const WORDS_OF_AN_ADDITION = 120;

export const FEEDBACK_LIMITED: Warning = {
  code: "feedback_limited",
  message: "Without a capable model, feedback is researched as one more question. It can't change the wording.",
};

/** Without a model that can follow instructions, all that a person's request can do is ask for more. Code alone. */
export const keylessReplannerNode: ResearchNode = async (state, runtime) => {
  const { text: request = "", revising } = state.request ?? {};
  if (request === USE_NEW_SOURCES) {
    const again = (state.plan?.parts ?? []).map((question) => sectionFor(question, WORDS_OF_AN_ADDITION));
    return withFollowUps(state, again);
  }
  const questions = questionsIn(request);
  const asked = revising
    ? questions.map((question) => ({ ...sectionFor(question, WORDS_OF_AN_ADDITION), heading: question }))
    : sectionsFor(questions, state);
  // "Who paints it?" needs the text's subject. A question that has its own would be held to the wrong one.
  const hasOwnSubject = revising && distinctiveWords(request).length > 1;
  const plan = hasOwnSubject && state.plan ? { ...state.plan, subject: "" } : state.plan;
  return {
    ...withFollowUps({ ...state, plan }, asked),
    warnings: [warn(runtime, FEEDBACK_LIMITED.code, FEEDBACK_LIMITED.message)],
  };
};
