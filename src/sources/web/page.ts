import { extname } from "node:path";
import { MIMEType } from "node:util";
import { InputError } from "../../errors.ts";
import { decode } from "../readers/decode.ts";
import { isReadable, isText } from "../readers/index.ts";
import type { Fetcher, Request } from "./fetch.ts";
import { FetchError } from "./guard.ts";

/** A page as it was fetched. `extension` picks its reader. */
export interface Page {
  url: string;
  extension: string;
  bytes: Uint8Array;
}

export class EmptyPage extends FetchError {}

const OFFICE = "application/vnd.openxmlformats-officedocument";
const EXTENSIONS = new Map([
  ["text/html", ".html"],
  ["application/xhtml+xml", ".html"],
  ["application/pdf", ".pdf"],
  ["text/markdown", ".md"],
  ["text/csv", ".csv"],
  ["text/vtt", ".vtt"],
  ["message/rfc822", ".eml"],
  ["application/rtf", ".rtf"],
  ["application/msword", ".doc"],
  ["application/vnd.oasis.opendocument.text", ".odt"],
  ["application/vnd.oasis.opendocument.spreadsheet", ".ods"],
  ["application/vnd.oasis.opendocument.presentation", ".odp"],
  ["application/json", ".json"],
  ["application/epub+zip", ".epub"],
  [`${OFFICE}.wordprocessingml.document`, ".docx"],
  [`${OFFICE}.spreadsheetml.sheet`, ".xlsx"],
  [`${OFFICE}.presentationml.presentation`, ".pptx"],
]);
/** Servers also give these types to other formats, so the address's own extension comes first. */
const FALLBACK_EXTENSIONS = new Map([
  ["text/plain", ".txt"],
  ["application/zip", ".zip"],
  ["application/vnd.ms-excel", ".xls"],
]);

/** The page keeps the address that was asked for, which is the one that its reader would cite. */
export async function fetchPage(fetcher: Fetcher, url: string, request: Request): Promise<Page> {
  const { url: final, contentType, bytes } = await fetcher(url, request);
  const mime = new MIMEType(/^[\w.+-]+\/[\w.+-]+/.test(contentType) ? contentType : "text/html");
  const type = mime.essence;
  const extension = extensionFor(type, new URL(final).pathname);
  if (!extension) throw new FetchError(`it is ${type}, which can't be read`);
  if (
    bytes.length < 2000 &&
    !new TextDecoder()
      .decode(bytes)
      .replace(/<[^>]*>/g, "")
      .trim()
  )
    throw new EmptyPage("the page is empty");
  const charset = mime.params.get("charset");
  return { url, extension, bytes: charset && isText(`page${extension}`) ? asUtf8(bytes, charset) : bytes };
}

/** Servers send Markdown as plain text, and anything at all as a stream of bytes. */
function extensionFor(type: string, path: string): string | undefined {
  const known = EXTENSIONS.get(type);
  if (known) return known;
  if (extname(path) && isReadable(path)) return extname(path);
  return FALLBACK_EXTENSIONS.get(type);
}

/** A reader sees only the bytes, and not the charset that came with them. What is no text is left for it to refuse. */
function asUtf8(bytes: Uint8Array, charset: string): Uint8Array {
  try {
    return Buffer.from(decode(bytes, charset));
  } catch (error) {
    if (error instanceof InputError) return bytes;
    throw error;
  }
}

/** Reads pages at once. Some sites answer parallel requests with nothing, so an empty one is tried again, alone. */
export async function readPages(reads: readonly (() => Promise<Page>)[]): Promise<PromiseSettledResult<Page>[]> {
  const outcomes = await Promise.allSettled(reads.map((read) => read()));
  for (const [at, read] of reads.entries()) {
    const outcome = outcomes[at];
    if (outcome?.status === "rejected" && outcome.reason instanceof EmptyPage)
      [outcomes[at] = outcome] = await Promise.allSettled([read()]);
  }
  return outcomes;
}
