import { InputError } from "../../../errors.ts";
import { listed } from "../../../text/lines.ts";
import type { Document } from "../../document.ts";
import { assemble, type Draft } from "../assemble.ts";
import { checkPages } from "../limits.ts";
import { doubtsIn, MAX_OCR_PAGES, type Scan } from "../ocr/engine.ts";
import { hasOcr, NO_OCR } from "../ocr/installed.ts";
import { plainText } from "../plain.ts";
import { titleByLooks } from "../title.ts";
import { type Bookmark, bookmarksOf } from "./bookmarks.ts";
import { WITHOUT_PICTURES } from "./drawing.ts";
import { layoutOf } from "./layout.ts";
import type { Line } from "./lines.ts";
import { type Pdf, type PdfPage, withPdf } from "./open.ts";
import { marksOn, type Page, readPage } from "./page.ts";
import { scanPages } from "./scans.ts";

const NEARLY_AS_LARGE = 0.9;

export async function readPdf(bytes: Uint8Array): Promise<Document> {
  const { pages, bookmarks } = await readPages(bytes);
  const wanted = pages
    .filter(({ problem }) => problem === "scanned" || problem === "garbled")
    .map(({ number }) => number);
  const scans =
    wanted.length > 0 && hasOcr() ? await scanPages(bytes, wanted.slice(0, MAX_OCR_PAGES)) : new Map<number, Scan>();
  const isScanned = (page: number): boolean => !!scans.get(page)?.lines.length;
  const read = pages.map(
    (page): Page =>
      isScanned(page.number)
        ? {
            number: page.number,
            lines: scans.get(page.number)?.lines ?? [],
            comments: page.comments,
            hasPicture: false,
          }
        : page,
  );
  const having = (...problems: Page["problem"][]): Page[] => read.filter(({ problem }) => problems.includes(problem));
  const [scanned, unreadable] = [having("scanned"), having("garbled", "unreadable")];
  const cause = hasOcr() ? "OCR found no legible English text" : NO_OCR;
  if (!read.some((page) => page.lines.length > 0 && !page.problem)) {
    if (scanned.length > 0) throw new InputError(`scanned: an image-only PDF, and ${cause}`);
    if (unreadable.length > 0) throw new InputError("damaged: no page's text can be read; export it again");
  }
  const isSkipped = ({ number }: Page): boolean => hasOcr() && !scans.has(number);
  const warnings = [
    ...notice(unreadable, "could not be read and left no text"),
    ...notice(
      scanned.filter((page) => !isSkipped(page)),
      `held a picture and little or no text, and ${cause}`,
    ),
    ...notice(scanned.filter(isSkipped), `went unread, since OCR stops at ${MAX_OCR_PAGES} pages; split the file`),
    ...doubtsIn(
      [...scans].filter(([page]) => isScanned(page)).map(([page, scan]) => ({ ...scan, place: `page ${page}` })),
    ),
    ...notice(
      read.filter(({ hasPicture, problem }) => hasPicture && !problem),
      "held pictures, which were not read",
    ),
  ];
  const placeOf = (page: number): string => `page ${page}${isScanned(page) ? ", OCR" : ""}`;
  const comments = read.flatMap(({ number, comments }) =>
    comments.map((comment) => ({ ...comment, place: `page ${number}` })),
  );
  const parts = layoutOf(
    read.map(({ lines }) => lines),
    placeOf,
    bookmarks,
  );
  const cover = read.find(({ lines }) => lines.length > 0)?.lines ?? [];
  return { ...assemble([...parts, ...comments], { warnings }), title: titleIn(parts, cover) };
}

/** What stands out is the largest type of the first page. A heading further in names a section. */
function titleIn(parts: readonly Draft[], lines: readonly Line[]): string | null {
  const sizeOf = ({ text }: Draft): number =>
    Math.max(0, ...lines.filter((line) => text.startsWith(line.text.slice(0, 20))).map(({ size }) => size));
  const headings = parts.filter(({ kind, place }) => kind === "heading" && place === parts[0]?.place);
  const largest = Math.max(...headings.map(sizeOf));
  const prominent = headings.filter((heading) => sizeOf(heading) >= largest * NEARLY_AS_LARGE);
  const title = titleByLooks(parts, prominent);
  return title ? plainText(title.text) : null;
}

/** PDF.js hides a page's errors unless it is told to stop at them, and then it can't skip pictures. So it opens the file twice. */
async function readPages(bytes: Uint8Array): Promise<{ pages: Page[]; bookmarks: Bookmark[] }> {
  const marks = await withPdf(bytes, WITHOUT_PICTURES, (pdf) => {
    checkPages(pdf.numPages, "pages");
    return eachPage(pdf, marksOn);
  });
  return withPdf(bytes, { stopAtErrors: true }, async (pdf) => {
    const pages = await eachPage(pdf, (page) => readPage(page, marks[page.pageNumber - 1]));
    return {
      pages: pages.map(
        (page, at) => page ?? { number: at + 1, lines: [], comments: [], hasPicture: false, problem: "unreadable" },
      ),
      bookmarks: await bookmarksOf(pdf),
    };
  });
}

/** A page that fails gives undefined. */
async function eachPage<T>(pdf: Pdf, read: (page: PdfPage) => Promise<T>): Promise<(T | undefined)[]> {
  const results: (T | undefined)[] = [];
  for (let number = 1; number <= pdf.numPages; number++)
    results.push(
      await pdf
        .getPage(number)
        .then(read)
        .catch(() => undefined),
    );
  return results;
}

const notice = (pages: Page[], problem: string): string[] =>
  pages.length > 0
    ? [`${pages.length === 1 ? "page" : "pages"} ${listed(pages.map(({ number }) => `${number}`))} ${problem}`]
    : [];
