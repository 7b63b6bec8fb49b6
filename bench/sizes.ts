import { execFileSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { search } from "../app/index.ts";
import { messageOf } from "../src/errors.ts";
import { LARGE_FILES } from "./large-files.ts";
import { peakGigabytes } from "./parts.ts";

async function once(file: string): Promise<void> {
  const started = performance.now();
  const outcome = await search({ query: "harbour", sources: [file], model: "none" }).then(
    () => "read",
    (error) => messageOf(error).replace(file, "").slice(0, 110),
  );
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(JSON.stringify({ seconds, "peak MB": Math.round(peakGigabytes() * 1000), outcome }));
}

/** Reads, stores and indexes a file of each format that is just under its limit, each in a process of its own. */
export async function run(names: string[]): Promise<void> {
  if (names[0] === "--once") return once(names[1] ?? "");
  const rows: Record<string, object> = {};
  for (const [name, make] of Object.entries(LARGE_FILES)) {
    if (names.length > 0 && !names.includes(name)) continue;
    const file = join(process.env.COPYDESK_HOME ?? "", name);
    writeFileSync(file, await make());
    const args = [...process.execArgv, process.argv[1] ?? "", "sizes", "--once", file];
    rows[name] = {
      MB: Math.round(statSync(file).size / 104_858) / 10,
      ...JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })),
    };
    console.error(name, JSON.stringify(rows[name]));
  }
  console.table(rows);
}
