import { expect, test } from "vitest";
import { askIfCapable } from "../../graphs/casting.ts";
import { openerNode } from "../../nodes/code/opener.ts";
import { plannerNode } from "../../nodes/code/planner.ts";
import { baselineNode, qaNode } from "../../nodes/code/qa.ts";
import { reviewerNode } from "../../nodes/code/reviewer.ts";
import { git, repositoryOf, writeAll } from "../support/repositories.ts";
import { setUp } from "../support/team.ts";

const tap = (...lines) =>
  `TAP version 13\n${lines.map((line, at) => line.replace(" - ", ` ${at + 1} - `)).join("\n")}\n1..${lines.length}\n`;

/** The state after a change. The repository's "tests" only print a committed report, and exit 0 whatever it says. */
async function afterChange(before, after, script = {}) {
  const { services } = setUp(script);
  const repo = repositoryOf({ "report.tap": before });
  const context = { repo, test: "cat report.tap", model: "compatible:scripted", steps: "small" };
  const state = { ...(await openerNode(services)({ objective: "Change it" }, { context })), warnings: [] };
  const planner = plannerNode({ ...services, ask: askIfCapable("planner", services.ask) });
  for (const node of [baselineNode(services), planner]) Object.assign(state, await node(state, {}));
  writeAll(repo, { "report.tap": after });
  git(repo, "commit", "-am", "Change");
  Object.assign(state, { head: git(repo, "rev-parse", "HEAD") });
  return { services, state: { ...state, ...(await qaNode(services)(state, {})) } };
}

test("QA tells regressions from old failures, fixes and tests that no longer run, and believes the report over exit 0", async () => {
  const before = tap(
    "ok - same name",
    "ok - same name",
    "not ok - old fault",
    "not ok - mended one",
    "ok - put off",
    "ok - gone now",
  );
  const after = tap(
    "ok - same name",
    "not ok - same name",
    "not ok - old fault",
    "ok - mended one",
    "ok - put off # SKIP",
  );
  expect((await afterChange(before, after)).state.qa_report).toMatchObject({
    ...{ passed: false, regressions: ["same name"], already_failing: ["old fault"], fixed: ["mended one"] },
    not_run: ["put off", "gone now"],
  });
});

test("a test file that could not be loaded is not missed once its own tests run", async () => {
  const { state } = await afterChange(tap("not ok - test/a.js"), tap("ok - it adds", "ok - it halves"));
  expect(state.qa_report).toMatchObject({ passed: true, not_run: [] });
});

test("the reviewer's model is not asked while a blocker stands, and a diff too large to read is not approved", async () => {
  const large = ({ run, ...state }) => ({ ...state, run: { ...run, steps: "large" } });
  const failing = await afterChange(tap("ok - a"), tap("not ok - a"), { reviewer: [] });
  expect(await reviewerNode(failing.services)(large(failing.state), {})).toMatchObject({
    iteration: 2,
    review_decision: { approved: false },
  });

  const huge = await afterChange(tap("ok - a"), `${tap("ok - a")}${"# padding\n".repeat(20_000)}`, { reviewer: [] });
  expect(await reviewerNode(huge.services)(large(huge.state), {})).toMatchObject({
    review_decision: { approved: false, blockers: [], reviewer_approved: null },
    warnings: [{ code: "prompt_too_long" }],
  });
});
