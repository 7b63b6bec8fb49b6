import { extname, resolve } from "node:path";
import iconv from "iconv-lite";
import { z } from "zod";
import { InputError, messageOf } from "../../errors.ts";
import { hashOf } from "../../hash.ts";
import type { Skipped } from "../../result.ts";
import type { RunStore } from "../../runs/store.ts";
import type { Settings } from "../../settings.ts";
import { Part } from "../../sources/document.ts";
import { findFiles, readBytes } from "../../sources/files.ts";
import { decodeExactly } from "../../sources/readers/decode.ts";
import { readDocument, typeOf } from "../../sources/readers/index.ts";
import { loadBytes, saveBytes } from "../../sources/snapshot.ts";
import { endOf, type Located, startOf } from "./located.ts";
import { unitsOfMarkdown } from "./markdown-units.ts";
import { withFootnotesLinked } from "./pdf-footnotes.ts";
import { unitsOfPlainText } from "./plain-text-units.ts";
import { withSkips } from "./skipping.ts";
import { type Statement, statementsOf } from "./statements.ts";
import { type Unit, unitsOfParts } from "./units.ts";

const MOST_CHARACTERS = 1_000_000;

/** Set on a text that was made from another: the sources that are that other, and so no evidence for this one. */
const Copies = z.array(z.string()).optional();

/** A document to check: `file` as the user named it, and its absolute `path`. Only one that has its own `text` has lines. */
export const GivenText = z.union([
  z.object({
    file: z.string(),
    path: z.string().nullable(),
    format: z.enum(["markdown", "text"]),
    text: z.string(),
    /** Where the file was not in UTF-8. */
    encoding: z.string().optional(),
    copies: Copies,
  }),
  z.object({
    file: z.string(),
    path: z.string().nullable(),
    format: z.literal("parts"),
    parts: z.array(Part),
    /** Its headers, footers and comments, which are no part of its text. */
    asides: z.array(Part).optional(),
    warnings: z.array(z.string()),
    copies: Copies,
  }),
]);
export type GivenText = z.infer<typeof GivenText>;

/** A document that has just been read. A Word file's bytes are kept, so that it can be given back with comments. */
export type ReadText = GivenText & { wordFile?: Uint8Array | undefined };

/** A file that is only named .docx may be RTF or of the old binary format. */
const isWordFile = (file: string, bytes: Uint8Array): boolean =>
  typeOf(file) === ".docx" && Buffer.from(bytes.subarray(0, 2)).toString() === "PK";

const FORMATS = new Map<string, "markdown" | "text">([
  [".md", "markdown"],
  [".markdown", "markdown"],
  [".mdx", "markdown"],
  [".txt", "text"],
  [".text", "text"],
  [".rst", "text"],
]);

