import { END, START, StateGraph } from "@langchain/langgraph";
import type { ZodObject } from "zod";
import { ideatorNode } from "../nodes/ideator.ts";
import { keylessIdeas } from "../nodes/keyless/ideator.ts";
import { type Services, servedServices } from "../src/services.ts";
import { IdeasAnnotation, IdeasContext, IdeasInput, IdeasResult } from "../src/team/ideas/state.ts";

const context: ZodObject = IdeasContext;

export function buildIdeas(services: Services) {
  return new StateGraph({ state: IdeasAnnotation, input: IdeasInput, output: IdeasResult, context })
    .addNode("ideator", ideatorNode(services, keylessIdeas(services)))
    .addEdge(START, "ideator")
    .addEdge("ideator", END)
    .compile({ name: "copydesk ideas" });
}

export const graph = buildIdeas(servedServices());
