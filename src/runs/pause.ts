import { interrupt } from "@langchain/langgraph";
import { Decision } from "../options.ts";
import type { WriteResult } from "../result.ts";

/** What a pause shows beside the result. `outline_text` is given where an outline is an answer too. */
type Question = Required<Pick<WriteResult, "awaiting" | "outline">> & Pick<WriteResult, "outline_text">;

/**
 * Shows a person a plan or a draft, and interrupts until the answer can be understood. `fault` says what was wrong with
 * the last one. Call no model in the same node: it runs again from its top on resume.
 */
export function decisionOn(result: WriteResult, question: Question, fault = ""): Decision {
  const ready =
    question.awaiting === "plan" ? "The plan is ready." : `The draft would be published as ${result.status}.`;
  const summary = `${fault} ${ready} Answer "approve", "reject", or say what to change.`.trim();
  const answer: unknown = interrupt({ ...result, status: "paused", summary, ...question });
  const decision = Decision.safeParse(answer).data;
  if (decision && (typeof decision === "string" || "feedback" in decision || question.outline_text)) return decision;
  return decisionOn(result, question, `The answer ${JSON.stringify(answer)?.slice(0, 80)} was not understood.`);
}
