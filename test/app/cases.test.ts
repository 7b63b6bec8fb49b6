import { test } from "vitest";
import { CASES, expectOutcome } from "../support/cases.ts";
import { copydesk } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

// Those that need the embedded judge are in embedded.test.ts, which loads it once.
for (const each of CASES.filter(({ needsJudge }) => !needsJudge)) {
  test(each.name, async () => {
    expectOutcome(each, await copydesk(each.args, { cwd: each.cwd, env: { COPYDESK_HOME: scratch() } }));
  });
}
