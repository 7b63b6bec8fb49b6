import { END, START, StateGraph } from "@langchain/langgraph";
import { checkerNode } from "../nodes/check/checker.ts";
import { fixerNode } from "../nodes/check/fixer.ts";
import { readerNode } from "../nodes/check/reader.ts";
import { reporterNode } from "../nodes/check/reporter.ts";
import { plainFixes } from "../nodes/keyless/fixer.ts";
import { CheckAnnotation, type CheckState, isMendable } from "../src/check/state.ts";
import { CheckContext, CheckInput } from "../src/options.ts";
import { CheckResult } from "../src/result.ts";
import { type Services, servedServices } from "../src/services.ts";
import { shrinking } from "./casting.ts";
import { contextForm, inputForm } from "./forms.ts";

const afterChecker = (state: CheckState): "fixer" | "reporter" =>
  state.fix && state.reports.some(({ findings }) => findings.some((finding) => isMendable(finding, state)))
    ? "fixer"
    : "reporter";

export function buildCheck(services: Services) {
  return new StateGraph({
    state: CheckAnnotation,
    input: inputForm(CheckInput),
    output: CheckResult,
    context: contextForm(CheckContext),
  })
    .addNode("reader", readerNode(services))
    .addNode("checker", shrinking(checkerNode(services)))
    .addNode("fixer", fixerNode(services, plainFixes))
    .addNode("reporter", reporterNode(services))
    .addEdge(START, "reader")
    .addEdge("reader", "checker")
    .addConditionalEdges("checker", afterChecker, ["fixer", "reporter"])
    .addEdge("fixer", "reporter")
    .addEdge("reporter", END)
    .compile({ name: "copydesk check" });
}

export const graph = buildCheck(servedServices());
