import { END, START, StateGraph } from "@langchain/langgraph";
import { ideatorNode } from "../nodes/ideator.ts";
import { keylessIdeas } from "../nodes/keyless/ideator.ts";
import { type Services, servedServices } from "../src/services.ts";
import { IdeasAnnotation, IdeasContext, IdeasInput, IdeasResult } from "../src/team/ideas/state.ts";
import { contextForm, inputForm } from "./forms.ts";

export function buildIdeas(services: Services) {
  return new StateGraph({
    state: IdeasAnnotation,
    input: inputForm(IdeasInput),
    output: IdeasResult,
    context: contextForm(IdeasContext),
  })
    .addNode("ideator", ideatorNode(services, keylessIdeas(services)))
    .addEdge(START, "ideator")
    .addEdge("ideator", END)
    .compile({ name: "copydesk ideas" });
}

export const graph = buildIdeas(servedServices());
