// Every job through every interface, with a stand-in that answers at once: so all the time is Copydesk's own.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { megabytesIn } from "../command.ts";
import { COLUMNS } from "../contracts.ts";
import { startStandIn } from "../stand-in.ts";
import { throughDesk } from "./desk.ts";
import { addArticle, SIZES, type Size, writeInputs } from "./inputs.ts";
import { type Interface, type Job, throughCommand, throughLibrary, throughMcp } from "./interfaces.ts";

const INTERFACES = { command: throughCommand, library: throughLibrary, mcp: throughMcp, desk: throughDesk };
const tokenBudget = 1_000_000_000;

async function measureJobs(folder: string, articles: string, size: Size, through: Interface): Promise<object> {
  const home = join(folder, "home");
  const columns = join(folder, "columns.csv");
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeFileSync(columns, COLUMNS);
  const inputs = writeInputs(folder, articles, size);
  const model = await startStandIn(0);
  const rows: Record<string, object> = {};

  /** Gives the run's id. */
  async function measure(label: string, job: Job): Promise<string> {
    Object.assign(model, { calls: [], prompts: [], tokens: 0 });
    const storedBefore = megabytesIn(home);
    const { seconds, cpuSeconds, megabytes, stdout } = await through(job, home, model);
    const { run_id, status } = JSON.parse(stdout);
    rows[label] = {
      status,
      seconds: Number(seconds.toFixed(1)),
      "CPU seconds": Number(cpuSeconds.toFixed(2)),
      "peak MB": megabytes,
      "MB stored": Number((megabytesIn(home) - storedBefore).toFixed(2)),
      calls: model.calls.length,
      tokens: Math.round(model.tokens),
    };
    return run_id;
  }

  try {
    const { task, words } = size;
    const run = await measure("write", { name: "write", options: { task, words, sources: [inputs.articles] } });
    await measure("follow-up", { name: "write", options: { task: `And in short: ${task}`, after: run } });
    await measure("check", { name: "check", options: { files: [inputs.text], sources: [inputs.articles] } });
    addArticle(inputs, size);
    await measure("refresh", { name: "refresh", options: { run } });
    await measure("table", { name: "table", options: { columns, sources: [inputs.contracts], tokenBudget } });
    await measure("fill", { name: "fill", options: { form: inputs.form, sources: [inputs.evidence], tokenBudget } });
    return rows;
  } finally {
    model.close();
  }
}

const chosen = <T>(all: Record<string, T>, only: string | undefined): [string, T][] =>
  Object.entries(all).filter(([name]) => only === undefined || name === only);

/** The small texts are written from examples/sources, and the large ones from the folder that is given. */
export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    options: { size: { type: "string" }, through: { type: "string" } },
    allowPositionals: true,
  });
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
  for (const [sizeName, size] of chosen(SIZES, values.size)) {
    const articles = size === SIZES.small ? "examples/sources" : positionals[0];
    if (!articles) throw new Error("Name a folder of articles in Markdown, for the large input.");
    for (const [name, through] of chosen(INTERFACES, values.through)) {
      const folder = join(process.env.COPYDESK_HOME ?? "", `${sizeName}-${name}`);
      console.log(`${sizeName}, ${name}`);
      console.table(await measureJobs(folder, articles, size, through));
    }
  }
}
