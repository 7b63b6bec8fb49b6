import { isSymbolFont, symbolText } from "../office/symbols.ts";
import type { PdfPage } from "./open.ts";
import type { Box } from "./shapes.ts";

/** One drawn character. Points from the page's top left corner; `x` and `y` are the start of its baseline. */
export interface Glyph {
  /** As the text layer has it. */
  text: string;
  /** As the page shows it, which differs in a font of symbols. */
  sign: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** The middle of its ink. */
  middleX: number;
  middleY: number;
  followsSpace: boolean;
  ink: Ink;
}

/** How a string of glyphs is drawn. */
export interface Ink {
  /** Its place in the order of drawing. */
  order: number;
  /** Those of its fill and its outline: none if it is invisible, and undefined for a pattern. */
  colours: (number | undefined)[];
  clip: Box;
  isLayerOff: boolean;
  /** The direction of writing, as a vector of length 1. */
  alongX: number;
  alongY: number;
  /** The font and the size that were asked for. PDF.js starts a new run of text where they change. */
  style: string;
  /** PDF.js's name for the font, which holds for the whole file. */
  font: string;
  /** It changes with the style, and at the edges of marked content and of forms. No run of text crosses those. */
  section: number;
}

export type Font = {
  id: string;
  name: string;
  unit: number;
  isVertical: boolean;
  hasSymbols: boolean;
  isPlain: boolean;
};

/** PDF's text state. `line` is the matrix of the line's start, and `advance` is how far the pen has come from there. */
export interface Pen {
  font: Font;
  size: number;
  style: Ink["style"];
  line: number[];
  advance: number;
  leading: number;
  rise: number;
  stretch: number;
  charSpacing: number;
  wordSpacing: number;
}

/** What has been written on a page so far. `isPlain` holds while no font is vertical, or draws its own letters. */
export type Written = { glyphs: Glyph[]; endsInSpace: boolean; isPlain: boolean };

/** An entry of PDF.js's `showText`: a glyph, or a step back in thousandths of an em. */
export type Shown = number | { unicode: string; width: number; isSpace: boolean; originalCharCode: number };

const USUAL_UNIT = 0.001;
/** In ems above the baseline. */
export const MIDDLE = 0.33;
/** What PDF.js leaves out of the text layer. */
const BLANK = /^\s|\p{Cf}$|^$/u;
const SPACE = 0x20;
const TILDE = 0x7e;

/** Most characters are printable ASCII, and are spared the pattern. */
function isBlank(text: string): boolean {
  const code = text.charCodeAt(0);
  return text.length === 1 && code >= SPACE && code <= TILDE ? code === SPACE : BLANK.test(text);
}

export const newPen = (): Pen => ({
  font: { id: "", name: "", unit: USUAL_UNIT, isVertical: false, hasSymbols: false, isPlain: false },
  size: 0,
  style: "",
  line: [1, 0, 0, 1, 0, 0],
  advance: 0,
  leading: 0,
  rise: 0,
  stretch: 1,
  charSpacing: 0,
  wordSpacing: 0,
});

export function loadedFont(page: PdfPage, id: string): Font {
  const font: { name?: string; fontMatrix?: number[]; vertical?: boolean; isType3Font?: boolean } = page.commonObjs.has(
    id,
  )
    ? page.commonObjs.get(id)
    : {};
  const name = font.name ?? "";
  return {
    id,
    name,
    unit: font.fontMatrix?.[0] ?? USUAL_UNIT,
    isVertical: !!font.vertical,
    isPlain: font.fontMatrix !== undefined && !font.vertical && !font.isType3Font,
    hasSymbols: isSymbolFont(name) || STAND_IN.test(name),
  };
}

export function setFont(pen: Pen, font: Font, size: number): void {
  pen.font = font;
  pen.size = size;
  pen.style = font.name + size;
}

export function startLine(pen: Pen, x: number, y: number): void {
  const { 0: a = 1, 1: b = 0, 2: c = 0, 3: d = 1, 4: e = 0, 5: f = 0 } = pen.line;
  pen.line = [a, b, c, d, a * x + c * y + e, b * x + d * y + f];
  pen.advance = 0;
}

