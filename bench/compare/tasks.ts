import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Task {
  /** Its articles' file name. */
  name: string;
  task: string;
  source: string;
  /** What a full answer would give. */
  answers: string[];
}

/** What an article cost. Beside NAME.md it is NAME.json, which any peer's runner can write too. */
export interface Cost {
  calls: number;
  /** The longest chain of calls in which each waits for the one before. */
  in_sequence: number;
  tokens: number;
  seconds: number;
}

const TASKS = 6;
const QUESTIONS = 6;

/** Briefings on evenly spaced articles, each to answer its first questions. Another `offset` gives other tasks, to tune on. */
export function tasksFrom(data: string, offset: number): Task[] {
  const rows: { question: string; file: string; answer: string }[] = readFileSync(join(data, "questions.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const files = [...new Set(rows.map(({ file }) => file))].sort();
  const step = Math.max(1, Math.floor(files.length / TASKS));
  if (!(Number.isInteger(offset) && offset >= 0 && offset < step)) throw new Error(`--offset is 0 to ${step - 1}.`);
  return files
    .filter((_, at) => at % step === offset)
    .slice(0, TASKS)
    .map((file) => {
      const own = rows.filter((row) => row.file === file).slice(0, QUESTIONS);
      const title = /^# (.+)/.exec(readFileSync(join(data, "corpus", file), "utf8"))?.[1] ?? file;
      return {
        name: file.replace(/\.md$/, ""),
        task: `Write a briefing on ${title}. ${own.map(({ question }) => question.trim().replace(/[.?]*$/, "?")).join(" ")}`,
        source: join(data, "corpus"),
        answers: own.map(({ answer }) => answer),
      };
    });
}
