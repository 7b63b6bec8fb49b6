import { interrupt } from "@langchain/langgraph";
import { Decision } from "../options.ts";
import type { WriteResult } from "../result.ts";

/** What a pause shows beside the result. `outline_text` is given where an outline is an answer too. */
type Question = Required<Pick<WriteResult, "awaiting" | "outline">> &
  Pick<WriteResult, "outline_text" | "estimated_tokens">;

function whatWaits({ status }: WriteResult, { awaiting, estimated_tokens }: Question): string {
  if (awaiting === "draft") return `The draft would be published as ${status}.`;
  const cost = estimated_tokens
    ? `Reading the sources will take about ${estimated_tokens.toLocaleString("en")} tokens.`
    : "";
  return awaiting === "cost" ? cost : `The plan is ready. ${cost}`.trim();
}

/**
 * Shows a person a plan or a draft, and interrupts until the answer can be understood. `fault` says what was wrong with
 * the last one. Call no model in the same node: it runs again from its top on resume.
 */
export function decisionOn<Shown extends WriteResult>(result: Shown, question: Question, fault = ""): Decision {
  const summary = `${fault} ${whatWaits(result, question)} Answer "approve", "reject", or say what to change.`.trim();
  const answer: unknown = interrupt({ ...result, status: "paused", summary, ...question });
  const decision = Decision.safeParse(answer).data;
  if (decision && (typeof decision === "string" || "feedback" in decision || question.outline_text)) return decision;
  return decisionOn(result, question, `The answer ${JSON.stringify(answer)?.slice(0, 80)} was not understood.`);
}
