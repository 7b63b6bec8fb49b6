import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { InputError } from "../../errors.ts";

export function decode(bytes: Uint8Array): string {
  // UTF-16 needs its BOM: without one, binary data passes for it.
  const encoding = chardet
    .detect(bytes, { maxBytes: bytes.length, preferSuperset: true, excludeEncodings: ["utf-16-le", "utf-16-be"] })
    .encoding?.replace(/-sig$/i, "");
  if (!encoding || !iconv.encodingExists(encoding)) {
    throw new InputError("binary data, not text; give the file its true extension, or save it as UTF-8 text");
  }
  return iconv.decode(bytes, encoding);
}
