import { imageMeta } from "image-meta";
import { InputError } from "../../../errors.ts";
import type { Document } from "../../document.ts";
import { assemble, notRead } from "../assemble.ts";
import { layoutOf } from "../pdf/layout.ts";
import { doubtsIn, MAX_OCR_PAGES, readByOcr, type Scan, withOcr } from "./engine.ts";
import { hasOcr, NO_OCR } from "./installed.ts";
import { tiffPages } from "./tiff.ts";

export type Picture = { place: string; bytes(): Promise<Uint8Array> };
type Sheet = { place: string; bytes: Uint8Array; width: number; height: number };

/** A sheet of A4 at 600 dots an inch has 35. */
const MAX_MEGAPIXELS = 36;

async function* sheetsOf(pictures: readonly Picture[]): AsyncIterable<Sheet> {
  const measure = (bytes: Uint8Array): { type?: string | undefined; width: number; height: number } => {
    try {
      const { type, width = 0, height = 0 } = imageMeta(bytes);
      return { type, width, height };
    } catch {
      return { width: 0, height: 0 };
    }
  };
  for (const picture of pictures) {
    const whole = await picture.bytes();
    const isPaged = measure(whole).type === "tiff" && pictures.length === 1;
    let page = 0;
    for (const bytes of isPaged ? tiffPages(whole) : [whole])
      yield { place: isPaged ? `page ${++page}` : picture.place, bytes, ...measure(bytes) };
  }
}

/** An image file, or a document that is nothing but pictures of pages. */
export async function readPictures(pictures: readonly Picture[]): Promise<Document> {
  if (!hasOcr()) throw new InputError(`scanned: it holds only pictures, and ${NO_OCR}`);
  const scans: (Scan & { place: string })[] = [];
  const warnings: string[] = [];
  let isDecodable = false;
  await withOcr(async (scan) => {
    for await (const { place, bytes, width, height } of sheetsOf(pictures)) {
      if (scans.length === MAX_OCR_PAGES) {
        warnings.push(`from ${place} on it went unread, since OCR stops at ${MAX_OCR_PAGES} pages; split the file`);
        break;
      }
      if (width * height > MAX_MEGAPIXELS * 1e6)
        throw new InputError(
          `too large: ${width} by ${height} pixels, and the limit is ${MAX_MEGAPIXELS} million; scale it down`,
        );
      isDecodable ||= height > 0;
      scans.push({ place, ...(height > 0 ? await scan(bytes, scans.length + 1, height) : { lines: [], doubtful: 0 }) });
    }
  });
  if (!isDecodable) throw new InputError("damaged, or a kind of picture that can't be read; save it as PNG or JPEG");
  const legible = scans.filter(({ lines }) => lines.length > 0);
  if (legible.length === 0)
    throw new InputError("scanned: it holds only pictures, and OCR found no legible English text");
  const unread = scans.filter(({ lines }) => lines.length === 0).map(({ place }) => place);
  const parts = layoutOf(
    scans.map(({ lines }) => lines),
    (page) => `${scans[page - 1]?.place}, OCR`,
  );
  const byOcr = readByOcr(scans.length === 1 ? "the picture" : "every page");
  const doubts = [byOcr, ...doubtsIn(legible), ...notRead("pictures", unread)];
  const document = assemble(
    parts.map((part) => ({ ...part, unsure: true })),
    { warnings: [...doubts, ...warnings] },
  );
  const pages = scans.map((_, at) => at + 1);
  return { ...document, pictured: doubts.map((warning) => ({ kind: "scan", pages, warning })) };
}
