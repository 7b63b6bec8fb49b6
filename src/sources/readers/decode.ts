import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { InputError } from "../../errors.ts";

/** With more candidates, a short Western text passes for a DOS, Mac or Central European one. UTF-16 needs its BOM: without one, binary data passes for it. */
const ENCODINGS = [
  "ascii",
  "utf-8",
  "utf-8-sig",
  "utf-16",
  "utf-32",
  "cp1252",
  "cp1251",
  "koi8-r",
  "cp1253",
  "cp1254",
  "cp1255",
  "cp1256",
  "cp874",
  "euc_jis_2004",
  "shift_jis_2004",
  "cp932",
  "gb18030",
  "euc_kr",
  "cp949",
  "big5hkscs",
];

function encodingOf(bytes: Uint8Array): string {
  const encoding = chardet
    .detect(bytes, { maxBytes: bytes.length || 1, preferSuperset: true, includeEncodings: ENCODINGS })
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
