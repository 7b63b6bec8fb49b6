import { InputError } from "../../errors.ts";

const MB = 1024 * 1024;

export const MAX_FILE_BYTES = 100 * MB;
export const MAX_TEXT_BYTES = 20 * MB;
/** Lower than for plain text, since the parser needs far more time and memory for each byte. */
export const MAX_MARKDOWN_BYTES = 5 * MB;
/** The XML inside a DOCX file. Its pictures are never unpacked. */
export const MAX_UNPACKED_BYTES = 50 * MB;
export const MAX_PAGES = 2000;
/** Lists, quotations or elements inside one another. */
export const MAX_NESTING = 100;

export function checkSize(bytes: number, limit: number, what = "too large"): void {
  if (bytes <= limit) return;
  const size = Math.ceil((bytes / MB) * 10) / 10;
  throw new InputError(`${what}: ${size} MB, and the limit is ${limit / MB} MB; split it into smaller files`);
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) {
    throw new InputError(`nested more than ${MAX_NESTING} levels deep; flatten it or save it as plain text`);
  }
}
