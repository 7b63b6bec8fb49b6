import { expect, test } from "vitest";
import { render } from "../../app/jobs/render.ts";
import { revise } from "../../app/jobs/revise.ts";
import { write } from "../../app/jobs/write.ts";
import { CallError } from "../../src/errors.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { changes, found, HONEST, planned, point, reworded } from "../support/replies.ts";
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
    researcher({ sources: shown }) {
      if (needs_all && Object.values(shown).includes("Contract 59 runs for a year."))
        throw new CallError("Refused.", true);
      return found(shown.p1s1 ? [point(1, "p1")] : []);
    },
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

function teamThatPicksEverything() {
  return setUp({
    ...HONEST,
    planner: () => ({
      ...planned([{ question: "When was the Harbour Bridge opened?", open: ["p1"] }], { needs_all: true }),
      research: [],
    }),
    researcher: ({ sources: shown }) =>
      found([...new Set(Object.keys(shown).map((id) => id.replace(/s\d+$/, "")))].map((id) => point(1, id))),
    writer: ({ draft }) => (draft ? changes() : reworded("p1s1")),
  }).services;
}
const NARROW = { task: TASK, model: "compatible:m", readTokens: 1000 };

test("a source that the research picked, and for which the writer had no room, is unread", async () => {
  const result = await write(teamThatPicksEverything(), { ...NARROW, sources: [BRIDGE, ...contracts(10)] });
  expect(result).toMatchObject({ status: "needs_review", read: { sources: 11 } });
  expect(result.read.unread.length).toBeGreaterThan(0);
  expect(result.read.unread).not.toContain("bridge.md");
});

test.each([
  [1, "approved"],
  [60, "needs_review"],
])("a text that needs every source, revised with %i more, is %s", async (count, status) => {
  const services = teamThatPicksEverything();
  const parent = await write(services, { ...NARROW, sources: [BRIDGE], instructions: { planner: "{default}" } });
  expect(parent.status).toBe("approved");
  const child = await revise(services, { run: parent.run_id, sources: contracts(count) });
  expect(child.status).toBe(status);
  expect(child.read.unread.includes("contract-59.md")).toBe(count === 60);
});
