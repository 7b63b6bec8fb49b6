import { InputError } from "../../../errors.ts";
import { listed } from "../../../text/lines.ts";
import type { Document, Pictured } from "../../document.ts";
import { assemble, type Draft } from "../assemble.ts";
import { checkPages } from "../limits.ts";
import { doubtsIn, MAX_OCR_PAGES, readByOcr, type Scan } from "../ocr/engine.ts";
import { hasOcr, NO_OCR } from "../ocr/installed.ts";
import { plainText } from "../plain.ts";
import { titleByLooks } from "../title.ts";
import { findAnnotatedPages } from "./annotations.ts";
import { type Bookmark, bookmarksOf } from "./bookmarks.ts";
import { WITHOUT_PICTURES } from "./drawing.ts";
import { layoutOf } from "./layout.ts";
import type { Line } from "./lines.ts";
import { type Pdf, type PdfPage, withPdf } from "./open.ts";
import { type Marks, marksOn, type Page, readPage } from "./page.ts";
import type { Port } from "./port.ts";
import { scanPages } from "./scans.ts";

const NEARLY_AS_LARGE = 0.9;
const FEW_PAGES = 10;

type Mark = (page: PdfPage) => Promise<Marks>;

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
            unsure: true,
          }
        : page,
  );
  const having = (...problems: Page["problem"][]): Page[] => read.filter(({ problem }) => problems.includes(problem));
  const scanned = having("scanned");
  const unreadable = having("garbled", "unreadable");
  const cause = hasOcr() ? "OCR found no legible English text" : NO_OCR;
  if (!read.some((page) => page.lines.length > 0 && !page.problem)) {
    if (scanned.length > 0) throw new InputError(`scanned: an image-only PDF, and ${cause}`);
    if (unreadable.length > 0) throw new InputError("damaged: no page's text can be read; export it again");
  }
  const isSkipped = ({ number }: Page): boolean => hasOcr() && !scans.has(number);
  const doubtful = [...scans].filter(([page, { doubtful }]) => isScanned(page) && doubtful > 0);
  const unread = (kind: Pictured["kind"], pages: Page[], problem: string): Pictured[] =>
    notice(pages, problem).map((warning) => ({ kind, pages: pages.map(({ number }) => number), warning }));
  const byOcr = read.filter(({ number }) => isScanned(number));
  const pictured: Pictured[] = [
    ...unread("scan", unreadable, "could not be read and left no text"),
    ...unread(
      "scan",
      scanned.filter((page) => !isSkipped(page)),
      `held a picture and little or no text, and ${cause}`,
    ),
    ...unread(
      "scan",
      scanned.filter(isSkipped),
      `went unread, since OCR stops at ${MAX_OCR_PAGES} pages; split the file`,
    ),
    ...(byOcr.length > 0 ? [ocrNotice(byOcr)] : []),
    ...doubtsIn(doubtful.map(([page, scan]) => ({ ...scan, place: `page ${page}` }))).map(
      (warning): Pictured => ({ kind: "scan", pages: doubtful.map(([page]) => page), warning }),
    ),
    ...unread(
      "figure",
      read.filter(({ hasPicture, problem }) => hasPicture && !problem),
      "held pictures, which were not read",
    ),
    ...unread(
      "figure",
      read.filter(({ hasUnclearBox, problem }) => hasUnclearBox && !problem),
      "held boxes that may or may not be ticked",
    ),
  ];
  const warnings = [
    ...pictured.flatMap(({ warning }) => warning ?? []),
    ...notice(
      read.filter((page) => page.hasHiddenText),
      "held hidden text, which was left out",
    ),
    ...notice(
      read.filter((page) => page.hasPictureOverText),
      "held text under a picture, which was read but may be hidden",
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
  const unsure = new Set(read.flatMap((page) => (page.unsure ? placeOf(page.number) : [])));
  const marked = parts.map((part): Draft => (unsure.has(part.place) ? { ...part, unsure: true } : part));
  const document = assemble([...marked, ...comments], { warnings });
  return { ...document, title: titleIn(parts, cover), ...(pictured.length > 0 && { pictured }) };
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

/**
 * PDF.js hides a page's errors unless it is told to stop at them, and then it stops at a picture that it is to skip.
 * So the file is opened a second time for pages that have either.
 */
function readPages(bytes: Uint8Array): Promise<{ pages: Page[]; bookmarks: Bookmark[] }> {
  return withPdf(bytes, { ...WITHOUT_PICTURES, stopAtErrors: true }, async (pdf, port) => {
    checkPages(pdf.numPages, "pages");
    const isAnnotated = await findAnnotatedPages(pdf);
    const mark: Mark = (page) => marksOn(page, isAnnotated(page));
    const pages: Page[] = [];
    const left: number[] = [];
    let lastRead = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      // Where page after page has a picture, such as a logo, only a few are tried, to find where that ends.
      const isWorthTrying = number - lastRead <= FEW_PAGES || number % FEW_PAGES === 0;
      const page = isWorthTrying ? await onPage(pdf, number, (each) => readAtOnce(each, mark, port)) : undefined;
      if (page) lastRead = number;
      else left.push(number);
      pages.push(page ?? { number, lines: [], comments: [], hasPicture: false, problem: "unreadable" });
    }
    if (left.length > 0) for (const page of await readTwice(bytes, pdf, left, mark)) pages[page.number - 1] = page;
    return { pages, bookmarks: await bookmarksOf(pdf) };
  });
}

async function readAtOnce(page: PdfPage, mark: Mark, port: Port): Promise<Page | undefined> {
  const { failures } = port;
  const marks = await mark(page);
  return port.failures === failures ? readPage(page, marks) : undefined;
}

/** Takes what the pages draw from a forgiving reading, and their text from the `strict` one. Leaves out those that fail. */
function readTwice(bytes: Uint8Array, strict: Pdf, numbers: readonly number[], mark: Mark): Promise<Page[]> {
  return withPdf(bytes, WITHOUT_PICTURES, async (forgiving) => {
    const pages: Page[] = [];
    for (const number of numbers) {
      const marks = await onPage(forgiving, number, mark);
      const page = await onPage(strict, number, (each) => readPage(each, { ...marks, layer: undefined }));
      if (page) pages.push(page);
    }
    return pages;
  });
}

/** A page that fails gives undefined. */
const onPage = <T>(pdf: Pdf, number: number, read: (page: PdfPage) => Promise<T>): Promise<T | undefined> =>
  pdf
    .getPage(number)
    .then(read)
    .catch(() => undefined);

const pageList = (pages: Page[]): string =>
  `${pages.length === 1 ? "page" : "pages"} ${listed(pages.map(({ number }) => `${number}`))}`;

const notice = (pages: Page[], problem: string): string[] =>
  pages.length > 0 ? [`${pageList(pages)} ${problem}`] : [];

const ocrNotice = (pages: Page[]): Pictured => ({
  kind: "scan",
  pages: pages.map(({ number }) => number),
  warning: readByOcr(pageList(pages)),
});
