import { describe, expect, it } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { MAX_CELLS, MAX_PAGES, MAX_UNPACKED_BYTES, MAX_ZIP_ENTRIES } from "../../src/sources/readers/limits.ts";
import { makeXlsx, makeZip, relations } from "../support/documents.ts";

const ZIPPED = [
  ["a.docx", "_rels/.rels"],
  ["a.xlsx", "_rels/.rels"],
  ["a.pptx", "_rels/.rels"],
  ["a.epub", "META-INF/container.xml"],
];

async function expectRefusal(name: string, content: string | Uint8Array, cause: RegExp): Promise<void> {
  const started = process.cpuUsage();
  await expect(readDocument(name, Buffer.from(content))).rejects.toThrow(cause);
  expect(process.cpuUsage(started).user / 1000).toBeLessThan(5000);
}

/** Rewrites the unpacked size that an archive states for its only entry. */
function stating(size: number, zip: Uint8Array): Buffer {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(size, 22);
  bytes.writeUInt32LE(size, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}

describe("limits", { timeout: 30_000 }, () => {
  it.each(ZIPPED)("refuses %s past the unpacked size, or larger than its header states", async (name, entry) => {
    const zip = makeZip({ [entry]: " ".repeat(1_000_000) });
    await expectRefusal(name, stating(MAX_UNPACKED_BYTES + 1, zip), /^too large when unpacked/);
    const cause = { message: expect.stringMatching(/^too many bytes/) };
    await expect(readDocument(name, stating(10, zip))).rejects.toMatchObject({
      message: expect.stringMatching(/^damaged/),
      cause,
    });
  });

  it.each(ZIPPED)("refuses %s with deeply nested XML", async (name, entry) => {
    await expectRefusal(name, makeZip({ [entry]: "<a>".repeat(500_000) }), /^nested/);
  });

  it.each([
    ["a.html", "<div>"],
    ["a.json", "["],
    ["a.jsonl", '{"a":'],
  ])("refuses deeply nested %s", async (name, opening) => {
    await expectRefusal(name, opening.repeat(200_000), /^nested/);
  });

  it("refuses too many cells, however few bytes make them", async () => {
    const cells = /^too large: more than 1,000,000 cells/;
    await expectRefusal("a.csv", `${"1,".repeat(999)}1\n`.repeat(MAX_CELLS / 1000 + 1), cells);
    await expectRefusal("a.json", `[${"1,".repeat(MAX_CELLS)}1]`, cells);
    await expectRefusal(
      "a.html",
      `<table><tr>${'<td colspan="64" rowspan="999">x'.repeat(99)}${"<tr>".repeat(999)}`,
      cells,
    );
    await expectRefusal(
      "a.xlsx",
      makeXlsx([{ name: "S", rows: Array(100).fill(["x"]), merged: ["A1:XFD1048576"] }]),
      cells,
    );
  });

  it("refuses a long column name repeated over many rows", async () => {
    await expectRefusal("a.csv", `A,${"name ".repeat(10_000)}\n${"x,1\n".repeat(2000)}`, /^too large when its rows/);
  });

  it("refuses too many slides, or too many packed files", async () => {
    const deck = makeZip({
      "_rels/.rels": relations(["officeDocument", "a.xml"]),
      "a.xml": `<presentation><sldIdLst>${"<sldId/>".repeat(MAX_PAGES + 1)}</sldIdLst></presentation>`,
    });
    await expectRefusal("a.pptx", deck, /^too long/);
    const crowded = Buffer.from(deck);
    crowded.writeUInt16LE(MAX_ZIP_ENTRIES + 1, crowded.length - 12);
    await expectRefusal("a.pptx", crowded, /^too large: it packs/);
  });

  it("names an encrypted or old Office file", async () => {
    const compound = Buffer.from("d0cf11e0a1b11ae1", "hex");
    await expectRefusal(
      "a.xlsx",
      Buffer.concat([compound, Buffer.from("EncryptedPackage", "utf16le")]),
      /^password-protected/,
    );
    for (const old of [".doc", ".ppt"]) await expectRefusal(`a${old}`, compound, new RegExp(`save it as \\${old}x$`));
  });
});
