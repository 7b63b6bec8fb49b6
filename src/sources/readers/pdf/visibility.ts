import { BLACK, type Drawing, type Paint } from "./drawing.ts";
import { type Glyph, MIDDLE } from "./glyphs.ts";
import { copiesIn, wordsIn } from "./overprint.ts";
import { isInBox, isInOutline } from "./shapes.ts";

/**
 * Why a glyph is no part of the page's text. `unseen` is all that hides it without a trace: its colour, its size,
 * its place or its layer. `copy` is the same glyph drawn again, for bold or a shadow.
 */
export type Absence = "covered" | "blacked out" | "unseen" | "copy";

export interface Visibility {
  absent: Map<Glyph, Absence>;
  /** A picture is drawn over text, and whether that shows through isn't known. */
  hasPictureOverText: boolean;
  /** The text is a scan's OCR layer, or figures are printed over each other or cut off. */
  isDoubtful: boolean;
}

/** A picture that takes more than this share of a page is a scan or a background. */
export const WHOLE_PAGE = 0.8;
/** Paths on a page without text. More may be letters that were turned into outlines. */
export const OUTLINED = 50;

export const PAPER = 0xffffff;
/** Of 255, in each of red, green and blue. */
const SAME_COLOUR = 12;
const DARK = 64;
/** In points. */
const SMALLEST_TYPE = 1;
const BAND = 16;
const RECTANGLE_POINTS = 5;
/** Letters of a word that the ground of the next word may overlap. */
const NICKED = 2;

/** Finds the glyphs that a person doesn't see. Where it can't tell, as over a picture or a gradient, they stay. */
export function visibilityOf(drawing: Drawing): Visibility {
  const { glyphs } = drawing;
  const paintsNear = paintFinder(drawing.paints);
  const paintsAt = (glyph: Glyph): Paint[] =>
    paintsNear(glyph).filter((paint) => isPaintedAt(paint, glyph.middleX, glyph.middleY));
  const ocrLayer = ocrLayerOf(drawing, paintsAt);
  const absent = new Map<Glyph, Absence>();
  let hasPictureOverText = false;
  for (const glyph of glyphs.filter((each) => !isPlainlySeen(each, paintsNear(each)))) {
    const paints = paintsAt(glyph);
    const isStandIn = ocrLayer.has(glyph) || isDrawnAsShape(glyph, paintsNear(glyph));
    const absence = coverOf(glyph, paints) ?? (isStandIn ? undefined : ownAbsence(glyph, paints));
    if (absence) absent.set(glyph, absence);
    else if (!isStandIn) hasPictureOverText ||= paints.some((paint) => isPastedOver(paint, glyph));
  }
  const hasCutFigure = keepPartlySeenWords(glyphs, absent);
  const { copies, hasClash } = copiesIn(glyphs, absent);
  for (const copy of copies) absent.set(copy, "copy");
  const isUnderScan = (glyph: Glyph): boolean => paintsAt(glyph).some((paint) => isScanOver(paint, glyph));
  const isOcr = ocrLayer.size > 0 || glyphs.slice(0, 1).some(isUnderScan);
  return { absent, hasPictureOverText, isDoubtful: isOcr || hasCutFigure || hasClash };
}

/** A quick test that nearly all glyphs pass: nothing is drawn over it, and nothing under it has its colour. */
function isPlainlySeen(glyph: Glyph, paints: readonly Paint[]): boolean {
  const colour = glyph.ink.colours[0];
  if (colour === undefined || isOutOfSight(glyph) || contrast(colour, PAPER) <= SAME_COLOUR) return false;
  for (const paint of paints) {
    const mayHide = paint.order >= glyph.ink.order || contrast(colour, paint.colour ?? PAPER) <= SAME_COLOUR;
    if (mayHide && isInBox(paint.box, glyph.middleX, glyph.middleY)) return false;
  }
  return true;
}

function isOutOfSight({ ink, size, width, middleX, middleY }: Glyph): boolean {
  const isTiny = size < SMALLEST_TYPE && width < SMALLEST_TYPE;
  return ink.isLayerOff || ink.colours.length === 0 || isTiny || !isInBox(ink.clip, middleX, middleY);
}

const isScanOver = ({ order, pictured = 0 }: Paint, { ink }: Glyph): boolean =>
  order > ink.order && pictured > WHOLE_PAGE;

const isPastedOver = ({ order, pictured, box }: Paint, { ink, size }: Glyph): boolean =>
  order > ink.order && pictured !== undefined && pictured <= WHOLE_PAGE && box.bottom - box.top > size / 2;

/** Gives the paints at about a glyph's height, the topmost first. */
function paintFinder(paints: readonly Paint[]): (glyph: Glyph) => Paint[] {
  const bands = new Map<number, Paint[]>();
  return ({ middleY }) => {
    const band = Math.floor(middleY / BAND);
    let near = bands.get(band);
    if (!near) {
      near = paintsInBand(paints, band);
      bands.set(band, near);
    }
    return near;
  };
}

const paintsInBand = (paints: readonly Paint[], band: number): Paint[] =>
  paints.filter(({ box }) => box.top <= (band + 1) * BAND && box.bottom >= band * BAND).reverse();

