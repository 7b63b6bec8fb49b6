import { getResolvedPDFJS } from "unpdf";
import type { Block } from "../assemble.ts";
import { type Annotations, annotationsOf, NO_ANNOTATIONS, withFields } from "./annotations.ts";
import { type Corrections, corrected, correctionsOf } from "./corrections.ts";
import { BLACK, type Drawing, drawingOf } from "./drawing.ts";
import { type Line, linesOf, type Run } from "./lines.ts";
import type { PdfPage } from "./open.ts";
import { withFractions } from "./raised.ts";
import { darkBarsIn, withRedactions } from "./redactions.ts";
import { runsOf } from "./runs.ts";
import type { Box } from "./shapes.ts";
import { withoutStruck } from "./struck.ts";
import { type Frame, framesIn, withTickBoxes } from "./tick-boxes.ts";
import { OUTLINED, visibilityOf, WHOLE_PAGE } from "./visibility.ts";

export interface Page {
  number: number;
  lines: Line[];
  comments: Block[];
  hasPicture: boolean;
  /** `garbled` is text in a font that doesn't say which letters it shows. */
  problem?: "scanned" | "garbled" | "unreadable";
  /** It held text that it doesn't show, which was left out. */
  hasHiddenText?: boolean;
  /** A picture is drawn over some of its text. That text was read, though the picture may hide it. */
  hasPictureOverText?: boolean;
  /** It draws a check box, and the drawing doesn't tell whether that is ticked. */
  hasUnclearBox?: boolean;
  /** There is cause to doubt that its lines are what it shows. */
  unsure?: true;
}

/** A scanner's stamp or a page number is all the text that a scanned page has. */
const MIN_PAGE_CHARACTERS = 40;
/** Shares of a page. A smaller picture is a logo or a bullet. */
const PICTURE = 0.03;
/** A picture of the whole page is a scan, even under a stamp or a footer of a few lines. */
const SCAN = { share: WHOLE_PAGE, characters: 200 };

/** A glyph whose meaning the font doesn't give, where it may be a figure's sign or unit. */
const SIGN_BY_FIGURE = /\d ?[\p{Co}\ufffd]|[\p{Co}\ufffd]\d/u;

/** All that is known of a page from what it draws, and from its annotations. */
export interface Marks
  extends Omit<Drawing, "glyphs" | "paints" | "smallShapes" | "hasPlainFonts">,
    Omit<Annotations, "redactions"> {
  /** The text layer, if its glyphs tell it. */
  layer: Run[] | undefined;
  corrections: Corrections | undefined;
  frames: Frame[];
  darkBars: Box[];
  hasHiddenText: boolean;
  hasPictureOverText: boolean;
  isDoubtful: boolean;
}

export async function marksOn(page: PdfPage, isAnnotated = true): Promise<Marks> {
  const drawing = await drawingOf(page);
  const annotations = isAnnotated ? await annotationsOf(page) : NO_ANNOTATIONS;
  const redactions = annotations.redactions.map((box) => ({ order: Infinity, box, colour: BLACK }));
  const paints = [...drawing.paints, ...redactions];
  const { absent, hasPictureOverText, isDoubtful } = visibilityOf({ ...drawing, paints });
  return {
    strokes: [...drawing.strokes, ...annotations.strokes],
    pictured: drawing.pictured,
    shapes: drawing.shapes,
    strings: drawing.strings,
    fields: annotations.fields,
    comments: annotations.comments,
    layer: drawing.hasPlainFonts ? runsOf(drawing.glyphs, page.getViewport({ scale: 1 })) : undefined,
    corrections: correctionsOf(drawing.glyphs, absent),
    frames: framesIn(drawing.smallShapes),
    darkBars: darkBarsIn(drawing.paints),
    hasHiddenText: [...absent.values()].some((absence) => absence !== "copy"),
    hasPictureOverText,
    isDoubtful,
  };
}

async function textLayerOf(page: PdfPage): Promise<Run[]> {
  const { Util } = await getResolvedPDFJS();
  const viewport = page.getViewport({ scale: 1 });
  const { items } = await page.getTextContent({ disableNormalization: true });
  return items.flatMap((item): Run[] => {
    if (!("str" in item)) return [];
    const [a = 0, b = 0, c = 0, d = 0, x = 0, y = 0] = Util.transform(viewport.transform, item.transform);
    const angle = Math.round((Math.atan2(b, a) * 180) / Math.PI);
    return [{ text: item.str, x, y, width: item.width, size: Math.hypot(c, d), font: item.fontName, angle }];
  });
}

export async function readPage(page: PdfPage, marks: Partial<Marks> = {}): Promise<Page> {
  const number = page.pageNumber;
  const viewport = page.getViewport({ scale: 1 });
  const layer = marks.layer ?? (await textLayerOf(page));
  const { strokes = [], pictured = 0, shapes = 0, strings = [], fields = [], comments = [] } = marks;
  const runs = corrected(layer, marks.corrections);
  const text = runs.map((run) => run.text.trim()).join("");
  // Fonts without a map to Unicode come out as control and private-use characters.
  if (text.replace(/[\p{Cc}\p{Co}\ufffd]/gu, "").length < text.length / 2) {
    return { number, lines: [], comments, hasPicture: false, problem: "garbled" };
  }
  const { frames = [], darkBars = [] } = marks;
  const printed = withFractions(withoutStruck(withRedactions(runs, darkBars), strokes, strings), strokes);
  const { runs: ticked, hasUnclearBox } = withTickBoxes(printed, frames, fields);
  const shown = withFields(ticked, fields);
  const lines = linesOf(shown, number, viewport.height);
  const isMute = text === "" && fields.length === 0 && (pictured > 0 || shapes > OUTLINED);
  const isScan =
    isMute || (pictured > PICTURE && text.length < (pictured > SCAN.share ? SCAN.characters : MIN_PAGE_CHARACTERS));
  // A picture as large as the page, under text, is a background or a scan that has been through OCR.
  const hasPicture = pictured > PICTURE && pictured <= SCAN.share;
  const { hasHiddenText = false, hasPictureOverText = false, isDoubtful = false } = marks;
  const hasSignByFigure = lines.some((line) => SIGN_BY_FIGURE.test(line.text));
  const read: Page = { number, lines, comments, hasPicture, hasHiddenText, hasPictureOverText, hasUnclearBox };
  if (isScan) read.problem = "scanned";
  if (hasHiddenText || hasPictureOverText || isDoubtful || hasSignByFigure || hasUnclearBox) read.unsure = true;
  return read;
}
