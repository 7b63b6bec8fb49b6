/**
 * The pages of a TIFF, as faxes and scanners save them. The OCR engine reads only the page that the file's header
 * points to, so each page is the same file with that pointer moved.
 */
export function* tiffPages(bytes: Uint8Array): Iterable<Uint8Array> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isLittle = bytes[0] === 0x49;
  const seen = new Set<number>();
  for (let at = view.getUint32(4, isLittle); at > 0 && at + 6 <= bytes.length && !seen.has(at); ) {
    seen.add(at);
    const page = new Uint8Array(bytes);
    new DataView(page.buffer).setUint32(4, at, isLittle);
    yield page;
    const next = at + 2 + 12 * view.getUint16(at, isLittle);
    at = next + 4 <= bytes.length ? view.getUint32(next, isLittle) : 0;
  }
}
