import { expect, test } from "vitest";
import { render } from "../../app/jobs/render.ts";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { found, HONEST, planned, point, reworded } from "../support/replies.ts";
import { setUp } from "../support/team.ts";

const contracts = (count) =>
  Array.from({ length: count }, (_, at) => ({
    name: `contract-${at}.md`,
    text: `Contract ${at} runs for a year. ${"Each party keeps the other's secrets, and pays its own costs. ".repeat(12)}`,
  }));

async function written(sources, needs_all) {
  const { services } = setUp({
    ...HONEST,
    planner: () => planned([{ question: "When was the Harbour Bridge opened?", open: ["p1"] }], { needs_all }),
    researcher: ({ sources: shown }) => found(shown.p1s1 ? [point(1, "p1")] : []),
    writer: [reworded("p1s1")],
  });
  const result = await write(services, { task: TASK, sources, model: "compatible:m", readTokens: 1000 });
  const saved = (format, citations) => render(services, { run: result.run_id, format, citations });
  return { result, saved };
}

test("a text that needs every source is not approved while some are unread, and its cited copies name them", async () => {
  const { result, saved } = await written([BRIDGE, ...contracts(60)], true);
  expect(result).toMatchObject({ status: "needs_review", summary: expect.stringContaining("not read in full") });
  expect(result.read.unread).toContain("contract-59.md");
  expect(result.read.unread.length + result.read.sources).toBe(61);
  for (const copy of [result.final_output, await saved("md"), await saved("html")])
    expect(copy).toMatch(/Not read in full: .*contract-59\.md/);
  expect(await saved("md", "none")).not.toContain("Not read");
});

test.each([
  ["all were read", 10, true],
  ["the task needs only a look-up", 60, false],
])("it is approved where %s", async (_, count, needsAll) => {
  const { result } = await written([BRIDGE, ...contracts(count)], needsAll);
  expect(result).toMatchObject({ status: "approved", read: { unread: [] } });
});

test("a source that can't be read is unread too", async () => {
  const { result } = await written([BRIDGE, { name: "amendment.docx", bytes: Buffer.from("not a zip") }], false);
  expect(result).toMatchObject({ status: "needs_review", read: { unread: ["amendment.docx"] } });
});
