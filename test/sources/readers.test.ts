import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { InputError } from "../../src/errors.ts";
import { isReadable, readDocument } from "../../src/sources/readers/index.ts";
import { MAX_MARKDOWN_BYTES, MAX_NESTING } from "../../src/sources/readers/limits.ts";
import { readMarkdown } from "../../src/sources/readers/markdown.ts";
import { readText } from "../../src/sources/readers/text.ts";
import { textsOf } from "../support/documents.ts";

describe("readDocument", () => {
  it("knows a format by its extension in any letter case", () => {
    expect(["a.MD", "b.Txt", "c.pdf", "d.DOCX", "e.mp3", "md"].filter(isReadable)).toHaveLength(4);
  });

  it.each([
    ["utf8", false],
    ["utf8", true],
    ["utf16le", true],
    ["utf16be", true],
    ["windows-1252", false],
  ] as const)("reads %s (BOM: %s)", async (encoding, addBOM) => {
    const text = "The café in Zürich charged €5 for what it called “a small coffee”.";
    expect(textsOf(await readDocument("a.txt", iconv.encode(text, encoding, { addBOM })))).toEqual([text]);
  });

  it.each(["a.md", "a.txt"])("drops terminal colour codes from %s", async (name) => {
    const log = `${"A step ran.\n\n".repeat(40)}It \u001b[32mpassed\u001b[0m.`;
    expect(textsOf(await readDocument(name, Buffer.from(log))).at(-1)).toBe("It passed.");
  });

  it("reads UTF-8 whose only accent comes at the end of a long file", async () => {
    const document = await readDocument("a.txt", Buffer.from(`${"A plain line of text.\n\n".repeat(15_000)}Café.`));
    expect(textsOf(document).at(-1)).toBe("Café.");
  });

  it.each([
    ["a.mp3", Buffer.from("text"), /^unknown file type/],
    ["a.pdf", Buffer.alloc(0), /^empty/],
    ["a.md", Buffer.from(" \n<!-- nothing -->\n"), /^empty/],
    ["a.txt", gzipSync("Packed text."), /^binary data/],
    ["a.md", Buffer.alloc(MAX_MARKDOWN_BYTES + 1, "a"), /^too large/],
    ["a.md", Buffer.from(`${">".repeat(50_000)} deep`), /^nested/],
    ["a.md", Buffer.from("<div>".repeat(MAX_NESTING + 1)), /^nested/],
  ])("refuses %s with its cause (%#)", async (name, bytes, cause) => {
    const reading = readDocument(name, bytes);
    await expect(reading).rejects.toThrow(InputError);
    await expect(reading).rejects.toThrow(cause);
  });
});

describe("Markdown", () => {
  it("gives plain text with its kind and line", () => {
    const document = readMarkdown(
      "# Site *report*\n\nSee [the log](http://x.test)\nfor `a<b` &amp; more.\n\n- One\n  - Two\n\n```\nx\n y\n```",
    );
    expect(document.title).toBe("Site report");
    expect(document.parts).toMatchObject([
      { kind: "heading", level: 1, text: "Site report", place: "line 1" },
      { kind: "paragraph", text: "See the log for a<b & more.", place: "line 3" },
      { kind: "item", text: "One", place: "line 6" },
      { kind: "item", text: "Two", place: "line 7" },
      { kind: "code", text: "x\n y", place: "line 10" },
    ]);
  });

  it.each([
    "---\ntitle: 'Q1: results'\ndate: 2025-03-03T23:30:00-08:00\n---",
    '+++\ntitle = "Q1: results"\ndate = 2025-03-03\n+++',
  ])("takes the title and date from front matter, which is not text (%#)", (matter) => {
    const document = readMarkdown(`${matter}\n# Other\n`);
    expect(document).toMatchObject({ title: "Q1: results", date: "2025-03-03", parts: [{ text: "Other" }] });
  });

  it("leaves out comments, scripts, images, struck text and MDX imports", () => {
    const source =
      'import X from "./x"\n\n<!-- no\n\nno -->\n\n<script>no()</script>\n\nIt is ![no](a.png)~~no~~ <script>no</script>here.';
    expect(textsOf(readMarkdown(source, { isMdx: true }))).toEqual(["It is here."]);
  });

  it("keeps the text of raw HTML, and keeps an exponent apart from its base", () => {
    expect(readMarkdown("<div>\n<p>About 10<sup>6</sup> cells.</p>\n</div>").parts).toEqual([
      { kind: "paragraph", text: "About 10⁶ cells.", place: "line 2" },
    ]);
  });

  it("keeps column names with each row", () => {
    const document = readMarkdown("| Site | Note | Output |\n|-|-|-|\n| North | | 12 MWh |");
    expect(document.parts).toMatchObject([
      { kind: "row", cells: ["North", "", "12 MWh"], text: "Site: North; Output: 12 MWh", place: "line 3" },
    ]);
  });

  it("joins wrapped Chinese without a space", () => {
    expect(textsOf(readMarkdown("旅行者号\n已经出发。"))).toEqual(["旅行者号已经出发。"]);
  });
});

