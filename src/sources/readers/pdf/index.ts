import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { InputError } from "../../../errors.ts";
import type { Document } from "../../document.ts";
import { assemble } from "../assemble.ts";
import { MAX_PAGES } from "../limits.ts";
import { inReadingOrder } from "./columns.ts";
import { type Line, linesOf, type Run } from "./lines.ts";
import { withoutMargins } from "./margins.ts";
import { partsOf } from "./parts.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = { number: number; lines: Line[]; problem?: "scanned" | "unreadable" };

const PAGES_NAMED = 10;
/** A scanner's stamp or a page number is all the text that a scanned page has. */
const MIN_PAGE_CHARACTERS = 40;
/** An entry in a table of contents: a row of dots and a page number. */
const CONTENTS_ENTRY = /(?:\. ?){6} ?\d{1,3}$/;
const DAMAGED = "damaged, or not a PDF; download or export it again";

export async function readPdf(bytes: Uint8Array): Promise<Document> {
  const pdf = await open(bytes);
  try {
    if (pdf.numPages > MAX_PAGES) {
      throw new InputError(
        `too long: ${pdf.numPages} pages, and the limit is ${MAX_PAGES}; split it into smaller files`,
      );
    }
    const pages: Page[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      pages.push(await readPage(pdf, number).catch((): Page => ({ number, lines: [], problem: "unreadable" })));
    }
    return documentOf(pages);
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function open(bytes: Uint8Array): Promise<Pdf> {
  try {
    // A copy, because PDF.js takes the buffer away from its owner. Unless told to stop, it hides a page's errors.
    return await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, stopAtErrors: true });
  } catch (error) {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw new InputError(isLocked ? "password-protected; save a copy without the password" : DAMAGED, { cause: error });
  }
}

async function readPage(pdf: Pdf, number: number): Promise<Page> {
  const { OPS, Util } = await getResolvedPDFJS();
  const page = await pdf.getPage(number);
  const viewport = page.getViewport({ scale: 1 });
  const { items } = await page.getTextContent({ disableNormalization: true });
  const runs = items.flatMap((item): Run[] => {
    if (!("str" in item)) return [];
    const [a = 0, b = 0, c = 0, d = 0, x = 0, y = 0] = Util.transform(viewport.transform, item.transform);
    const angle = Math.round((Math.atan2(b, a) * 180) / Math.PI);
    return [{ text: item.str, x, y, width: item.width, size: Math.hypot(c, d), font: item.fontName, angle }];
  });
  const text = runs.map((run) => run.text.trim()).join("");
  // Fonts without a map to Unicode come out as control and private-use characters.
  if (text.replace(/[\p{Cc}\p{Co}\ufffd]/gu, "").length < text.length / 2) {
    return { number, lines: [], problem: "unreadable" };
  }
  const lines = linesOf(runs, number, viewport.height);
  if (text.length >= MIN_PAGE_CHARACTERS) return { number, lines };
  const { fnArray } = await page.getOperatorList();
  page.cleanup();
  const pictures = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  return fnArray.some((op) => pictures.includes(op)) ? { number, lines, problem: "scanned" } : { number, lines };
}

function documentOf(pages: Page[]): Document {
  const scanned = pages.filter((page) => page.problem === "scanned");
  const unreadable = pages.filter((page) => page.problem === "unreadable");
  if (!pages.some((page) => page.lines.length > 0 && !page.problem)) {
    if (scanned.length > 0)
      throw new InputError("scanned: an image-only PDF with no text layer; run it through OCR first");
    if (unreadable.length > 0) throw new InputError("damaged: no page's text can be read; export it again or use OCR");
  }
  const warnings = [
    ...notice(unreadable, "could not be read and left no text"),
    ...notice(scanned, "held a picture and little or no text; if it is a scan, run the file through OCR"),
  ];
  const lines = withoutMargins(pages.map((page) => page.lines)).flatMap(inReadingOrder);
  const contents = new Set(
    lines.filter((line) => /^(?:table of )?contents$/i.test(line.text)).map((line) => line.page),
  );
  return assemble(partsOf(lines.filter((line) => !contents.has(line.page) || !CONTENTS_ENTRY.test(line.text))), {
    warnings,
  });
}

function notice(pages: Page[], problem: string): string[] {
  if (pages.length === 0) return [];
  const named = pages.slice(0, PAGES_NAMED).map((page) => page.number);
  const more = pages.length > PAGES_NAMED ? ` and ${pages.length - PAGES_NAMED} more` : "";
  return [`${pages.length === 1 ? "page" : "pages"} ${named.join(", ")}${more} ${problem}`];
}
