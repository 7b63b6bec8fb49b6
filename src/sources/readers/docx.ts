import { unzipSync, zipSync } from "fflate";
import mammoth from "mammoth";
import { InputError } from "../../errors.ts";
import type { Document, Part } from "../document.ts";
import { assemble } from "./assemble.ts";
import { htmlBlocks } from "./html.ts";
import { checkSize, MAX_UNPACKED_BYTES } from "./limits.ts";

const STYLE_MAP = ["p.Title => h1:fresh", "p[style-name='Title'] => h1:fresh", "p[style-name^='toc '] => !"];
/** Word wraps an encrypted file in the same container that the old .doc format uses. */
const COMPOUND_FILE = Buffer.from("d0cf11e0a1b11ae1", "hex");
const NOTE_LINK = /<a href="#(?:foot|end)note-[^>]*>[^<]*<\/a>/g;
const NOTE_START = /(?=<li id="(?:foot|end)note-)/;

export async function readDocx(bytes: Uint8Array): Promise<Document> {
  refuseCompoundFile(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const html = await toHtml(bytes).catch((error: unknown) => {
    if (error instanceof InputError) throw error;
    throw new InputError("damaged, or not a Word file; open it in Word and save it again as .docx", { cause: error });
  });
  const [body = "", ...notes] = html.replace(NOTE_LINK, "").split(NOTE_START);
  const parts = htmlBlocks(body).map(({ offset, ...block }, index) => ({ ...block, place: `paragraph ${index + 1}` }));
  if (parts.length === 0 && body.includes("<img")) {
    throw new InputError("scanned: it holds pictures and no text; run it through OCR first");
  }
  const noteParts = ["footnote", "endnote"].flatMap((name) =>
    notes
      .filter((note) => note.startsWith(`<li id="${name}`))
      .flatMap((note, index) =>
        htmlBlocks(note).map(({ text }): Part => ({ kind: "paragraph", text, place: `${name} ${index + 1}` })),
      ),
  );
  return assemble([...parts, ...noteParts]);
}

function refuseCompoundFile(buffer: Buffer): void {
  if (!buffer.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) return;
  throw new InputError(
    buffer.includes("EncryptedPackage", 0, "utf16le")
      ? "password-protected; save a copy without the password"
      : "an old .doc file under a .docx name; open it in Word and save it as .docx",
  );
}

async function toHtml(bytes: Uint8Array): Promise<string> {
  const { value } = await mammoth.convertToHtml(
    { buffer: xmlOnly(bytes) },
    {
      styleMap: STYLE_MAP,
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
    },
  );
  return value;
}

/** Mammoth unpacks without a limit, so it gets an archive whose entries were already unpacked within ours. */
function xmlOnly(bytes: Uint8Array): Buffer {
  let unpacked = 0;
  const entries = unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      if (!/\.(?:xml|rels)$/i.test(name)) return false;
      unpacked += originalSize;
      checkSize(unpacked, MAX_UNPACKED_BYTES, "too large when unpacked");
      return true;
    },
  });
  return Buffer.from(zipSync(entries, { level: 0 }));
}
