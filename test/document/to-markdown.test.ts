import fc from "fast-check";
import { expect, test } from "vitest";
import { unnumbered } from "../../src/document/draft.ts";
import { readEmphasis } from "../../src/document/emphasis.ts";
import { draftAsMarkdown } from "../../src/document/to-markdown.ts";
import { anyDraftOf, published, SEEDED } from "../support/drafts.ts";
import { table } from "../support/replies.ts";
import { blocksOf } from "../support/team.ts";

const CITED = { ids: false, citations: true };
const WORDS = [
  "Costs rose by 2.5%.",
  "**Sales** fell by *half*.",
  "Run `a | b` on `c[p1]`.",
  "Is 2*3*4 < 25?",
  "They said “Café 😀” & left.",
];
const EVIDENCE = [
  { notes: [] },
  { notes: ["p1s1"] },
  { notes: ["p2s1", "p14s2"] },
  { notes: ["p2s1"], formulas: ["p2s1('8') * 2 * 3"] },
];
const anySentence = fc
  .tuple(fc.constantFrom(...WORDS), fc.constantFrom(...EVIDENCE))
  .map(([words, evidence]) => ({ ...unnumbered(""), ...readEmphasis(words), ...evidence }));

test("a draft survives the way to Markdown and back", () => {
  // A step's own number only says that a list starts again, which the published text shows.
  const comparable = (blocks) => blocks.map(({ number: _, ...block }) => block);
  fc.assert(
    fc.property(anyDraftOf(anySentence), (draft) => {
      const again = blocksOf(draftAsMarkdown(draft, CITED));
      expect(comparable(again)).toEqual(comparable(draft));
      expect(published(again)).toBe(published(draft));
    }),
    SEEDED,
  );
});

test("an id stands before each heading, sentence, row and cell", () => {
  const draft = blocksOf("# Bridge", "Old [p1s1]. Busy.", table(["Part"], ["Arch [p3s2]"]));
  expect(draftAsMarkdown(draft, { ids: true, citations: false })).toBe(
    "# <s1> Bridge\n\n<s2> Old. <s3> Busy.\n\n<s4> | <s5> Part |\n|---|\n<s6> | <s7> Arch |",
  );
});

test("a person's sentence is marked as fixed, and shows no citation", () => {
  const draft = blocksOf("Old [p1s1].");
  draft[0].sentences[0].pinned = "edit";
  expect(draftAsMarkdown(draft, { ids: true, citations: true })).toBe("<s1 fixed> Old.");
});

test("steps have the numbers that they will be published with", () => {
  const markdown = "1. Fetch.\n2. Build.\n\nTake a break.\n\n3. Run.";
  expect(draftAsMarkdown(blocksOf(markdown), CITED)).toBe(markdown);
});

test("what stands inside a step stays there past the ninth", () => {
  const draft = blocksOf(`${"1. Go on.\n".repeat(10)}   - Slowly.`);
  expect(published(blocksOf(draftAsMarkdown(draft, CITED)))).toBe(published(draft));
});
