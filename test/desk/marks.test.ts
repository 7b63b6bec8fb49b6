import { expect, test } from "vitest";
import { excerptOf } from "../../app/desk/excerpts.ts";
import { printedOn, wordsToMark } from "../../app/desk/pages/source/marks.ts";
import { quotationsIn } from "../../app/desk/pages/source/quotations.ts";

const rowsUnder = (header, ...rows) =>
  rows.map((cells, at) => ({
    kind: "row",
    place: "page 1",
    text: cells.join("; "),
    cells,
    table: at === 0 ? { header: [header] } : undefined,
  }));

/** The excerpt around a part, and what is cited of it. */
function cite(parts, at, claim) {
  const start = parts.slice(0, at).reduce((sum, { text }) => sum + text.length + 2, 0);
  const excerpt = excerptOf({ title: null, parts }, { at: start });
  const span = { start, end: start + parts[at].text.length };
  return { excerpt, quotations: quotationsIn(excerpt.parts, [span], claim) };
}

const piecesIn = (lines) =>
  lines.flatMap((cells, line) => cells.map((text, column) => ({ text, x: 100 * column, y: 14 * line, height: 11 })));

/** The line and the column of each figure that is marked. */
function figuresMarked(pieces, parts, at, text) {
  const { excerpt, quotations } = cite(parts, at, { text });
  return wordsToMark(pieces, printedOn(excerpt, quotations)[0])
    .filter(({ isFigure }) => isFigure)
    .map(({ piece }) => [pieces[piece].y / 14, pieces[piece].x / 100]);
}

test.each([
  ["rounded, in another unit", "Sales were $34.2 billion.", ["$34,229"]],
  ["whole, and no part of another", "Sales in Asia were 229.", ["229"]],
  ["not a day or a year", "On December 31, 2022 sales in Asia were 229.", ["229"]],
  ["of one digit", "Sales in Europe were 5.", ["5"]],
  ["in another notation", "Der Umsatz betrug 34,2 Milliarden.", ["$34,229"]],
  ["none", "Sales rose.", []],
])("a claim's figure is picked from its row: %s", (_, text, cells) => {
  const parts = rowsUnder(
    ["", "World", "Asia", "Europe", "Shops", "Staff"],
    ["Sales", "$34,229", "229", "5", "31", "2022"],
  );
  const [{ segments }] = cite(parts, 0, { text }).quotations;
  expect(segments.filter(({ isFigure }) => isFigure).map((each) => each.text)).toEqual(cells);
});

test("of two columns with the same figure the named one is marked, however the page was drawn", () => {
  const [header, ...rows] = [
    ["", "Americas", "Europe", "Total"],
    ["Europe desk", "6", "6", "12"],
    ["Translation", "3", "9", "12"],
  ];
  const parts = rowsUnder(header, ...rows);
  const byRow = piecesIn([header, ...rows]);
  for (const pieces of [byRow, byRow.toSorted((a, b) => a.x - b.x)]) {
    expect(figuresMarked(pieces, parts, 0, "The Europe desk sold 6 in the Americas.")).toEqual([[1, 1]]);
    expect(figuresMarked(pieces, parts, 0, "The Europe desk sold 6 in Europe.")).toEqual([[1, 2]]);
    expect(figuresMarked(pieces, parts, 1, "Translation came to 12.")).toEqual([[2, 3]]);
  }
});

test("a row is told from its twins on a long page, and a total is found though it is printed with no name", () => {
  const twins = Array.from({ length: 90 }, () => ["Other", "7", "8"]);
  const lines = [["Loans to other banks"], ...twins, ["", "630", "720"]];
  const parts = rowsUnder(["", "2022", "2021"], lines[0], ...twins, ["Loans to other banks", "630", "720"]);
  expect(figuresMarked(piecesIn(lines), parts, 70, "Other loans were 8.")).toEqual([[70, 2]]);
  expect(figuresMarked(piecesIn(lines), parts, 91, "Loans were 720.")).toEqual([[91, 2]]);
});

test("a word or two in common is no place", () => {
  const parts = [{ kind: "paragraph", place: "page 1", text: "The cost of a ferry is high." }];
  const { excerpt, quotations } = cite(parts, 0, { text: "" });
  expect(wordsToMark(piecesIn([["Cost of sales", "19,232"]]), printedOn(excerpt, quotations)[0])).toEqual([]);
});
