// Batches on worker processes and a PostgreSQL of their own: how throughput grows, and what failures cost.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import pg from "pg";
import { batch } from "../app/index.ts";
import { type StandIn, startStandIn } from "./stand-in.ts";

const shell = promisify(execFile);
const CLI = resolve("dist/app/cli/main.js");
/** For scaling, slow enough that two processors are not the limit. For the 1,000 tasks, as quick as they allow. */
const SCALING = { delay: 500, concurrency: 2, tasksEach: 16 };
const FAILURES = { delay: 100, concurrency: 8 };

/** On a signal a worker prints its live heap and its resident size, in MB. The second also holds garbage. */
const REPORTS_MEMORY = `data:text/javascript,process.on("SIGUSR2", () => {
  gc();
  const { heapUsed, rss } = process.memoryUsage();
  process.stdout.write((heapUsed >> 20) + "/" + (rss >> 20));
})`;

interface Cluster {
  folder: string;
  model: StandIn;
  workers: Set<ChildProcess>;
}

async function startWorker({ folder, model, workers }: Cluster, concurrency: number): Promise<ChildProcess> {
  const home = mkdtempSync(join(folder, "worker-"));
  const env = { ...process.env, COPYDESK_HOME: home, COPYDESK_CACHE: home, COPYDESK_COMPATIBLE_URL: model.url };
  const child = spawn(
    process.execPath,
    ["--expose-gc", "--import", REPORTS_MEMORY, CLI, "worker", "--concurrency", String(concurrency)],
    {
      cwd: home,
      env,
      stdio: ["ignore", "pipe", "pipe"],
    },
  );
  workers.add(child);
  child.once("exit", () => workers.delete(child));
  await once(child.stderr, "data");
  return child;
}

/** Each task differs in its audience, so that no two are one run. */
async function runBatch({ folder }: Cluster, tasks: number, onDone: (done: number) => void = () => {}) {
  const out = mkdtempSync(join(folder, "out-"));
  const rows = Array.from({ length: tasks }, (_, at) => `When were the Voyager probes launched?,reader ${at}\n`);
  writeFileSync(`${out}.csv`, `task,audience\n${rows.join("")}`);
  const started = performance.now();
  const result = await batch({
    ...{
      file: `${out}.csv`,
      out,
      sources: ["examples/sources"],
      model: "compatible:stand-in",
      words: 100,
      offline: true,
    },
    onEvent: (event) => event.type === "working" && onDone(Number(/\d+/.exec(event.on)?.[0])),
  });
  return { ...result, out, seconds: (performance.now() - started) / 1000 };
}

async function scaling(cluster: Cluster): Promise<void> {
  const { delay, concurrency, tasksEach } = SCALING;
  console.log(`Scaling: ${delay} ms a call, ${concurrency} runs a worker, ${tasksEach} tasks a worker`);
  let alone = 0;
  for (const count of [1, 2, 4]) {
    while (cluster.workers.size < count) await startWorker(cluster, concurrency);
    // A worker's first run loads its code and builds its index.
    cluster.model.delay = 200;
    await runBatch(cluster, concurrency * count);
    cluster.model.delay = delay;
    const rate = (tasksEach * count) / (await runBatch(cluster, tasksEach * count)).seconds;
    alone ||= rate;
    console.log(`  ${count} workers: ${rate.toFixed(2)} tasks a second, ${(rate / alone).toFixed(2)} times one`);
  }
  await Promise.all([...cluster.workers].map((child) => child.kill() && once(child, "exit")));
}

async function memoryOf(child: ChildProcess): Promise<string> {
  child.kill("SIGUSR2");
  return child.stdout ? String(await once(child.stdout, "data")) : "";
}

async function failures(cluster: Cluster, url: string, tasks: number): Promise<void> {
  const { delay, concurrency } = FAILURES;
  console.log(`Failures: ${tasks} tasks, 4 workers, ${delay} ms a call, ${concurrency} runs a worker`);
  Object.assign(cluster.model, { delay, calls: [] });
  const all = await Promise.all([0, 1, 2, 3].map(() => startWorker(cluster, concurrency)));
  const replace = (child?: ChildProcess) => () => child?.kill("SIGKILL") && startWorker(cluster, concurrency);
  const memory: string[][] = [];
  const measure = async () => memory.push(await Promise.all(all.slice(2).map(memoryOf)));
  const restart = () => shell("scripts/postgres", ["restart", join(cluster.folder, "postgres")]);
  const mishaps = new Map<number, () => unknown>([
    [0.25, replace(all[0])],
    [0.45, replace(all[1])],
    [0.65, restart],
  ]);
  for (const share of [0.1, 0.2, 0.4, 0.6, 0.8, 0.95]) mishaps.set(share, measure);

  const underWay: unknown[] = [];
  const { rows, out, seconds } = await runBatch(cluster, tasks, (done) => {
    for (const [share, happen] of mishaps) if (done >= share * tasks && mishaps.delete(share)) underWay.push(happen());
  });
  await Promise.all(underWay);

  const client = new pg.Client(url);
  await client.connect();
  const counts = `SELECT (SELECT count(*) FROM copydesk.calls WHERE run_id = ANY ($1)) AS calls,
    (SELECT count(*) FROM copydesk.runs WHERE id LIKE $2) AS runs, (SELECT count(*) FROM copydesk.set_aside) AS aside`;
  const ids = rows.map(({ run_id }) => run_id);
  const { calls, runs, aside } = (
    await client.query(counts, [ids, `${ids[0]?.split("-")[0]}-%`]).finally(() => client.end())
  ).rows[0];
  const results = [
    rows.filter(({ status }) => status === "approved").length,
    new Set(ids).size,
    Number(runs),
    readdirSync(out).filter((name) => name.endsWith(".md")).length,
  ];
  console.log(`  two workers killed and replaced, PostgreSQL stopped hard and restarted; ${seconds.toFixed(0)} s`);
  console.log(
    `  approved rows, distinct runs, stored runs, files: ${results.join(", ")}; messages set aside: ${aside}`,
  );
  console.log(
    `  model calls: ${cluster.model.calls.length}, of which repeated: ${cluster.model.calls.length - Number(calls)}`,
  );
  console.log(
    `  live heap/resident MB of the two surviving workers at 10, 20, 40, 60, 80 and 95%: ${memory.map((pair) => pair.join(" and ")).join(", ")}`,
  );
  if (results.some((count) => count !== tasks))
    throw new Error(`Results were lost or doubled. ${rows.find(({ status }) => status !== "approved")?.note ?? ""}`);
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { tasks: { type: "string", default: "1000" }, only: { type: "string" } },
  });
  const folder = mkdtempSync(join(tmpdir(), "copydesk-workers-"));
  // As root, the server runs as another user.
  chmodSync(folder, 0o755);
  const url = (await shell("scripts/postgres", ["start", join(folder, "postgres")])).stdout.trim();
  process.env.COPYDESK_DATABASE_URL = url;
  const cluster = { folder, model: await startStandIn(0), workers: new Set<ChildProcess>() };
  const stop = async (): Promise<void> => {
    for (const child of cluster.workers) child.kill("SIGKILL");
    cluster.model.close();
    await shell("scripts/postgres", ["stop", join(folder, "postgres")]);
    await sleep(200);
    rmSync(folder, { recursive: true, force: true });
  };
  process.once("SIGINT", () => stop().finally(() => process.exit(130)));
  try {
    if (values.only !== "failures") await scaling(cluster);
    if (values.only !== "scaling") await failures(cluster, url, Number(values.tasks));
  } finally {
    await stop();
  }
}
