// A direct call: one agent asks another, and waits. Run it with: node examples/agents/direct-call.js
import { callAgent, registerAgent } from "copydesk";
import { z } from "zod";

const model = process.argv[2] ?? "none";

registerAgent("briefer", {
  input: z.object({ question: z.string() }),
  async handler({ question }, { signal }) {
    const result = await callAgent(
      "team",
      { task: question, sources: ["examples/sources"], words: 60, model },
      { signal },
    );
    return { brief: result.final_output, status: result.status };
  },
});

const { brief, status } = await callAgent("briefer", { question: "How are the Voyager probes powered?" });
console.log(`${brief}\n${status}`);
