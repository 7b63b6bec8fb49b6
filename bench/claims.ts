import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { z } from "zod";
import { type CheckOptions, check } from "../app/index.ts";
import { statementsIn } from "../src/document/given/given-text.ts";
import { hashOf, shuffled } from "../src/hash.ts";
import { createServices } from "../src/services.ts";
import { contentWords, shareIn } from "../src/text/words.ts";
import { secondJudge } from "./compare/second-judge.ts";
import { inPart, percent } from "./parts.ts";

const Row = z.object({
  id: z.string(),
  dataset: z.string(),
  source: z.string(),
  claim: z.string(),
  supported: z.boolean(),
});
type Row = z.infer<typeof Row>;
type Judge = (row: Row) => Promise<boolean>;

const wordsIn = (text: string): Set<string> => new Set(contentWords(text.toLowerCase()));

const byCheck =
  (options: Partial<CheckOptions>): Judge =>
  async ({ claim, source }) =>
    (await check({ text: claim, sources: [{ name: "source.txt", text: source }], ...options })).status === "approved";

async function bySecondJudge(): Promise<Judge> {
  const { sources } = createServices();
  const judge = await secondJudge(sources);
  return async ({ claim, source }) => {
    const { id } = await sources.snapshot([{ name: "source.txt", text: source }]);
    for (const statement of statementsIn({ file: "", path: null, format: "markdown", text: claim }))
      if (!(await judge(statement, id))) return false;
    return true;
  };
}

function rates(rows: Row[], passed: Set<Row>): Record<string, number> {
  const share = (supported: boolean): number =>
    shareIn(
      new Set(rows.filter((row) => row.supported === supported).map(({ id }) => id)),
      new Set([...passed].map(({ id }) => id)),
    );
  const falsePasses = share(false);
  const falseAlarms = 1 - share(true);
  return {
    rows: rows.length,
    "balanced accuracy": percent(1 - (falsePasses + falseAlarms) / 2),
    "false passes": percent(falsePasses),
    "false alarms": percent(falseAlarms),
  };
}

/** Each judge's error rates on human labels, through the public `check()`. */
export async function run(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { limit: text, part: text, cache: text, model: text, parallel: text, second: { type: "boolean" } },
  });
  // Judges' answers are stored in the home, so a home that stays is the cache.
  if (values.cache) process.env.COPYDESK_HOME = values.cache;
  const all = readFileSync(positionals[0] ?? "", "utf8")
    .trim()
    .split("\n")
    .map((line) => Row.parse(JSON.parse(line)));
  // Split by source, since claims about one source would leak from one part to the other.
  const rows = shuffled(
    all.filter(({ source }) => inPart(hashOf(source), values.part)),
    "claims",
  ).slice(0, Number(values.limit ?? Infinity));

  const own: Record<string, Judge> = {
    "word overlap": async ({ claim, source }) => shareIn(wordsIn(claim), wordsIn(source)) >= 0.63,
    rules: byCheck({ model: "none" }),
    local: byCheck({ model: "none", judge: "local" }),
    "local --strict": byCheck({ model: "none", judge: "local", strict: true }),
  };
  const chat = values.model && { [values.model]: byCheck({ model: values.model, judge: "model" }) };
  for (const [name, judge] of Object.entries(
    values.second ? { "the second judge": await bySecondJudge() } : chat || own,
  )) {
    const passed = new Set<Row>();
    const started = performance.now();
    const limit = pLimit(name === values.model ? Number(values.parallel ?? 1) : 1);
    await Promise.all(rows.map((row) => limit(async () => (await judge(row)) && passed.add(row))));
    const speed = rows.length / ((performance.now() - started) / 1000);
    const sets = [...new Set(rows.map(({ dataset }) => dataset))].sort();
    console.log(
      `\n${name}: ${speed.toFixed(1)} claims a second${name.includes("strict") || values.cache ? " (stored answers may serve)" : ""}`,
    );
    console.table({
      ...Object.fromEntries(
        sets.map((set) => [
          set,
          rates(
            rows.filter(({ dataset }) => dataset === set),
            passed,
          ),
        ]),
      ),
      all: rates(rows, passed),
    });
  }
}
