import { createCanvas } from "@napi-rs/canvas";
import { PDFDocument, PDFName, StandardFonts } from "pdf-lib";

/** A picture that OCR finds no text in. */
export function blankPicture(colour = "#dde") {
  const canvas = createCanvas(300, 400);
  const context = canvas.getContext("2d");
  context.fillStyle = colour;
  context.fillRect(0, 0, 300, 400);
  return canvas.toBuffer("image/png");
}

/** A page with a picture over some `share` of its height, and lines of text, which are invisible in a scan's own OCR layer. */
export async function picturedPdf(lines, { share = 1, invisible = false } = {}) {
  const pdf = await PDFDocument.create();
  const page = pdf.addPage([612, 792]);
  const picture = await pdf.embedPng(blankPicture());
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  page.node.set(PDFName.of("Resources"), pdf.context.obj({ Font: { F: font.ref }, XObject: { P: picture.ref } }));
  const text = lines.map((line, at) => `BT /F 10 Tf 72 ${700 - 30 * at} Td (${line}) Tj ET`).join(" ");
  const content = `q 612 0 0 ${792 * share} 0 0 cm /P Do Q ${invisible ? "3 Tr" : ""} ${text}`;
  page.node.set(PDFName.of("Contents"), pdf.context.register(pdf.context.stream(content)));
  return pdf.save();
}
