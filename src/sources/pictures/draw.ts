import { type Canvas, createCanvas, type Image, ImageData, loadImage } from "@napi-rs/canvas";
import { imageMeta } from "image-meta";
import tiff from "utif2";
import { tiffPages } from "../readers/ocr/tiff.ts";
import { withDrawnPages } from "../readers/pdf/draw.ts";
import { withPdf } from "../readers/pdf/open.ts";

/** An A4 page at 170 dots an inch. Providers scale a larger picture down, and some refuse it. */
const LONGEST_SIDE = 2000;
/** In bytes. */
const LARGEST_PNG = 1_500_000;
const QUALITY = 85;
/** 150 dots an inch. */
const SCALE = 150 / 72;

const isPdf = (bytes: Uint8Array): boolean => Buffer.from(bytes.subarray(0, 1024)).includes("%PDF-");

/** On white, as a PNG, which keeps small print sharp. A photograph would be too large so, and is a JPEG. */
async function asDataUrl(image: Image | Canvas): Promise<string> {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = createCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await canvas.encode("png");
  if (png.length <= LARGEST_PNG) return `data:image/png;base64,${png.toString("base64")}`;
  return `data:image/jpeg;base64,${(await canvas.encode("jpeg", QUALITY)).toString("base64")}`;
}

/** The canvas can't decode a TIFF. */
function tiffPage(bytes: Uint8Array, page: number): Canvas | undefined {
  const file = Buffer.from(bytes);
  const directory = tiff.decode(file)[page - 1];
  if (!directory) return undefined;
  tiff.decodeImage(file, directory);
  const { width, height } = directory;
  const canvas = createCanvas(width, height);
  const pixels = new ImageData(new Uint8ClampedArray(tiff.toRGBA8(directory)), width, height);
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

async function eachDrawn(
  pages: readonly number[],
  draw: (page: number) => Promise<Image | Canvas | undefined>,
): Promise<Map<number, string>> {
  const drawn = new Map<number, string>();
  for (const page of pages) {
    const image = await draw(page).catch(() => undefined);
    if (image) drawn.set(page, await asDataUrl(image));
  }
  return drawn;
}

/** Some pages of a PDF or a picture file, as data URLs. A page that can't be drawn is left out. */
export function drawPages(bytes: Uint8Array, pages: readonly number[]): Promise<Map<number, string>> {
  if (isPdf(bytes))
    return withDrawnPages(bytes, SCALE, (draw) =>
      eachDrawn(pages, async (page) => {
        const picture = await draw(page);
        return picture && loadImage(picture.bytes);
      }),
    );
  return eachDrawn(pages, async (page) =>
    imageMeta(bytes).type === "tiff" ? tiffPage(bytes, page) : loadImage(bytes),
  );
}

export async function countPages(bytes: Uint8Array): Promise<number> {
  if (isPdf(bytes)) return withPdf(bytes, {}, async ({ numPages }) => numPages);
  return imageMeta(bytes).type === "tiff" ? [...tiffPages(bytes)].length : 1;
}
