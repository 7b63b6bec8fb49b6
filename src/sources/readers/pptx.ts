import type { Document } from "../document.ts";
import { type Archive, readArchive } from "./archive.ts";
import { assemble, type Block, commentOf, type Draft } from "./assemble.ts";
import { CellCount, checkPages } from "./limits.ts";
import { Counter, numeral } from "./numerals.ts";
import { readPictures } from "./ocr/pictures.ts";
import { drawingsIn, paragraphsOf, paragraphText } from "./office/drawings.ts";
import { doubtedHeaders, withHeaderDoubt } from "./office/headers.ts";
import { HiddenText } from "./office/hidden-text.ts";
import { slideDrafts } from "./office/places.ts";
import { inReadingOrder, type Shape } from "./office/reading-order.ts";
import { mainEntry, type Relation, relatedText, relationsOf } from "./office/relations.ts";
import { ParkedShapes } from "./office/slide-area.ts";
import { boxOnSlide, outsideGroup, slideSize } from "./office/slide-boxes.ts";
import { removeHiddenText } from "./office/slide-colours.ts";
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
  const templates = new Map<string, Tag[]>();
  const hidden = new HiddenText();
  const parked = new ParkedShapes();
  const slides: Block[][] = [];
  const pictures: { place: string; bytes: () => Promise<Uint8Array> }[] = [];
  for (const [index, entry] of order.entries()) {
    const path = paths.get(prefixed(entry, "id")) ?? "";
    const slide = find(parseXml(await archive.text(path)), "sld");
    slides.push([]);
    if (!slide || !isOn(slide.attributes.show ?? "1")) continue;
    const relations = await relationsOf(archive, path);
    const context: Context = {
      templates: await templatesOf(archive, relations, templates),
      drawings: await drawingsIn(archive, relations, count),
      count,
    };
    removeHiddenText(slide, context.templates, hidden);
    const shapes = shapesIn(slide, context);
    // An animation along a path may bring a shape in from outside.
    const shown = inReadingOrder(
      find(slide, "animMotion") ? shapes : parked.onSlide(shapes, slideSize(presentation), index + 1),
    );
    const notesPage = parseXml(await relatedText(archive, relations, "notesSlide"));
    const notes = shapesIn(notesPage, { templates: [], drawings: new Map(), count }).flatMap(({ blocks }) => blocks);
    const comments = findAll(parseXml(await relatedText(archive, relations, "comments")), "cm");
    slides[index] = [
      ...shown,
      ...[...context.drawings.values()].flat(),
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
  const warnings = [...hidden.warnings(), ...parked.warnings(), ...doubtedHeaders(drafts)];
  return isScan ? readPictures(pictures) : assemble(drafts, { warnings });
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

/** What the shapes of a slide refer to. */
interface Context {
  /** The slide's layout, its master and its theme, where a shape may have its position and its colours. */
  templates: readonly Tag[];
  /** Charts and diagrams, which are taken out as their shapes are met. */
  drawings: Map<string, Block[]>;
  count: CellCount;
}

async function templatesOf(
  archive: Archive,
  relations: readonly Relation[],
  known: Map<string, Tag[]>,
  [wanted, ...further]: readonly string[] = ["slideLayout", "slideMaster", "theme"],
): Promise<Tag[]> {
  const path = relations.find(({ type }) => type === wanted)?.path;
  if (!path || !archive.has(path)) return [];
  const cached = known.get(path);
  if (cached) return cached;
  const templates = [parseXml(await archive.text(path))];
  known.set(path, templates);
  templates.push(...(await templatesOf(archive, await relationsOf(archive, path), known, further)));
  return templates;
}

function shapesIn(tag: Tag, context: Context): Shape[] {
  const description = tag.children.find(({ name }) => name.startsWith("nv"));
  const isShape = /^(?:sp|pic|graphicFrame|tbl)$/.test(tag.name);
  // The children of AlternateContent are one shape, drawn for different versions.
  const children = tag.name === "AlternateContent" ? tag.children.slice(0, 1) : tag.children;
  const shapes = isShape ? [shapeOf(tag, context)] : children.flatMap((child) => shapesIn(child, context));
  if (isOn(find(description, "cNvPr")?.attributes.hidden)) return [];
  return tag.name === "grpSp" ? shapes.map((shape) => ({ ...shape, box: outsideGroup(shape.box, tag) })) : shapes;
}

function shapeOf(tag: Tag, context: Context): Shape {
  const { sz = "", b = "0" } = find(tag, "rPr")?.attributes ?? {};
  return { blocks: contentOf(tag, context), box: boxOnSlide(tag, context.templates), look: `${sz} ${b}` };
}

function contentOf(tag: Tag, { drawings, count }: Context): Block[] {
  if (tag.name === "sp") return shapeBlocks(tag);
  const table = tag.name === "tbl" ? tag : find(tag, "tbl");
  if (table) return rowsOf(table, count);
  if (tag.name === "pic" || find(tag, "oleObj")) return [{ kind: "paragraph", text: PICTURE }];
  const id = prefixed(find(tag, "chart"), "id") || prefixed(find(tag, "relIds"), "dm");
  const blocks = drawings.get(id) ?? [];
  drawings.delete(id);
  return blocks;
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
  const isBold = findAll(find(table, "tr"), "r").every((run) => isOn(find(run, "rPr")?.attributes.b));
  return withHeaderDoubt(tableBlocks(rows, count), hasHeader || isBold);
}
