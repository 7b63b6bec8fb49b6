// Scores a folder that has tasks.json, and a folder of articles for each way of writing.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { read } from "../../app/index.ts";
import { withoutCitations } from "../../app/langsmith/citations.ts";
import { statementsIn } from "../../src/document/given/given-text.ts";
import type { Statement } from "../../src/document/given/statements.ts";
import { hashOf } from "../../src/hash.ts";
import { createServices } from "../../src/services.ts";
import { findFiles } from "../../src/sources/files.ts";
import { countWords, shareIn, stemsOf, wordsOf } from "../../src/text/words.ts";
import { jsonIn, sum } from "../parts.ts";
import { type Item, writeBlindCopy } from "./blind.ts";
import { secondJudge } from "./second-judge.ts";
import type { Cost, Task } from "./tasks.ts";

/** The share of its words past which a sentence repeats an earlier one. */
const REPEATS = 0.8;

interface Sentence extends Item {
  statement: Statement;
  quoted: boolean;
  repeats: boolean;
}

interface Article extends Item {
  source: string;
  sentences: Sentence[];
  cost: Partial<Cost>;
  /** For each known answer, whether the article gives it. */
  answers: boolean[];
}

/** By the id of a sentence or an article. Each is a JSON file of that name in the folder. */
interface Opinions {
  labels: Record<string, "supported" | "unsupported" | "no_claim">;
  /** 1 is the most readable of its task. */
  ranks: Record<string, number>;
  judged: Record<string, boolean>;
}

/** Words alone, without articles, as SQuAD compares answers. */
const bare = (text: string): string =>
  ` ${wordsOf(text.toLowerCase())
    .filter((word) => !/^(?:a|an|the)$/.test(word))
    .join(" ")} `;

const percent = (flags: readonly (boolean | undefined)[]): number | string =>
  flags.length > 0 ? Math.round((1000 * flags.filter(Boolean).length) / flags.length) / 10 : "";

async function textOfSources(source: string): Promise<string> {
  const texts: string[] = [];
  for (const file of (await findFiles([source], { roots: undefined })).files)
    texts.push((await read({ source: file })).text);
  return bare(texts.join(" "));
}

function readArticle(folder: string, { name: task, source, answers }: Task, sources: string): Article {
  const item = (text: string): Item => ({ id: hashOf(task, text).slice(0, 8), task, text });
  const whole = readFileSync(join(folder, `${task}.md`), "utf8");
  // Citations and quotation marks are left out, so that a blind reader can't tell whose sentence it is by them.
  const statements = statementsIn({ file: "", path: null, format: "markdown", text: withoutCitations(whole) })
    .filter(({ kind }) => kind !== "heading")
    .map((statement) => ({ ...statement, text: statement.text.replace(/^“|”$/g, "") }));
  const texts = statements.map(({ text }) => text);
  return {
    ...item(whole),
    source,
    sentences: statements.map((statement, at) => ({
      ...item(statement.text),
      statement,
      quoted: sources.includes(bare(statement.text)),
      repeats: texts.slice(0, at).some((earlier) => shareIn(stemsOf(statement.text), stemsOf(earlier)) >= REPEATS),
    })),
    cost: jsonIn(join(folder, `${task}.json`)) ?? {},
    answers: answers.map((answer) => bare(texts.join(" ")).includes(bare(answer))),
  };
}

function figuresOf(articles: readonly Article[], { labels, ranks, judged }: Opinions): Record<string, number | string> {
  const all = articles.flatMap(({ sentences }) => sentences);
  const own = (sentences: Sentence[]): Sentence[] => sentences.filter(({ quoted }) => !quoted);
  const claims = all.filter(({ id }) => labels[id] && labels[id] !== "no_claim");
  const heard = all.filter(({ id }) => id in judged && labels[id] !== "no_claim");
  const isSupported = ({ id }: Sentence): boolean => labels[id] === "supported";
  // Saying a true thing twice earns nothing.
  const worth = claims.filter((sentence) => isSupported(sentence) && !sentence.repeats).length;
  const total = (key: keyof Cost): number => sum(articles.map(({ cost }) => cost[key] ?? 0));
  const each = (count: number): number => Math.round(count / articles.length);
  const places = articles.flatMap(({ id }) => ranks[id] ?? []);
  return {
    articles: articles.length,
    words: each(sum(all.map(({ text }) => countWords(text)))),
    sentences: each(all.length),
    "known answers given, %": percent(articles.flatMap(({ answers }) => answers)),
    "supported by the blind reading, %": percent(claims.map(isSupported)),
    "the same without quotations, %": percent(own(claims).map(isSupported)),
    "supported by the second judge, %": percent(heard.map(({ id }) => judged[id])),
    "that without quotations, %": percent(own(heard).map(({ id }) => judged[id])),
    "quotations, %": percent(all.map(({ quoted }) => quoted)),
    "repeats, %": percent(all.map(({ repeats }) => repeats)),
    "mean rank for readability": places.length > 0 ? Number((sum(places) / places.length).toFixed(1)) : "",
    calls: each(total("calls")),
    "calls in sequence": each(total("in_sequence")),
    tokens: each(total("tokens")),
    "tokens per supported sentence": worth > 0 ? Math.round(total("tokens") / worth) : "",
    seconds: each(total("seconds")),
  };
}

async function judgeTheRest(articles: readonly Article[], judged: Opinions["judged"]): Promise<void> {
  const { sources } = createServices();
  const judge = await secondJudge(sources);
  for (const { source, sentences } of articles) {
    const open = sentences.filter(({ id }) => !(id in judged));
    const snapshot = open.length > 0 ? (await sources.snapshot([source])).id : "";
    for (const { id, statement } of open) judged[id] ??= await judge(statement, snapshot);
  }
}

export async function run(args: string[]): Promise<void> {
  const options = { blind: { type: "string" }, judge: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [out = "."] = positionals;
  const tasks: Task[] | undefined = jsonIn(join(out, "tasks.json"));
  if (!tasks) throw new Error(`${out} has no tasks.json. \`npm run bench -- compare\` writes it.`);
  const [labels, ranks, judged] = ["labels", "ranks", "judged"].map((name) => jsonIn(join(out, `${name}.json`)) ?? {});
  const sources = new Map<string, string>();
  for (const { source } of tasks) if (!sources.has(source)) sources.set(source, await textOfSources(source));

  const ways = readdirSync(out)
    .filter((way) => statSync(join(out, way)).isDirectory())
    .map((way) => ({
      way,
      articles: tasks
        .filter(({ name }) => existsSync(join(out, way, `${name}.md`)))
        .map((task) => readArticle(join(out, way), task, sources.get(task.source) ?? "")),
    }))
    .filter(({ articles }) => articles.length > 0);
  const articles = ways.flatMap((each) => each.articles);
  if (values.judge) {
    await judgeTheRest(articles, judged);
    writeFileSync(join(out, "judged.json"), JSON.stringify(judged));
  }

  const table: Record<string, Record<string, number | string>> = {};
  for (const { way, articles } of ways)
    for (const [figure, value] of Object.entries(figuresOf(articles, { labels, ranks, judged })))
      if (value !== "") table[figure] = { ...table[figure], [way]: value };
  console.table(table);

  const unread = articles
    .flatMap(({ sentences }) => sentences)
    .flatMap(({ id, task, text }) => (labels[id] ? [] : { id, task, text }));
  if (values.blind) writeBlindCopy(values.blind, unread, articles);
  else if (unread.length > 0)
    console.log(`${unread.length} sentences have no entry in labels.json. --blind FOLDER lays them out for a reader.`);
}
