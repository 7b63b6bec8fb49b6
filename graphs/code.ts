import { END, START, StateGraph } from "@langchain/langgraph";
import type { ZodObject } from "zod";
import { approvalNode } from "../nodes/code/approval.ts";
import { coderNode, proposeEdits } from "../nodes/code/coder.ts";
import { openerNode } from "../nodes/code/opener.ts";
import { plannerNode } from "../nodes/code/planner.ts";
import { publisherNode } from "../nodes/code/publisher.ts";
import { baselineNode, qaNode } from "../nodes/code/qa.ts";
import { researcherNode } from "../nodes/code/researcher.ts";
import { reviewerNode } from "../nodes/code/reviewer.ts";
import { fixOneLine } from "../nodes/keyless/coder.ts";
import { MAX_ITERATIONS, MOST_SUBTASKS } from "../src/coding/hand-offs.ts";
import {
  CodeAnnotation,
  CodeContext,
  CodeInput,
  CodeResult,
  type CodeState,
  ServedCodeContext,
} from "../src/coding/state.ts";
import type { RoleName } from "../src/options.ts";
import { type Services, servedServices } from "../src/services.ts";
import { askIfCapable, eitherWay } from "./casting.ts";
import { contextForm, inputForm } from "./forms.ts";

type Next = "planner" | "researcher" | "coder" | "qa" | "approval" | "publisher";

const afterPlanner = ({ run }: CodeState): Next => (run.pause ? "approval" : "researcher");

const afterCoder = ({ todo }: CodeState): Next => (todo.length > 0 ? "coder" : "qa");

function afterReviewer({ todo, run }: CodeState): Next {
  if (todo.length > 0) return "coder";
  return run.pause ? "approval" : "publisher";
}

function afterApproval({ decision, review_decision }: CodeState): Next {
  if (decision === "revise") return review_decision ? "coder" : "planner";
  return decision === "reject" || review_decision ? "publisher" : "researcher";
}

export function buildCode(services: Services, context: ZodObject = CodeContext) {
  const servicesFor = (role: RoleName): Services => ({ ...services, ask: askIfCapable(role, services.ask) });
  return new StateGraph({
    state: CodeAnnotation,
    input: inputForm(CodeInput),
    output: CodeResult.omit({ awaiting: true, outline: true, outline_text: true }),
    context: contextForm(context),
  })
    .addNode("opener", openerNode(services))
    .addNode("baseline", baselineNode(services))
    .addNode("planner", plannerNode(servicesFor("planner")))
    .addNode("researcher", researcherNode(servicesFor("researcher")))
    .addNode("coder", coderNode(services, eitherWay("coder", proposeEdits, fixOneLine)))
    .addNode("qa", qaNode(services))
    .addNode("reviewer", reviewerNode(servicesFor("reviewer")))
    .addNode("approval", approvalNode(services))
    .addNode("publisher", publisherNode(services))
    .addEdge(START, "opener")
    .addEdge("opener", "baseline")
    .addEdge("baseline", "planner")
    .addConditionalEdges("planner", afterPlanner, ["approval", "researcher"])
    .addEdge("researcher", "coder")
    .addConditionalEdges("coder", afterCoder, ["coder", "qa"])
    .addEdge("qa", "reviewer")
    .addConditionalEdges("reviewer", afterReviewer, ["coder", "approval", "publisher"])
    .addConditionalEdges("approval", afterApproval, ["planner", "researcher", "coder", "publisher"])
    .addEdge("publisher", END)
    .compile({ name: "copydesk code" })
    .withConfig({ recursionLimit: 10 + MOST_SUBTASKS + 3 * MAX_ITERATIONS });
}

/** For Studio, whose form has no field for the repository or the command. */
export const graph = buildCode(servedServices(), ServedCodeContext);