const isPaintedAt = ({ box, outline }: Paint, x: number, y: number): boolean =>
  isInBox(box, x, y) && (!outline || isInOutline(outline, x, y));

/** Whether it takes in the body of a glyph. A stroke through a word, or a dot on it, doesn't. */
function takesIn(paint: Paint, { middleX, middleY, size, width, ink }: Glyph): boolean {
  const up = size * MIDDLE * 0.7;
  return (
    isPaintedAt(paint, middleX + ink.alongY * up, middleY - ink.alongX * up) &&
    isPaintedAt(paint, middleX - ink.alongY * up, middleY + ink.alongX * up) &&
    paint.box.right - paint.box.left >= width
  );
}

function coverOf(glyph: Glyph, paints: readonly Paint[]): Absence | undefined {
  for (const paint of paints) {
    if (paint.order < glyph.ink.order || isScanOver(paint, glyph)) break;
    if (paint.colour !== undefined && takesIn(paint, glyph)) return isDark(paint.colour) ? "blacked out" : "covered";
  }
  return undefined;
}

function ownAbsence(glyph: Glyph, paints: readonly Paint[]): Absence | undefined {
  const { ink } = glyph;
  if (isOutOfSight(glyph)) return "unseen";
  if (paints.some((paint) => isScanOver(paint, glyph))) return undefined;
  const behind = paints.find(({ order }) => order < ink.order);
  const ground = behind ? behind.colour : PAPER;
  if (ground === undefined) return undefined;
  if (ink.colours.some((colour) => colour === undefined || contrast(colour, ground) > SAME_COLOUR)) return undefined;
  if (behind && !takesIn(behind, glyph)) return undefined;
  return isDark(ground) ? "blacked out" : "unseen";
}

const difference = (a: number, b: number, shift: number): number =>
  Math.abs(((a >> shift) & 255) - ((b >> shift) & 255));

/** In the channel in which two colours differ most. */
const contrast = (a: number, b: number): number =>
  Math.max(difference(a, b, 0), difference(a, b, 8), difference(a, b, 16));

export const isDark = (colour: number): boolean => contrast(colour, BLACK) < DARK;

/** Some programs draw a letter as a shape, and put invisible text on it so that it can be found. */
function isDrawnAsShape({ ink, size, middleX, middleY }: Glyph, paints: readonly Paint[]): boolean {
  if (ink.colours.length > 0 || ink.isLayerOff) return false;
  const isLetter = ({ box, outline }: Paint): boolean =>
    box.bottom - box.top < 2 * size && (outline?.rings.flat().length ?? 0) > RECTANGLE_POINTS;
  return paints.some((paint) => isInBox(paint.box, middleX, middleY) && (paint.isMasked || isLetter(paint)));
}

/**
 * Invisible text that stands for what a picture shows, or for letters drawn as outlines.
 * A picture that bears more visible text than invisible is a background.
 */
function ocrLayerOf({ glyphs, shapes }: Drawing, paintsAt: (glyph: Glyph) => Paint[]): Set<Glyph> {
  const isInvisible = ({ ink }: Glyph): boolean => ink.colours.length === 0 || ink.isLayerOff;
  const invisible = glyphs.filter(isInvisible);
  if (invisible.length === 0) return new Set();
  const unpainted = invisible.filter(({ ink }) => !ink.isLayerOff);
  if (shapes > OUTLINED && unpainted.length * 2 > glyphs.length) return new Set(unpainted);
  const picturesAt = (glyph: Glyph): Paint[] => paintsAt(glyph).filter(({ pictured }) => pictured !== undefined);
  const lead = new Map<Paint, number>();
  for (const glyph of glyphs) {
    for (const picture of picturesAt(glyph))
      lead.set(picture, (lead.get(picture) ?? 0) + (isInvisible(glyph) ? 1 : -1));
  }
  return new Set(invisible.filter((glyph) => picturesAt(glyph).some((picture) => (lead.get(picture) ?? 0) > 0)));
}

/** A word that runs over the edge of its cell or its dark ground stays whole, or 1,250 would become 1,2. */
function keepPartlySeenWords(glyphs: readonly Glyph[], absent: Map<Glyph, Absence>): boolean {
  if (absent.size === 0) return false;
  let hasCutFigure = false;
  for (const word of wordsIn(glyphs)) {
    const seen = word.filter((glyph) => !absent.has(glyph));
    const covered = word.filter((glyph) => absent.get(glyph) === "covered");
    const isNicked = covered.length <= NICKED && covered.every(({ text }) => /\p{L}/u.test(text));
    for (const glyph of word) {
      const isAtEdge = absent.get(glyph) === "unseen" || (isNicked && covered.includes(glyph));
      if (!isAtEdge || !seen.some((other) => looksAlike(glyph, other))) continue;
      absent.delete(glyph);
      hasCutFigure ||= /\d/.test(glyph.text);
    }
  }
  return hasCutFigure;
}

const looksAlike = (a: Glyph, b: Glyph): boolean =>
  a.size === b.size && a.ink.isLayerOff === b.ink.isLayerOff && a.ink.colours.join() === b.ink.colours.join();
