import { END, Send, START, StateGraph } from "@langchain/langgraph";
import type { ZodObject } from "zod";
import { bodyOf } from "../src/document/draft.ts";
import { MAX_REVISIONS, TeamContext, TeamInput } from "../src/options.ts";
import { Result } from "../src/result.ts";
import { type Services, servedServices } from "../src/services.ts";
import { assignments, openQuestions, TeamAnnotation, type TeamState } from "../src/team/state.ts";
import { teamNodes } from "./roles.ts";

type Next = "scout" | "planner" | "writer" | "editor" | "reviewer" | "approval" | "publisher" | Send[];

const researchers = (state: TeamState): Next =>
  assignments(state).map((assignment) => new Send("researcher", assignment));

/** Towards the next draft: by way of the research, if there are questions for it. */
function toWork(state: TeamState): Next {
  if (state.route !== "researched" || openQuestions(state).length === 0) return "writer";
  return state.web ? "scout" : researchers(state);
}

const toPublisher = ({ run }: TeamState): Next => (run.pause ? "approval" : "publisher");

function afterRouter({ route, web }: TeamState): Next {
  if (route === "direct") return "writer";
  return route === "researched" && web ? "scout" : "planner";
}

const afterScout = (state: TeamState): Next => (state.plan ? researchers(state) : "planner");

function afterPlanner(state: TeamState): Next {
  if (state.route === "researched" && !state.plan?.parts.length) return "publisher";
  return state.run.pause ? "approval" : toWork(state);
}

function afterWriter(state: TeamState): Next {
  const { route, revisions, drafts } = state;
  if (route === "direct" || route === "planned" || bodyOf(drafts.at(-1)?.blocks ?? []).length === 0)
    return toPublisher(state);
  // A revision is narrow, so the editor doesn't go over the whole text again.
  return route === "researched" && revisions === 0 ? "editor" : "reviewer";
}

const afterReviewer = (state: TeamState): Next => (state.feedback.at(-1)?.final ? toPublisher(state) : toWork(state));

function afterApproval(state: TeamState): Next {
  if (state.decision === "reject") return "publisher";
  if (state.drafts.length === 0) return state.decision === "approve" ? toWork(state) : "planner";
  return state.decision === "approve" ? "publisher" : toWork(state);
}

/** Typed loosely, or LangGraph would have callers give every key, the optional ones too. */
const context: ZodObject = TeamContext;

export function buildTeam(services: Services) {
  const nodes = teamNodes(services);
  return new StateGraph({ state: TeamAnnotation, input: TeamInput, output: Result, context })
    .addNode("router", nodes.router)
    .addNode("scout", nodes.scout)
    .addNode("planner", nodes.planner)
    .addNode("researcher", nodes.researcher)
    .addNode("writer", nodes.writer)
    .addNode("editor", nodes.editor)
    .addNode("reviewer", nodes.reviewer)
    .addNode("approval", nodes.approval)
    .addNode("publisher", nodes.publisher)
    .addEdge(START, "router")
    .addConditionalEdges("router", afterRouter, ["scout", "planner", "writer"])
    .addConditionalEdges("scout", afterScout, ["planner", "researcher"])
    .addConditionalEdges("planner", afterPlanner, ["scout", "researcher", "writer", "approval", "publisher"])
    .addEdge("researcher", "writer")
    .addConditionalEdges("writer", afterWriter, ["editor", "reviewer", "approval", "publisher"])
    .addEdge("editor", "reviewer")
    .addConditionalEdges("reviewer", afterReviewer, ["scout", "researcher", "writer", "approval", "publisher"])
    .addConditionalEdges("approval", afterApproval, ["scout", "planner", "researcher", "writer", "publisher"])
    .addEdge("publisher", END)
    .compile({ name: "copydesk" })
    .withConfig({ recursionLimit: 14 + 4 * MAX_REVISIONS });
}

/** For Studio. It has no checkpointer, because the server brings its own. */
export const graph = buildTeam(servedServices());
