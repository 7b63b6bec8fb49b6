// Fails on an import against the order of the folders. Biome holds app -> graphs -> nodes -> src, and forbids cycles.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { posix, sep } from "node:path";

// As an import, its 9 MB would first be searched for the names of its exports.
const ts: typeof import("typescript") = createRequire(import.meta.url)("typescript");

/** A part of src/ imports only from rows below its own. "*" is the single files beside the folders. */
const ORDER = [
  ["team", "check", "translation", "coding", "queue"],
  ["questions"],
  ["stored"],
  ["services.ts"],
  ["keyless"],
  ["render"],
  ["office"],
  ["verify"],
  ["document"],
  ["research"],
  ["sources"],
  ["models"],
  ["runs"],
  ["*"],
  ["text"],
];

/** The keyless roles, and the wiring of the keyless judge. */
const MAY_USE_KEYLESS = ["nodes/keyless/", "src/services.ts", "src/keyless/"];

const VALUES_OF_THE_STATE = /^import (?!type )[^;]*graphs\/state\.ts";/m;

function partOf(file: string): string | undefined {
  const [top, name = "", ...rest] = file.split("/");
  if (top !== "src") return undefined;
  return rest.length > 0 || ORDER.flat().includes(name) ? name : "*";
}

const rowOf = (part: string): number => ORDER.findIndex((row) => row.includes(part));

function faultIn(file: string, target: string): string | undefined {
  const [from, to] = [partOf(file), partOf(target)];
  if (to === "keyless" && !MAY_USE_KEYLESS.some((start) => file.startsWith(start)))
    return "only nodes/keyless/ and src/services.ts import src/keyless/";
  if (from === undefined || to === undefined || from === to) return undefined;
  const unlisted = [from, to].find((part) => rowOf(part) < 0);
  if (unlisted) return `src/${unlisted} has no place in the order of scripts/layout.ts`;
  return rowOf(from) < rowOf(to) ? undefined : "a part of src/ imports only from those below it in scripts/layout.ts";
}

const files = readdirSync(".")
  .filter((folder) => ["app", "graphs", "nodes", "src"].includes(folder))
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => `${folder}/${file}`))
  .map((file) => file.replaceAll(sep, "/"))
  .filter((file) => /\.tsx?$/.test(file));

for (const file of files) {
  const source = readFileSync(file, "utf8");
  if (/^(?:nodes|src)\//.test(file) && VALUES_OF_THE_STATE.test(source)) {
    console.error(`${file} imports values from graphs/state.ts, but may import only its types.`);
    process.exitCode = 1;
  }
  for (const { fileName } of ts.preProcessFile(source).importedFiles) {
    const fault = fileName.startsWith(".") && faultIn(file, posix.join(posix.dirname(file), fileName));
    if (!fault) continue;
    console.error(`${file} imports ${fileName}, but ${fault}.`);
    process.exitCode = 1;
  }
}
