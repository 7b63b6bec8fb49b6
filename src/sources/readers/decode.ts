import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { InputError } from "../../errors.ts";

function encodingOf(bytes: Uint8Array): string {
  // UTF-16 needs its BOM: without one, binary data passes for it.
  const encoding = chardet
    .detect(bytes, { maxBytes: bytes.length || 1, preferSuperset: true, excludeEncodings: ["utf-16-le", "utf-16-be"] })
    .encoding?.replace(/-sig$/i, "");
  if (!encoding || !iconv.encodingExists(encoding)) {
    throw new InputError("binary data, not text; give the file its true extension, or save it as UTF-8 text");
  }
  return encoding;
}

export const decode = (bytes: Uint8Array): string => iconv.decode(bytes, encodingOf(bytes));

/** For a file that may be written back: the text keeps its byte-order mark, and `encode` gives the same bytes again. */
export function decodeExactly(bytes: Uint8Array): { text: string; encode(changed: string): Buffer } {
  const detected = encodingOf(bytes);
  const isAscii = bytes.every((byte) => byte < 0x80);
  const byteOrder = bytes[0] === 0xfe || bytes[2] === 0xfe ? "be" : "le";
  const encoding = isAscii ? "utf-8" : /^utf-?(?:16|32)$/i.test(detected) ? detected + byteOrder : detected;
  const read = (encoded: Uint8Array): string => iconv.decode(encoded, encoding, { stripBOM: false });
  const text = read(bytes);
  return {
    text,
    encode(changed) {
      const encoded = iconv.encode(changed, encoding);
      if (read(encoded) === changed && iconv.encode(text, encoding).equals(bytes)) return encoded;
      throw new InputError(
        `The fixed text can't be saved as ${encoding} without loss. Save the file as UTF-8, and run again.`,
      );
    },
  };
}
