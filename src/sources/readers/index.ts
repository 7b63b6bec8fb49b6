import { extname } from "node:path";
import { InputError } from "../../errors.ts";
import type { Document } from "../document.ts";
import { checkSize, MAX_FILE_BYTES, MAX_MARKDOWN_BYTES, MAX_TEXT_BYTES } from "./limits.ts";

type Format = { extensions: string[]; maxBytes?: number; read: (bytes: Uint8Array) => Promise<Document> };

const decode = async (bytes: Uint8Array): Promise<string> => (await import("./decode.ts")).decode(bytes);

const FORMATS: Format[] = [
  {
    extensions: [".md", ".markdown", ".mdx"],
    maxBytes: MAX_MARKDOWN_BYTES,
    read: async (bytes) => (await import("./markdown.ts")).readMarkdown(await decode(bytes)),
  },
  {
    extensions: [".txt", ".text", ".rst"],
    maxBytes: MAX_TEXT_BYTES,
    read: async (bytes) => (await import("./text.ts")).readText(await decode(bytes)),
  },
  { extensions: [".pdf"], read: async (bytes) => (await import("./pdf/index.ts")).readPdf(bytes) },
  { extensions: [".docx"], read: async (bytes) => (await import("./docx.ts")).readDocx(bytes) },
  {
    extensions: [".html", ".htm"],
    maxBytes: MAX_TEXT_BYTES,
    read: async (bytes) => (await import("./page/index.ts")).readPage(await decode(bytes)),
  },
  {
    extensions: [".xhtml"],
    maxBytes: MAX_TEXT_BYTES,
    read: async (bytes) => (await import("./page/index.ts")).readPage(await decode(bytes), { isXml: true }),
  },
  {
    extensions: [".csv", ".tsv"],
    maxBytes: MAX_TEXT_BYTES,
    read: async (bytes) => (await import("./csv.ts")).readCsv(await decode(bytes)),
  },
  { extensions: [".xlsx", ".xlsm"], read: async (bytes) => (await import("./xlsx/index.ts")).readXlsx(bytes) },
  { extensions: [".pptx"], read: async (bytes) => (await import("./pptx.ts")).readPptx(bytes) },
  { extensions: [".epub"], read: async (bytes) => (await import("./epub.ts")).readEpub(bytes) },
  {
    extensions: [".json"],
    maxBytes: MAX_TEXT_BYTES,
    read: async (bytes) => (await import("./json.ts")).readJson(await decode(bytes)),
  },
  {
    extensions: [".jsonl", ".ndjson"],
    maxBytes: MAX_TEXT_BYTES,
    read: async (bytes) => (await import("./json.ts")).readJsonLines(await decode(bytes)),
  },
];

const OLD_OFFICE = new Map([
  [".doc", "Word"],
  [".xls", "Excel"],
  [".ppt", "PowerPoint"],
]);

export const EXTENSIONS: readonly string[] = FORMATS.flatMap((format) => format.extensions);

export function isReadable(name: string): boolean {
  return formatOf(name) !== undefined;
}

/** The cause and the remedy, for a file in a format that Office has replaced. */
export function whyOutdated(name: string): string | undefined {
  const extension = extname(name).toLowerCase();
  const program = OLD_OFFICE.get(extension);
  return program && `an old ${extension} file; open it in ${program} and save it as ${extension}x`;
}

/** Throws an InputError that gives the cause and the remedy, and leaves the file's name to the caller. */
export async function readDocument(name: string, bytes: Uint8Array): Promise<Document> {
  const format = formatOf(name);
  if (!format)
    throw new InputError(whyOutdated(name) ?? `unknown file type; save it as one of ${EXTENSIONS.join(" ")}`);
  checkSize(bytes.length, format.maxBytes ?? MAX_FILE_BYTES);
  const document = bytes.length > 0 ? await format.read(bytes) : null;
  if (!document?.parts.length) throw new InputError("empty: it holds no text; check that it was saved");
  return document;
}

function formatOf(name: string): Format | undefined {
  const extension = extname(name).toLowerCase();
  return FORMATS.find((format) => format.extensions.includes(extension));
}
