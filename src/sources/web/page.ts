import { extname } from "node:path";
import { MIMEType } from "node:util";
import { isReadable } from "../readers/index.ts";
import { FetchError, type Fetcher } from "./fetch.ts";

/** A page as it was fetched. `extension` picks its reader. */
export interface Page {
  url: string;
  extension: string;
  bytes: Uint8Array;
}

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
export async function fetchPage(fetcher: Fetcher, url: string, trusted: boolean): Promise<Page> {
  const { url: final, contentType, bytes } = await fetcher(url, { trusted });
  const type = /^[\w.+-]+\/[\w.+-]+/.test(contentType) ? new MIMEType(contentType).essence : "text/html";
  const path = new URL(final).pathname;
  // Servers send Markdown as plain text, and anything at all as a stream of bytes.
  const extension =
    EXTENSIONS.get(type) ??
    (extname(path) && isReadable(path) ? extname(path) : type === "text/plain" ? ".txt" : undefined);
  if (!extension) throw new FetchError(`it is ${type}, which can't be read`);
  return { url, extension, bytes };
}
