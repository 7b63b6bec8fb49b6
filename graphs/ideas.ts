import { END, START, StateGraph } from "@langchain/langgraph";
import { ideatorNode, proposeByModel } from "../nodes/ideator.ts";
import { keylessIdeas } from "../nodes/keyless/ideator.ts";
import { type Services, servedServices } from "../src/services.ts";
import type { Propose } from "../src/team/ideas/state.ts";
import { IdeasAnnotation, IdeasContext, IdeasInput, IdeasResult } from "../src/team/ideas/state.ts";
import { eitherWay } from "./casting.ts";
import { contextForm, inputForm } from "./forms.ts";

export function buildIdeas(services: Services) {
  const byModel = proposeByModel(services);
  const fromSources = eitherWay("ideator", byModel, keylessIdeas(services));
  // Without sources there is nothing to rank, and any model just lists topics.
  const propose: Propose = (request) => (request.snapshot ? fromSources : byModel)(request);
  return new StateGraph({
    state: IdeasAnnotation,
    input: inputForm(IdeasInput),
    output: IdeasResult,
    context: contextForm(IdeasContext),
  })
    .addNode("ideator", ideatorNode(services, propose))
    .addEdge(START, "ideator")
    .addEdge("ideator", END)
    .compile({ name: "copydesk ideas" });
}

export const graph = buildIdeas(servedServices());
