import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../src/errors.ts";

type Bench = { run(args: string[]): Promise<void> };

const BENCHES = new Map<string, { usage: string; load: () => Promise<Bench> }>([
  [
    "altered",
    {
      usage: "FOLDER [--limit N] [--part tune|report|all] [--cache DIR] [--wrong]",
      load: () => import("./altered.ts"),
    },
  ],
  [
    "claims",
    {
      usage: "FILE [--limit N] [--part tune|report|all] [--cache DIR] [--model M | --second]",
      load: () => import("./claims.ts"),
    },
  ],
  ["planted", { usage: "FILE OUT --model M [--text ID] [--wrong]", load: () => import("./planted.ts") }],
  ["check-cost", { usage: "FOLDER", load: () => import("./check-cost.ts") }],
  ["sizes", { usage: "[FORMAT...]", load: () => import("./sizes.ts") }],
  ["indexing", { usage: "FOLDER", load: () => import("./indexing.ts") }],
  ["reports", { usage: "FOLDER...", load: () => import("./reports.ts") }],
  ["table", { usage: "[DOCUMENTS...] [--delay MS]", load: () => import("./table.ts") }],
  ["retrieval", { usage: "FOLDER [--limit N]", load: () => import("./retrieval.ts") }],
  ["workers", { usage: "[--tasks N] [--only scaling|failures]", load: () => import("./workers.ts") }],
  [
    "compare",
    {
      usage:
        "OUT (--data DATA | --task TASK --source PATH) [--model M] [--words N] [--only WAY] [--tasks N] [--offset N]",
      load: () => import("./compare/compare.ts"),
    },
  ],
  ["versus", { usage: "FILE OUT --model M [--only WAY] [--request ID]", load: () => import("./versus/write.ts") }],
  ["versus-score", { usage: "FILE OUT --model M [--parallel N] [--swap]", load: () => import("./versus/score.ts") }],
  ["score", { usage: "OUT [--judge] [--blind FOLDER]", load: () => import("./compare/score.ts") }],
  ["serve", { usage: "[NAME]", load: () => import("./compare/server.ts") }],
  ["jobs", { usage: "FOLDER [--size small|large] [--through INTERFACE]", load: () => import("./jobs/jobs.ts") }],
  ["latency", { usage: "FOLDER [DELAY]", load: () => import("./latency.ts") }],
  ["desk", { usage: "PDF [TASK]", load: () => import("./desk.ts") }],
  ["grid", { usage: "[ROWS]", load: () => import("./grid.ts") }],
  ["edits", { usage: "SOURCE [--edits N] [--postgres]", load: () => import("./edits.ts") }],
  ["startup", { usage: "", load: () => import("./startup.ts") }],
]);

const [name = "", ...args] = process.argv.slice(2);
const bench = BENCHES.get(name);
if (!bench) {
  for (const [each, { usage }] of BENCHES) console.error(`npm run bench -- ${each} ${usage}`);
  process.exit(2);
}

// A home of its own, so that earlier runs speed nothing up and this one leaves nothing behind.
const home = mkdtempSync(join(tmpdir(), "copydesk-bench-"));
Object.assign(process.env, { COPYDESK_HOME: home, LANGSMITH_TRACING: "false", LANGCHAIN_TRACING_V2: "false" });
try {
  await (await bench.load()).run(args);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
} finally {
  rmSync(home, { recursive: true, force: true });
}
