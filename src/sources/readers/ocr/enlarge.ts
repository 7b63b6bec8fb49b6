import type { Line as Recognised } from "tesseract.js";

/** Heights of a digit, in pixels. In smaller print a comma's tail is a pixel or less, and OCR takes it for a point. */
const DIGIT = { least: 17, wanted: 32 };
const MOST_PIXELS = 36_000_000;
/** A smaller gain isn't worth a second reading. */
const LEAST_SCALE = 1.3;

/** The picture at a size at which its figures can be read, if the lines found in it show that they are too small. */
export async function enlarged(
  picture: Uint8Array,
  lines: readonly Recognised[],
): Promise<{ picture: Uint8Array; height: number } | undefined> {
  const figures = lines.flatMap(({ words }) => words).filter(({ text }) => /\d[.,]\d|\d{4}/.test(text));
  const heights = figures.map(({ bbox }) => bbox.y1 - bbox.y0).sort((a, b) => a - b);
  // Not the very smallest, which may be a speck.
  const small = heights[Math.floor(heights.length / 4)];
  if (small === undefined || small >= DIGIT.least) return undefined;
  const { createCanvas, loadImage } = await import("@napi-rs/canvas");
  const image = await loadImage(picture).catch(() => undefined);
  if (!image) return undefined;
  const scale = Math.min(DIGIT.wanted / small, Math.sqrt(MOST_PIXELS / (image.width * image.height)));
  if (scale < LEAST_SCALE) return undefined;
  const canvas = createCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return { picture: await canvas.encode("png"), height: canvas.height };
}
