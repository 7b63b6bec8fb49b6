// Scores a folder that has tasks.json, and a folder of articles for each way of writing.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { read } from "../../app/index.ts";
import { withoutCitations } from "../../app/langsmith/citations.ts";
import { statementsIn } from "../../src/check/subject.ts";
import { hashOf, shuffled } from "../../src/hash.ts";
import { findFiles } from "../../src/sources/files.ts";
import { countWords, shareIn, stemsOf, wordsOf } from "../../src/sources/words.ts";
import type { Cost, Task } from "./tasks.ts";

/** The share of its words past which a sentence repeats an earlier one. */
const REPEATS = 0.8;

/** Words alone, without articles, as SQuAD compares answers. */
const bare = (text: string): string =>
  ` ${wordsOf(text.toLowerCase())
    .filter((word) => !/^(?:a|an|the)$/.test(word))
    .join(" ")} `;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);
const percent = (part: number, whole: number): number | string =>
  whole > 0 ? Math.round((1000 * part) / whole) / 10 : "";

/** Citations and quotation marks are left out, so that a blind reader can't tell whose sentence it is by them. */
const sentencesOf = (text: string): string[] =>
  statementsIn({ file: "", path: null, format: "markdown", text: withoutCitations(text) })
    .filter(({ kind }) => kind !== "heading")
    .map(({ text }) => text.replace(/^“(.*)”$/, "$1"));

const idOf = (task: Task, sentence: string): string => hashOf(task.name, sentence).slice(0, 8);

async function textOfSources(source: string): Promise<string> {
  const texts: string[] = [];
  for (const file of (await findFiles([source], { roots: undefined })).files)
    texts.push((await read({ source: file })).text);
  return bare(texts.join(" "));
}

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: { blind: { type: "string" } }, allowPositionals: true });
  const [out = "."] = positionals;
  const jsonIn = (...path: string[]) =>
    existsSync(join(out, ...path)) ? JSON.parse(readFileSync(join(out, ...path), "utf8")) : undefined;
  const tasks: Task[] | undefined = jsonIn("tasks.json");
  if (!tasks) throw new Error(`${out} has no tasks.json. \`npm run bench -- compare\` writes it.`);
  /** By sentence id: a blind reader's verdict. */
  const labels: Record<string, "supported" | "unsupported" | "no_claim"> = jsonIn("labels.json") ?? {};
  const sources = new Map<string, string>();
  for (const { source } of tasks) if (!sources.has(source)) sources.set(source, await textOfSources(source));

  const table: Record<string, object> = {};
  const unread = new Map<string, object>();
  for (const way of readdirSync(out).filter((name) => statSync(join(out, name)).isDirectory())) {
    const articles = tasks
      .filter(({ name }) => existsSync(join(out, way, `${name}.md`)))
      .map((task) => {
        const texts = sentencesOf(readFileSync(join(out, way, `${task.name}.md`), "utf8"));
        const sentences = texts.map((text, at) => ({
          text,
          label: labels[idOf(task, text)],
          quoted: sources.get(task.source)?.includes(bare(text)),
          repeats: texts.slice(0, at).some((earlier) => shareIn(stemsOf(text), stemsOf(earlier)) >= REPEATS),
        }));
        for (const { text, label } of sentences)
          if (!label) unread.set(idOf(task, text), { id: idOf(task, text), task: task.name, text });
        const cost: Partial<Cost> = jsonIn(way, `${task.name}.json`) ?? {};
        return {
          sentences,
          cost,
          asked: task.answers.length,
          answered: task.answers.filter((answer) => bare(texts.join(" ")).includes(bare(answer))).length,
        };
      });
    if (articles.length === 0) continue;
    const all = articles.flatMap(({ sentences }) => sentences);
    const claims = all.filter(({ label }) => label && label !== "no_claim");
    const supported = claims.filter(({ label }) => label === "supported");
    const own = <T extends { quoted?: boolean }>(sentences: T[]): T[] => sentences.filter(({ quoted }) => !quoted);
    const total = (key: keyof Cost): number => sum(articles.map(({ cost }) => cost[key] ?? 0));
    const each = (count: number): number => Math.round(count / articles.length);
    table[way] = {
      articles: articles.length,
      words: each(sum(all.map(({ text }) => countWords(text)))),
      "answers %": percent(sum(articles.map(({ answered }) => answered)), sum(articles.map(({ asked }) => asked))),
      "supported %": percent(supported.length, claims.length),
      "of own %": percent(own(supported).length, own(claims).length),
      "quoted %": percent(all.length - own(all).length, all.length),
      "repeats %": percent(all.filter(({ repeats }) => repeats).length, all.length),
      calls: each(total("calls")),
      "in sequence": each(total("in_sequence")),
      tokens: each(total("tokens")),
      // Saying a true thing twice earns nothing.
      "per supported":
        supported.length > 0 ? Math.round(total("tokens") / supported.filter(({ repeats }) => !repeats).length) : "",
      seconds: each(total("seconds")),
    };
  }
  console.table(table);
  if (values.blind)
    writeFileSync(
      values.blind,
      shuffled([...unread.values()], "blind")
        .map((row) => `${JSON.stringify(row)}\n`)
        .join(""),
    );
  if (unread.size > 0)
    console.log(
      `${unread.size} sentences have no entry in labels.json. --blind FILE lists them, shuffled, for a reader.`,
    );
}
