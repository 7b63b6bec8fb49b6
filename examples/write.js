// node examples/write.js [model]     for instance: node examples/write.js none
import { fileURLToPath } from "node:url";
import { write } from "copydesk";

const result = await write({
  task: "What is on the Voyager golden record?",
  sources: [fileURLToPath(new URL("sources", import.meta.url))],
  words: 120,
  model: process.argv[2],
  onEvent: (event) => event.type === "working" && console.error(`${event.role}: ${event.on}`),
});

console.log(result.final_output);
for (const { text, verdict, evidence } of result.sentences) {
  console.log(`${verdict}: ${text}`);
  for (const { location, quote } of evidence) console.log(`    ${location}: ${quote}`);
}
console.log(`\n${result.status}: ${result.summary}`);
