import { type Scan, withOcr } from "../ocr/engine.ts";
import { withDrawnPages } from "./draw.ts";

/** 216 dots an inch. */
const SCALE = 3;

/** Draws pages and reads them by OCR. A page that can't be drawn gives no lines. */
export const scanPages = (bytes: Uint8Array, numbers: readonly number[]): Promise<Map<number, Scan>> =>
  withDrawnPages(bytes, SCALE, (draw) =>
    withOcr(async (scan) => {
      const scans = new Map<number, Scan>();
      for (const number of numbers) {
        const picture = await draw(number);
        scans.set(number, picture ? await scan(picture.bytes, number, picture.height) : { lines: [], doubtful: 0 });
      }
      return scans;
    }),
  );
