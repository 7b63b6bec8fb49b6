// How much time the team adds to its model's, with a stand-in of fixed delay as writer and judge.
import { write } from "../app/index.ts";
import { countWords } from "../src/text/words.ts";
import { callsInSequence, startStandIn } from "./stand-in.ts";

const TASK = "What caused the 1973 oil crisis, and what followed?";

export async function run([source = "", delay = "2000"]: string[]): Promise<void> {
  const model = await startStandIn(0);
  process.env.COPYDESK_COMPATIBLE_URL = model.url;
  const options = { sources: [source], model: "compatible:stand-in" };
  try {
    // Start-up: the code and the index.
    await write({ ...options, task: "How does a steam engine work?", words: 50 });
    for (const words of [300, 3000]) {
      Object.assign(model, { delay: Number(delay), calls: [] });
      const started = performance.now();
      const { final_output } = await write({
        ...options,
        task: words === 300 ? TASK : "How does the immune system protect the body?",
        words,
      });
      const milliseconds = performance.now() - started;
      const inSequence = callsInSequence(model);
      const ratio = (milliseconds / (inSequence * model.delay)).toFixed(2);
      console.log(
        `${words} words (${countWords(final_output)} written): ${model.calls.length} calls, ${inSequence} in sequence, ${(milliseconds / 1000).toFixed(1)} s, ${ratio} times their delay`,
      );
    }
  } finally {
    model.close();
  }
}
