import { describe, expect, test } from "vitest";
import { castTeam } from "../../graphs/roles.ts";
import { CallError, ModelError } from "../../src/errors.ts";
import { totalRead } from "../../src/research/reading.ts";
import { BRIDGE, FACTS, TASK } from "../support/bridge.ts";
import { logOf as entriesOf, passagesShown } from "../support/nodes.ts";
import { found, planned, point } from "../support/replies.ts";
import { RUN, setUp, snapshotted } from "../support/team.ts";

async function research(researcher, sections, { run, source = BRIDGE, must } = {}) {
  const { services, calls } = setUp({
    researcher: Array.isArray(researcher) ? researcher : (input) => researcher(input, services.store),
  });
  const assignment = {
    task: TASK,
    subject: "",
    isAlone: true,
    must,
    brief: { task: TASK },
    sections: planned(sections).sections,
    run: { ...RUN, ...run },
    sources: await snapshotted(services, source),
  };
  return { ...(await castTeam(services).research.reader(assignment, {})), calls };
}

const VAULT = "The vault code was changed to 7391 by the caretaker.";
const logOf = (entries) => entriesOf(entries, `## End\n\n${VAULT}`);
const pointsAtVault = ({ sources }) =>
  Object.entries(sources).flatMap(([id, text]) => (text.includes("vault") ? point(1, id) : []));
const charactersShown = ({ messages }) => messages[1].content.indexOf("</sources>");

describe("reading whole", () => {
  test("one call serves every section, with the sources first and the task last", async () => {
    const { research_notes, readings, calls } = await research(
      [found([point(2, "p2"), point(1, "p3")])],
      ["Upkeep?", "Traffic?"],
    );
    expect(research_notes.map(({ id, question }) => `${question} ${id}`)).toEqual([
      ...["Upkeep? p3s1", "Upkeep? p3s2"],
      ...["Traffic? p2s1", "Traffic? p2s2"],
    ]);
    expect(calls[0].messages[1].content).toMatch(/^<sources>.*"task":"[^"]+"\}$/s);
    expect(totalRead(readings)).toEqual({ sources: 1, of: 1, share: 1 });
  });

  test("the model only points, and code copies the text and its place", async () => {
    const reply = found([{ section: 1, about: "Wizards cross it.", passages: ["p2", "p77"] }]);
    expect((await research([reply], ["What crosses?"])).research_notes).toMatchObject([
      { id: "p2s1", text: FACTS.p2s1, source: "bridge.md", location: "Traffic, line 9" },
      { id: "p2s2", text: FACTS.p2s2 },
    ]);
  });

  test("a passage that shares no word with the question is kept", async () => {
    const { research_notes } = await research([found([point(1, "p3")])], ["Which chores recur?"]);
    expect(research_notes.map(({ text }) => text)).toEqual([FACTS.p3s1, FACTS.p3s2]);
  });

  test("the gaps are the model's, and a section without points of its own is none", async () => {
    const gaps = [{ section: 1, question: "Who designed it?" }];
    const update = await research([found([point(1, "p1")], { gaps })], ["Built?", "Paid?"]);
    expect(update.gaps).toEqual([{ question: "Who designed it?" }]);
  });

  test("with no points at all, every section is a gap, and the model's reply goes to the person", async () => {
    const instead = "The sources are about traffic.";
    expect(await research([found([], { instead })], ["Who painted the bridge?"])).toMatchObject({
      research_notes: [],
      summary: instead,
      gaps: [{ question: "Who painted the bridge?" }],
    });
  });

  test("a conflict is kept only with two real sides, and each of those gets a note", async () => {
    const conflicts = [
      { summary: "Two figures.", sides: ["p1s2", "p3s1"] },
      { summary: "Made up.", sides: ["p1s1", "p9s9"] },
    ];
    const update = await research([found([point(1, "p1")], { conflicts })], ["Cost?"]);
    expect(update.conflicts).toMatchObject([{ evidence: [{ quote: FACTS.p1s2 }, { quote: FACTS.p3s1 }] }]);
    expect(update.research_notes.map(({ id }) => id)).toContain("p3s1");
  });

  test("ids that don't exist are repaired once, and then the run stops and blames the model", async () => {
    const replies = [found([point(1, "x")]), found([point(1, "p9")])];
    await expect(research(replies, ["What crosses?"])).rejects.toThrow(/researcher.*compatible:scripted/);
  });

  test("what there was no budget to read is no gap", async () => {
    const { gaps, warnings } = await research([], ["What crosses?"], { run: { tokenBudget: 10 } });
    expect(gaps).toEqual([]);
    expect(warnings).toContainEqual(expect.objectContaining({ code: "budget_spent" }));
  });

  test("an outage throws", async () => {
    const down = () => Promise.reject(new ModelError("down"));
    await expect(research([down], ["What does the bridge carry?"])).rejects.toThrow("down");
  });
});