/** With `uploaded` bytes, `file` is only a name. */
export async function readSubject(file: string, uploaded?: Uint8Array): Promise<ReadText> {
  try {
    const [bytes, path] = uploaded ? [uploaded, null] : [await readBytes(file), resolve(file)];
    const format = FORMATS.get(extname(file).toLowerCase());
    if (format) {
      const { text, encoding } = bytes.length > 0 ? decodeExactly(bytes) : { text: "", encoding: "utf-8" };
      return { file, path, format, text, ...(encoding !== "utf-8" && { encoding }) };
    }
    const { parts: read, warnings } = await readDocument(file, bytes);
    const parts = typeOf(file) === ".pdf" ? withFootnotesLinked(read) : read;
    const isAside = ({ aside }: Part): boolean => aside === "comment" || aside === "margin";
    const own = parts.filter((part) => !isAside(part));
    const wordFile = isWordFile(file, bytes) ? bytes : undefined;
    return { file, path, format: "parts", parts: own, asides: parts.filter(isAside), warnings, wordFile };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${messageOf(error)}`) : error;
  }
}

/** A text as a file in its own encoding, or in UTF-8 if that lacks some character of it. */
export function bytesOfText({ text, encoding = "utf-8" }: Extract<GivenText, { text: string }>): Buffer {
  const bytes = iconv.encode(text, encoding);
  return iconv.decode(bytes, encoding, { stripBOM: false }) === text ? bytes : Buffer.from(text);
}

export const plainTextOf = (subject: GivenText): string =>
  subject.format === "parts" ? subject.parts.map(({ text }) => text).join("\n\n") : subject.text;

/** Stores a document under its hash, which is all that state holds of it. */
export async function saveGivenText(store: RunStore, { wordFile, ...subject }: ReadText): Promise<string> {
  const { length } = plainTextOf(subject).trim();
  if (length === 0) throw new InputError(`${subject.file} is empty: there is nothing to check.`);
  if (length > MOST_CHARACTERS)
    throw new InputError(
      `${subject.file} has over ${MOST_CHARACTERS.toLocaleString("en")} characters. Check it in parts.`,
    );
  const key = wordFile ? hashOf(subject, wordFile) : hashOf(subject);
  if (wordFile) await saveBytes(store, key, wordFile);
  await store.saveText(key, JSON.stringify(subject));
  return key;
}

export async function loadGivenText(store: RunStore, key: string): Promise<GivenText> {
  const subject = GivenText.safeParse(JSON.parse((await store.text(key)) ?? "null"));
  if (!subject.success) throw new InputError(`No document is stored under ${JSON.stringify(key)}.`);
  return subject.data;
}

/** The bytes of a stored document, if it is a Word file. */
export const loadWordFile = (store: RunStore, key: string): Promise<Uint8Array | undefined> => loadBytes(store, key);

function unitsIn(subject: GivenText): Unit[] {
  if (subject.format === "parts") return unitsOfParts(subject.parts);
  // The parser would drop a byte-order mark without counting it, and every offset would be one short.
  const shift = subject.text.startsWith("\ufeff") ? 1 : 0;
  const text = subject.text.slice(shift);
  return (subject.format === "markdown" ? unitsOfMarkdown(text) : unitsOfPlainText(text)).map((unit) => ({
    ...unit,
    offsets: unit.offsets.map((offset) => (offset < 0 ? offset : offset + shift)),
    marks: unit.marks.map((mark) => ({ ...mark, offset: mark.offset + shift })),
  }));
}

/** How many of some ascending numbers are below a limit. */
function countBelow(numbers: readonly number[], limit: number): number {
  let low = 0;
  let high = numbers.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((numbers[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Where something stands in a checked document. */
export type Whereabouts = Pick<Skipped, "file" | "line" | "location"> & { start: number; end: number };

export interface ParsedText {
  units: Unit[];
  statements: (Statement & { where: Whereabouts })[];
  /** All that is not judged. With the statements, it holds every word of the document. */
  skipped: Skipped[];
}

export function parseGivenText(subject: GivenText): ParsedText {
  const { file } = subject;
  const units = withSkips(unitsIn(subject));
  const lineEnds = Array.from(plainTextOf(subject).matchAll(/\r\n?|\n/g), ({ index }) => index);
  function whereIs(words: Located, unit: Unit | undefined): Whereabouts {
    const start = startOf(words);
    const end = endOf(words);
    const line = unit?.place ? null : countBelow(lineEnds, start) + 1;
    return { file, line, location: unit?.place ?? `line ${line}`, start, end };
  }
  const statements = statementsOf(units).map((each) => ({ ...each, where: whereIs(each, units[each.position[0]]) }));
  const asides = (subject.format === "parts" && subject.asides) || [];
  const skipped: Skipped[] = [
    ...units.flatMap((unit) => (unit.skip ? { ...whereIs(unit, unit), text: unit.text, reason: unit.skip } : [])),
    ...statements.flatMap(({ waived, where, text }): Skipped | [] =>
      waived ? { ...where, text, reason: "waiver" } : [],
    ),
    ...asides.map(
      ({ place, text, aside }): Skipped => ({
        file,
        line: null,
        location: place,
        text,
        reason: aside === "margin" ? "navigation" : "waiver",
      }),
    ),
  ];
  return { units, statements, skipped };
}

export const statementsIn = (subject: GivenText): ParsedText["statements"] => parseGivenText(subject).statements;

/** The name of a text that is not a file. */
export const PASTED = "<text>";

/** Stores the text or the files to check, and gives references to them. A folder or a glob stands for its files. */
export async function storeGivenTexts(
  { store, settings }: { store: RunStore; settings: () => Settings },
  { text, files }: { text: string; files: readonly (string | { stored: string })[] },
): Promise<{ stored: string }[]> {
  if (text && files.length > 0) throw new InputError("Give a text or files to check, not both.");
  if (files.length === 0)
    return [{ stored: await saveGivenText(store, { file: PASTED, path: null, format: "markdown", text }) }];
  const references = files.filter((file) => typeof file !== "string");
  for (const file of (
    await findFiles(
      files.filter((each) => typeof each === "string"),
      { roots: settings().roots },
    )
  ).files) {
    references.push({ stored: await saveGivenText(store, await readSubject(file)) });
  }
  return references;
}

/** What a list of runs shows for a check. */
export const titleOf = ({ text, files }: { text: string; files: readonly unknown[] }): string =>
  text.slice(0, 200) || files.filter((file) => typeof file === "string").join(", ");
