import { getResolvedPDFJS } from "unpdf";
import {
  type Font,
  type Glyph,
  type Ink,
  loadedFont,
  newPen,
  type Pen,
  placeGlyphs,
  type Shown,
  setFont,
  startLine,
  type Written,
} from "./glyphs.ts";
import type { PdfPage } from "./open.ts";
import { areaOf, type Box, boxAfter, intersection, type Outline, type Point, ringsOf } from "./shapes.ts";

export interface Drawing {
  /** Thin level lines: rules, underlines and strokes through text. */
  strokes: Box[];
  /** The share of the page that pictures cover. */
  pictured: number;
  /** How many paths are drawn. */
  shapes: number;
  /** Its strings, as PDF.js gives them. */
  strings: Shown[][];
  /** In the order of drawing. */
  glyphs: Glyph[];
  paints: Paint[];
  smallShapes: SmallShape[];
  /** Its glyphs are all its text, and in fonts that are measured in the usual way. */
  hasPlainFonts: boolean;
}

/** A path of about a letter's size. Its colours are 0xRRGGBB, and undefined where it isn't filled or stroked. */
export type SmallShape = { box: Box; rings: Point[][]; fill: number | undefined; stroke: number | undefined };

/** An area that may lie behind text or over it. */
export interface Paint {
  /** Its place in the order of drawing. */
  order: number;
  box: Box;
  /** Where it doesn't fill its box. */
  outline?: Outline | undefined;
  /** As 0xRRGGBB. Set only if it is of one colour and lets nothing through. */
  colour?: number | undefined;
  /** Pictures only: the share of the page that it covers. */
  pictured?: number | undefined;
  /** It is painted through a mask, which may have the shape of letters. */
  isMasked?: boolean;
}

/** With these options PDF.js leaves each picture out, and so never unpacks one. Nor does it trace the outlines of letters. */
export const WITHOUT_PICTURES = { maxImageSize: 1, stopAtErrors: false, disableFontFace: false };

const THIN = 2;
/** In points. */
const SMALL = 24;
/** Numbers in a path. A longer one is a map or an illustration, and too slow to test each letter against. */
const LONGEST_PATH = 3000;
const UNIT_SQUARE = [0, 0, 1, 1];
export const BLACK = 0x000000;
/** PDF.js's name for the blend mode that paints over what is there. */
const NORMAL = "source-over";
/** PDF.js's flag for drawing on a screen. */
const DISPLAY = 2;
/** Opacities from which nothing shows through, and up to which nothing shows. */
const OPAQUE = 0.98;
const CLEAR = 0.02;
/** In points. A line as thick as this is a bar, which text can stand on or hide under. */
const BAR = 4;
/** The text rendering modes that fill the letters, and those that draw their outlines. */
const FILLING = [0, 2];
const STROKING = [1, 2];
/** The first of the text rendering modes that add the letters to the clipping path. */
const TEXT_CLIPS = 4;
/** The most numbers that PDF.js uses for such a path. */
const SEGMENT = 7;
const RECTANGLE = 16;

type PdfJs = Awaited<ReturnType<typeof getResolvedPDFJS>>;
type Operators = Awaited<ReturnType<PdfPage["getOperatorList"]>>;
type Layers = Awaited<ReturnType<Awaited<ReturnType<PdfJs["getDocument"]>["promise"]>["getOptionalContentConfig"]>>;
type Brush = { colour: number | undefined; alpha: number };

/** PDF's graphics state. */
interface State {
  matrix: number[];
  /** The box round the clipping path. */
  clip: Box;
  /** The clipping path may not fill that box. */
  hasShapedClip: boolean;
  fill: Brush;
  stroke: Brush;
  lineWidth: number;
  blend: string;
  isMasked: boolean;
  /** Of the groups that this is drawn in. */
  group: { alpha: number; blend: string; isMasked: boolean };
  /** What is drawn here shapes a mask, and is not itself on the page. */
  isInMask: boolean;
  textMode: number;
  pen: Pen;
}

/** All that a page draws. The page comes from a file that was opened `WITHOUT_PICTURES`. */
export async function drawingOf(page: PdfPage): Promise<Drawing> {
  const pdfjs = await getResolvedPDFJS();
  const operators = await page.getOperatorList();
  // PDF.js offers the layers on the document only, and a page has no public way to its document.
  const layers: Layers = await page._transport.getOptionalContentConfig(DISPLAY);
  const drawing = new Tracer(page, pdfjs, layers).trace(operators);
  page.cleanup();
  return drawing;
}