describe("a sweep", () => {
  const sweep = { source: logOf(60), run: { readTokens: 2000 }, must: "read all" };
  const gaps = [
    { section: 1, question: "What is the code?" },
    { section: 2, question: "Who has a key?" },
  ];
  const read = (input) => found(pointsAtVault(input), { gaps });

  test("shows each passage once, in parts within the budget", async () => {
    const { calls, readings, research_notes } = await research(read, ["The code?"], sweep);
    const shown = calls.flatMap(passagesShown);
    expect(calls.length).toBeGreaterThan(2);
    expect(shown).toHaveLength(readings[0].of.passages);
    expect(totalRead(readings).share).toBe(1);
    for (const call of calls) expect(charactersShown(call)).toBeLessThan(2200 * 3.2);
    expect(research_notes.map(({ text }) => text)).toEqual([VAULT]);
  });

  test("what one part answers is no gap, whatever the readers of the others say", async () => {
    expect((await research(read, ["The code?", "Keys?"], sweep)).gaps).toEqual([{ question: "Who has a key?" }]);
  });

  test("reads every part, however many there are", async () => {
    const update = await research(read, ["The vault code"], { ...sweep, source: logOf(400) });
    expect(update.calls.length).toBeGreaterThan(16);
    expect(totalRead(update.readings).share).toBe(1);
    expect(update.research_notes.map(({ text }) => text)).toEqual([VAULT]);
  });

  test.each([Error, CallError])("keeps the others' notes when one reader throws (%o)", async (Failure) => {
    const failing = async (input, store) => {
      if (!("p1s1" in input.sources)) return read(input);
      // Only a model that has answered another call meanwhile is known not to be down.
      await expect.poll(async () => (await store.usage(RUN.id)).calls, { timeout: 60_000 }).toBeGreaterThan(0);
      throw new Failure("boom");
    };
    const update = await research(failing, ["The code?"], sweep);
    expect(update.gaps).toEqual([]);
    expect(update.research_notes.map(({ text }) => text)).toEqual([VAULT]);
    expect(update.warnings).toEqual([{ code: "research_failed", message: expect.stringContaining("boom") }]);
    expect(totalRead(update.readings).share).toBeLessThan(1);
  });
});

describe("a look-up", () => {
  const long = { source: logOf(900), run: { readTokens: 2000 } };

  test("finds with the plan's queries what the question's words would miss, within the budget", async () => {
    const { research_notes, calls, readings } = await research(
      [(input) => found(pointsAtVault(input))],
      [{ question: "How does one open the safe?", queries: ["vault code"] }],
      long,
    );
    expect(research_notes.map(({ text }) => text)).toEqual([VAULT]);
    expect(charactersShown(calls[0])).toBeLessThan(2200 * 3.2);
    expect(totalRead(readings).share).toBeLessThan(0.05);
  });

  test("shows what the model asks for next, and only the last round's gaps count", async () => {
    const gaps = [{ section: 1, question: "What is the code?" }];
    const more = { queries: ["caretaker"], open: ["p500"] };
    const {
      calls,
      research_notes,
      gaps: left,
    } = await research(
      [found([], { gaps, more }), (input) => found(pointsAtVault(input))],
      ["How does one open a safe?"],
      long,
    );
    expect(passagesShown(calls[1])).toContain("p500");
    expect([research_notes.map(({ text }) => text), left]).toEqual([[VAULT], []]);
  });

  test("ends after two further rounds, and shows no passage twice", async () => {
    const { calls } = await research(
      () => found([], { more: { queries: ["calm weather"], open: ["p100-p200"] } }),
      ["Log"],
      long,
    );
    const shown = calls.flatMap(passagesShown);
    expect(calls.map(({ input }) => input.may_ask_for_more)).toEqual([true, true, false]);
    expect(new Set(shown).size).toBe(shown.length);
  });

  test("says which opened passages had no room, and goes on from there when they are opened again", async () => {
    const { calls } = await research(
      () => found([], { more: { queries: [], open: ["p100-p200"] } }),
      [{ question: "vault", open: ["p100-p200"] }],
      long,
    );
    const [, next] = /^p(1\d\d)-p200$/.exec(calls[0].input.no_room_for[0]);
    expect(passagesShown(calls[0])).toContain(`p${next - 1}`);
    expect(passagesShown(calls[1])[0]).toBe(`p${next}`);
    expect(passagesShown(calls[2]).length).toBeGreaterThan(10);
  });

  test("can't point at a passage that it was not shown", async () => {
    const { research_notes } = await research(
      [(input) => found([...pointsAtVault(input), point(1, "p450")])],
      ["vault"],
      long,
    );
    expect(research_notes.map(({ text }) => text)).toEqual([VAULT]);
  });
});
