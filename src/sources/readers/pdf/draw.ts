import { createIsomorphicCanvasFactory, renderPageAsImage } from "unpdf";
import { withPdf } from "./open.ts";

/** A poster gets fewer dots an inch, so that no page is drawn larger than a sheet of A3 would be for OCR. */
const MOST_PIXELS = 9_000_000;

/** Gives a page as a PNG with its height in pixels, or undefined if it can't be drawn. */
type DrawPage = (number: number) => Promise<{ bytes: Uint8Array; height: number } | undefined>;

/** `wantedScale` is in pixels to a point. */
export async function withDrawnPages<T>(
  bytes: Uint8Array,
  wantedScale: number,
  use: (draw: DrawPage) => Promise<T>,
): Promise<T> {
  const canvas = await import("@napi-rs/canvas");
  const canvasImport = async (): Promise<typeof canvas> => canvas;
  const CanvasFactory = await createIsomorphicCanvasFactory(canvasImport);
  return withPdf(bytes, { CanvasFactory }, (pdf) =>
    use(async (number) => {
      const page = await pdf.getPage(number);
      const { width, height } = page.getViewport({ scale: 1 });
      const scale = Math.min(wantedScale, Math.sqrt(MOST_PIXELS / (width * height)));
      const picture = await renderPageAsImage(pdf, number, { canvasImport, scale }).catch(() => undefined);
      page.cleanup();
      return picture && { bytes: new Uint8Array(picture), height: height * scale };
    }),
  );
}
