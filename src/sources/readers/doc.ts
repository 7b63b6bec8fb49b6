import { InputError } from "../../errors.ts";
import type { Document } from "../document.ts";
import { assemble, type Block, commentOf } from "./assemble.ts";
import { readDocx } from "./docx/index.ts";
import { CellCount } from "./limits.ts";
import { doubtedHeaders, withHeaderDoubt } from "./office/headers.ts";
import { byParagraph, setAside } from "./office/places.ts";
import { readRtf } from "./rtf/index.ts";
import { tableBlocks } from "./tables/index.ts";
import { extractStories } from "./word97/extractor.ts";

const WITHOUT_FORMATTING =
  "a .doc file is read without its paragraph styles: headings, automatic numbers, form boxes and floating pictures are missed, and text that a colour hides is read; save it as .docx";
const AS_WRITTEN = { filterUnicode: false };

export async function readDoc(bytes: Uint8Array): Promise<Document> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // Many programs export RTF under this extension, and Word opens it without a word.
  if (file.subarray(0, 5).toString() === "{\\rtf") return readRtf(bytes);
  if (file.subarray(0, 2).toString() === "PK") return readDocx(bytes);
  const document = await extractStories(file).catch((cause: unknown) => {
    throw new InputError("damaged, password-protected or older than Word 97; open it in Word and save it as .docx", {
      cause,
    });
  });
  const count = new CellCount();
  const blocks = (text: string): Block[] => blocksOf(text, count);
  const drafts = [
    byParagraph(blocks(document.getBody(AS_WRITTEN))),
    setAside(blocks(document.getTextboxes(AS_WRITTEN)), "note", "text box"),
    setAside(blocks(document.getFootnotes(AS_WRITTEN).replaceAll("\t", " ")), "note", "footnotes"),
    setAside(blocks(document.getEndnotes(AS_WRITTEN).replaceAll("\t", " ")), "note", "endnotes"),
    setAside(
      blocks(document.getAnnotations(AS_WRITTEN)).map(({ text }) => commentOf(undefined, text)),
      "note",
      "comments",
    ),
    setAside(blocks(document.getHeaders({ ...AS_WRITTEN, includeFooters: true })), "margin", "header or footer"),
  ].flat();
  return assemble(drafts, { warnings: [WITHOUT_FORMATTING, ...doubtedHeaders(drafts)] });
}

/** The library ends each cell of a table with a tab, and each row with a line break. */
function blocksOf(text: string, count: CellCount): Block[] {
  const groups: Block[][] = [];
  let rows: string[][] = [];
  for (const line of [...text.split("\n"), ""]) {
    if (line.endsWith("\t") && line.trim()) {
      rows.push(line.split("\t").slice(0, -1));
      continue;
    }
    const table = rows.map((row) => ({ cells: row.map((text) => ({ text })), origin: {} }));
    // A merged cell leaves no trace, so the columns of uneven rows can't be named.
    if (rows.some(({ length }) => length !== rows[0]?.length))
      groups.push(rows.map((cells) => ({ kind: "row", text: cells.filter(Boolean).join("; ") })));
    else if (rows.length > 0) groups.push(withHeaderDoubt(tableBlocks(table, count), false));
    if (line.trim()) groups.push([{ kind: "paragraph", text: line }]);
    rows = [];
  }
  return groups.flat();
}
