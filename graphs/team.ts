import { END, Send, START, StateGraph } from "@langchain/langgraph";
import type { ZodObject } from "zod";
import { editorNode } from "../nodes/editor.ts";
import { plannerNode } from "../nodes/planner.ts";
import { publisherNode } from "../nodes/publisher.ts";
import { researcherNode } from "../nodes/researcher.ts";
import { reviewerNode } from "../nodes/reviewer.ts";
import { routerNode } from "../nodes/router.ts";
import { writerNode } from "../nodes/writer.ts";
import { bodyOf } from "../src/drafts/draft.ts";
import { MAX_REVISIONS, TeamContext, TeamInput } from "../src/options.ts";
import { Result } from "../src/result.ts";
import { createServices, type Services } from "../src/services.ts";
import { assignments, TeamAnnotation, type TeamState } from "../src/state.ts";

const research = (state: TeamState, questions: string[]): Send[] =>
  assignments(state, questions).map((assignment) => new Send("researcher", assignment));

const afterRouter = ({ route }: TeamState): "writer" | "planner" => (route === "direct" ? "writer" : "planner");

function afterPlanner(state: TeamState): Send[] | "writer" | "publisher" {
  if (state.route !== "researched") return "writer";
  return state.plan?.parts.length ? research(state, state.plan.parts) : "publisher";
}

function afterWriter({ route, revisions, drafts }: TeamState): "editor" | "reviewer" | "publisher" {
  const isEmpty = bodyOf(drafts.at(-1)?.blocks ?? []).length === 0;
  if (route === "direct" || route === "planned" || isEmpty) return "publisher";
  // A revision is narrow, so the editor doesn't go over the whole text again.
  return route === "researched" && revisions === 0 ? "editor" : "reviewer";
}

function afterReviewer(state: TeamState): Send[] | "writer" | "publisher" {
  const feedback = state.feedback.at(-1);
  if (!feedback || feedback.final) return "publisher";
  return feedback.questions.length > 0 ? research(state, feedback.questions) : "writer";
}

/** Typed loosely, or LangGraph would have callers give every key, the optional ones too. */
const context: ZodObject = TeamContext;

export function buildTeam(services: Services = createServices()) {
  return new StateGraph({ state: TeamAnnotation, input: TeamInput, output: Result, context })
    .addNode("router", routerNode(services))
    .addNode("planner", plannerNode(services))
    .addNode("researcher", researcherNode(services))
    .addNode("writer", writerNode(services))
    .addNode("editor", editorNode(services))
    .addNode("reviewer", reviewerNode(services))
    .addNode("publisher", publisherNode(services))
    .addEdge(START, "router")
    .addConditionalEdges("router", afterRouter, ["writer", "planner"])
    .addConditionalEdges("planner", afterPlanner, ["researcher", "writer", "publisher"])
    .addEdge("researcher", "writer")
    .addConditionalEdges("writer", afterWriter, ["editor", "reviewer", "publisher"])
    .addEdge("editor", "reviewer")
    .addConditionalEdges("reviewer", afterReviewer, ["writer", "researcher", "publisher"])
    .addEdge("publisher", END)
    .compile({ name: "copydesk" })
    .withConfig({ recursionLimit: 10 + 3 * MAX_REVISIONS });
}

/** For Studio. It has no checkpointer, because the server brings its own. */
export const graph = buildTeam();
