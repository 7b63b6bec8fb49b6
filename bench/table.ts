import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { megabytesIn, startCommand, timeCommand } from "./command.ts";
import { COLUMNS, writeContracts } from "./contracts.ts";
import { startStandIn } from "./stand-in.ts";

const AT_ONCE = 12;

async function measure(folder: string, count: number, delay: number): Promise<object> {
  const contracts = join(folder, "contracts");
  const columns = join(folder, "columns.csv");
  writeContracts(contracts, 0, count);
  writeFileSync(columns, COLUMNS);
  const args = ["table", "--columns", columns, "-s", contracts, "--token-budget", "1000000000", "--json"];
  const model = await startStandIn(delay);
  try {
    const home = join(folder, "home");
    const first = await timeCommand([...args, "--out", join(folder, "table.xlsx")], home, model);
    const { status, read } = JSON.parse(first.stdout);
    if (status !== "approved" || read.sources !== count)
      throw new Error(`${read.sources} of ${count} were read: ${status}.`);
    const calls = model.calls.length;
    const stored = megabytesIn(home);

    model.delay = 0;
    writeContracts(contracts, count, 1);
    const oneMore = await timeCommand(args, home, model);
    const callsForOneMore = model.calls.length - calls;

    model.calls.length = 0;
    model.delay = 50;
    const otherHome = join(folder, "killed");
    const killed = startCommand([...args, "--run", "killed"], otherHome, model);
    killed.stderr?.resume();
    while (model.calls.length < count) await sleep(5);
    killed.kill("SIGKILL");
    await once(killed, "exit");
    await timeCommand(["resume", "killed", "--json"], otherHome, model);
    return {
      calls,
      seconds: Number(first.seconds.toFixed(1)),
      "over the model's own": Number((first.seconds / ((calls * delay) / AT_ONCE / 1000)).toFixed(2)),
      "CPU seconds": Number(first.cpuSeconds.toFixed(1)),
      "peak MB": first.megabytes,
      "MB stored": Math.round(stored),
      "one more: calls": callsForOneMore,
      "one more: seconds": Number(oneMore.seconds.toFixed(1)),
      "repeated after a kill": model.calls.length - calls - callsForOneMore,
    };
  } finally {
    model.close();
  }
}

/** Makes a table of generated contracts by 8 columns from the command line, adds one, and kills another run halfway. */
export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    options: { delay: { type: "string", default: "2000" } },
    allowPositionals: true,
  });
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
  const results: Record<string, object> = {};
  for (const count of positionals.length > 0 ? positionals : ["200", "2000"])
    results[count] = await measure(join(process.env.COPYDESK_HOME ?? "", count), Number(count), Number(values.delay));
  console.table(results);
}
