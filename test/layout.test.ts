import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "./support/team.ts";

test.each([
  ["src/models/a.ts", "../../nodes/writer.ts", false],
  ["nodes/a.ts", "./writer.ts", false],
  ["nodes/a.ts", "../graphs/team.ts", false],
  ["graphs/a.ts", "../app/index.ts", false],
  ["nodes/a.ts", "../src/models/ask.ts", true],
  ["graphs/a.ts", "../nodes/writer.ts", true],
])("the linter holds imports to one direction: %s from %s is %s", (file, target, allowed) => {
  const cwd = scratch();
  const { vcs: _, $schema: __, ...config } = JSON.parse(readFileSync("biome.json", "utf8"));
  writeFileSync(join(cwd, "biome.json"), JSON.stringify(config));
  mkdirSync(dirname(join(cwd, file)), { recursive: true });
  writeFileSync(join(cwd, file), `import { a } from "${target}";\n\nexport const b = a;\n`);
  const { stderr } = spawnSync(resolve("node_modules/.bin/biome"), ["lint", file], { cwd, encoding: "utf8" });
  expect(stderr.includes("noRestrictedImports")).toBe(!allowed);
});

/** Runs scripts/layout.ts over a project that has only these files. */
function checkLayout(files) {
  const cwd = scratch();
  for (const [file, line] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), line);
  }
  return spawnSync(resolve("node_modules/.bin/tsx"), [resolve("scripts/layout.ts")], { cwd, encoding: "utf8" });
}

test("each import against the order of the folders in src/ is named", () => {
  const files = {
    "src/sources/a.ts": 'import type { A } from "../verify/a.ts";',
    "src/text/a.ts": 'export * from "../errors.ts";',
    "src/team/a.ts": 'const a = () => import("../coding/a.ts");',
    "src/new/a.ts": 'import "../text/a.ts";',
    "src/team/b.ts": 'import "../keyless/a.ts";',
    "nodes/a.ts": 'import "../src/keyless/a.ts";',
  };
  const { status, stderr } = checkLayout(files);
  expect(status).toBe(1);
  expect(stderr.match(/^\S+(?= imports)/gm).sort()).toEqual(Object.keys(files).sort());
});

test("imports that keep to that order pass", () => {
  const files = {
    "nodes/keyless/a.ts": 'import "../../src/keyless/a.ts";',
    "src/verify/deep/a.ts": 'import "../../sources/a.ts";',
  };
  expect(checkLayout(files)).toMatchObject({ status: 0, stderr: "" });
});
