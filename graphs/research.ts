import { END, Send, START, StateGraph } from "@langchain/langgraph";
import type { Runtime } from "../src/events.ts";
import { needsConsent } from "../src/research/cost.ts";
import type { Assignment } from "../src/team/assignments.ts";
import { briefResearchers, withFindings } from "../src/team/research.ts";
import { ResearchAnnotation, type ResearchNode, type ResearchState, type TeamNode, type TeamState } from "./state.ts";

export interface ResearchCast {
  planner: ResearchNode;
  replanner: ResearchNode;
  scout: ResearchNode;
  tabulator: ResearchNode;
  reader: ResearchNode<Assignment>;
  /** Shares the open questions out among parallel readers. */
  assign(state: ResearchState): Assignment[];
}

type Next = "planner" | "replanner" | "scout" | "tabulator" | typeof END | Send[];

/** All that comes before a draft: the plan, the web, and the reading. With short sources it calls no model. */
export function buildResearch({ planner, replanner, scout, tabulator, reader, assign }: ResearchCast) {
  const readers = (state: ResearchState): Send[] => assign(state).map((assignment) => new Send("reader", assignment));

  function toReading(state: ResearchState): Next {
    const { run, plan, purpose, mayRead, hasConsent, questions } = state;
    if (!mayRead || questions.length === 0 || (needsConsent(run, plan?.estimate) && !hasConsent)) return END;
    if (plan?.reading === "each" && (purpose === "plan" || purpose === "read")) return "tabulator";
    return state.web ? "scout" : readers(state);
  }

  function begin(state: ResearchState): Next {
    if (state.purpose === "plan") return state.web && !state.plan ? "scout" : "planner";
    return state.purpose === "request" ? "replanner" : toReading(state);
  }

  const afterScout = (state: ResearchState): Next => (state.plan ? readers(state) : "planner");

  return new StateGraph(ResearchAnnotation)
    .addNode("planner", planner)
    .addNode("replanner", replanner)
    .addNode("scout", scout)
    .addNode("tabulator", tabulator)
    .addNode("reader", reader)
    .addConditionalEdges(START, begin, ["planner", "replanner", "scout", "tabulator", "reader", END])
    .addConditionalEdges("planner", toReading, ["scout", "tabulator", "reader", END])
    .addConditionalEdges("replanner", toReading, ["scout", "reader", END])
    .addConditionalEdges("scout", afterScout, ["planner", "reader"])
    .addConditionalEdges("tabulator", readers, ["reader"])
    .addEdge("reader", END)
    .compile({ name: "research" });
}

/** The team's researcher: it briefs the subgraph, and adds what that finds to the team's state. */
export const researcherNode =
  (research: ReturnType<typeof buildResearch>): TeamNode =>
  async (state: TeamState, _: Runtime) =>
    withFindings(state, await research.invoke(briefResearchers(state)));
