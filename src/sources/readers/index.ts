import { basename, extname } from "node:path";
import { InputError } from "../../errors.ts";
import type { Document } from "../document.ts";
import { maskWarning } from "../mask.ts";
import { withKeysMasked } from "../mask-document.ts";
import {
  checkEnclosure,
  checkSize,
  type Enclosure,
  inside,
  MAX_CODE_BYTES,
  MAX_FILE_BYTES,
  MAX_MAIL_BYTES,
  MAX_MARKDOWN_BYTES,
  MAX_TEXT_BYTES,
  MAX_UNPACKED_BYTES,
  outermost,
} from "./limits.ts";
import { withoutTerminalCodes } from "./terminal.ts";

/** A format is read from its text, or from its bytes. */
type Format = { types: string[]; maxBytes?: number } & (
  | { text: (text: string, type: string) => Promise<Document> }
  | { bytes: (bytes: Uint8Array, enclosure: Enclosure) => Promise<Document> }
);

const CODE = `.ts .tsx .mts .cts .js .jsx .mjs .cjs .vue .svelte .py .pyi .rb .php .pl .lua .r .jl .go .rs .zig .c .h .cc .cpp
  .cxx .hpp .m .mm .cs .fs .vb .java .kt .kts .scala .groovy .gradle .swift .dart .ex .exs .erl .hs .ml .clj .sql .graphql .proto
  .sh .bash .zsh .ps1 .bat .css .scss .less .tex .yaml .yml .toml .ini .cfg .conf .properties .xml .tf .hcl .nix .cmake .mk
  .jsonc .json5 .diff .patch .log dockerfile containerfile makefile justfile gemfile rakefile jenkinsfile procfile`;

export const CODE_TYPES: ReadonlySet<string> = new Set(CODE.split(/\s+/));

const PICTURE_TYPES = [".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"];

/** A reader of code or configuration, which never sees the keys and passwords in it. */
const withoutSecrets =
  (read: (text: string) => Promise<Document>) =>
  async (text: string, type: string): Promise<Document> => {
    const masked = await (await import("../mask-secrets.ts")).maskSecrets(text, type);
    const document = await read(masked.text);
    if (masked.lines.length === 0) return document;
    const places = masked.lines.map((line) => `line ${line}`);
    return { ...document, warnings: [...document.warnings, maskWarning(places)] };
  };

const FORMATS: Format[] = [
  {
    types: [".md", ".markdown", ".mdx"],
    maxBytes: MAX_MARKDOWN_BYTES,
    text: async (text, type) => (await import("./markdown.ts")).readMarkdown(text, { isMdx: type === ".mdx" }),
  },
  { types: [".txt", ".text", ".rst"], text: async (text) => (await import("./text.ts")).readText(text) },
  { types: [".pdf"], bytes: async (bytes) => (await import("./pdf/index.ts")).readPdf(bytes) },
  { types: [".docx"], bytes: async (bytes) => (await import("./docx/index.ts")).readDocx(bytes) },
  { types: [".doc"], maxBytes: MAX_TEXT_BYTES, bytes: async (bytes) => (await import("./doc.ts")).readDoc(bytes) },
  {
    types: [".rtf"],
    maxBytes: MAX_UNPACKED_BYTES,
    bytes: async (bytes) => (await import("./rtf/index.ts")).readRtf(bytes),
  },
  ...([".odt", ".ods", ".odp"] as const).map(
    (type): Format => ({
      types: [type],
      bytes: async (bytes) => (await import("./odf/index.ts")).readOpenDocument(bytes, type),
    }),
  ),
  {
    types: [".html", ".htm", ".xhtml"],
    text: async (text, type) => (await import("./page/index.ts")).readPage(text, { isXml: type === ".xhtml" }),
  },
  { types: [".csv", ".tsv"], text: async (text) => (await import("./csv.ts")).readCsv(text) },
  { types: [".xlsx", ".xlsm"], bytes: async (bytes) => (await import("./xlsx/index.ts")).readXlsx(bytes) },
  { types: [".xls"], maxBytes: MAX_TEXT_BYTES, bytes: async (bytes) => (await import("./xls.ts")).readXls(bytes) },
  { types: [".pptx"], bytes: async (bytes) => (await import("./pptx.ts")).readPptx(bytes) },
  { types: [".epub"], bytes: async (bytes) => (await import("./epub.ts")).readEpub(bytes) },
  { types: [".json"], text: withoutSecrets(async (text) => (await import("./json.ts")).readJson(text)) },
  {
    types: [".jsonl", ".ndjson"],
    text: withoutSecrets(async (text) => (await import("./json.ts")).readJsonLines(text)),
  },
  ...([".eml", ".msg", ".mbox"] as const).map(
    (type): Format => ({
      types: [type],
      maxBytes: MAX_MAIL_BYTES,
      bytes: async (bytes, enclosure) =>
        (await import("./mail/index.ts")).readMail(bytes, type, (name, attached) =>
          readDocument(name, attached, inside(enclosure)),
        ),
    }),
  ),
  {
    types: [".zip"],
    async bytes(bytes, enclosure) {
      const zip = await (await import("../folders/zip.ts")).filesInZip(bytes, isKnown, enclosure);
      return (await import("./zip.ts")).readZip(zip, (name, zipped) => readDocument(name, zipped, inside(enclosure)));
    },
  },
  { types: [".vtt", ".srt"], text: async (text) => (await import("./captions.ts")).readCaptions(text) },
  {
    types: PICTURE_TYPES,
    maxBytes: MAX_TEXT_BYTES,
    bytes: async (bytes) =>
      (await import("./ocr/pictures.ts")).readPictures([{ place: "picture", bytes: async () => bytes }]),
  },
  {
    types: [...CODE_TYPES],
    maxBytes: MAX_CODE_BYTES,
    text: withoutSecrets(async (text) => (await import("./code.ts")).readCode(text)),
  },
];

