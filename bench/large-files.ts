import { createRequire } from "node:module";
import { createCanvas, GlobalFonts } from "@napi-rs/canvas";
import { zipSync } from "fflate";
import { PDFDocument, StandardFonts } from "pdf-lib";
import * as limits from "../src/sources/readers/limits.ts";

const NEARLY = 0.97;
const sentence = (n: number): string =>
  `Boat ${n} left the harbour at dawn with ${n % 97} crates of fish, and came back before dark.`;
const prose = (n: number): string => `${sentence(n)} ${sentence(n + 1)} ${sentence(n + 2)}`;
const cells = (n: number): string[] => [
  `Boat ${n}`,
  "harbour",
  `${n % 97}`,
  `${n % 89}.5`,
  "fish and crabs, landed at the north quay",
];
const NAMES = ["Name", "Place", "Crates", "Tonnes", "Catch"];
const ROWS = Math.floor((limits.MAX_CELLS * NEARLY) / NAMES.length);

/** Repeats a piece until the text is nearly `bytes` long, or has `most` pieces. */
function filled(bytes: number, piece: (n: number) => string, most = Infinity): string {
  const pieces: string[] = [];
  for (let size = 0; size < bytes * NEARLY && pieces.length < most; size += pieces.at(-1)?.length ?? 0)
    pieces.push(piece(pieces.length));
  return pieces.join("");
}

const zip = (entries: Record<string, string>): Uint8Array =>
  zipSync(Object.fromEntries(Object.entries(entries).map(([name, text]) => [name, Buffer.from(text)])), { level: 1 });
const links = (...pairs: string[][]): string =>
  `<Relationships>${pairs.map(([type, target], at) => `<Relationship Id="r${at}" Type="http://x/${type}" Target="${target}"/>`).join("")}</Relationships>`;
const each = (values: string[], open: string, close: string): string =>
  values.map((value) => open + value + close).join("");
const unpacked = (piece: (n: number) => string, most?: number): string =>
  filled(limits.MAX_UNPACKED_BYTES, piece, most);
const text = (piece: (n: number) => string, most?: number): string => filled(limits.MAX_TEXT_BYTES, piece, most);

const docx = (body: string): Uint8Array =>
  zip({
    "_rels/.rels": links(["officeDocument", "word/document.xml"]),
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
  });
