import { describe, expect, test } from "vitest";
import { statementsIn } from "../../src/document/given/given-text.ts";
import { applySplices, splicesFor } from "../../src/document/given/splice.ts";
import { claimsNothing } from "../../src/keyless/check/no-claim.ts";

const parse = (text, format = "markdown") => statementsIn({ file: "a", format, text });
const texts = (text, keep = () => true) =>
  parse(text)
    .filter(keep)
    .map((statement) => statement.text);

test.each(["\n", "\r\n"])("each sentence has the line on which it starts, with %j line ends", (end) => {
  const text =
    "\ufeff---\ntitle: T\n---\n# Top\n\nOne is **bold**. Two runs\nover lines. Three.\n\n> - Four &amp; more.\n".replaceAll(
      "\n",
      end,
    );
  expect(parse(text).map(({ where, text }) => `${where.line} ${text}`)).toEqual([
    "4 Top",
    "6 One is bold.",
    "6 Two runs over lines.",
    "7 Three.",
    "9 Four & more.",
  ]);
});

test("a plain text has lines too", () => {
  const text = "Notes\n\nThe mill was built beside the river in 1902 and it\nburned. It was rebuilt.\n\n- Ask twice.\n";
  expect(parse(text, "text").map(({ where }) => where.line)).toEqual([1, 3, 4, 6]);
});

test("code, navigation and reference lists are not claims, but what follows them is", () => {
  const text =
    "[Home](/) | [Next page](b.md)\n\n```\nx is 5.\n```\n\nKept.\n\n## References\n\n- A book, 1999.\n\n## After\n\nKept too.\n\n[^1]: notes.pdf, page 2";
  expect(texts(text)).toEqual(["Kept.", "After", "Kept too."]);
});

test("each cell is read with its row and column, and text inside HTML is checked", () => {
  expect(parse("| Site | Output |\n|---|---|\n| North | 12 MWh |\n\n<div>It is big.</div>")).toMatchObject([
    { text: "Site", names: "column" },
    { text: "Output", names: "column" },
    { text: "North", names: "row" },
    { text: "12 MWh", cell: { column: "Output", row: ["North"] }, phrase: "Site: North; Output: 12 MWh" },
    { text: "It is big." },
  ]);
});

test.each([
  ["a number after the full stop", "A is so. [1] B is so.\n\n## Sources\n\n1. a.md, line 3"],
  ["a number before it", "A is so [2]. B is so.\n\n[1] b.md\n[2] a.md"],
  ["a footnote", "A is so.[^n] B is so.\n\n[^n]: See a.md."],
  ["a link", "A is [so](docs/a.md#top). B is so."],
  ["a name in brackets", "A is so (source: a.md). B is so."],
])("a citation by %s belongs to its sentence, and is no part of its text", (_, text) => {
  expect(parse(text)).toMatchObject([
    { text: "A is so.", citations: [{ target: expect.stringContaining("a.md") }] },
    { text: "B is so.", citations: [] },
  ]);
});

test.each([
  ["One. <!-- copydesk-ignore --> Two.", ["One."]],
  ["One. Two <!-- copydesk-ignore: our own view -->. Three.", ["Two ."]],
  ["One.\n\n<!-- copydesk-ignore -->\nTwo. Three.", ["Two."]],
  ["<!-- copydesk-ignore --> One. Two.", ["One."]],
  ["## A\n\n<!-- copydesk-ignore-section -->\n\nOne.\n\n### B\n\nTwo.\n\n## C\n\nThree.", ["One.", "B", "Two."]],
  ["Zero.\n\n<!-- copydesk-ignore-section -->\n## A\n\nOne.\n\n## C", ["A", "One."]],
  ["One. <!-- a remark --> Two.", []],
])("in %j the comment waives %j", (text, waived) => {
  expect(texts(text, (statement) => statement.waived)).toEqual(waived);
});

describe("without a chat judge, code sees", () => {
  test.each([
    "Why does it matter?",
    "Unplug the kettle.",
    "Next, don't overfill it.",
    "If it fails, try again.",
    "You will need:",
  ])("no claim in %s", (text) => {
    expect(claimsNothing({ text, kind: "paragraph" })).toBeDefined();
  });
  test.each([
    "Wait 10 minutes.",
    "Call Acme for help.",
    "Restart it, because the cache is never cleared.",
    "Use of the tool has grown.",
    "Test results were poor.",
    "Did sales reach 5 million?",
  ])("a claim in %s", (text) => expect(claimsNothing({ text, kind: "paragraph" })).toBeUndefined());
  test("a claim in a heading only if it states one", () => {
    const claims = ["Step 2: Fill the tank", "The 1973 oil crisis", "Revenue fell 40% last year"].filter(
      (text) => !claimsNothing({ text, kind: "heading" }),
    );
    expect(claims).toEqual(["Revenue fell 40% last year"]);
  });
});

test("a new wording changes only its own words, and leaves markup and line breaks where they were", () => {
  const file = "> Before. The *fee* is **$40** a\r\n> [month](x.md) &amp; more.  After.";
  const splices = splicesFor(parse(file)[1], "The fee is $55 a year & more.", (text) => text);
  expect(applySplices(file, splices)).toBe("> Before. The *fee* is **$55** a\r\n> [year](x.md) &amp; more.  After.");
});
