import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkerNode } from "../../nodes/check/checker.ts";
import { fixerNode } from "../../nodes/check/fixer.ts";
import { readerNode } from "../../nodes/check/reader.ts";
import { reporterNode } from "../../nodes/check/reporter.ts";
import { plainFixes } from "../../nodes/keyless/fixer.ts";
import { BRIDGE, FACTS, NEUTRAL, REWORDED } from "../support/bridge.ts";
import { HONEST, rulings } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";

async function read(services, input, context = {}) {
  const update = await readerNode(services)({ sources: [BRIDGE], ...input }, { context });
  return { ...update, warnings: update.warnings.value };
}

test("the reader leaves only references in state, and loads no writer for a check", async () => {
  const { services } = setUp({}, { models: { chat: () => expect.unreachable("loaded a writer") } });
  const state = await read(services, { text: REWORDED.p1s1 });
  expect(JSON.stringify(state)).not.toContain("1932");
  expect(state.run).toMatchObject({ model: "none", judge: "local" });
});

test("the checker hears an earlier document again when a later one exposes the judge", async () => {
  const files = [NEUTRAL[2], REWORDED.p1s1].map((text) => {
    const file = join(scratch(), "a.md");
    writeFileSync(file, text);
    return file;
  });
  const { services } = setUp({ judge: [HONEST.judge, rulings(() => "supported")] });
  const { reports, trust } = await checkerNode(services)(
    await read(services, { files }, { model: "compatible:scripted" }),
    {},
  );
  expect([trust, ...reports.map(({ findings }) => findings[0].verdict)]).toEqual([
    "disqualified",
    "unsupported",
    "supported",
  ]);
});

test("the fixer puts in the source's date with no model call, and the reporter gives the fixed text", async () => {
  const { services } = setUp();
  const state = await read(services, { text: FACTS.p1s1.replace("1932", "1923"), fix: true });
  Object.assign(state, await checkerNode(services)(state, {}));
  expect((await reporterNode(services)(state)).status).toBe("needs_review");
  Object.assign(state, await fixerNode(services, plainFixes)(state, {}));
  expect(await reporterNode(services)(state)).toMatchObject({
    status: "approved",
    final_output: FACTS.p1s1,
    summary: "1 sentence: 1 supported, after 1 fix.",
  });
});
