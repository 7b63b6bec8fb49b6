import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { search } from "../app/index.ts";
import { percent } from "./parts.ts";

const Question = z.object({ question: z.string(), file: z.string(), passage_start: z.string() });
type Question = z.infer<typeof Question>;

const squeezed = (text: string): string => text.normalize("NFKC").replace(/[^\p{L}\p{N}]/gu, "");

const questionsIn = (folder: string, limit: number): Question[] => {
  const all = readFileSync(join(folder, "questions.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => Question.parse(JSON.parse(line)));
  return all.filter((_, at) => at % Math.max(1, Math.round(all.length / limit)) === 0);
};

/** A long paragraph is cut into several passages. Each of them is the right one, as the whole would be. */
function isRight(
  folder: string,
  { file, passage_start }: Question,
  { source, text }: { source: string; text: string },
): boolean {
  if (basename(source) !== file) return false;
  const paragraphs = readFileSync(join(folder, "corpus", file), "utf8")
    .split("\n\n")
    .map(squeezed);
  const right = paragraphs.filter((paragraph) => paragraph.startsWith(squeezed(passage_start)));
  return (
    squeezed(text).includes(squeezed(passage_start)) ||
    right.some((paragraph) => paragraph.includes(squeezed(text).slice(0, 80)))
  );
}

async function measure(folder: string, limit: number, model?: string): Promise<object> {
  const questions = questionsIn(folder, limit);
  const find = (query: string) => search({ query, sources: [join(folder, "corpus")], limit: 5, model });
  await find("index and load");
  const counts = { first: 0, five: 0, uncovered: 0 };
  const started = performance.now();
  for (const question of questions) {
    const { passages, covered } = await find(question.question);
    const rank = passages.findIndex((passage) => isRight(folder, question, passage));
    counts.first += Number(rank === 0);
    counts.five += Number(rank >= 0);
    counts.uncovered += Number(!covered);
  }
  const share = (count: number): number => percent(count / questions.length);
  const seconds = Number(((performance.now() - started) / 1000 / questions.length).toFixed(2));
  return {
    questions: questions.length,
    first: share(counts.first),
    "first five": share(counts.five),
    "called uncovered": share(counts.uncovered),
    seconds,
  };
}

/** Search through the public `search()`: in English with and without the reranker, and in each other language. */
export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { limit: { type: "string" } } });
  const [data = ""] = positionals;
  const limit = Number(values.limit ?? Infinity);
  const rows: Record<string, object> = {
    en: await measure(data, limit),
    "en, keyword only": await measure(data, limit, "none"),
  };
  for (const language of readdirSync(join(data, "multilingual")))
    rows[language] = await measure(join(data, "multilingual", language), limit);
  console.table(rows);

  const files = readdirSync(join(data, "corpus"));
  const questions = questionsIn(data, limit);
  let covered = 0;
  for (const { question: query, file } of questions) {
    const sources = files.filter((name) => name !== file).map((name) => join(data, "corpus", name));
    covered += Number((await search({ query, sources, limit: 1 })).covered);
  }
  console.log(`Called covered with their article taken away: ${percent(covered / questions.length)}%`);
}