/** Adds a string's glyphs to `written`, and moves the pen past them. `matrix` leads from the pen's line to the page. */
export function placeGlyphs(
  shown: readonly Shown[],
  pen: Pen,
  matrix: number[],
  look: Pick<Ink, "order" | "colours" | "clip" | "isLayerOff" | "section">,
  written: Written,
): void {
  const { font, size, stretch, rise, charSpacing, wordSpacing } = pen;
  written.isPlain &&= font.isPlain;
  if (font.isVertical) return;
  // By index, since an iterator is slow for something done at every string.
  const { 0: a = 1, 1: b = 0, 2: c = 0, 3: d = 1, 4: e = 0, 5: f = 0 } = matrix;
  const scale = Math.sqrt(a * a + b * b) * Math.sign(size * stretch);
  const ink: Ink = {
    order: look.order,
    colours: look.colours,
    clip: look.clip,
    isLayerOff: look.isLayerOff,
    alongX: a / scale,
    alongY: b / scale,
    style: pen.style,
    font: font.id,
    section: look.section,
  };
  const height = Math.abs(Math.sqrt(c * c + d * d) * size);
  let { advance } = pen;
  for (const entry of shown) {
    if (typeof entry === "number") {
      advance -= (entry * size * stretch) / 1000;
      continue;
    }
    const width = entry.width * font.unit * size * stretch;
    const x = a * advance + c * rise + e;
    const y = b * advance + d * rise + f;
    advance += width + (charSpacing + (entry.isSpace ? wordSpacing : 0)) * stretch;
    if (isBlank(entry.unicode)) {
      written.endsInSpace ||= entry.unicode === " " || /^\s/.test(entry.unicode);
      continue;
    }
    written.glyphs.push({
      text: entry.unicode,
      sign: font.hasSymbols ? symbolSign(font.name, entry) : entry.unicode,
      x,
      y,
      width: width * scale,
      size: height,
      middleX: x + (a * width) / 2 + c * size * MIDDLE,
      middleY: y + (b * width) / 2 + d * size * MIDDLE,
      followsSpace: written.endsInSpace,
      ink,
    });
    written.endsInSpace = false;
  }
  pen.advance = advance;
}

/** LibreOffice draws both Symbol and Wingdings with this font, and keeps their codes. */
const STAND_IN = /OpenSymbol|StarSymbol/;
/** In thousandths of an em. */
const WIDEST = { letter: 720, bracket: 500 };
const SQUARE_BULLET = "\uf0a7";
/** Latin-1, without the signs that Symbol itself has. */
const BYTE = /^(?![×÷µ¬®©·])[!-ÿ]$/;
const FIRST_FONT_CODE = 0xf000;
const FONT_CODE = /^[\uf020-\uf0ff]$/;

/** Where the file already gives a sign's true character, such as ×, that is not looked up again. */
function symbolSign(font: string, { unicode, width, originalCharCode }: Exclude<Shown, number>): string {
  if (STAND_IN.test(font)) return standInSign(unicode, width);
  const isCode = FONT_CODE.test(unicode) || BYTE.test(unicode) || unicode.charCodeAt(0) === originalCharCode;
  return isCode ? symbolText(font, unicode) : unicode;
}

/** The stand-in has no Latin letters, so one that was typed in a font of symbols is a code too. Its ASCII signs are true. */
function standInSign(unicode: string, width: number): string {
  const isTypedCode = BYTE.test(unicode) && /[A-Za-z¡-ÿ]/.test(unicode);
  const code = isTypedCode ? String.fromCharCode(FIRST_FONT_CODE + unicode.charCodeAt(0)) : unicode;
  return FONT_CODE.test(code) ? symbolText(replacedFont(code, width), code) : unicode;
}

/** Where both fonts have a common sign, Wingdings has a wide shape, and Symbol a narrow letter or a piece of a bracket. */
function replacedFont(code: string, width: number): string {
  const isShape = /[\uf06c-\uf078\uf0a8\uf0d8]/.test(code) && width > WIDEST.letter;
  const isTickOrArrow = /[\uf0e6-\uf0f1\uf0f6-\uf0fe]/.test(code) && width > WIDEST.bracket;
  return isShape || isTickOrArrow || code === SQUARE_BULLET ? "Wingdings" : "Symbol";
}
