import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sum } from "./parts.ts";

const TARGET = { timesPdftotext: 5, megabytes: 1500 };

/** What a user's program does. It runs the built package in a process of its own, whose memory includes its threads'. */
const SEARCH = `
  const { search } = await import(${JSON.stringify(pathToFileURL("dist/app/index.js"))});
  const { warnings } = await search({ query: "net sales", sources: process.argv.slice(1), model: "none" });
  const unread = warnings.filter(({ code }) => code === "source_unreadable");
  if (unread.length > 0) throw new Error(unread[0].message);
  console.log(JSON.stringify(process.resourceUsage()));`;

const rounded = (number: number): number => Number(number.toFixed(1));

function secondsFor(work: () => void): number {
  const started = performance.now();
  work();
  return (performance.now() - started) / 1000;
}

function makeReady(files: readonly string[], home: string) {
  const started = performance.now();
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", SEARCH, "--", ...files], {
    encoding: "utf8",
    env: { ...process.env, COPYDESK_HOME: home },
  });
  const usage: NodeJS.ResourceUsage = JSON.parse(printed);
  const indexes = readdirSync(join(home, "indexes")).map((name) => statSync(join(home, "indexes", name)).size);
  return {
    seconds: rounded((performance.now() - started) / 1000),
    "CPU seconds": rounded((usage.userCPUTime + usage.systemCPUTime) / 1e6),
    "peak MB": Math.round((usage.maxRSS * 1024) / 1e6),
    "MB of indexes": Math.round(sum(indexes) / 1e6),
  };
}

/** Reads and indexes the PDFs of some folders with no model, beside `pdftotext` on each in turn. It fails if the target is missed. */
export async function run(folders: string[]): Promise<void> {
  const files = folders
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((file) => file.endsWith(".pdf"));
  if (files.length === 0) throw new Error("Name a folder of PDFs.");
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
  const home = process.env.COPYDESK_HOME ?? "";
  const pdftotext = secondsFor(() => {
    for (const file of files) execFileSync("pdftotext", [file, join(home, "pdftotext.txt")]);
  });
  const first = makeReady(files, home);
  console.table({
    pdftotext: { seconds: rounded(pdftotext) },
    [`${files.length} files, first time`]: first,
    unchanged: makeReady(files, home),
    "one small file added": makeReady([...files, "README.md"], home),
  });
  const times = first.seconds / pdftotext;
  console.log(`${rounded(times)} times as long as pdftotext.`);
  if (times > TARGET.timesPdftotext || first["peak MB"] >= TARGET.megabytes)
    throw new Error(`The target is at most ${TARGET.timesPdftotext} times, in under ${TARGET.megabytes} MB.`);
}
