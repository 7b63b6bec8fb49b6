import { END, START, StateGraph } from "@langchain/langgraph";
import { translateAlone } from "../nodes/keyless/translator.ts";
import { checkerNode } from "../nodes/translate/checker.ts";
import { publisherNode } from "../nodes/translate/publisher.ts";
import { readerNode } from "../nodes/translate/reader.ts";
import { TOGETHER, translatorNode } from "../nodes/translate/translator.ts";
import { MAX_REVISIONS } from "../src/options.ts";
import { Result } from "../src/result.ts";
import { type Services, servedServices } from "../src/services.ts";
import {
  TranslateAnnotation,
  TranslateContext,
  TranslateInput,
  type TranslateState,
} from "../src/translation/state.ts";
import { fails } from "../src/verify/verdicts.ts";
import { eitherWay } from "./casting.ts";
import { contextForm, inputForm } from "./forms.ts";

const reviseOrPublish = ({ attempts, revisions, run }: TranslateState): "translator" | "publisher" =>
  revisions < run.maxRevisions && Object.values(attempts).some(({ verdict }) => verdict && fails(verdict))
    ? "translator"
    : "publisher";

// Told what was wrong, a small model translates the complaint.
const afterChecker = eitherWay("writer", reviseOrPublish, () => "publisher" as const);

export function buildTranslate(services: Services) {
  const oneAtATime = translatorNode(services, { translate: translateAlone, most: 1 });
  return new StateGraph({
    state: TranslateAnnotation,
    input: inputForm(TranslateInput),
    output: Result,
    context: contextForm(TranslateContext),
  })
    .addNode("reader", readerNode(services))
    .addNode("translator", eitherWay("writer", translatorNode(services, TOGETHER), oneAtATime))
    .addNode("checker", checkerNode(services))
    .addNode("publisher", publisherNode(services))
    .addEdge(START, "reader")
    .addEdge("reader", "translator")
    .addEdge("translator", "checker")
    .addConditionalEdges("checker", afterChecker, ["translator", "publisher"])
    .addEdge("publisher", END)
    .compile({ name: "copydesk translate" })
    .withConfig({ recursionLimit: 6 + 2 * MAX_REVISIONS });
}

export const graph = buildTranslate(servedServices());