/** Follows a page's operators as a viewer would, and notes where things land. */
class Tracer {
  readonly #page: PdfPage;
  readonly #pdfjs: PdfJs;
  readonly #layers: Layers;
  readonly #start: State;
  readonly #written: Written = { glyphs: [], endsInSpace: false, isPlain: true };
  readonly #drawing: Omit<Drawing, "glyphs" | "hasPlainFonts"> = {
    strokes: [],
    pictured: 0,
    shapes: 0,
    strings: [],
    paints: [],
    smallShapes: [],
  };
  readonly #fonts = new Map<string, Font>();
  readonly #saved: State[] = [];
  /** For each open stretch of marked content, whether it is in a layer that is switched off. */
  readonly #marked: boolean[] = [];
  #state: State;
  #order = 0;
  #section = 0;
  #style = "";
  #isClipping = false;
  #isAnnotation = false;
  /** A picture that was left out leaves the transform that placed it, with nothing drawn after it. */
  #isTransformUnused = false;
  /** The last operator before this one, other than one that sets parameters. */
  #lastOp = 0;

  constructor(page: PdfPage, pdfjs: PdfJs, layers: Layers) {
    this.#page = page;
    this.#pdfjs = pdfjs;
    this.#layers = layers;
    const { transform, width, height } = page.getViewport({ scale: 1 });
    this.#start = {
      matrix: transform,
      clip: { left: 0, top: 0, right: width, bottom: height },
      hasShapedClip: false,
      fill: { colour: BLACK, alpha: 1 },
      stroke: { colour: BLACK, alpha: 1 },
      lineWidth: 1,
      blend: NORMAL,
      isMasked: false,
      group: { alpha: 1, blend: NORMAL, isMasked: false },
      isInMask: false,
      textMode: 0,
      pen: newPen(),
    };
    this.#state = copied(this.#start);
  }

  trace({ fnArray, argsArray }: Operators): Drawing {
    const { OPS } = this.#pdfjs;
    const edges = new Set([
      OPS.beginMarkedContent,
      OPS.beginMarkedContentProps,
      OPS.endMarkedContent,
      OPS.paintFormXObjectBegin,
      OPS.paintFormXObjectEnd,
    ]);
    for (let order = 0; order < fnArray.length; order++) {
      const op = fnArray[order] ?? 0;
      this.#order = order;
      this.#followText(op, argsArray[order]);
      this.#followState(op, argsArray[order]);
      this.#followPainting(op, argsArray[order]);
      if (edges.has(op)) this.#section++;
      if (op !== this.#pdfjs.OPS.setGState) this.#lastOp = op;
    }
    this.#addLeftOutPicture();
    return { ...this.#drawing, glyphs: this.#written.glyphs, hasPlainFonts: this.#written.isPlain };
  }

  #followText(op: number, args: Operators["argsArray"][number]): void {
    const { OPS } = this.#pdfjs;
    const { pen } = this.#state;
    if (op === OPS.showText) this.#addText(args[0]);
    else if (op === OPS.moveText) startLine(pen, args[0], args[1]);
    else if (op === OPS.nextLine) startLine(pen, 0, -pen.leading);
    else if (op === OPS.setFont) this.#setFont(args);
    else if (op === OPS.setLeading) pen.leading = args[0];
    else if (op === OPS.setTextRise) pen.rise = args[0];
    else if (op === OPS.setHScale) pen.stretch = args[0] / 100;
    else if (op === OPS.setCharSpacing) pen.charSpacing = args[0];
    else if (op === OPS.setWordSpacing) pen.wordSpacing = args[0];
    else if (op === OPS.setTextRenderingMode) this.#state.textMode = args[0];
    else if (op === OPS.setLeadingMoveText) {
      pen.leading = -args[1];
      startLine(pen, args[0], args[1]);
    } else if (op === OPS.beginText || op === OPS.setTextMatrix) {
      pen.line = op === OPS.beginText ? this.#start.pen.line : [...args[0]];
      pen.advance = 0;
    }
  }

  #followState(op: number, args: Operators["argsArray"][number]): void {
    const { OPS } = this.#pdfjs;
    const state = this.#state;
    if (op === OPS.save) this.#saved.push(copied(state));
    else if (op === OPS.restore || op === OPS.paintFormXObjectEnd || op === OPS.endGroup) {
      this.#addLeftOutPicture();
      this.#state = this.#saved.pop() ?? state;
    } else if (op === OPS.transform) {
      if (this.#isTransformUnused) this.#addPicture();
      this.#transform(args);
      this.#isTransformUnused = true;
    } else if (op === OPS.paintFormXObjectBegin) this.#beginForm(args);
    else if (op === OPS.beginGroup) this.#beginGroup(args[0]);
    else if (op === OPS.beginAnnotation) this.#beginAnnotation(args);
    else if (op === OPS.clip || op === OPS.eoClip) this.#isClipping = true;
    else if (op === OPS.setFillRGBColor) state.fill.colour = rgb(args[0]);
    else if (op === OPS.setStrokeRGBColor) state.stroke.colour = rgb(args[0]);
    else if (op === OPS.setFillColorN || op === OPS.setFillTransparent) state.fill.colour = undefined;
    else if (op === OPS.setStrokeColorN || op === OPS.setStrokeTransparent) state.stroke.colour = undefined;
    else if (op === OPS.setLineWidth) state.lineWidth = args[0];
    else if (op === OPS.setGState) this.#setParameters(args[0]);
    else if (op === OPS.beginMarkedContent) this.#marked.push(false);
    else if (op === OPS.beginMarkedContentProps)
      this.#marked.push(args[0] === "OC" && !this.#layers.isVisible(args[1]));
    else if (op === OPS.endMarkedContent) this.#marked.pop();
  }

  #followPainting(op: number, args: Operators["argsArray"][number]): void {
    const { OPS } = this.#pdfjs;
    const { clip, matrix, fill } = this.#state;
    if (op === OPS.constructPath) this.#addPath(args);
    else if (op === OPS.shadingFill) this.#addPaint({ box: clip });
    else if (op === OPS.paintInlineImageXObject) this.#drawing.pictured += this.#addPicture();
    else if (op === OPS.paintImageXObject || op === OPS.paintImageMaskXObject)
      this.#addPaint({ box: boxAfter(matrix, UNIT_SQUARE) });
    else if (op === OPS.paintSolidColorImageMask)
      this.#addPaint({ box: boxAfter(matrix, UNIT_SQUARE), colour: this.#solidColour(fill) });
  }

  #transform(matrix: number[] | null): void {
    if (matrix) this.#state.matrix = this.#pdfjs.Util.transform(this.#state.matrix, matrix);
  }

  #setFont([id, size]: [string, number]): void {
    const font = this.#fonts.get(id) ?? loadedFont(this.#page, id);
    this.#fonts.set(id, font);
    setFont(this.#state.pen, font, size);
  }

  #setParameters(parameters: Operators["argsArray"]): void {
    const state = this.#state;
    for (const [name, value] of parameters) {
      if (name === "ca") state.fill.alpha = value;
      if (name === "CA") state.stroke.alpha = value;
      if (name === "LW") state.lineWidth = value;
      if (name === "BM") state.blend = value;
      if (name === "SMask") state.isMasked = !!value;
      if (name === "Font") this.#setFont(value);
    }
  }

  #beginForm([matrix, corners]: [number[] | null, number[] | null]): void {
    const state = this.#state;
    this.#saved.push(copied(state));
    this.#isTransformUnused = false;
    this.#transform(matrix);
    if (corners) state.clip = intersection(state.clip, boxAfter(state.matrix, corners));
  }

  #beginGroup({ matrix, bbox, smask }: { matrix: number[] | null; bbox: number[] | null; smask: unknown }): void {
    const state = this.#state;
    this.#saved.push(copied(state));
    const placed = matrix ? this.#pdfjs.Util.transform(state.matrix, matrix) : state.matrix;
    if (bbox) state.clip = intersection(state.clip, boxAfter(placed, bbox));
    state.group = {
      alpha: state.group.alpha * state.fill.alpha,
      blend: this.#blend(),
      isMasked: state.group.isMasked || state.isMasked,
    };
    state.isInMask ||= !!smask;
  }

  #beginAnnotation([, corners, placing, matrix]: [string, number[], number[], number[]]): void {
    this.#addLeftOutPicture();
    this.#isAnnotation = true;
    this.#state = copied(this.#start);
    this.#state.clip = boxAfter(this.#start.matrix, corners);
    this.#transform(placing);
    this.#transform(matrix);
  }

  #blend(): string {
    const { blend, group } = this.#state;
    return blend === NORMAL ? group.blend : blend;
  }

  /** A highlighter's colour lets the text through, unless it is black. */
  #solidColour({ colour, alpha }: Brush): number | undefined {
    const { group, isMasked } = this.#state;
    const blend = this.#blend();
    const isOpaque = blend === NORMAL || (colour === BLACK && (blend === "multiply" || blend === "darken"));
    return isOpaque && alpha * group.alpha >= OPAQUE && !isMasked && !group.isMasked ? colour : undefined;
  }

  #isClear({ alpha }: Brush): boolean {
    return alpha * this.#state.group.alpha <= CLEAR;
  }

  #addText(shown: Shown[]): void {
    const { pen, matrix, clip, fill, stroke, textMode, isInMask } = this.#state;
    this.#isTransformUnused = false;
    // The text of an annotation is read from its value.
    if (this.#isAnnotation || isInMask) return;
    this.#drawing.strings.push(shown);
    const mode = textMode % TEXT_CLIPS;
    const isBlended = this.#blend() !== NORMAL;
    const colours: Ink["colours"] = [];
    if (FILLING.includes(mode) && !this.#isClear(fill)) colours.push(isBlended ? undefined : fill.colour);
    if (STROKING.includes(mode) && !this.#isClear(stroke)) colours.push(isBlended ? undefined : stroke.colour);
    // Letters that clip show whatever is painted through them.
    if (textMode >= TEXT_CLIPS) {
      colours.push(undefined);
      this.#state.hasShapedClip = true;
    }
    if (pen.style !== this.#style) this.#section++;
    this.#style = pen.style;
    const look = { order: this.#order, section: this.#section, colours, clip, isLayerOff: this.#marked.includes(true) };
    placeGlyphs(shown, pen, this.#pdfjs.Util.transform(matrix, pen.line), look, this.#written);
  }

  #addPath([op, [path], corners]: [number, [Float32Array | null], Float32Array | null]): void {
    const { OPS } = this.#pdfjs;
    const state = this.#state;
    const isClipping = this.#isClipping;
    this.#isClipping = false;
    if (!path || !corners) return;
    const box = boxAfter(state.matrix, corners);
    if (op !== OPS.endPath) this.#paintPath(op, path, box);
    if (isClipping) {
      state.clip = intersection(state.clip, box);
      state.hasShapedClip ||= path.length > RECTANGLE;
    }
  }

  #paintPath(op: number, path: Float32Array, box: Box): void {
    const { OPS } = this.#pdfjs;
    const { matrix, fill, stroke, lineWidth } = this.#state;
    const width = box.right - box.left;
    const height = box.bottom - box.top;
    const isFilled = op !== OPS.stroke && op !== OPS.closeStroke;
    const isStroked = op !== OPS.fill && op !== OPS.eoFill;
    const thickness = isStroked ? lineWidth * Math.hypot(matrix[2] ?? 0, matrix[3] ?? 1) : 0;
    this.#isTransformUnused = false;
    if (!this.#isAnnotation && !this.#marked.includes(true)) {
      this.#drawing.shapes += 1;
      if (height <= THIN && width > THIN && thickness < BAR) this.#drawing.strokes.push(box);
    }
    const isSmall = Math.max(width, height) > THIN && Math.max(width, height) <= SMALL;
    if (isSmall && !this.#state.isInMask && !this.#marked.includes(true)) {
      this.#drawing.smallShapes.push({
        box,
        rings: ringsOf(path, matrix),
        fill: isFilled && !this.#isClear(fill) ? fill.colour : undefined,
        stroke: isStroked && !this.#isClear(stroke) ? stroke.colour : undefined,
      });
    }
    if (thickness >= BAR && !this.#isClear(stroke)) {
      const isLevel = height < 1;
      const across = thickness / 2;
      const along = isLevel ? 0 : thickness / 2;
      this.#addPaint({
        box: { left: box.left - along, right: box.right + along, top: box.top - across, bottom: box.bottom + across },
        colour: isLevel && path.length <= SEGMENT ? this.#solidColour(stroke) : undefined,
      });
    }
    if (!isFilled || height <= THIN || this.#isClear(fill)) return;
    if (path.length > LONGEST_PATH) {
      this.#addPaint({ box });
      return;
    }
    const isEvenOdd = op === OPS.eoFill || op === OPS.eoFillStroke || op === OPS.closeEOFillStroke;
    this.#addPaint({ box, outline: { rings: ringsOf(path, matrix), isEvenOdd }, colour: this.#solidColour(fill) });
  }

  /** After other operators it may be an empty frame. That is still taken for a ground that text may stand on. */
  #addLeftOutPicture(): void {
    if (!this.#isTransformUnused) return;
    const share = this.#addPicture();
    if (this.#lastOp === this.#pdfjs.OPS.transform) this.#drawing.pictured += share;
  }

  /** Gives the share of the page that it takes. */
  #addPicture(): number {
    const box = boxAfter(this.#state.matrix, UNIT_SQUARE);
    const pictured = areaOf(box) / areaOf(this.#start.clip);
    this.#addPaint({ box, pictured });
    return this.#isAnnotation ? 0 : pictured;
  }

  #addPaint({ box, outline, colour, pictured }: Omit<Paint, "order">): void {
    const { clip, hasShapedClip, isInMask, isMasked, group } = this.#state;
    this.#isTransformUnused = false;
    if (isInMask || this.#marked.includes(true)) return;
    this.#drawing.paints.push({
      order: this.#order,
      box: intersection(box, clip),
      outline,
      colour: hasShapedClip ? undefined : colour,
      pictured,
      isMasked: isMasked || group.isMasked,
    });
  }
}

const rgb = (hex: string): number => Number.parseInt(hex.slice(1), 16);

const copied = (state: State): State => ({
  ...state,
  fill: { ...state.fill },
  stroke: { ...state.stroke },
  pen: { ...state.pen },
});
