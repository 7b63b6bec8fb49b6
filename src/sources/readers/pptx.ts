import type { Document } from "../document.ts";
import { type Archive, readArchive } from "./archive.ts";
import { assemble, type Block, commentOf, type Draft } from "./assemble.ts";
import { CellCount, checkPages } from "./limits.ts";
import { Counter, numeral } from "./numerals.ts";
import { readPictures } from "./ocr/pictures.ts";
import { drawingsIn, paragraphsOf, paragraphText } from "./office/drawings.ts";
import { slideDrafts } from "./office/places.ts";
import { mainEntry, type Relation, relatedText, relationsOf } from "./office/relations.ts";
import { PICTURE } from "./plain.ts";
import { tableBlocks } from "./tables/index.ts";
import { childOf, find, findAll, isOn, parseXml, prefixed, type Tag } from "./xml.ts";

const POWERPOINT = { what: "a PowerPoint file", program: "PowerPoint", extension: ".pptx", old: ".ppt" };
/** Placeholders that every slide repeats: those that are read once, and those that say nothing. */
const MARGIN = /^(?:ftr|hdr)$/;
const FURNITURE = /^(?:sldNum|dt|sldImg)$/;
const NUMERALS = new Map(Object.entries({ alphaLc: "a", alphaUc: "A", romanLc: "i", romanUc: "I" }));

export const readPptx = (bytes: Uint8Array): Promise<Document> => readArchive(bytes, POWERPOINT, readSlides);

async function readSlides(archive: Archive): Promise<Document> {
  const main = await mainEntry(archive);
  const presentation = find(parseXml(await archive.text(main)), "presentation");
  if (!presentation) throw new Error("the archive holds no presentation");
  const links = await relationsOf(archive, main);
  const paths = new Map(links.map(({ id, path }) => [id, path]));
  const order = findAll(find(presentation, "sldIdLst"), "sldId");
  checkPages(order.length, "slides");
  const count = new CellCount();
  const authors = await authorsIn(archive, links);
  const slides: Block[][] = [];
  const pictures: { place: string; bytes: () => Promise<Uint8Array> }[] = [];
  for (const [index, entry] of order.entries()) {
    const path = paths.get(prefixed(entry, "id")) ?? "";
    const slide = find(parseXml(await archive.text(path)), "sld");
    slides.push([]);
    if (!slide || !isOn(slide.attributes.show ?? "1")) continue;
    const relations = await relationsOf(archive, path);
    const notes = blocksOf(parseXml(await relatedText(archive, relations, "notesSlide")), count);
    const comments = findAll(parseXml(await relatedText(archive, relations, "comments")), "cm");
    slides[index] = [
      ...blocksOf(slide, count),
      ...[...(await drawingsIn(archive, relations, count)).values()].flat(),
      ...notes.map(({ text, aside }): Block => ({ kind: "paragraph", text, aside: aside ?? "note" })),
      ...comments
        .flatMap((comment) => [comment, ...findAll(comment, "reply")])
        .map((comment) => {
          const text = childOf(comment, "text")?.text ?? paragraphsOf(childOf(comment, "txBody")).join("\n");
          return commentOf(authors.get(comment.attributes.authorId), text);
        }),
    ];
    for (const { type, path } of relations)
      if (type === "image" && archive.has(path))
        pictures.push({ place: `slide ${index + 1}`, bytes: () => archive.bytes(path) });
  }
  const drafts: Draft[] = slideDrafts(slides);
  const isScan = pictures.length > 0 && drafts.every(({ text }) => text === PICTURE);
  return isScan ? readPictures(pictures) : assemble(drafts);
}

/** The names of those who commented, by id. There is an older list and a newer one. */
async function authorsIn(
  archive: Archive,
  links: readonly Relation[],
): Promise<Map<string | undefined, string | undefined>> {
  const older = findAll(parseXml(await relatedText(archive, links, "commentAuthors")), "cmAuthor");
  const newer = findAll(parseXml(await relatedText(archive, links, "authors")), "author");
  return new Map([...older, ...newer].map(({ attributes }) => [attributes.id, attributes.name]));
}

function blocksOf(tag: Tag, count: CellCount): Block[] {
  if (
    isOn(
      find(
        tag.children.find(({ name }) => name.startsWith("nv")),
        "cNvPr",
      )?.attributes.hidden,
    )
  )
    return [];
  if (tag.name === "tbl") return rowsOf(tag, count);
  if (tag.name === "pic" || tag.name === "oleObj") return [{ kind: "paragraph", text: PICTURE }];
  if (tag.name === "sp") return shapeBlocks(tag);
  // The children of AlternateContent are one shape, drawn for different versions.
  const children = tag.name === "AlternateContent" ? tag.children.slice(0, 1) : tag.children;
  return children.flatMap((child) => blocksOf(child, count));
}

function shapeBlocks(shape: Tag): Block[] {
  const placeholder = find(shape, "ph");
  const type = placeholder ? (placeholder.attributes.type ?? "body") : "";
  const texts = FURNITURE.test(type) ? [] : paragraphsOf(shape);
  if (texts.length === 0) return [];
  if (MARGIN.test(type)) return texts.map((text) => ({ kind: "paragraph", text, aside: "margin" }));
  if (/^(?:title|ctrTitle)$/.test(type)) return [{ kind: "heading", level: 2, text: texts.join(" ") }];
  const kind = type === "body" || find(shape, "buChar") || find(shape, "buAutoNum") ? "item" : "paragraph";
  const counter = new Counter();
  return findAll(shape, "p").flatMap((paragraph): Block[] => {
    const text = paragraphText(paragraph);
    const scheme = find(paragraph, "buAutoNum")?.attributes;
    if (!text.trim() || !scheme) return text.trim() ? [{ kind, text }] : [];
    const level = Math.min(Number(childOf(paragraph, "pPr")?.attributes.lvl) || 0, 8);
    const number = counter.next(level, () => Number(scheme.startAt) || 1).at(-1) ?? 1;
    return [{ kind, text, label: `${numeral(number, NUMERALS.get(scheme.type?.slice(0, 7) ?? ""))}.` }];
  });
}

function rowsOf(table: Tag, count: CellCount): Block[] {
  const hasHeader = isOn(find(table, "tblPr")?.attributes.firstRow);
  const rows = findAll(table, "tr").map((row, index) => ({
    cells: findAll(row, "tc")
      .filter(({ attributes }) => !isOn(attributes.hMerge) && !isOn(attributes.vMerge))
      .map((cell) => ({
        text: paragraphsOf(cell).join("\n"),
        across: Number(cell.attributes.gridSpan) || 1,
        down: Number(cell.attributes.rowSpan) || 1,
      })),
    isHeader: hasHeader && index === 0,
    origin: {},
  }));
  return tableBlocks(rows, count);
}
