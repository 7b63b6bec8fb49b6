import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect } from "vitest";

/** Each folder holds small files, a command to run on them, and what it must and must not print. */
export const CASES = readdirSync("test/fixtures/cases").map((name) => {
  const cwd = resolve("test/fixtures/cases", name);
  const given = JSON.parse(readFileSync(`${cwd}/case.json`, "utf8"));
  return { ...given, name, cwd, needsJudge: given.args.includes("local") };
});

export function expectOutcome({ exit, must, must_not }, { code, stdout }) {
  expect(exit).toContain(code);
  expect(must.filter((text) => !stdout.includes(text))).toEqual([]);
  expect(must_not.filter((text) => stdout.includes(text))).toEqual([]);
}
