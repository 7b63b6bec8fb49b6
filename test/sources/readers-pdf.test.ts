import { describe, expect, it, vi } from "vitest";
import type { Document } from "../../src/sources/document.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { MAX_PAGES } from "../../src/sources/readers/limits.ts";
import { column, type Drawn, makeLockedPdf, makePdf, type PageSpec, textsOf } from "../support/documents.ts";

const read = async (...pages: PageSpec[]): Promise<Document> => readDocument("a.pdf", await makePdf(...pages));

const LEFT = [
  "The northern site opened in the spring",
  "and has run without any fault since then,",
  "which surprised the people who built it",
  "and pleased the people who had paid",
];
const RIGHT = [
  "for it. The southern site opened a year",
  "later, and it has been far less reliable,",
  "mostly because of the salt in the air",
  "that blows in from the nearby coast.",
];

describe("PDF", () => {
  it("rebuilds paragraphs, and takes larger type for a heading", async () => {
    const document = await read([
      { text: "Site report", y: 100, size: 18 },
      ...column([...LEFT, ...RIGHT]),
      ...column(["Both will close."], { y: 280 }),
    ]);
    expect(document.title).toBe("Site report");
    expect(document.parts.slice(1)).toEqual([
      { kind: "paragraph", text: [...LEFT, ...RIGHT].join(" "), place: "page 1" },
      { kind: "paragraph", text: "Both will close.", place: "page 1" },
    ]);
  });

  const [left, right] = [column(LEFT), column(RIGHT, { x: 320 })];
  it.each([
    ["left first", [...left, ...right]],
    ["right first", [...right, ...left]],
    ["across", [...left, ...right].toSorted((a, b) => a.y - b.y)],
  ])("reads two columns in order when they are drawn %s", async (_, drawn) => {
    expect(textsOf(await read(drawn))).toEqual([[...LEFT, ...RIGHT].join(" ")]);
  });

  it("joins broken words, and keeps a hyphen that the document uses elsewhere", async () => {
    const document = await read(
      column(["The long-term plan calls for inno-", "vation, and it also calls for long-", "term funding."]),
    );
    expect(textsOf(document)).toEqual([
      "The long-term plan calls for innovation, and it also calls for long-term funding.",
    ]);
  });

  it("keeps a sentence whole across a footnote, a page number and a running header", async () => {
    const margins = (page: number): Drawn[] => [
      { text: "Annual report", y: 40 },
      { text: `Page ${page} of 2`, y: 760 },
    ];
    const footnote = { text: "Figures are unaudited.", y: 640, size: 8 };
    const { parts } = await read([...column(LEFT), footnote, ...margins(1)], [...margins(2), ...column(RIGHT)]);
    expect(parts).toMatchObject([
      { text: `${LEFT.join(" ")} for it.`, place: "page 1" },
      { text: footnote.text, place: "page 1" },
      { text: RIGHT.join(" ").replace("for it. ", ""), place: "page 2" },
      { text: "Annual report", aside: "margin" },
    ]);
  });

  it("keeps a sentence in the body's type, however many pages end with it", async () => {
    const closing = { text: "The agreement is governed by English law.", y: 760 };
    const { parts } = await read([...column(LEFT), closing], [...column(RIGHT), closing]);
    expect(parts.filter(({ text, aside }) => text.includes(closing.text) && !aside)).toHaveLength(2);
  });

  it("names a table's cells by the column that they stand in", async () => {
    const rows = [
      ["Site", "Faults", "Output"],
      ["North", "", "12 MWh"],
      ["South", "4", "9 MWh"],
    ];
    const drawn = rows.flatMap((row, r) => row.map((text, c) => ({ text, x: 72 + 100 * c, y: 200 + 20 * r })));
    expect(textsOf(await read(drawn))).toEqual([
      "Site: North; Output: 12 MWh",
      "Site: South; Faults: 4; Output: 9 MWh",
    ]);
  });

  it("uses the other pages when one is unreadable or scanned, and prints nothing", async () => {
    const spies = [vi.spyOn(console, "log"), vi.spyOn(console, "warn")];
    const document = await read("corrupt", column(RIGHT), "scanned");
    expect(document.parts).toMatchObject([{ place: "page 2" }]);
    expect(document.warnings).toEqual([
      expect.stringMatching(/^page 1 could not/),
      expect.stringMatching(/^page 3 .*OCR/),
    ]);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  });

  it("leaves the caller's bytes usable", async () => {
    const bytes = await makePdf(column(RIGHT));
    await readDocument("a.pdf", bytes);
    expect(bytes.length).toBeGreaterThan(0);
  });

  it("names the cause of a refusal", async () => {
    await expect(read("scanned")).rejects.toThrow(/^scanned/);
    await expect(read([])).rejects.toThrow(/^empty/);
    await expect(readDocument("a.pdf", await makeLockedPdf())).rejects.toThrow(/^password-protected/);
    await expect(readDocument("a.pdf", Buffer.from("<html>Not found</html>"))).rejects.toThrow(/^damaged/);
    await expect(read(...Array.from({ length: MAX_PAGES + 1 }, () => []))).rejects.toThrow(/^too long/);
  });
});
