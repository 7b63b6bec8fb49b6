import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { cacheFolder } from "../../src/models/embedded/cache.ts";
import { downloaded } from "../support/embedded.ts";
import { copydesk } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

// Each folder holds small files, a command to run on them, and what it must and must not print.
for (const name of readdirSync("test/fixtures/cases")) {
  const cwd = resolve("test/fixtures/cases", name);
  const { args, exit, must, must_not } = JSON.parse(readFileSync(`${cwd}/case.json`, "utf8"));
  const needsJudge = args.includes("local");
  test.skipIf(needsJudge && !downloaded.judge)(name, async () => {
    const env = { COPYDESK_HOME: scratch(), ...(needsJudge && { COPYDESK_CACHE: cacheFolder() }) };
    const { code, stdout } = await copydesk(args, { cwd, env });
    expect(exit).toContain(code);
    expect(must.filter((text) => !stdout.includes(text))).toEqual([]);
    expect(must_not.filter((text) => stdout.includes(text))).toEqual([]);
  });
}
