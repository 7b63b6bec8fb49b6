import { readFileSync } from "node:fs";
import { Document, HeadingLevel, Packer, Paragraph } from "docx";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { parseGivenText, readSubject } from "../../src/document/given/given-text.ts";
import { leafFindings } from "../../src/result.ts";
import { BRIDGE, FACTS } from "../support/bridge.ts";
import { setUp } from "../support/team.ts";

const FALSE = "The bridge carries 900,000 vehicles a day on eight lanes.";
const checked = (text) => check(setUp().services, { text, sources: [BRIDGE], model: "none" });
const parsed = (text, format = "markdown") => parseGivenText({ file: "a", path: null, format, text });

describe.each([
  ["after a line “Source:”", (text) => `${FACTS.p1s1}\n\nSource:\n\n${text}`],
  ["on a line that opens with “Source:”", (text) => `${FACTS.p1s1}\n\nSource: ${text}`],
  ["under a heading “Sources”", (text) => `${FACTS.p1s1}\n\n## Sources\n\n${text}`],
  ["in a list of references", (text) => `${FACTS.p1s1}\n\n## References\n\n1. bridge.md, line 3\n2. ${text}`],
  ["under a heading “Contents”", (text) => `# Contents\n\n- ${text}\n\n# Notes\n\n${FACTS.p1s1}`],
  ["after a number in brackets", (text) => `${FACTS.p1s1}\n\n[1] ${text}`],
  ["in a footnote", (text) => `${FACTS.p1s1}[^1]\n\n[^1]: ${text}`],
  ["indented", (text) => `${FACTS.p1s1}\n\n    ${text}`],
  ["between rules at the top", (text) => `---\n${text}\n---\n\n${FACTS.p1s1}`],
  ["in a fence with no language", (text) => `${FACTS.p1s1}\n\n\`\`\`\n${text}\n\`\`\``],
  ["in preformatted HTML", (text) => `${FACTS.p1s1}\n\n<pre>${text}</pre>`],
  ["as the text of a link", (text) => `${FACTS.p1s1}\n\n[${text}](https://example.com)`],
])("a sentence %s", (_, around) => {
  test("fails if it is false, at its own place", async () => {
    const text = around(FALSE);
    const { status, sentences } = await checked(text);
    const failed = sentences.filter((each) => each.failed);
    expect([status, failed.map(({ start, end }) => text.slice(start, end).replace("Source: ", ""))]).toEqual([
      "needs_review",
      [FALSE],
    ]);
  });

  test("is judged if it is true", async () => {
    const { sentences } = await checked(around(FACTS.p2s1));
    expect(sentences.map(({ text }) => text.replace("Source: ", ""))).toContain(FACTS.p2s1);
  });
});

test.each([
  ["## Sources\n\n1. The bridge (2020), bridge.md, Traffic, lines 3–9", "reference"],
  ["## References\n\nOrlin, P. (2019). Why the old bridge was closed. Roads, 12, 3–9.", "reference"],
  ["## References\n\n- Annual report 2022\n- https://example.com/bridge", "reference"],
  ["Source: bridge.md", "reference"],
  ["Not read in full: a.pdf, b.docx", "reference"],
  ["![A picture of the arch](arch.png)", "reference"],
  ["[Home](/) | [Next page](b.md)", "navigation"],
  ["```sh\nThe output is printed on a line.\n```", "code"],
  ["    npm install --save copydesk", "code"],
  ["~~It is made of wood.~~", "waiver"],
])("%j is skipped as %s, and listed", async (stretch, reason) => {
  const result = await checked(`${FACTS.p1s1}\n\n${stretch}\n`);
  expect(result).toMatchObject({ status: "approved", sentences: [{ text: FACTS.p1s1 }] });
  expect(result.skipped.at(-1)).toMatchObject({
    reason,
    file: "<text>",
    location: expect.stringMatching(/^line [3-9]/),
  });
  expect(result.summary).toContain(`as ${reason}`);
});

test.each([
  "[^1]: bridge.md, line 9 (raised to 900,000 in 2026).",
  "[^1]: bridge.md, tolls cut to nothing.",
  "## Sources\n\nCity Works, Bridge Report, 2025. No toll is charged.",
  "- [The city closed the bridge on 1 June 2026](https://example.com)",
])("a remark is judged even beside a reference: %j", (text) => {
  expect(parsed(text).statements).not.toEqual([]);
});

