import { expect, test } from "vitest";
import { agentsOf, callAgent } from "../../app/jobs/agents.ts";
import { ideas } from "../../app/jobs/ideas.ts";
import { buildIdeas } from "../../graphs/ideas.ts";
import { BRIDGE, FACTS } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { setUp } from "../support/team.ts";

const model = "compatible:scripted";
const OPENED = "When was the Harbour Bridge opened?";
const propose = (script, state, context = {}) =>
  buildIdeas(setUp(script).services).invoke({ sources: [BRIDGE], ...state }, { context: { model, ...context } });

test("of a model's topics, only those that point at evidence and invent no figure are kept, with evidence that code copied", async () => {
  const topics = [
    { topic: OPENED, ids: ["p1s1", "p9s9"] },
    { topic: OPENED.toUpperCase(), ids: ["p1s1"] },
    { topic: "Why did the Harbour Bridge close in 1977?", ids: ["p1s1"] },
    { topic: "What does the bridge carry?", ids: ["p7s7"] },
  ];
  expect((await propose({ ideator: [{ topics }] })).ideas).toMatchObject([
    { topic: OPENED, evidence: [{ source: "bridge.md", location: "Building, line 5", quote: FACTS.p1s1 }] },
  ]);
});

test.each([
  ["large", { ideator: [{ topics: [] }] }],
  ["small", {}],
])("in %s steps, a theme that the sources don't cover gives no topic", async (steps, script) => {
  expect(await propose(script, { theme: "Siberian dragons" }, { steps })).toMatchObject({
    status: "insufficient_evidence",
    ideas: [],
  });
});

test("with no model the topics are the sources' own headings", async () => {
  const { ideas } = await propose({}, { count: 2 }, { model: "none" });
  expect(ideas.map(({ topic }) => topic)).toEqual(["The Harbour Bridge: Building", "The Harbour Bridge: Traffic"]);
});

test("in small steps the model sees one passage at a time, and only until there are enough topics", async () => {
  expect((await propose({ ideator: [{ question: OPENED }] }, { count: 1 }, { steps: "small" })).ideas).toMatchObject([
    { topic: OPENED },
  ]);
});

test("without sources the topics are unverified", async () => {
  const result = await propose(
    { ideator: [{ topics: [{ topic: "Why tides?", ids: [] }] }] },
    { sources: [], theme: "the sea" },
  );
  expect(result).toMatchObject({ status: "unverified", ideas: [{ topic: "Why tides?", evidence: [] }] });
});

test("with write, each idea goes to the team and its reply comes back", async () => {
  const { services } = setUp({ ...HONEST, ideator: [{ topics: [{ topic: OPENED, ids: ["p1s1"] }] }] });
  expect((await ideas(services, { sources: [BRIDGE], model, write: true })).replies).toMatchObject([
    {
      message_type: "DRAFT_RESPONSE",
      receiver_id: "ideator",
      payload: { topic: OPENED, result: { status: "approved" } },
    },
  ]);
});

test("a direct call validates its input, and an unknown name lists the known ones", async () => {
  const agents = agentsOf(setUp().services, new Map());
  expect((await callAgent(agents, "ideator", { sources: [BRIDGE], model: "none" }, {})).ideas).toHaveLength(3);
  await expect(callAgent(agents, "team", { task: " " }, {})).rejects.toThrow(/"task" is empty/);
  await expect(callAgent(agents, "poet", {}, {})).rejects.toThrow(
    'There is no agent named "poet". The known ones are ideator, team, checker, translator.',
  );
});
