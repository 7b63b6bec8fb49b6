import { Document, type IPropertiesOptions, Packer, type Paragraph, type Table } from "docx";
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
