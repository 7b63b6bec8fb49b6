import { DomUtils } from "htmlparser2";
import type { Document } from "../../document.ts";
import { assemble } from "../assemble.ts";
import { parseDate } from "../date.ts";
import { blocksIn, type Node, parseHtml, textIn } from "../html.ts";
import { doubtedHeaders } from "../office/headers.ts";
import { plainText } from "../plain.ts";
import { Cascade } from "./cascade.ts";
import { mainContent, named } from "./content.ts";
import { placeUnderHeadings } from "./places.ts";
import { unappliedStyles, unfetchedParts } from "./unread.ts";

const PUBLISHED =
  /^(?:article:published_time|datePublished|(?:dc|dcterms)\.(?:date|issued|created|date\.issued)|citation_(?:publication_)?date|pubdate|publish[-_]?date|date)$/i;

/** A whole web page. Nothing is fetched and no script runs. */
export function readPage(html: string, { isXml = false } = {}): Document {
  const cascade = new Cascade();
  const nodes = parseHtml(html, { recognizeSelfClosing: isXml }, cascade);
  const unread = [...unfetchedParts(nodes), ...unappliedStyles(cascade)];
  const date = publishedDate(nodes);
  const titleTag = named("title", nodes).find(({ parent }) => !(parent && "name" in parent && parent.name === "svg"));
  const stated = plainText(textIn(titleTag?.children ?? []));
  const blocks = blocksIn(mainContent(nodes));
  const headings = blocks.filter(({ level }) => level === 1).map(({ text }) => plainText(text));
  // The tag usually adds the site's name to the heading, and a first heading may be the site's name alone.
  const title = headings.find((text) => stated.startsWith(text)) ?? (stated || null);
  const drafts = placeUnderHeadings(blocks, title);
  return assemble(drafts, { title, date, warnings: [...unread, ...doubtedHeaders(drafts)] });
}

/** Only a date that is marked as that of publication. Any other `time` may be an event's or a comment's. */
function publishedDate(nodes: Node[]): string | null {
  const marked = DomUtils.findAll(({ name, attribs }) => {
    const keys = name === "meta" ? [attribs.property, attribs.name, attribs.itemprop] : [];
    return keys.some((key) => key && PUBLISHED.test(key));
  }, nodes);
  const linkedData = named("script", nodes)
    .filter(({ attribs }) => attribs.type === "application/ld+json")
    .map((script) => /"datePublished"\s*:\s*"([^"]+)"/.exec(DomUtils.textContent(script))?.[1]);
  const inline = DomUtils.findAll(({ attribs }) => attribs.itemprop === "datePublished" || "pubdate" in attribs, nodes);
  const stated = [
    ...marked.map(({ attribs }) => attribs.content),
    ...linkedData,
    ...inline.map(({ attribs, children }) => attribs.datetime ?? attribs.content ?? textIn(children)),
  ];
  for (const text of stated) {
    const date = parseDate(text?.replace(/(?<=\d)T\d.*/, "") ?? "");
    if (date) return date;
  }
  return null;
}
