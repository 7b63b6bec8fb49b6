import { expect, test } from "vitest";
import { FACTS, REWORDED } from "../support/bridge.ts";
import { notesWith, runNode } from "../support/nodes.ts";
import { after, changes, instead, paragraph, planned, reworded, sentence } from "../support/replies.ts";

const blocks = [
  "# A bridge",
  paragraph(reworded("p1s1"), reworded("p1s3")),
  paragraph(reworded("p2s1"), reworded("p2s1")),
];
const edit = (editor, state) =>
  runNode("editor", { editor }, { blocks, research_notes: notesWith("p1s1", "p1s3", "p2s1"), ...state });

test("it sees the sources beside the draft, and adds a cited sentence", async () => {
  const update = await edit([changes(after("s5", reworded("p3s2")))], { audience: "tourists", words: 30 });
  const [{ input }] = update.calls;
  expect(input.sources).toEqual(FACTS);
  expect(input).toMatchObject({ audience: "tourists", words_asked: 30 });
  expect(input.draft).toContain(`<s2> ${reworded("p1s1")}`);
  expect(update.blocks.at(-1).sentences).toEqual([{ id: "s6", text: REWORDED.p3s2, notes: ["p3s2"] }]);
  expect(update.research_notes).toMatchObject([{ id: "p3s2", text: FACTS.p3s2 }]);
});

test("it reorders, merges and cuts, and a sentence that it moves keeps its id and citations", async () => {
  const merged = "The bridge opened in 1932, and its loan was settled in 1988.";
  const reply = changes(instead("s2", `{{s4}} ${sentence(merged, "p1s1", "p1s3")}`), instead("s3"), instead("s5"));
  expect((await edit([reply])).blocks.slice(1)).toMatchObject([
    {
      sentences: [
        { id: "s4", text: REWORDED.p2s1, notes: ["p2s1"] },
        { text: merged, notes: ["p1s1", "p1s3"] },
      ],
    },
  ]);
});

test("it may report gaps and conflicts, and otherwise leaves the writer's", async () => {
  const gaps = [{ question: "Who designed it?" }];
  const conflicts = [{ summary: "Two figures.", sides: ["p1s2", "p3s1"] }];
  expect(await edit([changes()], { gaps })).toMatchObject({ gaps, conflicts: [] });
  expect(await edit([{ ...changes(), gaps: ["Who paints it?"], conflicts }], { gaps })).toMatchObject({
    gaps: [{ question: "Who paints it?" }],
    conflicts,
  });
});

test("it is given other rules where no chat judge could pass a transition", async () => {
  const rulesUnder = async (judge) => (await edit([changes()], { run: { judge } })).calls[0].input.rules;
  expect(new Set([await rulesUnder("model"), await rulesUnder("local"), await rulesUnder("rules")]).size).toBe(3);
});

test.each([
  ["name an unknown sentence", changes(instead("s99", "More.")), '"s99"'],
  ["lose most of the text", changes(instead("s2"), instead("s3", "Old."), instead("s4"), instead("s5")), "most of"],
  ["are cut off", { cutOff: changes(instead("s5")) }, "cut off"],
])("if its edits twice %s, the draft stands, with a warning", async (_, reply, fault) => {
  const { drafts, warnings } = await edit([reply, reply]);
  expect(drafts).toBeUndefined();
  expect(warnings).toEqual([{ code: "invalid_reply", message: expect.stringContaining(fault) }]);
});

test("an edit that empties a section of the user's outline is repaired", async () => {
  const { sections } = planned(["Building", "Traffic"].map((heading) => ({ heading, question: heading })));
  const state = {
    blocks: ["## Building", reworded("p1s1"), "## Traffic", reworded("p2s1")],
    plan: { parts: ["Building", "Traffic"], sections, outlined: { title: "", guidance: "", copied: [] } },
  };
  const { texts } = await edit([changes(instead("s4")), changes(instead("s4", reworded("p2s2")))], state);
  expect(texts).toEqual(["Building", REWORDED.p1s1, "Traffic", REWORDED.p2s2]);
});

test("in small steps it drops repeats and joins short paragraphs, with no call and no warning", async () => {
  const update = await edit([], { run: { steps: "small" } });
  expect(update.blocks.map(({ sentences }) => sentences.length)).toEqual([1, 3]);
  expect(update.warnings).toBeUndefined();
});
