import { END, Send, START, StateGraph } from "@langchain/langgraph";
import { GraphInput } from "../src/change.ts";
import { bodyOf } from "../src/document/draft.ts";
import { MAX_REVISIONS, TeamContext } from "../src/options.ts";
import { Result } from "../src/result.ts";
import { type Services, servedServices } from "../src/services.ts";
import { assignments, openQuestions, TeamAnnotation, type TeamState } from "../src/team/state.ts";
import { contextForm, inputForm } from "./forms.ts";
import { teamNodes } from "./roles.ts";

type Next = "scout" | "planner" | "replanner" | "writer" | "editor" | "reviewer" | "approval" | "publisher" | Send[];

const researchers = (state: TeamState): Next =>
  assignments(state).map((assignment) => new Send("researcher", assignment));

/** Towards the next draft: by way of the research, if there are questions for it. */
function toWork(state: TeamState): Next {
  if (state.route !== "researched" || openQuestions(state).length === 0) return "writer";
  return state.web ? "scout" : researchers(state);
}

const toPublisher = ({ run }: TeamState): Next => (run.pause ? "approval" : "publisher");

const toReviewer = (state: TeamState): Next =>
  state.route === "direct" || state.route === "planned" ? toPublisher(state) : "reviewer";

/** A person has asked for a change to the draft. */
const toChange = ({ route }: TeamState): Next => (route === "researched" ? "replanner" : "writer");

function afterRouter(state: TeamState): Next {
  const { route, web, revising, feedback, outline } = state;
  if (revising) return feedback.length > 0 ? toChange(state) : toReviewer(state);
  if (route === "direct" && !outline) return "writer";
  return route === "researched" && web ? "scout" : "planner";
}

const afterScout = (state: TeamState): Next => (state.plan ? researchers(state) : "planner");

function afterPlanner(state: TeamState): Next {
  if (state.route === "researched" && !state.plan?.parts.length) return "publisher";
  return state.run.pause && state.decision !== "approve" ? "approval" : toWork(state);
}

function afterWriter(state: TeamState): Next {
  const { route, revisions, drafts } = state;
  if (bodyOf(drafts.at(-1)?.blocks ?? []).length === 0) return toPublisher(state);
  // A revision is narrow, so the editor doesn't go over the whole text again.
  return route === "researched" && revisions === 0 ? "editor" : toReviewer(state);
}

const afterReviewer = (state: TeamState): Next => (state.feedback.at(-1)?.final ? toPublisher(state) : toWork(state));

function afterApproval(state: TeamState): Next {
  if (state.decision === "reject") return "publisher";
  if (state.drafts.length === 0) return state.decision === "approve" && state.plan ? toWork(state) : "planner";
  return state.decision === "approve" ? "publisher" : toChange(state);
}

export function buildTeam(services: Services) {
  const nodes = teamNodes(services);
  return new StateGraph({
    state: TeamAnnotation,
    input: inputForm(GraphInput),
    output: Result,
    context: contextForm(TeamContext),
  })
    .addNode("router", nodes.router)
    .addNode("scout", nodes.scout)
    .addNode("planner", nodes.planner)
    .addNode("replanner", nodes.replanner)
    .addNode("researcher", nodes.researcher)
    .addNode("writer", nodes.writer)
    .addNode("editor", nodes.editor)
    .addNode("reviewer", nodes.reviewer)
    .addNode("approval", nodes.approval)
    .addNode("publisher", nodes.publisher)
    .addEdge(START, "router")
    .addConditionalEdges("router", afterRouter, [
      "scout",
      "planner",
      "replanner",
      "writer",
      "reviewer",
      "approval",
      "publisher",
    ])
    .addConditionalEdges("scout", afterScout, ["planner", "researcher"])
    .addConditionalEdges("planner", afterPlanner, ["scout", "researcher", "writer", "approval", "publisher"])
    .addConditionalEdges("replanner", toWork, ["scout", "researcher", "writer"])
    .addEdge("researcher", "writer")
    .addConditionalEdges("writer", afterWriter, ["editor", "reviewer", "approval", "publisher"])
    .addEdge("editor", "reviewer")
    .addConditionalEdges("reviewer", afterReviewer, ["scout", "researcher", "writer", "approval", "publisher"])
    .addConditionalEdges("approval", afterApproval, [
      "scout",
      "planner",
      "replanner",
      "researcher",
      "writer",
      "publisher",
    ])
    .addEdge("publisher", END)
    .compile({ name: "copydesk" })
    .withConfig({ recursionLimit: 16 + 4 * MAX_REVISIONS });
}

/** For Studio. It has no checkpointer, because the server brings its own. */
export const graph = buildTeam(servedServices());
