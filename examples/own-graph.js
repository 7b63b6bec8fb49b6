// node examples/own-graph.js [model]     for instance: node examples/own-graph.js none
// The team as one node of a newsletter's graph. It reads only below COPYDESK_ROOTS, by default the working folder.
import { fileURLToPath } from "node:url";
import { Annotation, Command, END, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { team } from "copydesk/graphs";

const sources = fileURLToPath(new URL("sources", import.meta.url));
process.env.COPYDESK_ROOTS ??= sources;

const Newsletter = Annotation.Root({
  topic: Annotation(),
  // The team reads these,
  task: Annotation(),
  sources: Annotation(),
  // and writes these. Any other key of its input or its result can be shared in the same way.
  status: Annotation(),
  final_output: Annotation(),
  letter: Annotation(),
});

const newsletter = new StateGraph(Newsletter)
  .addNode("assign", ({ topic }) => ({ task: `What is on ${topic}?`, sources: [sources] }))
  .addNode("team", team)
  .addNode("layout", ({ status, final_output }) => ({ letter: `Dear reader,\n\n${final_output}\nStatus: ${status}` }))
  .addEdge(START, "assign")
  .addEdge("assign", "team")
  .addConditionalEdges("team", ({ final_output }) => (final_output ? "layout" : END))
  .addEdge("layout", END)
  .compile({ checkpointer: new MemorySaver() });

// The team inherits the context and the checkpointer, and its pauses are this graph's interrupts.
const thread = { configurable: { thread_id: "weekly" } };
const context = { model: process.argv[2], pause: true };
let state = await newsletter.invoke({ topic: "the Voyager golden record" }, { ...thread, context });
while (state.__interrupt__) {
  console.error(`Approving the ${state.__interrupt__[0].value.awaiting}.`);
  state = await newsletter.invoke(new Command({ resume: "approve" }), thread);
}
console.log(state.letter ?? `Nothing to send: ${state.status}`);
