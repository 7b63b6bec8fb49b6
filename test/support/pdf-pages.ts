import { PDFDocument, StandardFonts } from "pdf-lib";
import type { Part } from "../../src/sources/document.ts";
import { readDocument } from "../../src/sources/readers/index.ts";

/** `x` is the left edge, unless `right` or `centre` is given. */
export type Text = {
  text: string;
  y: number;
  x?: number;
  right?: number;
  centre?: number;
  size?: number;
  bold?: boolean;
};

export async function read(...pages: Text[][]): Promise<Part[]> {
  const pdf = await PDFDocument.create();
  const plain = await pdf.embedFont(StandardFonts.Helvetica);
  const heavy = await pdf.embedFont(StandardFonts.HelveticaBold);
  for (const texts of pages) {
    const page = pdf.addPage([612, 792]);
    for (const { text, y, x = 72, right, centre, size = 9, bold } of texts) {
      const font = bold ? heavy : plain;
      const width = font.widthOfTextAtSize(text, size);
      let left = x;
      if (right) left = right - width;
      if (centre) left = centre - width / 2;
      page.drawText(text, { x: left, y: 792 - y, size, font });
    }
  }
  return (await readDocument("a.pdf", await pdf.save())).parts;
}

export const rowsIn = (parts: Part[]): string[] => parts.filter(({ kind }) => kind === "row").map(({ text }) => text);
export const row = (y: number, label: string, cells: string[] = []): Text[] => [
  ...(label ? [{ text: label, y }] : []),
  ...cells.flatMap((text, at) => (text ? { text, y, right: 340 + 70 * at } : [])),
];
