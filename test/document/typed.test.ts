import fc from "fast-check";
import { expect, test } from "vitest";
import { leavesIn } from "../../src/document/draft.ts";
import { stretchesOf } from "../../src/document/stretches.ts";
import { applyTyped } from "../../src/document/typed.ts";

const own = (id, text) => ({ id, text, notes: [`p1${id}`] });
const [ONE, TWO, THREE] = [
  own("s1", "It opened in 1932."),
  own("s2", "It has eight lanes."),
  own("s3", "Trains cross it."),
];
const DRAFT = [
  { kind: "paragraph", sentences: [ONE, TWO] },
  { kind: "item", sentences: [THREE] },
];
const line = (kind, text) => ({ kind, texts: [[{ text }]] });

test("a sentence that moves keeps its citations, and a changed one its id", () => {
  const blocks = applyTyped(DRAFT, [
    line("paragraph", "Trains cross it.  It opened in 1933. "),
    line("paragraph", `${TWO.text} Wizards built it.`),
  ]);
  expect(blocks.map(({ sentences }) => sentences)).toEqual([
    [THREE, { ...ONE, text: "It opened in 1933.", pinned: "edit" }],
    [TWO, { id: "s4", text: "Wizards built it.", notes: [], pinned: "edit" }],
  ]);
});

test.each(["It is false that It opened in 1932.", "It opened in 1932.5 or so.", "It opened in1932."])(
  "%s is not the checked sentence",
  (text) => {
    expect(stretchesOf(text, [ONE.text])).toEqual([{ start: 0, end: text.length }]);
    expect(leavesIn(applyTyped(DRAFT, [line("paragraph", text)]))).toMatchObject([{ text, pinned: "edit" }]);
  },
);

test("bold needs no new check, asterisks stay text, and a heading over nothing stays", () => {
  const bold = {
    kind: "paragraph",
    texts: [[{ text: "It opened in " }, { text: "1932", strong: true }, { text: ". A *b* (p1s1)." }]],
  };
  expect(leavesIn(applyTyped(DRAFT, [bold, line("heading", "Later")]))).toMatchObject([
    { ...ONE, emphasis: [{ start: 13, end: 17, strong: true }] },
    { text: "A *b* (p1s1)." },
    { text: "Later" },
  ]);
});

test("whatever is typed, its words all stay, in order, and only unchanged sentences go unpinned", () => {
  const piece = fc.constantFrom(
    ONE.text,
    TWO.text,
    THREE.text,
    " ",
    " ",
    "not",
    "`a b`",
    "`",
    "?",
    "橋。",
    "🌉",
    "1.",
    "**",
    "|",
  );
  const typed = fc.array(
    fc.tuple(fc.constantFrom("paragraph", "item", "step", "heading", "code"), fc.array(piece, { maxLength: 8 })),
    { maxLength: 5 },
  );
  const bare = (texts) => texts.join("").replace(/\s/g, "");
  fc.assert(
    fc.property(typed, (lines) => {
      const leaves = leavesIn(
        applyTyped(
          DRAFT,
          lines.map(([kind, pieces]) => line(kind, pieces.join(""))),
        ),
      );
      expect(bare(leaves.map(({ text }) => text))).toBe(bare(lines.flatMap(([, pieces]) => pieces)));
      expect(new Set(leaves.map(({ id }) => id)).size).toBe(leaves.length);
      for (const leaf of leaves.filter(({ pinned }) => !pinned)) expect([ONE, TWO, THREE]).toContainEqual(leaf);
    }),
    { seed: 19, numRuns: 500 },
  );
});

test("a line that has the same words as a cell stays", () => {
  const cell = { ...own("s5", "Total"), reason: "" };
  const shown = [{ kind: "row", sentences: [{ ...own("s4", "Total"), reason: "", cells: [cell] }] }];
  const blocks = applyTyped(DRAFT, [line("paragraph", "Total")], { shown });
  expect(leavesIn(blocks)).toMatchObject([{ text: "Total", pinned: "edit" }]);
});

test("a paragraph with another number stays its writer's, but another amount is an edit", () => {
  const [survey, amount] = [own("s1", "2.2 Survey. Most prefer steel."), own("s2", "2.2 million came.")];
  const draft = [survey, amount].map((sentence) => ({ kind: "paragraph", sentences: [sentence] }));
  const typed = ["2.1 Survey. Most prefer steel.", "2.1 million came."].map((text) => line("paragraph", text));
  expect(leavesIn(applyTyped(draft, typed))).toEqual([
    { ...survey, text: "2.1 Survey. Most prefer steel." },
    { ...amount, text: "2.1 million came.", pinned: "edit" },
  ]);
});