const OLD_OFFICE = new Map([[".ppt", "PowerPoint"]]);

export const KNOWN_TYPES = ".md .txt .pdf .docx .xlsx .pptx .csv .html or another of the formats in the manual";

/** What picks a file's reader: its extension, or all of a name such as "Makefile". */
export const typeOf = (name: string): string => (extname(name) || basename(name)).toLowerCase();

const formatOf = (name: string): Format | undefined => FORMATS.find(({ types }) => types.includes(typeOf(name)));

export const isReadable = (name: string): boolean => formatOf(name) !== undefined;

export const isPicture = (name: string): boolean => PICTURE_TYPES.includes(typeOf(name));

/** Whether a file of that name is text, so that a string can stand for it. */
export const isText = (name: string): boolean => "text" in (formatOf(name) ?? {}) || /\.(?:eml|mbox)$/i.test(name);

/** The cause and the remedy, for a file in a format that Office has replaced. */
function whyOutdated(name: string): string | undefined {
  const extension = typeOf(name);
  const program = OLD_OFFICE.get(extension);
  return program && `an old ${extension} file; open it in ${program} and save it as ${extension}x`;
}

/** Whether a file in a folder or a zip is tried. An old Office file is, so that its refusal can say what to do with it. */
export const isKnown = (name: string): boolean => isReadable(name) || whyOutdated(name) !== undefined;

async function readAs(format: Format, type: string, bytes: Uint8Array, enclosure: Enclosure): Promise<Document> {
  if ("bytes" in format) return format.bytes(bytes, enclosure);
  const { text, warnings } = (await import("./decode.ts")).decodeWithWarnings(bytes);
  const document = await format.text(withoutTerminalCodes(text), type);
  return { ...document, warnings: [...document.warnings, ...warnings] };
}

/** Throws an InputError that gives the cause and the remedy, and leaves the file's name to the caller. */
export async function readDocument(name: string, bytes: Uint8Array, enclosure = outermost()): Promise<Document> {
  const format = formatOf(name);
  if (!format) throw new InputError(whyOutdated(name) ?? `unknown file type; save it as ${KNOWN_TYPES}`);
  checkEnclosure(enclosure);
  checkSize(bytes.length, format.maxBytes ?? ("text" in format ? MAX_TEXT_BYTES : MAX_FILE_BYTES));
  const document = bytes.length > 0 ? await readAs(format, typeOf(name), bytes, enclosure) : null;
  if (document?.parts.length) return document;
  throw new InputError(`empty: it holds no text; ${document?.warnings[0] ?? "check that it was saved"}`);
}

/** The same, with its keys masked, for a file that is only shown to models. One that is given back must keep its words. */
export async function readMasked(name: string, bytes: Uint8Array): Promise<Document> {
  const document = await readDocument(name, bytes);
  return CODE_TYPES.has(typeOf(name)) ? document : withKeysMasked(document);
}
