import { questionsIn } from "../../src/keyless/topic.ts";
import type { LimitedFeedback } from "../../src/team/state.ts";

/** Without a model that can follow instructions, all that feedback can do is ask for more. */
export const feedbackAsQuestions: LimitedFeedback = {
  warning: {
    code: "feedback_limited",
    message:
      "In small steps, or with no model, feedback is researched as one more question. It can't change the wording.",
  },
  questionsIn,
};
