// How edits change a draft's blocks, whoever makes them.
import { describe, expect, test } from "vitest";
import { leavesIn, sentencesIn } from "../../src/document/draft.ts";
import { applyModelsEdits, WHOLE_TEXT } from "../../src/document/models-edits.ts";
import { applyPersonsEdits } from "../../src/document/persons-edits.ts";
import { wellFormed } from "../../src/document/shape.ts";
import { published } from "../support/drafts.ts";
import { after as addAfter, instead, table } from "../support/replies.ts";
import { blocksOf } from "../support/team.ts";

const edited = (blocks, ...edits) => wellFormed(applyModelsEdits(blocks, edits, WHOLE_TEXT), blocks);
const expectText = (blocks, ...markdown) => expect(published(blocks)).toBe(published(blocksOf(...markdown)));

describe("in prose", () => {
  const PROSE = blocksOf("# Bridge", "One. Two. Three.");

  test("the first replacement takes over the id, and others get ids that were never used", () => {
    expect(edited(PROSE, instead("s3", "Four. Five."), instead("s4"))[1].sentences).toMatchObject([
      { id: "s2", text: "One." },
      { id: "s3", text: "Four." },
      { id: "s5", text: "Five." },
    ]);
  });

  test("blocks in a sentence's place part its paragraph", () => {
    expectText(edited(PROSE, instead("s3", "Parts:\n\n- Arch.")), "# Bridge", "One. Parts:", "- Arch.", "Three.");
  });

  test("an addition follows the whole block, and the very start is below the title", () => {
    const blocks = edited(PROSE, addAfter("s2", "Last."), addAfter("", "First."));
    expectText(blocks, "# Bridge", "First.", "One. Two. Three.", "Last.");
  });

  test("a text keeps one title", () => {
    expectText(edited(PROSE, addAfter("s2", "# More\n\nFour.")), "# Bridge", "One. Two. Three.", "## More", "Four.");
  });
});

describe("in a list", () => {
  test("an item that is added beside a nested one stands as deep", () => {
    expectText(edited(blocksOf("- Arch.\n  - Steel."), addAfter("s2", "- Paint.")), "- Arch.\n  - Steel.\n  - Paint.");
  });

  test("a step that is added counts on, whatever number it was given", () => {
    const blocks = edited(blocksOf("1. Fetch.\n2. Build.\n3. Run."), addAfter("s2", "1. Test."));
    expect(published(blocks)).toBe("1. Fetch.\n2. Build.\n3. Test.\n4. Run.\n");
  });

  test("an item that is added doesn't take what stands inside the one before it", () => {
    expectText(edited(blocksOf("- Arch.\n  - Steel."), addAfter("s1", "- Deck.")), "- Arch.\n  - Steel.\n- Deck.");
  });
});

describe("in a table", () => {
  const [HEADER, ARCH, DECK] = [
    ["Part", "Cost"],
    ["Arch", "$1.2 million"],
    ["Deck", "12%"],
  ];
  const TABLE = blocksOf(table(HEADER, ARCH, DECK));
  const [header, arch, deck] = sentencesIn(TABLE);

  test("a new row's cells take over the ids of the old, column by column", () => {
    expect(sentencesIn(edited(TABLE, instead(arch.id, "| Pier | 3% [p1s1] |")))[1]).toMatchObject({
      id: arch.id,
      cells: [
        { id: arch.cells[0].id, text: "Pier" },
        { id: arch.cells[1].id, text: "3%", notes: ["p1s1"] },
      ],
    });
  });

  test("a row goes where it is put, and a deleted cell is left empty", () => {
    const blocks = edited(TABLE, addAfter(arch.id, "| Pier | 3% |"), instead(deck.cells[1].id));
    expectText(blocks, table(HEADER, ARCH, ["Pier", "3%"], ["Deck", "–"]));
  });

  test("an escaped bar stays in its cell", () => {
    expectText(edited(TABLE, instead(arch.id, "| `a \\| b` | 3% |")), table(HEADER, ["`a \\| b`", "3%"], DECK));
  });

  test("a revision can neither split it nor take its header", () => {
    expectText(
      edited(TABLE, instead(header.id), addAfter(arch.id, "An aside.")),
      table(HEADER, ARCH, DECK),
      "An aside.",
    );
  });

  test("prose in a row's place goes after it, so that no row becomes a header", () => {
    expectText(edited(TABLE, instead(arch.id, "An aside.")), table(HEADER, DECK), "An aside.");
  });

  test("it may be replaced as a whole", () => {
    const rest = [instead(arch.id), instead(deck.id)];
    expectText(edited(TABLE, instead(header.id, "It was dear."), ...rest), "It was dear.");
    expect(edited(TABLE, instead(header.id), ...rest)).toEqual([]);
  });

  test("a person's edit of a row pins only the cells that it changes, and one that names nothing is refused", () => {
    const blocks = applyPersonsEdits(TABLE, [{ sentence: arch.id, text: "Arch | $1.3 million" }]);
    expect(leavesIn(blocks).filter(({ pinned }) => pinned)).toMatchObject([
      { id: arch.cells[1].id, text: "$1.3 million" },
    ]);
    expect(() => applyPersonsEdits(TABLE, [{ sentence: "s99", text: "x" }])).toThrow('no sentence "s99"');
  });
});
