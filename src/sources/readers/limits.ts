import { InputError } from "../../errors.ts";

const MB = 1024 * 1024;

export const MAX_FILE_BYTES = 100 * MB;
export const MAX_TEXT_BYTES = 20 * MB;
/** Lower than for plain text, since the parser needs far more time and memory for each byte. */
export const MAX_MARKDOWN_BYTES = 5 * MB;
export const MAX_CODE_BYTES = 5 * MB;
/** Mails and zips inside one another. */
export const MAX_ENCLOSURE_DEPTH = 4;
/** The readable files of a zip, with those of the zips inside it, and their size when unpacked. */
export const MAX_ZIPPED_FILES = 2000;
export const MAX_ZIPPED_BYTES = 500 * MB;
/** A message or a mailbox, with its attachments. */
export const MAX_MAIL_BYTES = 50 * MB;
/** The markup inside an Office file or a book. Its pictures are never unpacked. */
export const MAX_UNPACKED_BYTES = 50 * MB;
export const MAX_ZIP_ENTRIES = 20_000;
/** Pages of a PDF, or slides. */
export const MAX_PAGES = 2000;
/** Cells of a table or workbook, or values in JSON. */
export const MAX_CELLS = 1_000_000;
/** Elements of a web page, which is held whole while it is read. */
const MAX_ELEMENTS = 500_000;
/** Lists, quotations or elements inside one another. */
export const MAX_NESTING = 100;

export function checkSize(bytes: number, limit: number, what = "too large"): void {
  if (bytes <= limit) return;
  const size = Math.ceil((bytes / MB) * 10) / 10;
  throw new InputError(`${what}: ${size} MB, and the limit is ${limit / MB} MB; split it into smaller files`);
}

/** Adds up the cells of one file, and their text, which column names and merged cells can multiply. */
export class CellCount {
  #cells = 0;
  #characters = 0;

  add(cells: number): void {
    this.#cells += cells;
    if (this.#cells <= MAX_CELLS) return;
    throw new InputError(
      `too large: more than ${MAX_CELLS.toLocaleString("en")} cells or values; split it into smaller files`,
    );
  }

  addText(texts: readonly string[]): void {
    for (const text of texts) this.#characters += text.length;
    checkSize(this.#characters, MAX_UNPACKED_BYTES, "too large when its rows are written out");
  }
}

/** Adds up what is unpacked from the zips in one file, however they are nested. */
export class ZippedCount {
  #files = 0;
  #bytes = 0;

  add(bytes: number): void {
    this.#bytes += bytes;
    checkSize(this.#bytes, MAX_ZIPPED_BYTES, "too large when unpacked");
    if (++this.#files <= MAX_ZIPPED_FILES) return;
    throw new InputError(
      `too large: it packs more than ${MAX_ZIPPED_FILES.toLocaleString("en")} files; unpack it, and give the folder`,
    );
  }
}

/** Where a file lies: `depth` counts the mails and zips around it. */
export type Enclosure = { depth: number; zipped: ZippedCount };

export const outermost = (): Enclosure => ({ depth: 0, zipped: new ZippedCount() });
export const inside = ({ depth, zipped }: Enclosure): Enclosure => ({ depth: depth + 1, zipped });

export function checkEnclosure({ depth }: Enclosure): void {
  if (depth > MAX_ENCLOSURE_DEPTH) throw new InputError(`more than ${MAX_ENCLOSURE_DEPTH} mails or zips deep`);
}

export function checkPages(count: number, what: "pages" | "slides"): void {
  if (count > MAX_PAGES)
    throw new InputError(`too long: ${count} ${what}, and the limit is ${MAX_PAGES}; split it into smaller files`);
}

export function checkElements(count: number): void {
  if (count <= MAX_ELEMENTS) return;
  throw new InputError(
    `too large: more than ${MAX_ELEMENTS.toLocaleString("en")} elements; split it into smaller files`,
  );
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) {
    throw new InputError(`nested more than ${MAX_NESTING} levels deep; flatten it or save it as plain text`);
  }
}
