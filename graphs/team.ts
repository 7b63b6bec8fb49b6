import { END, Send, START, StateGraph } from "@langchain/langgraph";
import type { ZodObject } from "zod";
import { editorNode } from "../nodes/editor.ts";
import { plannerNode } from "../nodes/planner.ts";
import { publisherNode } from "../nodes/publisher.ts";
import { researcherNode } from "../nodes/researcher.ts";
import { reviewerNode } from "../nodes/reviewer.ts";
import { routerNode } from "../nodes/router.ts";
import { scoutNode } from "../nodes/scout.ts";
import { writerNode } from "../nodes/writer.ts";
import { bodyOf } from "../src/drafts/draft.ts";
import { MAX_REVISIONS, TeamContext, TeamInput } from "../src/options.ts";
import { Result } from "../src/result.ts";
import { type Services, servedServices } from "../src/services.ts";
import { assignments, TeamAnnotation, type TeamState } from "../src/state.ts";

const researchers = (state: TeamState): Send[] =>
  assignments(state).map((assignment) => new Send("researcher", assignment));

const research = (state: TeamState): Send[] | "scout" => (state.web ? "scout" : researchers(state));

function afterRouter({ route, web }: TeamState): "writer" | "scout" | "planner" {
  if (route === "direct") return "writer";
  return route === "researched" && web ? "scout" : "planner";
}

const afterScout = (state: TeamState): Send[] | "planner" => (state.plan ? researchers(state) : "planner");

function afterPlanner(state: TeamState): Send[] | "scout" | "writer" | "publisher" {
  if (state.route !== "researched") return "writer";
  return state.plan?.parts.length ? research(state) : "publisher";
}

function afterWriter({ route, revisions, drafts }: TeamState): "editor" | "reviewer" | "publisher" {
  const isEmpty = bodyOf(drafts.at(-1)?.blocks ?? []).length === 0;
  if (route === "direct" || route === "planned" || isEmpty) return "publisher";
  // A revision is narrow, so the editor doesn't go over the whole text again.
  return route === "researched" && revisions === 0 ? "editor" : "reviewer";
}

function afterReviewer(state: TeamState): Send[] | "scout" | "writer" | "publisher" {
  const feedback = state.feedback.at(-1);
  if (!feedback || feedback.final) return "publisher";
  return feedback.questions.length > 0 ? research(state) : "writer";
}

/** Typed loosely, or LangGraph would have callers give every key, the optional ones too. */
const context: ZodObject = TeamContext;

export function buildTeam(services: Services) {
  return new StateGraph({ state: TeamAnnotation, input: TeamInput, output: Result, context })
    .addNode("router", routerNode(services))
    .addNode("scout", scoutNode(services))
    .addNode("planner", plannerNode(services))
    .addNode("researcher", researcherNode(services))
    .addNode("writer", writerNode(services))
    .addNode("editor", editorNode(services))
    .addNode("reviewer", reviewerNode(services))
    .addNode("publisher", publisherNode(services))
    .addEdge(START, "router")
    .addConditionalEdges("router", afterRouter, ["writer", "scout", "planner"])
    .addConditionalEdges("scout", afterScout, ["planner", "researcher"])
    .addConditionalEdges("planner", afterPlanner, ["scout", "researcher", "writer", "publisher"])
    .addEdge("researcher", "writer")
    .addConditionalEdges("writer", afterWriter, ["editor", "reviewer", "publisher"])
    .addEdge("editor", "reviewer")
    .addConditionalEdges("reviewer", afterReviewer, ["writer", "scout", "researcher", "publisher"])
    .addEdge("publisher", END)
    .compile({ name: "copydesk" })
    .withConfig({ recursionLimit: 12 + 4 * MAX_REVISIONS });
}

/** For Studio. It has no checkpointer, because the server brings its own. */
export const graph = buildTeam(servedServices());
