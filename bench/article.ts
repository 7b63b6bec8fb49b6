import { write } from "../app/index.ts";
import { countWords } from "../src/text/words.ts";
import { peakGigabytes } from "./parts.ts";

/** Writes one article, and prints each reworded sentence over its evidence for a reader to compare. */
export async function run([source = "", task = "", model = "local:"]: string[]): Promise<void> {
  const { final_output, sentences, removed, usage } = await write({ task, sources: [source], model });
  const body = sentences.filter(({ evidence }) => evidence.length > 0);
  const reworded = body.filter(({ text, evidence }) => !evidence.some(({ quote }) => quote.endsWith(text)));

  console.log(final_output);
  for (const { text, evidence } of reworded)
    console.log(`text:   ${text}\nsource: ${evidence.map(({ quote }) => quote).join(" ")}\n`);
  console.table({
    words: body.reduce((sum, { text }) => sum + countWords(text), 0),
    sentences: body.length,
    quotations: body.length - reworded.length,
    removed: removed.length,
    calls: usage.calls,
    seconds: Math.round(process.uptime()),
    "peak GB": peakGigabytes(),
  });
}
