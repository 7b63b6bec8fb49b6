import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { leavesIn, sentencesIn, unnumbered } from "../../src/document/draft.ts";
import { applyModelsEdits, faultInEdits, WHOLE_TEXT } from "../../src/document/models-edits.ts";
import { wellFormed } from "../../src/document/shape.ts";
import { anyDraftOf, SEEDED } from "../support/drafts.ts";
import { after as addAfter, instead, table } from "../support/replies.ts";
import { blocksOf, textsOf } from "../support/team.ts";

const edited = (blocks, edits, scope = WHOLE_TEXT) => wellFormed(applyModelsEdits(blocks, edits, scope), blocks);
const only = (...ids) => ({ open: new Set(ids), mayAdd: false });
const PROSE = blocksOf("One [p1s1]. Two [p2s1].", "Three [p3s1].");
const TABLE = blocksOf(table(["Part", "Cost"], ["Arch", "3% [p1s1]"], ["Deck", "12%"]));
const [, arch, deck] = sentencesIn(TABLE);

test("an id that the draft lacks is a fault", () => {
  expect(faultInEdits(TABLE, [addAfter("", "A."), instead(arch.id), instead(deck.cells[0].id)])).toBeUndefined();
  expect(faultInEdits(TABLE, [instead("s99")])).toContain('"s99"');
});

test("an id that a model copies into its text is dropped", () => {
  expect(textsOf(edited(PROSE, [instead("s1", "<s1> Four.")]))[0]).toBe("Four.");
});

test("a heading stays a heading, and code stays code with its citations", () => {
  const blocks = blocksOf("## Old", "```sh [p1s1]\nls\n```");
  expect(edited(blocks, [instead("s1", "New. Better."), instead("s2", "ls *.md *.ts")])).toMatchObject([
    { kind: "heading", sentences: [{ text: "New. Better." }] },
    { kind: "code", language: "sh", sentences: [{ text: "ls *.md *.ts", notes: ["p1s1"] }] },
  ]);
});

describe("a narrow scope", () => {
  test("lets nothing else be changed, added or moved", () => {
    const edits = [instead("s1", "Four. {{s3}}"), instead("s2"), addAfter("s3", "Five.")];
    expect(textsOf(edited(PROSE, edits, only("s1")))).toEqual(["Four.", "Two.", "Three."]);
  });

  test("opens the row of an open cell, and no other", () => {
    const edits = [instead(arch.id, "| Pier | 4% |"), instead(deck.id)];
    expect(textsOf(edited(TABLE, edits, only(arch.cells[1].id)))).toEqual(["Part | Cost", "Pier | 4%", "Deck | 12%"]);
  });
});

describe("{{s1}}", () => {
  test("moves the sentence with its id and citations, and only once", () => {
    const blocks = edited(PROSE, [instead("s3", "{{s3}} {{s1}} {{s1}} Four.")]);
    expect(blocks.map(({ sentences }) => sentences)).toMatchObject([
      [{ id: "s2" }],
      [{ id: "s3" }, { id: "s1", text: "One.", notes: ["p1s1"] }, { id: "s4", text: "Four." }],
    ]);
  });

  test("lets two sentences change places", () => {
    expect(textsOf(edited(PROSE, [instead("s1", "{{s2}}"), instead("s2", "{{s1}}")]))).toEqual([
      "Two.",
      "One.",
      "Three.",
    ]);
  });

  test("keeps a cell's words and citations beside what is added to it", () => {
    const { id } = arch.cells[1];
    const [, row] = sentencesIn(edited(TABLE, [instead(id, `{{${id}}} a year [p2s1]`)]));
    expect(row.cells[1]).toMatchObject({ id, text: "3% a year", notes: ["p1s1", "p2s1"] });
  });

  test("lets two rows change places", () => {
    const edits = [instead(arch.id, `{{${deck.id}}}`), instead(deck.id, `{{${arch.id}}}`)];
    expect(sentencesIn(edited(TABLE, edits)).slice(1)).toMatchObject([
      { text: "Deck | 12%" },
      { text: "Arch | 3%", notes: ["p1s1"] },
    ]);
  });

  test("moves a heading as a heading", () => {
    const blocks = edited(blocksOf("## Use", "One.", "Two."), [addAfter("s2", "{{s1}}")]);
    expect(blocks.map(({ kind }) => kind)).toEqual(["paragraph", "heading", "paragraph"]);
  });

  test("never turns code into prose", () => {
    const blocks = edited(blocksOf("```sh\nls\n```", "One."), [addAfter("s2", "{{s1}}")]);
    expect(blocks.filter(({ sentences }) => sentences[0].text === "ls")).toMatchObject([{ kind: "code" }]);
  });
});

test("whatever a model sends, no id is used twice, and a person's sentences stay", () => {
  const anySentence = fc.constantFrom(unnumbered("Costs rose."), { ...unnumbered("Mine."), pinned: "edit" });
  const anyId = fc.integer({ min: 1, max: 12 }).map((n) => `s${n}`);
  const anyPiece = fc.oneof(
    fc.constantFrom("New.", "\n- Item.", "\n| a | b |", "\n## Head\n", "\n```\nx\n```\n", "|"),
    anyId.map((id) => `{{${id}}}`),
  );
  const anyEdit = fc.record({
    sentence: anyId,
    place: fc.constantFrom("instead", "after"),
    text: fc.array(anyPiece, { maxLength: 3 }).map((pieces) => pieces.join(" ")),
  });
  const pinnedIn = (blocks) => leavesIn(blocks.filter(({ kind }) => kind !== "heading")).filter(({ pinned }) => pinned);
  fc.assert(
    fc.property(anyDraftOf(anySentence), fc.array(anyEdit, { maxLength: 6 }), (draft, edits) => {
      const blocks = edited(draft, edits);
      const ids = [...new Set([...sentencesIn(blocks), ...leavesIn(blocks)])].map(({ id }) => id);
      expect(ids).toEqual([...new Set(ids)]);
      expect(pinnedIn(blocks)).toEqual(pinnedIn(draft));
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});
