import { dirname, join } from "node:path";
import { imageMeta } from "image-meta";
import type { Line as Recognised } from "tesseract.js";
import { listed } from "../../../text/lines.ts";
import { commonest, type Line, linesOf, type Run } from "../pdf/lines.ts";
import { LEFT_OUT } from "../plain.ts";
import { enlarged } from "./enlarge.ts";
import { resolve } from "./installed.ts";
import { withoutRules } from "./rules.ts";

/** `doubtful` counts the lines that were left out. */
export type Scan = { lines: Line[]; doubtful: number };
/** `height` is the picture's, in pixels. */
type Scanner = (picture: Uint8Array, page: number, height: number) => Promise<Scan>;

/** `picture` is safe to give to the canvas library, which ends the process on a TIFF or a damaged PNG. */
type Reading = { lines: Recognised[]; picture?: Uint8Array };

/** Of one file. A page takes about three seconds. */
export const MAX_OCR_PAGES = 100;

/** Out of 100. Clean print scores about 95. One wrong digit changes a fact, so a figure must be sure in itself. */
const SURE = { line: 75, figure: 60 };
/** A page's commonest type is given this size, so that a scan is laid out like any other page. */
const BODY_SIZE = 10;
/** Heights within this ratio of the commonest are noise in the measuring. */
const SAME_TYPE = 1.3;
/** Ruled lines are read as characters too, so a reading without them may be a little shorter. */
const NEARLY_ALL = 0.95;

const isPngOrJpeg = (picture: Uint8Array): boolean => ["png", "jpg"].includes(imageMeta(picture).type ?? "");

export const doubtsIn = (scans: readonly (Scan & { place: string })[]): string[] => {
  const places = scans.filter(({ doubtful }) => doubtful > 0).map(({ place, doubtful }) => `${doubtful} of ${place}`);
  return places.length > 0
    ? [`lines that OCR could not read with confidence were left out: ${listed(places, "; ")}`]
    : [];
};

/** OCR is often sure of a wrong word, and says nothing of what it passed over. */
export const readByOcr = (what: string): string => `OCR, which can miss or misread parts, was used on ${what}`;

const isSure = ({ confidence, words }: Recognised): boolean =>
  confidence >= SURE.line && words.every((word) => word.confidence >= SURE.figure || !/\d/.test(word.text));

const countSureCharacters = (lines: readonly Recognised[]): number =>
  lines.filter(isSure).reduce((sum, { text }) => sum + text.replace(/[^\p{L}\p{N}]/gu, "").length, 0);

function scanOf(found: Recognised[], page: number, height: number): Scan {
  const written = found.filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  const sure = written.filter(isSure);
  const body = commonest(sure, ({ rowAttributes }) => Math.round(rowAttributes.rowHeight)) || 1;
  const scale = BODY_SIZE / body;
  const runs = written.flatMap((line) => {
    const { baseline, rowAttributes, bbox } = line;
    const words = isSure(line)
      ? line.words.filter(({ text, confidence }) => confidence >= SURE.figure || /\p{L}/u.test(text))
      : [{ text: LEFT_OUT, bbox: { ...bbox, x1: bbox.x0 + body } }];
    const ratio = rowAttributes.rowHeight / body;
    const size = BODY_SIZE * (ratio > SAME_TYPE && isSure(line) && words.length < 15 ? Math.round(ratio * 2) / 2 : 1);
    return words.map(
      ({ text, bbox }): Run => ({
        text: ` ${text}`,
        x: bbox.x0 * scale,
        y: baseline.y0 * scale,
        width: (bbox.x1 - bbox.x0) * scale,
        size,
        font: "",
        angle: 0,
      }),
    );
  });
  // Where most lines are doubtful, the rest are chance: a photograph, or another script.
  return {
    lines: sure.length * 2 < written.length ? [] : linesOf(runs, page, height * scale),
    doubtful: written.length - sure.length,
  };
}

/** Starts the engine on the English data that is installed with it. It downloads and writes nothing. */
export async function withOcr<T>(use: (scan: Scanner) => Promise<T>): Promise<T> {
  const { createWorker, OEM, PSM } = (await import("tesseract.js")).default;
  const langPath = join(dirname(resolve("@tesseract.js-data/eng")), "4.0.0_best_int");
  // Without a handler of its own, a picture that can't be decoded would end the process.
  const worker = await createWorker("eng", OEM.LSTM_ONLY, { langPath, cacheMethod: "none", errorHandler: () => {} });
  try {
    // With one threshold for the whole page, a table's shaded rows vanish. Method 2 sets it by neighbourhood.
    await worker.setParameters({
      tessedit_pageseg_mode: PSM.AUTO,
      thresholding_method: "2",
      debug_file: "/dev/null",
    });
    const recognise = async (picture: Uint8Array): Promise<Reading> => {
      const needsCopy = !isPngOrJpeg(picture);
      const found = await worker
        .recognize(Buffer.from(picture), { rotateAuto: true }, { text: false, blocks: true, imageGrey: needsCopy })
        .catch(() => undefined);
      if (!found) return { lines: [] };
      const { blocks, imageGrey } = found.data;
      const lines = (blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap((paragraph) => paragraph.lines));
      if (!needsCopy) return { lines, picture };
      const copy = imageGrey?.split(",")[1];
      return copy ? { lines, picture: Buffer.from(copy, "base64") } : { lines };
    };
    const bestReading = async (picture: Uint8Array): Promise<Reading> => {
      const first = await recognise(picture);
      const unruled = first.picture && (await withoutRules(first.picture));
      if (!unruled) return first;
      const second = await recognise(unruled);
      return countSureCharacters(second.lines) >= NEARLY_ALL * countSureCharacters(first.lines) ? second : first;
    };
    return await use(async (original, page, height) => {
      const { picture, lines } = await bestReading(original);
      const larger = picture && (await enlarged(picture, lines));
      if (!larger) return scanOf(lines, page, height);
      return scanOf((await recognise(larger.picture)).lines, page, larger.height);
    });
  } finally {
    await worker.terminate();
  }
}
