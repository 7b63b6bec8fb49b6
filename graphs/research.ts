import { END, Send, START, StateGraph } from "@langchain/langgraph";
import type { Runtime } from "../src/events.ts";
import type { Assignment } from "../src/team/assignments.ts";
import { briefResearchers, withFindings } from "../src/team/research.ts";
import { ResearchAnnotation, type ResearchNode, type ResearchState, type TeamNode, type TeamState } from "./state.ts";

export interface ResearchCast {
  planner: ResearchNode;
  replanner: ResearchNode;
  scout: ResearchNode;
  reader: ResearchNode<Assignment>;
  /** Shares the open questions out among parallel readers. */
  assign(state: ResearchState): Assignment[];
}

type Next = "planner" | "replanner" | "scout" | typeof END | Send[];

/** All that comes before a draft: the plan, the web, and the reading. With short sources it calls no model. */
export function buildResearch({ planner, replanner, scout, reader, assign }: ResearchCast) {
  const readers = (state: ResearchState): Send[] => assign(state).map((assignment) => new Send("reader", assignment));

  function toReading(state: ResearchState): Next {
    if (!state.mayRead || state.questions.length === 0) return END;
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
    .addNode("reader", reader)
    .addConditionalEdges(START, begin, ["planner", "replanner", "scout", "reader", END])
    .addConditionalEdges("planner", toReading, ["scout", "reader", END])
    .addConditionalEdges("replanner", toReading, ["scout", "reader", END])
    .addConditionalEdges("scout", afterScout, ["planner", "reader"])
    .addEdge("reader", END)
    .compile({ name: "research" });
}

/** The team's researcher: it briefs the subgraph, and adds what that finds to the team's state. */
export const researcherNode =
  (research: ReturnType<typeof buildResearch>): TeamNode =>
  async (state: TeamState, _: Runtime) =>
    withFindings(state, await research.invoke(briefResearchers(state)));
