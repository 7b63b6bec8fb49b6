// What `check` costs in tokens and time, with a stand-in as judge.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "../app/index.ts";
import { splitSentences } from "../src/text/sentences.ts";
import { countWords } from "../src/text/words.ts";
import { tokenCost } from "./parts.ts";
import { isPlain, reworded, startStandIn, tokensOf } from "./stand-in.ts";

/** A text of some length that rewords the sentences of a source, in their order. */
function textFrom(source: string, words: number): string {
  const all = source
    .split("\n")
    .flatMap((line) => splitSentences(line))
    .map(({ text }) => text);
  const plain = all.filter((text) => isPlain(text));
  const step = countWords(plain.map(reworded).join(" ")) / words;
  const chosen = plain.filter((_, at) => Math.floor(at / step) > Math.floor((at - 1) / step));
  return chosen.map(reworded).join("\n\n");
}

export async function run([folder = ""]: string[]): Promise<void> {
  const articles = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const whole = articles.join("\n\n");
  const model = await startStandIn(0);
  Object.assign(process.env, { COPYDESK_COMPATIBLE_URL: model.url, COPYDESK_WINDOW: "200000" });
  const rows = [];
  try {
    for (const [words, tokens] of [
      [2000, 20_000],
      [20_000, 60_000],
      [20_000, tokensOf(whole)],
    ] as const) {
      const source = whole.slice(0, 4 * tokens);
      const text = textFrom(source, words);
      const started = performance.now();
      const { usage, status } = await check({
        text,
        sources: [{ name: "source.md", text: source }],
        model: "compatible:stand-in",
      });
      const seconds = Math.round(performance.now() - started) / 1000;
      const both = tokensOf(text) + tokensOf(source);
      rows.push({
        words: countWords(text),
        source: tokens,
        status,
        calls: usage.calls,
        cost: Math.round(tokenCost(usage)),
        "times both": (tokenCost(usage) / both).toFixed(2),
        seconds,
      });
    }
  } finally {
    model.close();
  }
  console.table(rows);
}
