import { createIsomorphicCanvasFactory, renderPageAsImage } from "unpdf";
import { type Scan, withOcr } from "../ocr/engine.ts";
import { withPdf } from "./open.ts";

/** 216 dots an inch. A poster gets fewer, so that no page is drawn larger than a sheet of A3 would be. */
const SCALE = 3;
const MOST_PIXELS = 9_000_000;

/** Draws pages and reads them by OCR. A page that can't be drawn gives no lines. */
export async function scanPages(bytes: Uint8Array, numbers: readonly number[]): Promise<Map<number, Scan>> {
  const canvas = await import("@napi-rs/canvas");
  const canvasImport = async (): Promise<typeof canvas> => canvas;
  const CanvasFactory = await createIsomorphicCanvasFactory(canvasImport);
  return withPdf(bytes, { CanvasFactory }, (pdf) =>
    withOcr(async (scan) => {
      const scans = new Map<number, Scan>();
      for (const number of numbers) {
        const page = await pdf.getPage(number);
        const { width, height } = page.getViewport({ scale: 1 });
        const scale = Math.min(SCALE, Math.sqrt(MOST_PIXELS / (width * height)));
        const picture = await renderPageAsImage(pdf, number, { canvasImport, scale }).catch(() => undefined);
        page.cleanup();
        scans.set(
          number,
          picture ? await scan(new Uint8Array(picture), number, height * scale) : { lines: [], doubtful: 0 },
        );
      }
      return scans;
    }),
  );
}
