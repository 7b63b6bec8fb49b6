import { Document, type IPropertiesOptions, Packer, type Paragraph, type Table } from "docx";
import { zipSync } from "fflate";
import { PDFDocument, PDFHexString, PDFName, StandardFonts } from "pdf-lib";
import type { Document as ReadDocument } from "../../src/sources/document.ts";

/** Points from the top left corner of a US Letter page. */
export type Drawn = { text: string; x?: number; y: number; size?: number };
export type PageSpec = Drawn[] | "scanned" | "corrupt";

/** Lines of 11-point type, one under another. */
export function column(lines: string[], { x = 72, y = 150 } = {}): Drawn[] {
  return lines.map((text, index) => ({ text, x, y: y + 14 * index }));
}

export async function makePdf(...pages: PageSpec[]): Promise<Uint8Array> {
  const pdf = await PDFDocument.create();
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  for (const spec of pages) {
    const page = pdf.addPage([612, 792]);
    if (typeof spec === "string") {
      const content = spec === "scanned" ? "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI" : "BT ) ET";
      page.node.set(PDFName.of("Contents"), pdf.context.register(pdf.context.stream(content)));
    } else {
      for (const { text, x = 72, y, size = 11 } of spec) page.drawText(text, { x, y: 792 - y, size, font });
    }
  }
  return pdf.save();
}

/** A PDF whose keys don't match the empty password. */
export async function makeLockedPdf(): Promise<Uint8Array> {
  const pdf = await PDFDocument.load(await makePdf(column(["Secret."])));
  const key = PDFHexString.of("ab".repeat(32));
  const { context } = pdf;
  context.trailerInfo.Encrypt = context.register(
    context.obj({ Filter: "Standard", V: 1, R: 2, P: -4, O: key, U: key }),
  );
  return pdf.save({ useObjectStreams: false });
}

export function makeDocx(
  children: (Paragraph | Table)[],
  options: Omit<IPropertiesOptions, "sections"> = {},
): Promise<Uint8Array> {
  return Packer.toBuffer(new Document({ ...options, sections: [{ children }] }));
}

export const textsOf = (document: ReadDocument): string[] => document.parts.map((part) => part.text);

export function makeZip(entries: Record<string, string | Uint8Array>): Uint8Array {
  const files = Object.entries(entries).map(([name, data]) => [
    name,
    typeof data === "string" ? Buffer.from(data) : data,
  ]);
  return zipSync(Object.fromEntries(files), { level: 1 });
}

/** An Office file's list of links, as [type, target]. Their ids are r0, r1 and so on. */
export function relations(...links: string[][]): string {
  const base = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const tags = links.map(([type, target], i) => `<Relationship Id="r${i}" Type="${base}/${type}" Target="${target}"/>`);
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${tags.join("")}</Relationships>`;
}

/** A string is text, and a pair is a number with its style: an index into `formats`, counted from 1. */
export type CellSpec = string | number | [value: number, style: number] | { xml: string };
export type SheetSpec = { name: string; rows: CellSpec[][]; state?: string; merged?: string[] };

const SPREADSHEET = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';

export function makeXlsx(sheets: SheetSpec[], formats: (string | number)[] = [], date1904 = false): Uint8Array {
  const strings: string[] = [];
  const cellXml = (cell: CellSpec, r: string): string => {
    if (typeof cell === "string") return cell && `<c r="${r}" t="s"><v>${strings.push(cell) - 1}</v></c>`;
    if (typeof cell === "number") return `<c r="${r}"><v>${cell}</v></c>`;
    return "xml" in cell ? cell.xml : `<c r="${r}" s="${cell[1]}"><v>${cell[0]}</v></c>`;
  };
  const files = sheets.map(({ rows, merged = [] }, index) => {
    const data = rows.map(
      (row, r) =>
        `<row r="${r + 1}">${row.map((cell, c) => cellXml(cell, String.fromCharCode(65 + c) + (r + 1))).join("")}</row>`,
    );
    const merges = merged.map((ref) => `<mergeCell ref="${ref}"/>`).join("");
    return [
      `xl/worksheets/sheet${index + 1}.xml`,
      `<worksheet ${SPREADSHEET}><sheetData>${data.join("")}</sheetData>${merges && `<mergeCells>${merges}</mergeCells>`}</worksheet>`,
    ];
  });
  const names = sheets.map(
    ({ name, state = "visible" }, i) => `<sheet name="${name}" sheetId="${i + 1}" state="${state}" r:id="r${i}"/>`,
  );
  const codes = formats.map((code, i) =>
    typeof code === "string" ? `<numFmt numFmtId="${164 + i}" formatCode='${code}'/>` : "",
  );
  const styles = [0, ...formats].map((code, i) => `<xf numFmtId="${typeof code === "string" ? 163 + i : code}"/>`);
  return makeZip({
    "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    "_rels/.rels": relations(["officeDocument", "xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook ${SPREADSHEET} xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><workbookPr date1904="${Number(date1904)}"/><sheets>${names.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(
      ...files.map(([path]) => ["worksheet", `/${path}`]),
      ["styles", "styles.xml"],
      ["sharedStrings", "sharedStrings.xml"],
    ),
    "xl/styles.xml": `<styleSheet ${SPREADSHEET}><numFmts>${codes.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
    "xl/sharedStrings.xml": `<sst ${SPREADSHEET}>${strings.map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`,
    ...Object.fromEntries(files),
  });
}

export const placed = (document: ReadDocument): string[] =>
  document.parts.map(({ place, text }) => `${place} | ${text}`);
