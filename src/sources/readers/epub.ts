import { DomUtils } from "htmlparser2";
import { InputError } from "../../errors.ts";
import type { Document } from "../document.ts";
import { type Archive, readArchive } from "./archive.ts";
import { assemble } from "./assemble.ts";
import { parseDate } from "./date.ts";
import { decode } from "./decode.ts";
import { type Block, blocksIn, type Node, parseMarkup } from "./html.ts";
import { doubtedHeaders } from "./office/headers.ts";
import { entryAt } from "./office/relations.ts";
import { Cascade } from "./page/cascade.ts";
import { withoutHidden } from "./page/content.ts";
import { applyStyles, stylesheetsIn } from "./page/looks.ts";
import { placeUnderHeadings } from "./page/places.ts";
import { unappliedStyles } from "./page/unread.ts";
import { plainText } from "./plain.ts";
import { find, findAll, parseXml, prefixed, type Tag } from "./xml.ts";

const BOOK = { what: "an EPUB book", program: "an e-book editor", extension: ".epub" };
const IMPORT = /@import\s+(?:url\()?["']?([^"')\s;]+)/g;
const ENCRYPTION = "META-INF/encryption.xml";

export const readEpub = (bytes: Uint8Array): Promise<Document> => readArchive(bytes, BOOK, readBook);

async function readBook(archive: Archive): Promise<Document> {
  const container = parseXml(await archive.text("META-INF/container.xml"));
  const packagePath = find(container, "rootfile")?.attributes["full-path"] ?? "";
  const book = parseXml(await archive.text(packagePath));
  const items = findAll(find(book, "manifest"), "item");
  const pathOf = (item: Tag | undefined): string => entryAt(packagePath, item?.attributes.href ?? "");
  const byId = new Map(items.map((item) => [item.attributes.id, item]));
  const navigation = items.find(({ attributes }) => attributes.properties?.split(" ").includes("nav"));
  const spine = findAll(book, "itemref")
    .map(({ attributes }) => byId.get(attributes.idref))
    .filter((item) => item !== navigation && /html/.test(item?.attributes["media-type"] ?? ""))
    .map(pathOf);
  await refuseDrm(archive, spine);
  const names = await chapterNames(archive, pathOf(navigation ?? byId.get(find(book, "spine")?.attributes.toc)));

  const readSheet = sheetReader(archive);
  const chapters: Block[][] = [];
  const warnings: string[] = [];
  for (const path of spine) {
    if (!archive.has(path)) {
      warnings.push(`${names.get(path) ?? path} is missing from the book; get a complete copy`);
      continue;
    }
    const html = decode(await archive.bytes(path));
    const nodes = parseMarkup(html, { recognizeSelfClosing: true });
    const css = await chapterStyles(nodes, path, readSheet);
    const cascade = new Cascade();
    for (const sheet of css) cascade.add(sheet);
    applyStyles(nodes, cascade, html.replace(/<link\b/g, "") + css.join(""));
    warnings.push(...unappliedStyles(cascade));
    const blocks = blocksIn(withoutHidden(nodes));
    const text = names.get(path);
    const needsHeading = text && blocks.length > 0 && !blocks.some(({ kind }) => kind === "heading");
    chapters.push(needsHeading ? [{ kind: "heading", level: 1, text, offset: 0 }, ...blocks] : blocks);
  }
  const metadata = find(book, "metadata");
  const title = plainText(find(metadata, "title")?.text ?? "") || null;
  const published = findAll(metadata, "date").find((date) => /^(?:$|.*publication)/.test(prefixed(date, "event")));
  const date = parseDate(published?.text ?? "");
  const drafts = placeUnderHeadings(chapters.flat(), title);
  return assemble(drafts, { title, date, warnings: [...new Set(warnings), ...doubtedHeaders(drafts)] });
}

type SheetReader = (path: string) => Promise<string[]>;

/** Gives a stylesheet after those that it imports. Chapters share their sheets, so each is unpacked once. */
function sheetReader(archive: Archive): SheetReader {
  const known = new Map<string, string[]>();
  return async function readSheet(path) {
    if (known.has(path) || !archive.has(path)) return known.get(path) ?? [];
    // A sheet may import itself.
    known.set(path, []);
    const css = await archive.text(path);
    const sheets = new Set<string>();
    for (const [, address = ""] of css.matchAll(IMPORT))
      for (const sheet of await readSheet(entryAt(path, address))) sheets.add(sheet);
    known.set(path, [...sheets, css]);
    return [...sheets, css];
  };
}

async function chapterStyles(nodes: Node[], path: string, readSheet: SheetReader): Promise<string[]> {
  const sheets: string[] = [];
  for (const element of stylesheetsIn(nodes)) {
    if (element.name === "link") sheets.push(...(await readSheet(entryAt(path, element.attribs.href ?? ""))));
    else sheets.push(DomUtils.textContent(element));
  }
  return sheets;
}

/** A book without DRM may still list its fonts as encrypted. */
async function refuseDrm(archive: Archive, spine: string[]): Promise<void> {
  if (!archive.has(ENCRYPTION)) return;
  const references = findAll(parseXml(await archive.text(ENCRYPTION)), "CipherReference");
  const encrypted = new Set(references.map(({ attributes }) => entryAt("", attributes.URI ?? "")));
  if (spine.some((path) => encrypted.has(path))) {
    throw new InputError("protected by DRM: its text is encrypted; get a DRM-free copy from the publisher");
  }
}

/** The first name that the table of contents gives each file: links in EPUB 3, and `navPoint`s in EPUB 2. */
async function chapterNames(archive: Archive, path: string): Promise<Map<string, string>> {
  if (!archive.has(path)) return new Map();
  const contents = parseXml(await archive.text(path));
  const map = find(contents, "navMap");
  const labels = findAll(map, "navLabel").map((label) => find(label, "text")?.text);
  const links = map
    ? findAll(map, "content").map(({ attributes }, index) => [attributes.src, labels[index]])
    : findAll(find(contents, "nav"), "a").map((link) => [
        link.attributes.href,
        link.text.trim() || link.children[0]?.text,
      ]);
  return new Map(links.toReversed().map(([address = "", name = ""]) => [entryAt(path, address), plainText(name)]));
}
