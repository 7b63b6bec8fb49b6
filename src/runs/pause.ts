import { interrupt } from "@langchain/langgraph";
import { Decision } from "../options.ts";
import type { WriteResult } from "../result.ts";

/**
 * Shows a person a plan or a draft, and interrupts until the answer can be understood. Call no model in the same node:
 * it runs again from its top on resume.
 */
export function decisionOn(result: WriteResult, awaiting: "plan" | "draft", outline: string[]): Decision {
  const ready = awaiting === "plan" ? "The plan is ready." : `The draft would be published as ${result.status}.`;
  const summary = `${ready} Answer "approve", "reject", or say what to change.`;
  for (;;) {
    const decision = Decision.safeParse(interrupt({ ...result, status: "paused", summary, awaiting, outline }));
    if (decision.success) return decision.data;
  }
}
