import { describe, expect, test } from "vitest";
import { teamNodes } from "../../graphs/roles.ts";
import { CallError, ModelError } from "../../src/errors.ts";
import { totalRead } from "../../src/research/reading.ts";
import { BRIDGE, FACTS, TASK } from "../support/bridge.ts";
import { found, planned, point, shownIn } from "../support/replies.ts";
import { RUN, setUp, snapshotted } from "../support/team.ts";

async function research(researcher, sections, { run, source = BRIDGE, needsAll } = {}) {
  const { services, calls } = setUp({ researcher });
  const assignment = {
    ...{ task: TASK, question: "", subject: "", words: 100, needsAll },
    sections: planned(sections).sections,
    run: { ...RUN, ...run },
    sources: await snapshotted(services, source),
  };
  return { ...(await teamNodes(services).researcher(assignment, {})), calls };
}

const VAULT = "The vault code was changed to 7391 by the caretaker.";
/** Each entry is a passage of about 100 tokens. */
const logOf = (entries) => ({
  name: "log.md",
  text: `${Array.from({ length: entries }, (_, n) => `Entry ${n} of the log records calm weather and light traffic. `.repeat(5)).join("\n\n")}\n\n## End\n\n${VAULT}`,
});
const pointsAtVault = (input) =>
  Object.entries(shownIn(input)).flatMap(([id, text]) => (text.includes("vault") ? point(1, id) : []));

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
    expect(calls[0].messages[1].content).toMatch(/^\{"sources":.*"task":"[^"]+"\}$/s);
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
    const { unanswered } = await research([found([point(1, "p1")], { gaps })], ["Built?", "Paid?"]);
    expect(unanswered).toEqual([{ question: "Who designed it?" }]);
  });

  test("with no points at all, every section is a gap", async () => {
    expect(await research([found([])], ["Who painted the bridge?"])).toMatchObject({
      research_notes: [],
      unanswered: [{ question: "Who painted the bridge?" }],
    });
  });

  test("ids that don't exist are repaired once, and then the keyless researcher serves", async () => {
    const update = await research(
      [found([point(1, "x")]), found([point(1, "p9")])],
      ["How many vehicles does the bridge carry?"],
    );
    expect(update.research_notes.map(({ id }) => id)).toContain("p2s1");
    expect(update.notices).toMatchObject([{ code: "invalid_reply" }]);
  });

  test("an outage throws", async () => {
    const down = () => Promise.reject(new ModelError("down"));
    await expect(research([down], ["What does the bridge carry?"])).rejects.toThrow("down");
  });
});

describe("a sweep", () => {
  const sweep = { source: logOf(60), run: { readTokens: 2000 }, needsAll: true };
  const gaps = [
    { section: 1, question: "What is the code?" },
    { section: 2, question: "Who has a key?" },
  ];
  const read = (input) => found(pointsAtVault(input), { gaps });

  test("shows each passage once, in parts within the budget", async () => {
    const { calls, readings, research_notes } = await research(read, ["The code?"], sweep);
    const shown = calls.flatMap(({ input }) => Object.keys(shownIn(input)));
    expect(calls.length).toBeGreaterThan(2);
    expect(shown).toHaveLength(readings[0].of.passages);
    expect(totalRead(readings).share).toBe(1);
    for (const { input } of calls) expect(JSON.stringify(input.sources).length).toBeLessThan(2200 * 3.2);
    expect(research_notes.map(({ text }) => text)).toEqual([VAULT]);
  });

  test("what one part answers is no gap, whatever the readers of the others say", async () => {
    expect((await research(read, ["The code?", "Keys?"], sweep)).unanswered).toEqual([{ question: "Who has a key?" }]);
  });

  test("past its cap reads the parts that matter most, and says so", async () => {
    const update = await research(read, ["The vault code"], { ...sweep, source: logOf(400) });
    expect(update.calls).toHaveLength(8);
    expect(update.notices).toMatchObject([{ code: "read_in_part" }]);
    expect(totalRead(update.readings).share).toBeLessThan(0.5);
    expect(update.research_notes.map(({ text }) => text)).toEqual([VAULT]);
  });

  test.each([Error, CallError])("keeps the others' notes when one reader throws (%o)", async (Failure) => {
    const failing = async (input) => {
      if (!("p1" in shownIn(input))) return read(input);
      await new Promise((done) => setTimeout(done, 100));
      throw new Failure("boom");
    };
    const update = await research(failing, ["The code?"], sweep);
    expect(update.research_notes.map(({ text }) => text)).toEqual([VAULT]);
    expect(update.notices).toEqual([{ code: "research_failed", message: expect.stringContaining("boom") }]);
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
    expect(JSON.stringify(calls[0].input.sources).length).toBeLessThan(2200 * 3.2);
    expect(totalRead(readings).share).toBeLessThan(0.05);
  });

  test("shows what the model asks for next, and only the last round's gaps count", async () => {
    const gaps = [{ section: 1, question: "What is the code?" }];
    const more = { queries: ["caretaker"], open: ["p500"] };
    const { calls, research_notes, unanswered } = await research(
      [found([], { gaps, more }), (input) => found(pointsAtVault(input))],
      ["How does one open a safe?"],
      long,
    );
    expect(shownIn(calls[1].input)).toHaveProperty("p500");
    expect([research_notes.map(({ text }) => text), unanswered]).toEqual([[VAULT], []]);
  });

  test("ends after two further rounds, and shows no passage twice", async () => {
    const { calls } = await research(
      () => found([], { more: { queries: ["calm weather"], open: ["p100-p200"] } }),
      ["Log"],
      long,
    );
    const shown = calls.flatMap(({ input }) => Object.keys(shownIn(input)));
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
    expect(shownIn(calls[0].input)).toHaveProperty(`p${next - 1}`);
    expect(Object.keys(shownIn(calls[1].input))[0]).toBe(`p${next}`);
    expect(Object.keys(shownIn(calls[2].input)).length).toBeGreaterThan(10);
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
