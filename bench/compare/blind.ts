import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shuffled } from "../../src/hash.ts";

/** A sentence or an article, under an id that doesn't tell who wrote it. */
export interface Item {
  id: string;
  task: string;
  text: string;
}

/** What a blind reader needs: sentences.jsonl to label, and each task's articles to rank. */
export function writeBlindCopy(folder: string, sentences: readonly Item[], articles: readonly Item[]): void {
  mkdirSync(folder, { recursive: true });
  const rows = shuffled([...new Map(sentences.map((each) => [each.id, each])).values()], "blind");
  writeFileSync(join(folder, "sentences.jsonl"), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  for (const { id, task, text } of shuffled(articles, "blind")) {
    mkdirSync(join(folder, task), { recursive: true });
    writeFileSync(join(folder, task, `${id}.md`), text);
  }
}
