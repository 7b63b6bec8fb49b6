import { END, START, StateGraph } from "@langchain/langgraph";
import { formAnswererNode, tableAnswererNode } from "../nodes/questions/answerer.ts";
import { questionsApprovalNode } from "../nodes/questions/approval.ts";
import { formMapperNode } from "../nodes/questions/mapper.ts";
import { openerNode } from "../nodes/questions/opener.ts";
import { columnPlannerNode } from "../nodes/questions/planner.ts";
import { questionsPublisherNode } from "../nodes/questions/publisher.ts";
import { FillInput, QuestionsContext, TableInput } from "../src/questions/options.ts";
import { awaitsPlan, QuestionsAnnotation, type QuestionsState } from "../src/questions/state.ts";
import { needsConsent } from "../src/research/cost.ts";
import { type Services, servedServices } from "../src/services.ts";
import { TableResult } from "../src/table-result.ts";
import { contextForm, inputForm } from "./forms.ts";
import { shrinking } from "./roles.ts";

const JOBS = {
  table: { input: TableInput, planner: columnPlannerNode, answerer: tableAnswererNode },
  fill: { input: FillInput, planner: formMapperNode, answerer: formAnswererNode },
};

function afterPlanner(state: QuestionsState): "approval" | "answerer" {
  // A table's columns are shown with a trial on a few rows.
  if (awaitsPlan(state)) return state.form ? "approval" : "answerer";
  return needsConsent(state.run, state.estimate) ? "approval" : "answerer";
}

const afterAnswerer = (state: QuestionsState): "approval" | "publisher" =>
  awaitsPlan(state) ? "approval" : "publisher";

const AFTER_A_DECISION = { approve: "answerer", revise: "planner", reject: "publisher" } as const;

/** Many questions, each with a checked answer: a `table` of documents, or a form to `fill`. */
export function buildQuestions(services: Services, job: keyof typeof JOBS) {
  const { input, planner, answerer } = JOBS[job];
  return new StateGraph({
    state: QuestionsAnnotation,
    input: inputForm(input),
    output: TableResult,
    context: contextForm(QuestionsContext),
  })
    .addNode("opener", openerNode(services, job))
    .addNode("planner", shrinking(planner(services)))
    .addNode("approval", questionsApprovalNode(services))
    .addNode("answerer", shrinking(answerer(services)))
    .addNode("publisher", questionsPublisherNode(services))
    .addEdge(START, "opener")
    .addEdge("opener", "planner")
    .addConditionalEdges("planner", afterPlanner, ["approval", "answerer"])
    .addConditionalEdges("approval", ({ decision }) => AFTER_A_DECISION[decision ?? "revise"], [
      "answerer",
      "planner",
      "publisher",
    ])
    .addConditionalEdges("answerer", afterAnswerer, ["approval", "publisher"])
    .addEdge("publisher", END)
    .compile({ name: `copydesk ${job}` });
}

export const table = buildQuestions(servedServices(), "table");
export const fill = buildQuestions(servedServices(), "fill");