describe("a document's date", () => {
  it.each([
    ["Date: 3 March 2025", "2025-03-03"],
    ["*Last updated 2025-03-03*", "2025-03-03"],
    ["Team: Sales\n**Published:** Mar. 3rd, 2025", "2025-03-03"],
    ["Monday, March 3, 2025", "2025-03-03"],
    ["March 2025", "2025-03"],
    ["Datum: 3. März 2025", "2025-03-03"],
    ["2025年3月4日", "2025-03-04"],
    ["Date: 2025/03/04", "2025-03-04"],
    ["Date: 25/02/2024", "2024-02-25"],
    ["Date: 02/25/2024", "2024-02-25"],
    ["Date: 01/02/2024", "2024"],
    ["Launch date: 5 September 1977", null],
    ["The probe left on 5 September 1977.", null],
    ["## Events\n\n5 September 1977", null],
    ["| Date | Event |\n|-|-|\n| 5 September 1977 | Launch |", null],
    ["| Date | Event |\n|-|-|\n| 5 September 1977 | |\n| 6 September 1977 | Test |", null],
  ])("%s gives %s", (line, date) => {
    expect(readMarkdown(`# Report\n\n${line}\n\nOutput rose.`).date).toBe(date);
  });
});

describe("plain text", () => {
  const wrapped = [
    "The northern site opened in the spring of",
    "2019 and has run without a fault since then.",
    "Its output has risen in each of those years,",
    "though slowly.",
  ];

  it.each(["\n", "\r\n", "\r"])("joins hard-wrapped lines that end in %j", (ending) => {
    expect(readText([...wrapped, "", "It will close."].join(ending)).parts).toMatchObject([
      { kind: "paragraph", text: wrapped.join(" "), place: "line 1" },
      { kind: "paragraph", text: "It will close.", place: "line 6" },
    ]);
  });

  it("reads one paragraph a line", () => {
    const lines = [wrapped.join(" "), "The southern site is smaller, and it opened a year later.", "Both will close."];
    expect(textsOf(readText(lines.join("\n")))).toEqual(lines);
  });

  it("finds headings, items and the date", () => {
    const document = readText(
      "Report\n======\nDate: 3 March 2025\n\nSites\n-----\n• North, which is\n  the larger\n2) South",
    );
    expect(document).toMatchObject({ title: "Report", date: "2025-03-03" });
    expect(document.parts.slice(2)).toMatchObject([
      { kind: "heading", level: 2, text: "Sites" },
      { kind: "item", text: "North, which is the larger" },
      { kind: "item", text: "2) South", label: "2)" },
    ]);
  });
});

it("takes no line of speech that breaks off for a heading", async () => {
  const text = 'The keeper came in.\n\nAnn said, "Now, you promised—"\n\nHe did not answer.\n';
  const { parts } = await readDocument("a.txt", Buffer.from(text));
  expect(parts.map(({ kind }) => kind)).toEqual(["paragraph", "paragraph", "paragraph"]);
});
