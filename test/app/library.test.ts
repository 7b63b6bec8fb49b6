import { Annotation, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { InputError, read, runs, search, write } from "../../app/index.ts";
import { BRIDGE, FACTS, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

beforeEach(() => {
  vi.stubEnv("COPYDESK_HOME", scratch());
  vi.stubEnv("COPYDESK_CACHE", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
});

test("write streams its events, and resolves to the public result alone", async () => {
  const events = [];
  const result = await write({ task: TASK, sources: [BRIDGE], model: "none", onEvent: (event) => events.push(event) });
  expect(Object.keys(result).toSorted().join(" ")).toBe(
    "conflicts document final_output gaps read removed revisions route run_id sentences status summary usage warnings",
  );
  expect(
    events
      .filter(({ type }) => type === "working")
      .map(({ role }) => role)
      .join(" "),
  ).toBe("router planner researcher writer editor reviewer publisher");
  expect(events).toContainEqual(expect.objectContaining({ type: "verdict", text: FACTS.p1s1, verdict: "supported" }));
});

test("a signal stops a run in the middle of a call", async () => {
  const stop = new AbortController();
  const { url, requests } = await standIn(HONEST, () => !stop.abort());
  vi.stubEnv("COPYDESK_COMPATIBLE_URL", url);
  await expect(
    write({ task: TASK, sources: [BRIDGE], model: "compatible:m", offline: true, signal: stop.signal }),
  ).rejects.toThrow(/^Stopped\. To go on: copydesk resume/);
  expect(requests).toHaveLength(1);
});

test("a misspelt option is refused, not ignored", async () => {
  await expect(write({ task: TASK, source: [BRIDGE] })).rejects.toThrow(new InputError('There is no option "source".'));
});

test("search and read take a text in place of a file", async () => {
  expect((await search({ query: "paint", sources: [BRIDGE], model: "none" })).passages[0].text).toContain(FACTS.p3s1);
  expect((await read({ source: { name: "note", text: "Some *plain* words." } })).text).toBe("Some plain words.");
});

test("a job that is called inside a node of a checkpointed graph is a run of its own", async () => {
  const graph = new StateGraph(Annotation.Root({ result: Annotation }))
    .addNode("mine", async () => ({
      result: await write({ task: TASK, sources: [BRIDGE], model: "none", run: "inner" }),
    }))
    .addEdge(START, "mine")
    .compile({ checkpointer: new MemorySaver() });
  const { result } = await graph.invoke({}, { configurable: { thread_id: "outer" } });
  expect(result.final_output).toContain("1932");
  expect((await runs({ run: "inner" })).drafts).not.toEqual([]);
});
