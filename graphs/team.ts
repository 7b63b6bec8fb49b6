import { END, START, StateGraph } from "@langchain/langgraph";
import { GraphInput } from "../src/change.ts";
import { bodyOf } from "../src/document/draft.ts";
import { MAX_REVISIONS, TeamContext } from "../src/options.ts";
import { needsConsent } from "../src/research/cost.ts";
import { Result } from "../src/result.ts";
import { type Services, servedServices } from "../src/services.ts";
import { currentDraft, isAsWritten, isReviewed } from "../src/team/drafts.ts";
import { contextForm, inputForm } from "./forms.ts";
import { buildResearch, researcherNode } from "./research.ts";
import { castTeam } from "./roles.ts";
import { TeamAnnotation, type TeamState } from "./state.ts";

/** A draft of no more sentences is not worth an editor's call. */
const A_FEW_SENTENCES = 4;

function afterRouter({ route, outline, revising, feedback }: TeamState): "researcher" | "writer" | "reviewer" {
  // A person's own edits only need checking.
  if (revising && feedback.length === 0) return "reviewer";
  return route === "direct" && !outline ? "writer" : "researcher";
}

function afterResearcher({ run, plan, drafts, decision }: TeamState): "approval" | "writer" {
  const hasNewPlan = drafts.length === 0 && decision !== "approve" && Boolean(plan?.parts.length);
  return (run.pause || needsConsent(run, plan?.estimate)) && hasNewPlan ? "approval" : "writer";
}

/**
 * The editor reads a first draft beside its sources. One that the user has given a model or instructions reads any, and
 * a draft that code put together is always tidied, which takes no call.
 */
function needsEditing(state: TeamState): boolean {
  const { route, revisions, run } = state;
  if (route !== "researched" || revisions > 0) return false;
  const isAskedFor = "editor" in run.models || "editor" in run.instructions;
  return isAskedFor || !isAsWritten(state) || bodyOf(currentDraft(state)).length > A_FEW_SENTENCES;
}

function afterWriter(state: TeamState): "researcher" | "editor" | "reviewer" | "publisher" {
  // The sources turned out too long for the account to take at once.
  if (state.drafts.length === 0) return "researcher";
  if (bodyOf(currentDraft(state)).length === 0) return "publisher";
  if (state.drafts.at(-1)?.declines && !state.run.pause && state.drafts.at(-2)?.by !== "person") return "publisher";
  if (needsEditing(state)) return "editor";
  return isReviewed(state) || state.run.pause ? "reviewer" : "publisher";
}

function afterReviewer({ run, feedback }: TeamState): "researcher" | "writer" | "approval" | "publisher" {
  const last = feedback.at(-1);
  if (last && !last.final) return last.questions.length > 0 ? "researcher" : "writer";
  return run.pause ? "approval" : "publisher";
}

function afterApproval({ decision, drafts }: TeamState): "researcher" | "publisher" {
  const isDone = decision === "reject" || (decision === "approve" && drafts.length > 0);
  return isDone ? "publisher" : "researcher";
}

export function buildTeam(services: Services) {
  const cast = castTeam(services);
  const research = buildResearch(cast.research);
  return new StateGraph({
    state: TeamAnnotation,
    input: inputForm(GraphInput),
    output: Result,
    context: contextForm(TeamContext),
  })
    .addNode("router", cast.router)
    .addNode("researcher", researcherNode(research), { subgraphs: [research] })
    .addNode("writer", cast.writer)
    .addNode("editor", cast.editor)
    .addNode("reviewer", cast.reviewer)
    .addNode("approval", cast.approval)
    .addNode("publisher", cast.publisher)
    .addEdge(START, "router")
    .addConditionalEdges("router", afterRouter, ["researcher", "writer", "reviewer"])
    .addConditionalEdges("researcher", afterResearcher, ["writer", "approval"])
    .addConditionalEdges("writer", afterWriter, ["editor", "reviewer", "researcher", "publisher"])
    .addEdge("editor", "reviewer")
    .addConditionalEdges("reviewer", afterReviewer, ["writer", "researcher", "approval", "publisher"])
    .addConditionalEdges("approval", afterApproval, ["researcher", "publisher"])
    .addEdge("publisher", END)
    .compile({ name: "copydesk" })
    .withConfig({ recursionLimit: 16 + 3 * MAX_REVISIONS });
}

/** For Studio. It has no checkpointer, because the server brings its own. */
export const graph = buildTeam(servedServices());
