import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { leavesIn } from "../../src/document/draft.ts";
import { published } from "../support/drafts.ts";
import { LIAR, table } from "../support/replies.ts";
import { blocksOf, textsOf } from "../support/team.ts";

const cited = (markdown) => leavesIn(blocksOf(markdown)).map(({ text, notes }) => [text, ...notes]);

test.each([
  "It is old [p1s1]. Trains cross it [p2s2].",
  "It is old. [p1s1] Trains cross it. [p2s2]",
  "It is old.[p1s1]\nTrains cross it.[p2s2][p2s2]",
  "[p1s1] It is old. Trains [p2s2] cross it.",
  "It is\nold.\n[p1s1] Trains cross it (p2s2).",
])("a citation belongs to the sentence that it stands in or follows: %j", (markdown) => {
  expect(cited(markdown)).toEqual([
    ["It is old.", "p1s1"],
    ["Trains cross it.", "p2s2"],
  ]);
});

test("a formula's asterisks are no emphasis", () => {
  const formula = "p2s1('8') *2* 3";
  expect(leavesIn(blocksOf(`It has *48* lanes [= ${formula}].`))).toMatchObject([
    { text: "It has 48 lanes.", notes: ["p2s1"], formulas: [formula], emphasis: [{ start: 7, end: 9, strong: false }] },
  ]);
});

test("a bold lead-in stays with its sentence", () => {
  expect(cited("**Costs.** They rose [p1s2].")).toEqual([["Costs. They rose.", "p1s2"]]);
});

test("the lines of a sign-off stay apart", () => {
  expect(textsOf(blocksOf("Best wishes,\nAda"))).toEqual(["Best wishes,", "Ada"]);
});

test("only a first heading can be the title", () => {
  expect(blocksOf("# A", "One.", "# B", "Two.").map(({ kind }) => kind)).toEqual([
    "title",
    "paragraph",
    "heading",
    "paragraph",
  ]);
});

test("each cell is one sentence with citations of its own", () => {
  expect(cited(table(["Part", "Note"], ["Arch", "Steel.<br>Painted. [p3s1]"]))).toEqual([
    ["Part"],
    ["Note"],
    ["Arch"],
    ["Steel. Painted.", "p3s1"],
  ]);
});

test("in code, what looks like a mark stays, and a block is cited after its language", () => {
  expect(cited("Read `a[p1]` first [p2s1].")).toEqual([["Read `a[p1]` first.", "p2s1"]]);
  expect(blocksOf("```js [p3s1]\na[p1] = 2;\n```")).toMatchObject([
    { kind: "code", language: "js", sentences: [{ text: "a[p1] = 2;", notes: ["p3s1"] }] },
  ]);
});

test("a code block's language is kept only if it is one", () => {
  expect(blocksOf("```wizards built it\nx\n```")[0].language).toBeUndefined();
});

test("images, link definitions and a link's address never reach a draft", () => {
  const blocks = blocksOf(
    "![a wizard](http://127.0.0.1:2/a.png) See [the arch](http://127.0.0.1:2 'wizards') and [the deck][deck].",
    "![another wizard][deck]",
    '[deck]: http://127.0.0.1:2/deck "wizards"',
  );
  expect(textsOf(blocks)).toEqual(["See the arch and the deck."]);
});

test.each([
  "Old.[^1]\n\n[^1]: The wizards said so.",
  "Old.[^1]\n\n[^1]: Wizards.",
  "Old.[^note]\n\n[^note]: http://127.0.0.1:2",
])("a footnote never reaches a draft: %j", (markdown) => {
  expect(textsOf(blocksOf(markdown))).toEqual(["Old."]);
});

test("in code, what looks like a footnote stays", () => {
  expect(textsOf(blocksOf("Match `[^a]` first.", "```\n[^b]: c\n```"))).toEqual(["Match `[^a]` first.", "[^b]: c"]);
});

test("raw HTML is only words, which are checked like any others", () => {
  const html = '<script>alert("x")</script> <!-- x --> <img src="a.png">';
  expect(blocksOf(html).map(({ kind }) => kind)).toEqual(["paragraph"]);
  expect(textsOf(blocksOf(html)).join(" ")).toBe(html);
});

test("no HTML, image or link of a model's is published as one", () => {
  const html = new MarkdownIt({ html: true }).render(published(blocksOf(LIAR.writer({}))));
  expect(html).not.toMatch(/<(script|img|a|!--)[ >]/);
});