const odf = (kind: string, body: string): Uint8Array =>
  zip({
    "META-INF/manifest.xml": "<manifest/>",
    "content.xml": `<office:document-content><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
  });
const mail = (body: string, n = 0): string =>
  `From: depot@example.org\nSubject: Log ${n}\nDate: Mon, 2 Mar 2026 09:00:00 +0000\n\n${body}\n\n`;
const clock = (n: number): string => new Date(n * 1000).toISOString().slice(11, 23);

async function pdf(): Promise<Uint8Array> {
  const document = await PDFDocument.create();
  const font = await document.embedFont(StandardFonts.Helvetica);
  for (let page = 0; page < limits.MAX_PAGES; page++) {
    const lines = Array.from({ length: 50 }, (_, line) => sentence(page * 50 + line));
    document.addPage().drawText(lines.join("\n"), { x: 60, y: 760, size: 10, lineHeight: 13, font });
  }
  // Pictures are what fills a large PDF, and they are never unpacked.
  document.context.register(document.context.stream(Buffer.alloc(limits.MAX_FILE_BYTES * 0.94, "x")));
  return document.save();
}

function png(): Uint8Array {
  const font = createRequire(import.meta.url).resolve("pdfjs-dist/standard_fonts/LiberationSans-Regular.ttf");
  GlobalFonts.registerFromPath(font, "Body");
  const canvas = createCanvas(4960, 7016);
  const context = canvas.getContext("2d");
  Object.assign(context, { fillStyle: "white", font: "80px Body" }).fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = "black";
  for (let line = 0; line < 50; line++) context.fillText(sentence(line), 400, 500 + 120 * line);
  return canvas.toBuffer("image/png");
}

function pptx(): Uint8Array {
  const names = Array.from({ length: limits.MAX_PAGES }, (_, at) => `slide${at}.xml`);
  const body = filled(
    (limits.MAX_UNPACKED_BYTES * NEARLY) / names.length,
    (n) => `<a:p><a:r><a:t>${prose(n)}</a:t></a:r></a:p>`,
  );
  return zip({
    "_rels/.rels": links(["officeDocument", "ppt/presentation.xml"]),
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${names.map((_, at) => `<p:sldId r:id="r${at}"/>`).join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": links(...names.map((name) => ["slide", name])),
    ...Object.fromEntries(
      names.map((name) => [
        `ppt/${name}`,
        `<p:sld><p:cSld><p:spTree><p:sp><p:txBody>${body}</p:txBody></p:sp></p:spTree></p:cSld></p:sld>`,
      ]),
    ),
  });
}

function epub(): Uint8Array {
  const names = Array.from({ length: 100 }, (_, at) => `c${at}`);
  const chapter = `<html><body>${filled((limits.MAX_UNPACKED_BYTES * NEARLY) / names.length, (n) => `<p>${prose(n)}</p>`)}</body></html>`;
  return zip({
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
    "book.opf": `<package><manifest>${names.map((name) => `<item id="${name}" href="${name}.xhtml" media-type="application/xhtml+xml"/>`).join("")}</manifest><spine>${each(names, '<itemref idref="', '"/>')}</spine></package>`,
    ...Object.fromEntries(names.map((name) => [`${name}.xhtml`, chapter])),
  });
}

/** A file of each format, just under the first limit that it meets. */
export const LARGE_FILES: Record<string, () => string | Uint8Array | Promise<Uint8Array>> = {
  "prose.md": () => filled(limits.MAX_MARKDOWN_BYTES, (n) => `${prose(n)}\n\n`),
  "table.md": () =>
    `|${NAMES.join("|")}|\n|-|-|-|-|-|\n${filled(limits.MAX_MARKDOWN_BYTES, (n) => `|${n}|harbour|${n % 97}|7|fish|\n`, ROWS)}`,
  "prose.txt": () => text((n) => `${prose(n)}\n\n`),
  "lines.txt": () => text((n) => `${sentence(n)}\n`),
  "prose.html": () => text((n) => `<p>${prose(n)}</p>`),
  "table.html": () =>
    `<table><tr>${each(NAMES, "<th>", "</th>")}</tr>${text((n) => `<tr>${each(cells(n), "<td>", "</td>")}</tr>`, 80_000)}</table>`,
  "table.csv": () => `${NAMES.join(";")}\n${text((n) => `${cells(n).join(";")}\n`, ROWS)}`,
  "rows.jsonl": () =>
    text((n) => `${JSON.stringify(Object.fromEntries(cells(n).map((cell, at) => [NAMES[at], cell])))}\n`, ROWS * 0.8),
  "code.ts": () => filled(limits.MAX_CODE_BYTES, (n) => `export const harbour${n} = ${n};\n`),
  "talk.vtt": () =>
    `WEBVTT\n\n${text((n) => `${clock(n)} --> ${clock(n + 1)}\n<v Speaker ${n % 3}>${sentence(n)}\n\n`)}`,
  "one.eml": () => mail(filled(limits.MAX_MAIL_BYTES, (n) => `${prose(n)}\n\n`)),
  "many.mbox": () =>
    filled(
      limits.MAX_MAIL_BYTES,
      (n) => `From depot Mon Mar  2 09:00:00 2026\n${mail(`${prose(n)}\n\n`.repeat(8), n)}`,
    ),
  "prose.rtf": () => `{\\rtf1\\ansi ${unpacked((n) => `\\pard\\plain ${prose(n)}\\par\n`)}}`,
  "prose.docx": () => docx(unpacked((n) => `<w:p><w:r><w:t>${prose(n)}</w:t></w:r></w:p>`)),
  "table.docx": () =>
    docx(
      `<w:tbl>${unpacked((n) => `<w:tr>${each(n ? cells(n) : NAMES, "<w:tc><w:p><w:r><w:t>", "</w:t></w:r></w:p></w:tc>")}</w:tr>`, ROWS)}</w:tbl>`,
    ),
  "prose.odt": () =>
    odf(
      "text",
      unpacked((n) => `<text:p>${prose(n)}</text:p>`),
    ),
  "table.ods": () =>
    odf(
      "spreadsheet",
      `<table:table table:name="Log">${unpacked((n) => `<table:table-row>${each(n ? cells(n) : NAMES, "<table:table-cell><text:p>", "</text:p></table:table-cell>")}</table:table-row>`, ROWS)}</table:table>`,
    ),
  "table.xlsx": () =>
    zip({
      "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
      "xl/workbook.xml": '<workbook><sheets><sheet name="Log" r:id="r0"/></sheets></workbook>',
      "xl/_rels/workbook.xml.rels": links(["worksheet", "sheet.xml"]),
      "xl/sheet.xml": `<worksheet><sheetData>${unpacked((n) => `<row>${each(n ? cells(n) : NAMES, '<c t="str"><v>', "</v></c>")}</row>`, ROWS)}</sheetData></worksheet>`,
    }),
  "slides.pptx": pptx,
  "book.epub": epub,
  "pages.pdf": pdf,
  "scan.png": png,
};
