import { getResolvedPDFJS } from "unpdf";
import type { Block } from "../assemble.ts";
import { annotationsOf, withFields } from "./annotations.ts";
import { type Drawing, drawingOf } from "./drawing.ts";
import { type Line, linesOf, type Run } from "./lines.ts";
import type { PdfPage } from "./open.ts";
import { withoutStruck } from "./struck.ts";

export interface Page {
  number: number;
  lines: Line[];
  comments: Block[];
  hasPicture: boolean;
  /** `garbled` is text in a font that doesn't say which letters it shows. */
  problem?: "scanned" | "garbled" | "unreadable";
}

/** A scanner's stamp or a page number is all the text that a scanned page has. */
const MIN_PAGE_CHARACTERS = 40;
/** Shares of a page. A smaller picture is a logo or a bullet. */
const PICTURE = 0.03;
/** A picture of the whole page is a scan, even under a stamp or a footer of a few lines. */
const SCAN = { share: 0.8, characters: 200 };

/** Paths on a page without text. More may be letters that were turned into outlines. */
const OUTLINED = 50;

/** All on a page but its text. */
type Marks = Drawing & Awaited<ReturnType<typeof annotationsOf>>;

export async function marksOn(page: PdfPage): Promise<Marks> {
  const [drawing, annotations] = [await drawingOf(page), await annotationsOf(page)];
  return { ...drawing, ...annotations, strokes: [...drawing.strokes, ...annotations.strokes] };
}

export async function readPage(page: PdfPage, marks: Partial<Marks> = {}): Promise<Page> {
  const { Util } = await getResolvedPDFJS();
  const number = page.pageNumber;
  const viewport = page.getViewport({ scale: 1 });
  const { items } = await page.getTextContent({ disableNormalization: true });
  const runs = items.flatMap((item): Run[] => {
    if (!("str" in item)) return [];
    const [a = 0, b = 0, c = 0, d = 0, x = 0, y = 0] = Util.transform(viewport.transform, item.transform);
    const angle = Math.round((Math.atan2(b, a) * 180) / Math.PI);
    return [{ text: item.str, x, y, width: item.width, size: Math.hypot(c, d), font: item.fontName, angle }];
  });
  const { strokes = [], pictured = 0, shapes = 0, widths = new Map(), fields = [], comments = [] } = marks;
  const text = runs.map((run) => run.text.trim()).join("");
  // Fonts without a map to Unicode come out as control and private-use characters.
  if (text.replace(/[\p{Cc}\p{Co}\ufffd]/gu, "").length < text.length / 2) {
    return { number, lines: [], comments, hasPicture: false, problem: "garbled" };
  }
  const shown = withFields(withoutStruck(runs, strokes, widths), fields);
  const lines = linesOf(shown, number, viewport.height);
  const isMute = text === "" && fields.length === 0 && (pictured > 0 || shapes > OUTLINED);
  const isScan =
    isMute || (pictured > PICTURE && text.length < (pictured > SCAN.share ? SCAN.characters : MIN_PAGE_CHARACTERS));
  // A picture as large as the page, under text, is a background or a scan that has been through OCR.
  const hasPicture = pictured > PICTURE && pictured <= SCAN.share;
  return { number, lines, comments, hasPicture, ...(isScan && { problem: "scanned" }) };
}
