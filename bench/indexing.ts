import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { search } from "../app/index.ts";
import { peakGigabytes } from "./parts.ts";

const PER_FILE = 50;

/** Each figure comes from a process of its own, so that memory and warm caches don't carry over. */
function timed(folder: string): { seconds: number; "peak MB": number } {
  return JSON.parse(
    execFileSync(process.execPath, [...process.execArgv, process.argv[1] ?? "", "indexing", "--once", folder], {
      encoding: "utf8",
    }),
  );
}

/** Indexes 5,000 and 50,000 passages, made by numbering the paragraphs of a folder of Markdown articles, with no model. */
export async function run([corpus = "", folder = ""]: string[]): Promise<void> {
  if (corpus === "--once") {
    process.env.COPYDESK_HOME = `${folder}-home`;
    const started = performance.now();
    await search({ query: "river trade", sources: [folder], model: "none" });
    console.log(
      JSON.stringify({
        seconds: Number(((performance.now() - started) / 1000).toFixed(1)),
        "peak MB": Math.round(peakGigabytes() * 1000),
      }),
    );
    return;
  }
  const paragraphs = readdirSync(corpus)
    .flatMap((name) => readFileSync(join(corpus, name), "utf8").split("\n\n"))
    .filter(({ length }) => length > 300 && length < 1300);
  const rows: Record<string, object> = {};
  for (const passages of [5000, 50_000]) {
    const made = join(process.env.COPYDESK_HOME ?? "", String(passages));
    mkdirSync(made);
    for (let first = 0; first < passages; first += PER_FILE) {
      const texts = Array.from(
        { length: PER_FILE },
        (_, at) => `Entry ${first + at}: ${paragraphs[(first + at) % paragraphs.length]}`,
      );
      writeFileSync(join(made, `${first}.md`), texts.join("\n\n"));
    }
    rows[`${passages}, first time`] = timed(made);
    rows[`${passages}, unchanged`] = timed(made);
    appendFileSync(join(made, "0.md"), "\n\nOne more line.");
    rows[`${passages}, one file changed`] = timed(made);
  }
  console.table(rows);
}
