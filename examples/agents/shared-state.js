// Shared state: the ideator and the team as two steps of one graph. Run it with: node examples/agents/shared-state.js
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { callAgent } from "copydesk";
import { team } from "copydesk/graphs";

const model = process.argv[2] ?? "none";
const State = Annotation.Root({ sources: Annotation, task: Annotation, final_output: Annotation });

const graph = new StateGraph(State)
  .addNode("choose", async ({ sources }) => {
    const { ideas } = await callAgent("ideator", { sources, count: 1, model });
    return { task: ideas[0].topic };
  })
  // The team reads `task` and `sources` from the state, and leaves `final_output` there.
  .addNode("team", team)
  .addEdge(START, "choose")
  .addEdge("choose", "team")
  .compile();

const { final_output } = await graph.invoke({ sources: ["examples/sources"] }, { context: { model } });
console.log(final_output);