test.each([
  ["after Copydesk's own label", `Not read in full: ${FALSE}`],
  ["in the header of a table with no rows", `| ${FALSE} | Note |\n|-|-|`],
  ["over an empty column", `| Site | ${FALSE} |\n|-|-|\n| ${FACTS.p2s1} | |`],
  ["in a row whose other cells are dashes", `| Site | Note |\n|-|-|\n| ${FALSE} | – |`],
])("with no chat model, a false sentence %s fails", async (_, stretch) => {
  const { sentences } = await checked(`${FACTS.p1s1}\n\n${stretch}`);
  const failed = leafFindings(sentences).filter((each) => each.failed);
  expect(failed.map(({ text }) => text).join()).toContain(FALSE);
});

test("a table of contents is navigation, and front matter is code", () => {
  const { skipped } = parsed(
    "---\ntitle: Notes on the bridge\n---\n\nContents\n\n1. Why the old bridge was closed 4\n\n# Why the old bridge was closed\n",
  );
  expect(skipped.map(({ reason }) => reason)).toEqual(["code", "reference", "navigation"]);
});

test.each([
  "```js\nconst cost = 900000;\n```",
  "# Notes\n\n## Sources\n\n- bridge.md",
  `${FALSE} <!-- copydesk-ignore -->`,
])("a text in which nothing was checked is not approved: %j", async (text) => {
  expect(await checked(text)).toMatchObject({
    status: "needs_review",
    summary: expect.stringContaining("Nothing was checked"),
  });
});

test("in a Word file, a heading “Sources” hides nothing either", async () => {
  const children = [
    new Paragraph({ text: "Sources", heading: HeadingLevel.HEADING_1 }),
    new Paragraph(FALSE),
    new Paragraph("bridge.md"),
  ];
  const { statements, skipped } = parseGivenText(
    await readSubject("a.docx", await Packer.toBuffer(new Document({ sections: [{ children }] }))),
  );
  expect([statements.map(({ text }) => text), skipped.map(({ text }) => text)]).toEqual([
    [FALSE],
    ["Sources", "bridge.md"],
  ]);
});

describe("every word of a checked document is in a judged sentence or under `skipped`", () => {
  const SHAPES = [
    ...[
      "W W W W W.",
      "W W",
      "W: W W W W W.",
      "Source:",
      "Sources",
      "Source: W",
      "## Sources",
      "# Contents",
      "## W W",
      "W W\n---",
    ],
    ...[
      "- W W W.",
      "1. W W",
      "- W\n  - W W.",
      "> W W W.",
      "[1] W W W W.",
      "[2] W.pdf, page 3",
      "    W W W W W.",
      "    W = W(W);",
    ],
    ...["```\nW W W W W.\n```", "```js\nW.W(W)\n```", "```\nW W\n```", "---\nW: W\n---", "---\nW W W W W.\n---", "***"],
    ...[
      "| W | W |\n|-|-|\n| W | W W. | W |\n| | W |",
      "| W | W |\n|-|-|",
      "W W[^a].",
      "[^a]: W W W W.\n\n    W W.",
      "[W]: https://W.test",
    ],
    ...[
      "[W W](a.md) | [W](b.md)",
      "![W W](a.png) W.",
      "W ~~W W~~ W.",
      "W `W` **W** _W_.",
      "W W. <!-- copydesk-ignore -->",
    ],
    ...[
      "<!-- copydesk-ignore-section -->",
      "<div>W W.</div>",
      "<pre>W W</pre>",
      "<table><tr><th>W<th>W<tr><td>W<td>W</table>",
    ],
  ];
  const documents = fc
    .array(fc.tuple(fc.constantFrom(...SHAPES), fc.constantFrom("\n", "\n\n")), { minLength: 1, maxLength: 8 })
    .map((blocks) => {
      let count = 0;
      return blocks
        .flat()
        .join("")
        .replace(/W/g, () => `Word${count++}x`);
    });

  test.each(["markdown", "text"])("as %s", (format) => {
    fc.assert(
      fc.property(documents, (text) => {
        const { statements, skipped } = parsed(text, format);
        const accounted = [...statements, ...skipped].map((each) => each.text).join(" ");
        expect(text.match(/Word\d+x/g)?.filter((word) => !accounted.includes(word)) ?? []).toEqual([]);
      }),
      { seed: 27, numRuns: 400 },
    );
  });

  test.each(["docx", "pdf", "odt"])("as %s", async (type) => {
    const subject = await readSubject(`a.${type}`, readFileSync(`test/fixtures/depot/depot.${type}`));
    const { statements, skipped } = parseGivenText(subject);
    const accounted = [...statements, ...skipped].map((each) => each.text).join(" ");
    const words = [...subject.parts, ...subject.asides].flatMap(({ text }) => text.match(/\p{L}{2,}/gu) ?? []);
    expect(words.filter((word) => !accounted.includes(word))).toEqual([]);
  });
});
