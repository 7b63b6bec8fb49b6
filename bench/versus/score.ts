// Has a model score the answers in a folder, and prints Copydesk beside each other way, on the requests that both answered.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { jsonIn, share, shareOf, sum, tokenCost } from "../parts.ts";
import { type Request, requestsIn } from "../request-file.ts";
import { type Answer, answerAt, store } from "./answers.ts";
import { hasOneAnswer, type Labels, label, type Mark, type Pairing, pair, pointsOf } from "./scorer.ts";

const OURS = "copydesk";
const SCORES = "scores";
const LONG_SOURCES = 10_000;

interface Scored {
  request: Request;
  answer: Answer;
  labels: Labels;
  mark: Mark;
  wins: boolean;
  ties: boolean;
  sourceTokens: number;
}

function figuresOf(all: readonly Scored[]): Record<string, string | number> {
  const isCovered = ({ request }: Scored): boolean => pointsOf(request).length > 0;
  const covered = all.filter(isCovered);
  const uncovered = all.filter((each) => !isCovered(each));
  const open = covered.filter(({ request }) => !hasOneAnswer(request));
  const long = all.filter(({ sourceTokens }) => sourceTokens > LONG_SOURCES);
  const mean = (some: readonly Scored[]): number =>
    Math.round(sum(some.map(({ answer }) => tokenCost(answer.usage))) / some.length);
  const bySet = [...new Set(all.map(({ request }) => request.set))].map((set) => [
    `tokens a request, ${set}`,
    mean(all.filter(({ request }) => request.set === set)),
  ]);
  return {
    "answerable requests refused": shareOf(covered, ({ mark }) => !mark.answers),
    "uncovered requests answered": shareOf(uncovered, ({ mark }) => mark.answers),
    "sentences supported": shareOf(
      covered.flatMap(({ labels }) => labels).filter(({ label }) => label !== "no_claim"),
      ({ label }) => label === "supported",
    ),
    "answered rightly": shareOf(
      covered.filter(({ request }) => hasOneAnswer(request)),
      ({ mark }) => mark.right,
    ),
    "points covered": share(
      sum(open.map(({ mark }) => new Set(mark.points_covered).size)),
      sum(open.map(({ request }) => pointsOf(request).length)),
    ),
    preferred: shareOf(all, ({ wins }) => wins),
    "preferred or tied": shareOf(all, ({ wins, ties }) => wins || ties),
    "tokens a request": mean(all),
    "tokens a request, with no cache": Math.round(
      sum(all.map(({ answer: { usage } }) => usage.input_tokens + usage.output_tokens)) / all.length,
    ),
    ...(long.length > 0 && { "tokens a request, sources over 10,000": mean(long) }),
    ...Object.fromEntries(bySet),
  };
}

export async function run(args: string[]): Promise<void> {
  const options = {
    model: { type: "string" },
    parallel: { type: "string", default: "4" },
    swap: { type: "boolean", default: false },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [file, out] = positionals;
  const { model, swap } = values;
  if (!file || !out || !model) throw new Error("Name the file of requests, the folder of answers and --model.");
  const inTurn = pLimit(Number(values.parallel));

  /** A score that is there is kept. */
  async function kept<T extends object>(name: string, make: () => Promise<T>): Promise<T> {
    const path = join(out ?? "", swap ? `${SCORES}-swapped` : SCORES, `${name}.json`);
    const value: T = jsonIn(path) ?? (await inTurn(make));
    store(path, value);
    return value;
  }

  const ways = readdirSync(out).filter((way) => way !== OURS && !way.startsWith(SCORES));
  if (ways.length === 0) throw new Error(`${out} has no answers to set beside those of ${OURS}.`);
  for (const way of ways) {
    const pairs = await Promise.all(
      requestsIn(file).map(async (request): Promise<[Scored, Scored][]> => {
        const [ours, theirs] = [OURS, way].map((each) => answerAt(join(out, each, `${request.id}.json`)));
        if (!ours || !theirs) return [];
        const [pairing, ourLabels, theirLabels] = await Promise.all([
          kept<Pairing>(`${request.id}.beside-${way}`, () => pair(model, request, [ours, theirs], swap)),
          kept(`${request.id}.${OURS}`, () => label(model, request, ours)),
          kept(`${request.id}.${way}`, () => label(model, request, theirs)),
        ]);
        const scored = (side: "ours" | "theirs", answer: Answer, labels: Labels): Scored => ({
          request,
          answer,
          labels,
          mark: pairing[side],
          sourceTokens: ours.source_tokens ?? 0,
          wins: pairing.preferred === side,
          ties: pairing.preferred === "tie",
        });
        return [[scored("ours", ours, ourLabels), scored("theirs", theirs, theirLabels)]];
      }),
    );
    if (pairs.flat().length === 0) throw new Error(`No request has an answer from both ${OURS} and ${way}.`);
    const ours = figuresOf(pairs.flat().map(([own]) => own));
    const theirs = figuresOf(pairs.flat().map(([, other]) => other));
    console.table(
      Object.fromEntries(Object.keys(ours).map((name) => [name, { [OURS]: ours[name], [way]: theirs[name] }])),
    );
  }
}
