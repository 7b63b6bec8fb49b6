import { getResolvedPDFJS } from "unpdf";
import type { PdfPage } from "./open.ts";

/** Points from the page's top left corner. */
export type Box = { left: number; right: number; top: number; bottom: number };

export interface Drawing {
  /** Thin level lines: rules, underlines and strokes through text. */
  strokes: Box[];
  /** The share of the page that pictures cover. */
  pictured: number;
  /** How many paths are drawn. */
  shapes: number;
  /** Each character's width, in thousandths of an em. */
  widths: Map<string, number>;
}

/** With these options PDF.js leaves each picture out, and so never unpacks one. */
export const WITHOUT_PICTURES = { maxImageSize: 1, stopAtErrors: false };

const THIN = 2;

/** The box round two opposite corners, after a transform. */
export function boxAfter([a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: number[], corners: ArrayLike<number>): Box {
  const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = Array.from(corners);
  const [xs, ys] = [
    [a * x0 + c * y0 + e, a * x1 + c * y1 + e],
    [b * x0 + d * y0 + f, b * x1 + d * y1 + f],
  ];
  return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
}

/** What a page shows besides its text. The page comes from a file that was opened `WITHOUT_PICTURES`. */
export async function drawingOf(page: PdfPage): Promise<Drawing> {
  const { AnnotationMode, OPS, Util } = await getResolvedPDFJS();
  const viewport = page.getViewport({ scale: 1 });
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  page.cleanup();
  const drawing: Drawing = { strokes: [], pictured: 0, shapes: 0, widths: new Map() };
  const saved: number[][] = [];
  let matrix = viewport.transform;
  for (const [at, op] of fnArray.entries()) {
    const args = argsArray[at];
    if (op === OPS.save || op === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (op === OPS.restore || op === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    if (op === OPS.transform) matrix = Util.transform(matrix, args);
    if (op === OPS.paintFormXObjectBegin && args[0]) matrix = Util.transform(matrix, args[0]);
    if (op === OPS.showText)
      for (const glyph of args[0]) if (glyph?.width) drawing.widths.set(glyph.unicode, glyph.width);
    if (op === OPS.constructPath && args[0] !== OPS.endPath && args[2]) {
      const box = boxAfter(matrix, args[2]);
      drawing.shapes += 1;
      if (box.bottom - box.top <= THIN && box.right - box.left > THIN) drawing.strokes.push(box);
    }
    // A picture that was left out leaves the transform that placed it, with nothing drawn after it.
    const next = fnArray[at + 1] === OPS.setGState ? fnArray[at + 2] : fnArray[at + 1];
    const isPicture = op === OPS.transform && (next ?? OPS.restore) === OPS.restore;
    if (isPicture || op === OPS.paintInlineImageXObject) {
      const { left, right, top, bottom } = boxAfter(matrix, [0, 0, 1, 1]);
      drawing.pictured += ((right - left) * (bottom - top)) / (viewport.width * viewport.height);
    }
  }
  return drawing;
}
