import { describe, expect, test } from "vitest";
import { FACTS, INVENTION, NEUTRAL, REWORDED } from "../support/bridge.ts";
import { LONG, logOf, notesWith, passagesShown, runNode } from "../support/nodes.ts";
import { drafted, paragraph, planned, report, reworded, sentence, untitled } from "../support/replies.ts";

const HANDED_OVER = {
  plan: { goal: "", parts: ["The bridge"], subject: "", reading: "hand over" },
  research_notes: [],
};
const write = (writer, state = HANDED_OVER) => runNode("writer", { writer }, state);
const planOf = (sections, rest) => ({
  goal: "",
  parts: sections.map(({ question }) => question),
  subject: "",
  sections: planned(sections).sections,
  ...rest,
});
const ids = (notes) => notes.map(({ id }) => id);

describe("a draft", () => {
  test("keeps each sentence's note ids, unknown ones too", async () => {
    const { blocks, research_notes } = await write([drafted(sentence(INVENTION, "p1s1", "p9s9"))]);
    expect(blocks[1].sentences).toEqual([{ id: "s2", text: INVENTION, notes: ["p1s1", "p9s9"] }]);
    expect(ids(research_notes)).toEqual(["p1s1"]);
  });

  test("may cite a whole passage, which stands for its sentences", async () => {
    expect((await write([sentence(REWORDED.p2s1, "p2")])).blocks[0].sentences[0].notes).toEqual(["p2s1", "p2s2"]);
  });

  test("gets no title from code where its writer gave none", async () => {
    expect((await write([reworded("p2s1")])).texts).toEqual([REWORDED.p2s1]);
  });

  test("has none of the model's headings without a chat judge to pass them", async () => {
    const reply = drafted("## Daily use", reworded("p2s1"));
    expect((await write([reply], { run: { judge: "local" } })).texts).toEqual([REWORDED.p2s1]);
  });

  test("is shown at once, without its citations", async () => {
    const { events } = await write([drafted(reworded("p2s1"))]);
    expect(events).toContainEqual({ type: "draft", text: `# ${NEUTRAL[0]}\n\n${REWORDED.p2s1}` });
  });

  test("is held to the user's length, and not to the planner's guess", async () => {
    const plan = planOf([{ question: "The bridge" }]);
    const inputAt = async (words) => (await write([reworded("p1s1")], { plan, words })).calls[0].input;
    const open = await inputAt(null);
    expect([open.length, open.outline[0].words]).toEqual([undefined, undefined]);
    expect((await inputAt(150)).length).toBe("150 words");
  });

  test("under the user's outline is repaired if it rewords a heading", async () => {
    const sections = ["Building", "Traffic"].map((heading) => ({ heading, question: heading }));
    const plan = planOf(sections, { reading: "hand over", outlined: { title: "", guidance: "", copied: [] } });
    const under = (heading) => untitled("## Building", reworded("p1s1"), `## ${heading}`, reworded("p2s1"));
    const { texts } = await write([under("Cars"), under("Traffic")], { plan, research_notes: [] });
    expect(texts).toEqual(["Building", REWORDED.p1s1, "Traffic", REWORDED.p2s1]);
  });

  test("without sources follows the plan's steps, and is shown no sources", async () => {
    const state = { route: "planned", plan: { parts: ["Idea", "Example"] }, research_notes: [] };
    const { texts, calls } = await write(["A generator yields values."], state);
    expect(texts).toEqual(["A generator yields values."]);
    expect([calls[0].input.plan, calls[0].input.sources]).toEqual([["Idea", "Example"], {}]);
  });
});

describe("what it reads", () => {
  test("short sources whole, and it may cite what no researcher picked", async () => {
    const update = await write([reworded("p3s2")], { research_notes: notesWith("p1s1") });
    expect(update.calls[0].input.sources).toEqual(FACTS);
    expect(update.research_notes).toMatchObject([{ id: "p3s2", text: FACTS.p3s2 }]);
  });

  test("of long sources the passages that were picked, and it can cite no others", async () => {
    const update = await write([paragraph(reworded("p1s3"), reworded("p3s2"))], {
      ...LONG,
      research_notes: notesWith("p1s1"),
    });
    expect(passagesShown(update.calls[0])).toEqual(["p1"]);
    expect(ids(update.research_notes)).toEqual(["p1s3"]);
  });

  test("the opening of a long source, and what stands between passages that were picked close together", async () => {
    const research_notes = [50, 53, 100].map((passage) => ({ ...notesWith("p1s1")[0], id: `p${passage}s1` }));
    const { calls } = await write([reworded("p1s1")], { research_notes, sources: [logOf(300)] });
    expect(passagesShown(calls[0])).toEqual(["p1", "p2", "p50", "p51", "p52", "p53", "p100"]);
  });

  test("both sides of a conflict in long sources, though no point leads to one", async () => {
    const research_notes = [...notesWith("p1s2"), { ...notesWith("p3s1")[0], question: "", point: "" }];
    const conflicts = [{ summary: "Two figures.", sides: ["p1s2", "p3s1"], outdated: [], evidence: [] }];
    const { calls } = await write([reworded("p1s1")], { ...LONG, research_notes, conflicts });
    expect(passagesShown(calls[0])).toEqual(["p1", "p3"]);
  });

  test("nothing, where sources that were handed over don't fit after all", async () => {
    expect((await write([], { ...HANDED_OVER, ...LONG })).drafts).toBeUndefined();
  });

  test("nothing, where the researchers found nothing", async () => {
    expect((await write([], { research_notes: [] })).drafts).toMatchObject([{ blocks: [] }]);
  });
});

