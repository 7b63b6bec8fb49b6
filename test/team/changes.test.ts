import { expect, test } from "vitest";
import { rowOf, unnumbered } from "../../src/document/draft.ts";
import { wellFormed } from "../../src/document/shape.ts";
import { uncheckedArticle } from "../../src/render/article.ts";
import { changesBetween } from "../../src/team/changes.ts";

const sentences = (texts) => texts.map((text) => unnumbered(text, []));
const draftOf = (rows, texts) =>
  wellFormed([
    ...rows.map((cells, at) => ({ kind: "row", opens: at === 0, sentences: [rowOf(sentences(cells))] })),
    { kind: "paragraph", sentences: sentences(texts) },
  ]);

test("a cell is compared with its own row's, wherever that now stands, and a moved sentence is no change", () => {
  const before = draftOf(
    [
      ["Region", "October"],
      ["West", "5"],
      ["North", "7"],
    ],
    ["It rained.", "It was cold."],
  );
  const after = draftOf(
    [
      ["Region", "November"],
      ["North", "9"],
      ["West", "6"],
    ],
    ["It was cold.", "It rained."],
  );
  expect(changesBetween(before, after, uncheckedArticle(after))).toMatchObject([
    { before: "October", after: "November" },
    { place: "North, November", before: "7", after: "9" },
    { place: "West, November", before: "5", after: "6" },
  ]);
});
