import { END, START, StateGraph } from "@langchain/langgraph";
import { formAnswererNode, tableAnswererNode } from "../nodes/questions/answerer.ts";
import { questionsApprovalNode } from "../nodes/questions/approval.ts";
import { correctorNode } from "../nodes/questions/corrector.ts";
import { formMapperNode } from "../nodes/questions/mapper.ts";
import { openerNode } from "../nodes/questions/opener.ts";
import { columnPlannerNode } from "../nodes/questions/planner.ts";
import { questionsPublisherNode } from "../nodes/questions/publisher.ts";
import { CorrectionInput } from "../src/questions/corrections.ts";
import { FillInput, QuestionsContext, TableInput } from "../src/questions/options.ts";
import { awaitsPlan, QuestionsAnnotation, type QuestionsState } from "../src/questions/state.ts";
import { needsConsent } from "../src/research/cost.ts";
import { type Services, servedServices } from "../src/services.ts";
import { TableResult } from "../src/table-result.ts";
import { shrinking } from "./casting.ts";
import { contextForm, inputForm } from "./forms.ts";

const JOBS = {
  table: { input: TableInput, planner: columnPlannerNode, answerer: tableAnswererNode },
  fill: { input: FillInput, planner: formMapperNode, answerer: formAnswererNode },
};

const atStart = ({ correction }: QuestionsState): "corrector" | "opener" => (correction ? "corrector" : "opener");

function afterPlanner(state: QuestionsState): "approval" | "answerer" {
  // A table's columns are shown with a trial on a few rows.
  if (awaitsPlan(state)) return state.form ? "approval" : "answerer";
  return needsConsent(state.run, state.estimate) ? "approval" : "answerer";
}

const afterAnswerer = (state: QuestionsState): "approval" | "publisher" =>
  awaitsPlan(state) ? "approval" : "publisher";

const AFTER_A_DECISION = { approve: "answerer", revise: "planner", reject: "publisher" } as const;

/**
 * Many questions, each with a checked answer: a `table` of documents, or a form to `fill`. Only a stored run
 * `takesCorrections`, since a correction refers to the rows of another.
 */
export function buildQuestions(services: Services, job: keyof typeof JOBS, { takesCorrections = false } = {}) {
  const { input, planner, answerer } = JOBS[job];
  return new StateGraph({
    state: QuestionsAnnotation,
    input: inputForm(takesCorrections ? input.extend({ correction: CorrectionInput.optional() }) : input),
    output: TableResult,
    context: contextForm(QuestionsContext),
  })
    .addNode("opener", openerNode(services, job))
    .addNode("planner", shrinking(planner(services)))
    .addNode("approval", questionsApprovalNode(services))
    .addNode("answerer", shrinking(answerer(services)))
    .addNode("publisher", questionsPublisherNode(services))
    .addNode("corrector", correctorNode(services, job))
    .addConditionalEdges(START, atStart, ["opener", "corrector"])
    .addEdge("corrector", END)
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
