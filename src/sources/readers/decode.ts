import { isUtf8 } from "node:buffer";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";
import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { InputError } from "../../errors.ts";
import { withoutTerminalCodes } from "./terminal.ts";

/** With more candidates, a short Western text passes for a DOS or Mac one. UTF-16 needs its BOM: without one, binary data passes for it. */
const ENCODINGS = [
  "ascii",
  "utf-8",
  "utf-8-sig",
  "utf-16",
  "utf-32",
  "cp1252",
  "cp1250",
  "iso8859-2",
  "cp1251",
  "koi8-r",
  "cp1253",
  "cp1254",
  "cp1255",
  "cp1256",
  "cp1257",
  "cp874",
  "euc_jis_2004",
  "shift_jis_2004",
  "cp932",
  "gb18030",
  "euc_kr",
  "cp949",
  "big5hkscs",
];

/** The detector can't choose between encodings whose scores are this close. */
const TIE = 0.015;
/** A tie goes to the encoding that most old files have. */
const COMMONEST = "Windows-1252";
/** ISO-2022 writes Japanese or Korean in ASCII's bytes, which would pass for UTF-8. */
const ISO_2022_SHIFT = "\u001b$";
/** Word puts a page's declaration further down than the 1,024 bytes of the standard. */
const DECLARATION_BYTES = 16 * 1024;

/** The encoding that a server, a page or an XML file states. Files are often saved again under an old claim of UTF-8. */
function declaredEncoding(bytes: Uint8Array, served: string | undefined): string | undefined {
  const sniffer = new Sniffer({ maxBytes: DECLARATION_BYTES, transportLayerEncodingLabel: served });
  sniffer.write(bytes);
  const { encoding, resultType } = sniffer;
  const isDeclared = resultType !== ResultType.DEFAULT && resultType !== ResultType.BOM;
  return isDeclared && encoding !== "UTF-8" && iconv.encodingExists(encoding) ? encoding : undefined;
}

/** The encoding to read in, and then any that are as likely. */
function likelyEncodings(bytes: Uint8Array, served?: string): [string, ...string[]] {
  if (isUtf8(bytes) && !bytes.includes(0) && !Buffer.from(bytes).includes(ISO_2022_SHIFT)) return ["utf-8"];
  const declared = declaredEncoding(bytes, served);
  if (declared) return [declared];
  // The detector takes colour codes for binary data.
  const sample = Buffer.from(withoutTerminalCodes(Buffer.from(bytes).toString("latin1")), "latin1");
  const results = chardet.detectAll(sample, {
    maxBytes: sample.length || 1,
    preferSuperset: true,
    includeEncodings: ENCODINGS,
    ignoreThreshold: true,
  });
  const tied = results
    .filter(({ confidence }) => confidence > (results[0]?.confidence ?? 0) - TIE)
    .flatMap(({ encoding }) => encoding?.replace(/-sig$/i, "") ?? [])
    .filter((encoding) => iconv.encodingExists(encoding));
  const chosen = tied.includes(COMMONEST) ? COMMONEST : tied[0];
  if (!chosen)
    throw new InputError("binary data, not text; give the file its true extension, or save it as UTF-8 text");
  return [chosen, ...tied.filter((encoding) => encoding !== chosen)];
}

/** `served` is the charset that a web server gave. */
export const decode = (bytes: Uint8Array, served?: string): string =>
  iconv.decode(bytes, likelyEncodings(bytes, served)[0]);

/** The text, with a warning if another encoding is as likely and gives other letters. */
export function decodeWithWarnings(bytes: Uint8Array): { text: string; warnings: string[] } {
  const [encoding, ...others] = likelyEncodings(bytes);
  const text = iconv.decode(bytes, encoding);
  const rival = others.find((other) => iconv.decode(bytes, other) !== text);
  if (!rival) return { text, warnings: [] };
  const doubt = `its encoding is unclear: it was read as ${encoding}, but may be ${rival}`;
  return { text, warnings: [`${doubt}; if accents or signs are wrong, save it as UTF-8`] };
}

/** For a file that may be written back: the text keeps its byte-order mark, and `encode` gives the same bytes again. */
export function decodeExactly(bytes: Uint8Array): { text: string; encoding: string; encode(changed: string): Buffer } {
  const [detected] = likelyEncodings(bytes);
  const isAscii = bytes.every((byte) => byte < 0x80);
  const byteOrder = bytes[0] === 0xfe || bytes[2] === 0xfe ? "be" : "le";
  const encoding = isAscii ? "utf-8" : /^utf-?(?:16|32)$/i.test(detected) ? detected + byteOrder : detected;
  const read = (encoded: Uint8Array): string => iconv.decode(encoded, encoding, { stripBOM: false });
  const text = read(bytes);
  return {
    text,
    encoding,
    encode(changed) {
      const encoded = iconv.encode(changed, encoding);
      if (read(encoded) === changed && iconv.encode(text, encoding).equals(bytes)) return encoded;
      throw new InputError(
        `The fixed text can't be saved as ${encoding} without loss. Save the file as UTF-8, and run again.`,
      );
    },
  };
}
