// Checks true texts in which errors were planted, and prints how many errors the check finds and how many true sentences it fails.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { check } from "../app/index.ts";
import { Usage } from "../src/result.ts";
import { jsonIn, shareOf, sum, tokenCost } from "./parts.ts";
import { rowsWithSources } from "./request-file.ts";
import { store } from "./versus/answers.ts";

interface PlantedError {
  kind: string;
  /** Occurs once in the text, inside the wrong sentence or cell. */
  quote: string;
  truth: string;
}

interface PlantedText {
  id: string;
  file: string;
  sources: string[];
  errors: PlantedError[];
}

/** A sentence, a row or a cell. Only what every release saves is read, so that any release can be scored. */
const Judged = z.object({
  text: z.string(),
  start: z.number(),
  end: z.number(),
  verdict: z.string(),
  reason: z.string(),
  failed: z.boolean(),
});
type Judged = z.infer<typeof Judged>;

const SavedFinding = Judged.extend({ cells: z.array(Judged).optional() });
type SavedFinding = z.infer<typeof SavedFinding>;

const SavedResult = z.object({ final_output: z.string(), sentences: z.array(SavedFinding), usage: Usage });

interface Score {
  errors: (PlantedError & { found: boolean })[];
  trueSentences: Judged[];
}

function locateQuote(text: string, quote: string): { start: number; end: number } {
  const start = text.indexOf(quote);
  if (start < 0 || start !== text.lastIndexOf(quote)) throw new Error(`"${quote}" must occur once in its text.`);
  return { start, end: start + quote.length };
}

export function scoreFindings(text: string, errors: readonly PlantedError[], findings: readonly SavedFinding[]): Score {
  const judged = findings.flatMap((finding): Judged[] => (finding.cells?.length ? finding.cells : [finding]));
  const holdsError = (part: Judged, { quote }: PlantedError): boolean => {
    const { start, end } = locateQuote(text, quote);
    return part.start < end && start < part.end;
  };
  return {
    errors: errors.map((error) => ({ ...error, found: judged.some((part) => part.failed && holdsError(part, error)) })),
    trueSentences: judged.filter(
      (part) => part.verdict !== "no_claim" && !errors.some((error) => holdsError(part, error)),
    ),
  };
}

function printFigures(scores: readonly Score[], tokens: number): void {
  const errors = scores.flatMap((score) => score.errors);
  const trueSentences = scores.flatMap((score) => score.trueSentences);
  const figures: Record<string, string | number> = {};
  for (const kind of [...new Set(errors.map((error) => error.kind))].sort()) {
    const ofKind = errors.filter((error) => error.kind === kind);
    figures[`found, ${kind}`] = shareOf(ofKind, ({ found }) => found);
  }
  figures["found, in all"] = shareOf(errors, ({ found }) => found);
  figures["true sentences failed"] = shareOf(trueSentences, ({ failed }) => failed);
  figures.tokens = Math.round(tokens);
  console.table(figures);
}

function printMistakes(id: string, { errors, trueSentences }: Score): void {
  for (const { kind, quote, truth, found } of errors)
    if (!found) console.log(`${id}: missed ${kind}: ${quote}\n  ${truth}\n`);
  for (const { text, verdict, reason, failed } of trueSentences)
    if (failed) console.log(`${id}: false alarm: ${text}\n  ${verdict}: ${reason}\n`);
}

export async function run(args: string[]): Promise<void> {
  const options = { model: { type: "string" }, text: { type: "string" }, wrong: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [list, out] = positionals;
  if (!list || !out || !values.model) throw new Error("Name the file of texts, a folder for the results and --model.");
  const texts = rowsWithSources<PlantedText>(list).filter(({ id }) => id === (values.text ?? id));
  if (texts.length === 0) throw new Error(`${list} lists no such text.`);

  const scores: Score[] = [];
  const costs: number[] = [];
  for (const { id, file, sources, errors } of texts) {
    const path = join(dirname(list), file);
    const saved = join(out, `${id}.json`);
    if (!jsonIn(saved)) {
      store(saved, await check({ files: [path], sources, model: values.model }));
      console.error(saved);
    }
    const result = SavedResult.parse(jsonIn(saved));
    const text = readFileSync(path, "utf8");
    if (result.final_output !== text) throw new Error(`${saved} is not a check of ${path} as it is now. Delete it.`);
    const score = scoreFindings(text, errors, result.sentences);
    if (values.wrong) printMistakes(id, score);
    scores.push(score);
    costs.push(tokenCost(result.usage));
  }
  printFigures(scores, sum(costs));
}
