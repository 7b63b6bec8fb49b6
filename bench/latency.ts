// How much time the team adds to its model's, with a stand-in of fixed delay as writer and judge.
import { write } from "../app/index.ts";
import { countWords } from "../src/text/words.ts";
import { callsInSequence, startStandIn } from "./stand-in.ts";

const MODEL = "compatible:stand-in";

export async function run([folder = "", delay = "2000"]: string[]): Promise<void> {
  const model = await startStandIn(0);
  Object.assign(process.env, { COPYDESK_COMPATIBLE_URL: model.url, COPYDESK_WINDOW: "128000" });
  const requests = [
    // This one also loads the readers of PDF and Word, and reads its files. The others find theirs read.
    { task: "What did the Voyager probes discover?", sources: ["examples/sources"], words: 300 },
    { task: "What do the Voyager probes carry?", sources: ["examples/sources"], words: 300 },
    { task: "What caused the 1973 oil crisis, and what followed?", sources: [folder], words: 300 },
    { task: "How does the immune system protect the body?", sources: [folder], words: 3000 },
  ];
  try {
    // Start-up: the code and the index.
    await write({ task: "How does a steam engine work?", sources: [folder], words: 50, model: MODEL });
    for (const request of requests) {
      Object.assign(model, { delay: Number(delay), calls: [] });
      const started = performance.now();
      const { final_output } = await write({ ...request, model: MODEL });
      const milliseconds = performance.now() - started;
      const inSequence = callsInSequence(model);
      const ratio = (milliseconds / (inSequence * model.delay)).toFixed(2);
      console.log(
        `${request.sources}, ${request.words} words (${countWords(final_output)} written): ${model.calls.length} calls, ${inSequence} in sequence, ${(milliseconds / 1000).toFixed(1)} s, ${ratio} times their delay`,
      );
    }
  } finally {
    model.close();
  }
}
