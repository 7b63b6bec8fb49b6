// node examples/own-instructions.js [model]     for instance: node examples/own-instructions.js openai:
// Gives the editor a house style. It takes a chat model in large steps: otherwise code does the editor's job.
import { fileURLToPath } from "node:url";
import { write } from "copydesk";

const result = await write({
  task: "When were the Voyager probes launched?",
  sources: [fileURLToPath(new URL("sources", import.meta.url))],
  model: process.argv[2],
  // Leave out {default} to replace the built-in instructions. Whatever the editor changes is checked all the same.
  instructions: { editor: "{default}\n\nHouse style: use the active voice, and no sentence over 20 words." },
});

console.log(result.final_output);
console.log(`${result.status}: ${result.summary}`);
