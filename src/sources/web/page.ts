import { extname } from "node:path";
import { MIMEType } from "node:util";
import { isReadable } from "../readers/index.ts";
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

/** The page keeps the address that was asked for, which is the one that its reader would cite. */
export async function fetchPage(fetcher: Fetcher, url: string, request: Request): Promise<Page> {
  const { url: final, contentType, bytes } = await fetcher(url, request);
  const type = /^[\w.+-]+\/[\w.+-]+/.test(contentType) ? new MIMEType(contentType).essence : "text/html";
  const path = new URL(final).pathname;
  // Servers send Markdown as plain text, and anything at all as a stream of bytes.
  const extension =
    EXTENSIONS.get(type) ??
    (extname(path) && isReadable(path) ? extname(path) : type === "text/plain" ? ".txt" : undefined);
  if (!extension) throw new FetchError(`it is ${type}, which can't be read`);
  if (
    bytes.length < 2000 &&
    !new TextDecoder()
      .decode(bytes)
      .replace(/<[^>]*>/g, "")
      .trim()
  )
    throw new EmptyPage("the page is empty");
  return { url, extension, bytes };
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
