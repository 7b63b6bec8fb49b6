import type { PDFDocumentProxy } from "pdfjs-dist";
import { request } from "../server.ts";
import { markIn } from "./mark-layer.ts";
import type { Piece, Printed } from "./marks.ts";

type Library = typeof import("pdfjs-dist");

/** The server gives out the copy that the readers use. */
const HOME = `${location.origin}/pdfjs`;
const MOST_OPEN = 3;
const opened = new Map<string, Promise<PDFDocumentProxy>>();

async function library(): Promise<Library> {
  const pdfjs: Library = await import(/* @vite-ignore */ `${HOME}/legacy/build/pdf.min.mjs`);
  pdfjs.GlobalWorkerOptions.workerSrc = `${HOME}/legacy/build/pdf.worker.min.mjs`;
  return pdfjs;
}

async function load(key: string): Promise<PDFDocumentProxy> {
  const [{ getDocument }, data] = await Promise.all([
    library(),
    request(`/documents/${key}/pdf`).then((reply) => reply.arrayBuffer()),
  ]);
  const parts = { cMapUrl: `${HOME}/cmaps/`, standardFontDataUrl: `${HOME}/standard_fonts/`, wasmUrl: `${HOME}/wasm/` };
  // A system font that stands in for Times may be far wider than the room that the page gives its letters.
  return getDocument({ data, isEvalSupported: false, useSystemFonts: false, ...parts }).promise;
}

export function openPdf(key: string): Promise<PDFDocumentProxy> {
  const pdf = opened.get(key) ?? load(key);
  opened.delete(key);
  opened.set(key, pdf);
  pdf.catch(() => opened.delete(key));
  for (const [oldest, stale] of [...opened].slice(0, -MOST_OPEN)) {
    opened.delete(oldest);
    stale.then(
      (each) => each.destroy(),
      () => {},
    );
  }
  return pdf;
}

/** Draws a page at a width, under a layer of its words in which the quotations are marked. */
export async function drawPage(
  pdf: PDFDocumentProxy,
  number: number,
  width: number,
  quotations: readonly Printed[],
): Promise<HTMLElement> {
  const [{ TextLayer }, page] = await Promise.all([library(), pdf.getPage(number)]);
  const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
  const sheet = document.createElement("div");
  const canvas = document.createElement("canvas");
  const container = document.createElement("div");
  const sharp = page.getViewport({ scale: viewport.scale * Math.max(devicePixelRatio, 1.5) });
  Object.assign(canvas, { width: sharp.width, height: sharp.height });
  sheet.className = "pdf-page";
  sheet.style.width = `${width}px`;
  sheet.style.setProperty("--total-scale-factor", `${viewport.scale}`);
  sheet.append(canvas, container);
  const content = await page.getTextContent();
  const words = new TextLayer({ textContentSource: content, container, viewport });
  await Promise.all([page.render({ canvas, viewport: sharp }).promise, words.render()]);
  const pieces = content.items.flatMap((item): Piece[] => {
    if (!("str" in item)) return [];
    const [x, y] = viewport.convertToViewportPoint(item.transform[4], item.transform[5]);
    return [{ text: item.str, x, y, height: item.height * viewport.scale }];
  });
  markIn(words.textDivs, pieces, quotations);
  return sheet;
}
