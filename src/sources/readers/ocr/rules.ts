/** Of 255, in green. A ruled line is often grey. */
const INK = 200;
/** In pixels, and as a share of the picture's longer side. No stroke of a letter is both that long and thin. */
const SHORTEST = { pixels: 50, share: 1 / 40 };
/** A line is at least this many times as long as it is thick. */
const SLENDER = 10;
/** The share of a line that has paper on both sides. Other lines cross the rest. */
const CLEAR = 0.7;
const CHANNELS = 4;

/** How to walk a picture by rows or by columns. `along` and `across` are steps in its bytes. */
type Direction = { tracks: number; length: number; along: number; across: number };
type Rule = { from: number; to: number; direction: Direction };

function rulesIn(pixels: Uint8ClampedArray, direction: Direction, shortest: number): Rule[] {
  const { tracks, length, along, across } = direction;
  const isInk = (at: number): boolean => (pixels[at + 1] ?? INK) < INK;
  const aside = Math.round(shortest / SLENDER) * across;
  const rules: Rule[] = [];
  for (let track = 0; track < tracks; track++) {
    let inked = 0;
    let clear = 0;
    for (let step = 0; step <= length; step++) {
      const at = track * across + step * along;
      if (step < length && isInk(at)) {
        inked++;
        if (!isInk(at - aside) && !isInk(at + aside)) clear++;
        continue;
      }
      if (inked >= shortest && clear >= CLEAR * inked) rules.push({ from: at - inked * along, to: at, direction });
      inked = 0;
      clear = 0;
    }
  }
  return rules;
}

/** The picture without its long straight lines, if it has a grid of them. OCR takes a ruled table for a drawing. */
export async function withoutRules(picture: Uint8Array): Promise<Uint8Array | undefined> {
  const { createCanvas, loadImage } = await import("@napi-rs/canvas");
  const image = await loadImage(picture).catch(() => undefined);
  if (!image) return undefined;
  const { width, height } = image;
  const canvas = createCanvas(width, height);
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0);
  const bitmap = context.getImageData(0, 0, width, height);
  const shortest = Math.max(SHORTEST.pixels, SHORTEST.share * Math.max(width, height));
  const row = width * CHANNELS;
  const level = rulesIn(bitmap.data, { tracks: height, length: width, along: CHANNELS, across: row }, shortest);
  if (level.length === 0) return undefined;
  const upright = rulesIn(bitmap.data, { tracks: width, length: height, along: row, across: CHANNELS }, shortest);
  if (upright.length === 0) return undefined;
  for (const { from, to, direction } of [...level, ...upright]) {
    // A line's blurred edges go with it.
    for (const edge of [-direction.across, 0, direction.across]) {
      for (let at = Math.max(0, from + edge); at < to + edge; at += direction.along)
        bitmap.data.fill(255, at, at + CHANNELS);
    }
  }
  context.putImageData(bitmap, 0, 0);
  return canvas.encode("png");
}
