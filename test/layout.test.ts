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

test.each([
  ["src/sources/a.ts", 'import type { A } from "../verify/a.ts";', false],
  ["src/text/a.ts", 'export * from "../errors.ts";', false],
  ["src/team/a.ts", 'const a = () => import("../coding/a.ts");', false],
  ["src/new/a.ts", 'import "../text/a.ts";', false],
  ["src/team/a.ts", 'import "../keyless/a.ts";', false],
  ["nodes/a.ts", 'import "../src/keyless/a.ts";', false],
  ["nodes/keyless/a.ts", 'import "../../src/keyless/a.ts";', true],
  ["src/verify/deep/a.ts", 'import "../../sources/a.ts";', true],
])("and the folders of src/ to their order: %s with %s is %s", (file, line, allowed) => {
  const cwd = scratch();
  mkdirSync(dirname(join(cwd, file)), { recursive: true });
  writeFileSync(join(cwd, file), line);
  const { status, stderr } = spawnSync(resolve("node_modules/.bin/tsx"), [resolve("scripts/layout.ts")], {
    cwd,
    encoding: "utf8",
  });
  expect([status, stderr.startsWith(`${file} imports`)]).toEqual(allowed ? [0, false] : [1, true]);
});
