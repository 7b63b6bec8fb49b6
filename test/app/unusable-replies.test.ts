import { expect, test } from "vitest";
import { resume } from "../../app/jobs/resume.ts";
import { write } from "../../app/jobs/write.ts";
import { RunStopped } from "../../src/errors.ts";
import { BRIDGE, REWORDED, TASK } from "../support/bridge.ts";
import { FIVE_SENTENCES, WITH_EDITING, WITH_RESEARCH } from "../support/long-way.ts";
import { setUp } from "../support/team.ts";

const JOB = { task: TASK, sources: [BRIDGE], model: "compatible:scripted", run: "r", ...WITH_RESEARCH };
const NO_JSON = "I would rather not.";
const ALL_ROLES = ["planner", "researcher", "writer", "editor", "judge", "reviewer"];

test.each([
  ["planner", "holds no JSON", NO_JSON],
  ["researcher", "holds no JSON", NO_JSON],
  ["researcher", "points at nothing", { points: [{ section: 1, about: "All.", passages: ["p99"] }] }],
  ["writer", "is empty", ""],
  ["writer", "is cut off", { cutOff: FIVE_SENTENCES }],
  ["judge", "gives no verdict", { verdicts: [] }],
])("a %s whose reply %s stops the run, is blamed, and is asked again on resume", async (role, _, unusable) => {
  const { services, calls } = setUp({ ...WITH_EDITING, [role]: [...Array(4).fill(unusable), WITH_EDITING[role]] });
  for (const attempt of [() => write(services, JOB), () => resume(services, { run: "r" })]) {
    const error = await attempt().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RunStopped);
    expect(error.message).toMatch(new RegExp(`^The ${role} .*the reply of compatible:scripted.*copydesk resume r$`));
    expect(error.message).not.toMatch(/cover/);
  }
  expect(await resume(services, { run: "r" })).toMatchObject({
    status: "approved",
    final_output: expect.stringContaining(REWORDED.p3s2),
    warnings: [],
  });
  const others = calls.map((call) => call.role).filter((name) => name !== role);
  expect(others.sort()).toEqual(ALL_ROLES.filter((name) => name !== role).sort());
});

test("unusable replies in every part of a long reading stop the run too", async () => {
  const log = Array.from({ length: 300 }, (_, at) => `## Day ${at}\n\nOn day ${at} the ferry left pier ${at} late.`);
  const planner = () => ({ ...WITH_EDITING.planner(), needs_all: true });
  const { services } = setUp({ planner, researcher: () => NO_JSON });
  const sources = [BRIDGE, { name: "log.md", text: log.join("\n\n") }];
  await expect(write(services, { ...JOB, sources, readTokens: 4000 })).rejects.toThrow(
    /^The researcher .*the reply of/,
  );
});

test.each([
  ["editor", "approved"],
  ["reviewer", "needs_review"],
])("an unusable %s is passed over with a warning, and the text is %s", async (role, status) => {
  const { services } = setUp({ ...WITH_EDITING, [role]: [NO_JSON, NO_JSON] });
  expect(await write(services, JOB)).toMatchObject({
    status,
    final_output: expect.stringContaining(REWORDED.p3s2),
    warnings: [{ code: "invalid_reply", message: expect.stringContaining(role) }],
  });
});