describe("a long text", () => {
  const sections = ["Built?", "Used?"].map((question) => ({ question, words: 1000 }));
  const research_notes = [
    { ...notesWith("p1s1")[0], question: "Built?" },
    { ...notesWith("p2s1")[0], question: "Used?" },
  ];
  const long = { words: 2000, research_notes, plan: planOf(sections) };
  function section({ outline, write_only: [own] }) {
    const [lead] = outline.find(({ about }) => about === own).leads;
    return drafted(reworded(lead.endsWith("(p1)") ? "p1s1" : "p2s1"));
  }

  test("has its sections written at once, each from its own leads, under one title", async () => {
    let release = () => {};
    const bothAsked = new Promise((done) => {
      release = done;
    });
    async function waiting(input) {
      if (input.write_only[0] === "Used?") release();
      await bothAsked;
      return section(input);
    }
    const { texts, calls } = await write([waiting, waiting], long);
    expect(texts).toEqual([NEUTRAL[0], REWORDED.p1s1, REWORDED.p2s1]);
    expect(calls.map(({ input }) => input.length)).toEqual(["1000 words", "1000 words"]);
  });

  test("has its summary written last, from the rest, and put in its planned place", async () => {
    const plan = planOf([{ question: "In short?", sumsUp: true }, ...sections]);
    const { texts, calls } = await write([section, section, reworded("p3s2")], { ...long, plan });
    expect(calls[2].input.sum_up_or_conclude_from).toContain(reworded("p2s1"));
    expect(texts).toEqual([NEUTRAL[0], REWORDED.p3s2, REWORDED.p1s1, REWORDED.p2s1]);
  });

  test("keeps the researchers' gaps, since no section's writer speaks for the whole", async () => {
    const gaps = [{ question: "Who designed it?" }];
    const reporting = (input) => untitled(section(input), report({ gaps: ["Who paints it?"] }));
    expect((await write([section, reporting], { ...long, gaps })).gaps).toEqual([
      ...gaps,
      { question: "Who paints it?" },
    ]);
  });
});

describe("its report", () => {
  const reporting = (findings) => [untitled(reworded("p1s1"), report(findings))];

  test("may decline the task, which is then the gap", async () => {
    const declined = "The sources are about a bridge, and say nothing of penguins.";
    expect(await write([report({ declined })], { ...HANDED_OVER, task: "How do penguins migrate?" })).toMatchObject({
      texts: [],
      summary: declined,
      gaps: [{ question: "How do penguins migrate?" }],
    });
  });

  test("gives gaps, and is no part of the text", async () => {
    const { texts, gaps, summary } = await write(reporting({ gaps: ["Who designed it?", " Who designed it? "] }));
    expect([texts, gaps, summary]).toEqual([[REWORDED.p1s1], [{ question: "Who designed it?" }], ""]);
  });

  test("replaces the researchers' gaps only if it gives its own", async () => {
    const gaps = [{ question: "Who designed it?" }];
    expect((await write([reworded("p1s1")], { gaps })).gaps).toEqual(gaps);
    expect((await write(reporting({ gaps: [] }), { gaps })).gaps).toEqual([]);
  });

  test("gives a conflict only with two real sides, which code quotes", async () => {
    const conflicts = [
      { summary: "Two figures.", sides: ["p1s2", "p3s1"], replaced: ["p1s2"] },
      { summary: "Made up.", sides: ["p1s1", "p9s9"] },
    ];
    const update = await write(reporting({ conflicts }));
    expect(update.conflicts).toMatchObject([
      { summary: "Two figures.", outdated: ["p1s2"], evidence: [{ quote: FACTS.p1s2 }, { quote: FACTS.p3s1 }] },
    ]);
    expect(ids(update.research_notes)).toEqual(["p1s1", "p1s2", "p3s1"]);
  });

  test("that can't be read leaves the text as it is", async () => {
    expect((await write([`${reworded("p1s1")}\n<report>none</report>`])).texts).toEqual([REWORDED.p1s1]);
  });

  test("is not confused with the same tag in code", async () => {
    const [inline, code] = ["Open it with `<report>`.", "<report>\n  <lanes/>\n</report>"];
    const reply = untitled(inline, `\`\`\`xml\n${code}\n\`\`\``, reworded("p1s1"), report({ gaps: ["Why?"] }));
    expect(await write([reply])).toMatchObject({ texts: [inline, code, REWORDED.p1s1], gaps: [{ question: "Why?" }] });
  });
});

describe.each([
  ["is cut off", { cutOff: drafted(sentence(INVENTION, "p1s1")) }, /cut off/],
  ["has only a title", drafted(), /no text/],
  ["has only an image", "![wizards](http://127.0.0.1:2/a.png)", /no text/],
])("a reply that %s", (_, reply, fault) => {
  test("is not used, and is asked for again", async () => {
    expect((await write([reply, reworded("p2s1")])).texts).toEqual([REWORDED.p2s1]);
  });

  test("stops the run the second time", async () => {
    await expect(write([reply, reply])).rejects.toThrow(fault);
  });
});

test("with the budget spent it writes nothing, and blames no source", async () => {
  const update = await write([], { run: { tokenBudget: 10 } });
  expect(update).toMatchObject({ texts: [], gaps: [], summary: "", warnings: [{ code: "budget_spent" }] });
});
