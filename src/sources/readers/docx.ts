import { zipSync } from "fflate";
import mammoth from "mammoth";
import { InputError } from "../../errors.ts";
import type { Document, Part } from "../document.ts";
import { type Archive, readArchive } from "./archive.ts";
import { assemble } from "./assemble.ts";
import { htmlBlocks } from "./html.ts";
import { checkXmlNesting } from "./xml.ts";

const STYLE_MAP = ["p.Title => h1:fresh", "p[style-name='Title'] => h1:fresh", "p[style-name^='toc '] => !"];
const WORD = { what: "a Word file", program: "Word", extension: ".docx", old: ".doc" };
const NOTE_LINK = /<a href="#(?:foot|end)note-[^>]*>[^<]*<\/a>/g;
const NOTE_START = /(?=<li id="(?:foot|end)note-)/;

export async function readDocx(bytes: Uint8Array): Promise<Document> {
  const html = await readArchive(bytes, WORD, toHtml);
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

async function toHtml(archive: Archive): Promise<string> {
  const { value } = await mammoth.convertToHtml(
    { buffer: await xmlOnly(archive) },
    {
      styleMap: STYLE_MAP,
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
    },
  );
  return value;
}

/** Mammoth has no limits of its own, so it gets an archive whose entries have already passed ours. */
async function xmlOnly(archive: Archive): Promise<Buffer> {
  const entries: Record<string, Uint8Array> = {};
  for (const name of archive.names.filter((each) => /\.(?:xml|rels)$/i.test(each))) {
    entries[name] = await archive.bytes(name);
    checkXmlNesting(new TextDecoder().decode(entries[name]));
  }
  return Buffer.from(zipSync(entries, { level: 0 }));
}
