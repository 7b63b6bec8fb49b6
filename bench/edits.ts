// What an edit in the desk costs: the time beyond the judge's own until the new view is back, and the room in the store.

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { RunView } from "../app/desk/api.ts";
import { serveDesk } from "../app/desk/server.ts";
import { write } from "../app/jobs/write.ts";
import type { TypedBlock } from "../src/change.ts";
import { createServices, type Services } from "../src/services.ts";
import { countWords } from "../src/text/words.ts";
import { percentile } from "./percentile.ts";
import { busyMilliseconds, retyped, type StandIn, startStandIn } from "./stand-in.ts";

const TARGET = { milliseconds: 300, kilobytes: 100 };
export const TASK = "What are the main risks and results of the business?";
const WORDS = 2800;
const EDITS = 50;
const JUDGE_MS = 100;
/** Sentences from one edit to the next. */
const STRIDE = 7;

interface Cost {
  milliseconds: number;
  cpu: number;
}

/** The text with one sentence changed. Every third edit is followed by a new sentence, which fails. */
function typedWithEdit({ blocks }: RunView, edit: number): TypedBlock[] {
  const editable = blocks.filter(({ fixed }) => !fixed);
  const untouched = editable.flatMap(({ sentences }) => sentences).filter(({ text }) => retyped(text) !== text);
  const chosen = untouched[(edit * STRIDE) % untouched.length];
  const added = edit % 3 === 2 ? ` We will look at these costs again in week ${edit}.` : "";
  return editable.map(({ kind, level, depth, sentences }) => {
    const texts = sentences.map((each) => (each === chosen ? retyped(each.text) + added : each.text));
    return { kind, level, depth, texts: [[{ text: texts.join(" ") }]] };
  });
}

/** All that the store holds, with its indexes, and without the room that deleted rows have left for new ones. */
async function storedKilobytes({ database, settings }: Services): Promise<number> {
  const onPostgres = settings().databaseUrl !== undefined;
  if (onPostgres) await database.query("VACUUM FULL");
  const [size] = await database.query<{ bytes: number }>(
    onPostgres
      ? "SELECT sum(pg_total_relation_size(relid))::bigint AS bytes FROM pg_stat_user_tables"
      : `SELECT (page_count - freelist_count) * page_size AS bytes
          FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
  );
  return (size?.bytes ?? 0) / 1000;
}

async function makeEdits(address: string, model: StandIn, run: string, count: number): Promise<Cost[]> {
  const { origin, searchParams } = new URL(address);
  async function viewFrom(path: string, request: RequestInit = {}): Promise<RunView> {
    const headers = { authorization: `Bearer ${searchParams.get("token")}` };
    const response = await fetch(`${origin}/api/runs/${path}`, { ...request, headers });
    if (!response.ok) throw new Error(await response.text());
    return JSON.parse(await response.text());
  }
  let view = await viewFrom(run);
  const costs: Cost[] = [];
  for (let edit = 0; edit < count; edit++) {
    const body = JSON.stringify({ typed: typedWithEdit(view, edit), name: randomUUID() });
    model.calls = [];
    const started = performance.now();
    const cpuBefore = process.cpuUsage();
    view = await viewFrom(`${view.id}/typed`, { method: "POST", body });
    const { user, system } = process.cpuUsage(cpuBefore);
    costs.push({ milliseconds: performance.now() - started - busyMilliseconds(model), cpu: (user + system) / 1000 });
    if (!view.result || model.calls.length === 0) throw new Error(`Edit ${edit + 1} was not checked.`);
  }
  return costs;
}

function report(costs: readonly Cost[], kilobytes: number): void {
  const times = costs.map(({ milliseconds }) => milliseconds);
  const cpu = costs.map((cost) => cost.cpu);
  const median = percentile(0.5, times);
  const lastFive = percentile(0.5, times.slice(-5));
  console.log(`an edit adds to the judge's time: ${median} ms at the median of ${costs.length}`);
  console.log(`  ${Math.round(times[0] ?? 0)} ms for the first, ${lastFive} ms at the median of the last five`);
  console.log(`  ${percentile(0.95, times)} ms at the 95th percentile, and ${percentile(1, times)} ms at most`);
  console.log(`  ${percentile(0.5, cpu)} ms of CPU at the median, with the stand-in's own`);
  console.log(`an edit adds to the store: ${Math.round(kilobytes)} kB on average`);
  if (Math.max(median, lastFive) >= TARGET.milliseconds || kilobytes >= TARGET.kilobytes)
    throw new Error(`That is over the target of ${TARGET.milliseconds} ms and ${TARGET.kilobytes} kB.`);
}

export async function measureEdits(source: string, task: string, count = EDITS, databaseUrl?: string): Promise<void> {
  const model = await startStandIn(0);
  const env = { ...process.env, COPYDESK_COMPATIBLE_URL: model.url, COPYDESK_DATABASE_URL: databaseUrl };
  const services = createServices(env);
  const desk = await serveDesk(services, { port: 0 });
  try {
    const options = { task, sources: [source], words: WORDS, model: "compatible:stand-in" };
    const { run_id, sentences } = await write(services, options);
    console.log(`${countWords(sentences.map(({ text }) => text).join(" "))} words in ${sentences.length} sentences`);
    model.delay = JUDGE_MS;
    const before = await storedKilobytes(services);
    const costs = await makeEdits(desk.address, model, run_id, count);
    report(costs, ((await storedKilobytes(services)) - before) / count);
  } finally {
    await desk.close();
    await services.close();
    model.close();
  }
}

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { edits: { type: "string", default: String(EDITS) }, postgres: { type: "boolean" } },
  });
  const [source = ""] = positionals;
  const count = Number(values.edits);
  if (!values.postgres) return measureEdits(source, TASK, count);
  const folder = mkdtempSync(join(tmpdir(), "copydesk-postgres-"));
  const url = execFileSync("scripts/postgres", ["start", folder], { encoding: "utf8" }).trim();
  try {
    await measureEdits(source, TASK, count, url);
  } finally {
    execFileSync("scripts/postgres", ["stop", folder]);
    rmSync(folder, { recursive: true });
  }
}
