import { InputError } from "../../errors.ts";
import type { Document, Part } from "../document.ts";
import { type Archive, readArchive } from "./archive.ts";
import { assemble } from "./assemble.ts";
import { CellCount, MAX_PAGES } from "./limits.ts";
import { superscript } from "./plain.ts";
import { mainEntry, relationsOf } from "./relations.ts";
import { opensWithColumnNames, rowText } from "./table.ts";
import { find, findAll, isOn, parseXml, prefixed, type Tag } from "./xml.ts";

type Block = Omit<Part, "place">;

const POWERPOINT = { what: "a PowerPoint file", program: "PowerPoint", extension: ".pptx", old: ".ppt" };
/** Placeholders for the number, date, header and footer that every slide repeats. */
const MARGIN = /^(?:sldNum|dt|ftr|hdr|sldImg)$/;

export const readPptx = (bytes: Uint8Array): Promise<Document> => readArchive(bytes, POWERPOINT, readSlides);

async function readSlides(archive: Archive): Promise<Document> {
  const main = await mainEntry(archive);
  const presentation = find(parseXml(await archive.text(main)), "presentation");
  if (!presentation) throw new Error("the archive holds no presentation");
  const paths = new Map((await relationsOf(archive, main)).map(({ id, path }) => [id, path]));
  const order = findAll(find(presentation, "sldIdLst"), "sldId");
  if (order.length > MAX_PAGES) {
    throw new InputError(
      `too long: ${order.length} slides, and the limit is ${MAX_PAGES}; split it into smaller files`,
    );
  }
  const count = new CellCount();
  const slides: Part[][] = [];
  const charts: number[] = [];
  let hasPictures = false;
  for (const [index, entry] of order.entries()) {
    const path = paths.get(prefixed(entry, "id")) ?? "";
    const slide = find(parseXml(await archive.text(path)), "sld");
    if (!slide || !isOn(slide.attributes.show ?? "1")) continue;
    const place = `slide ${index + 1}`;
    const blocks = blocksOf(slide, count);
    const [title] = blocks.filter(({ kind }) => kind === "heading");
    const groups = [blocks.filter((block) => block !== title).map((block): Part => ({ ...block, place }))];
    for (const relation of await relationsOf(archive, path)) {
      if (relation.type === "chart") charts.push(index + 1);
      if (relation.type !== "diagramData") continue;
      const labels = paragraphsOf(parseXml(await archive.text(relation.path)));
      groups.push(labels.map((text) => ({ kind: "item", text, place })));
    }
    groups.push((await notesOf(archive, path)).map((text) => ({ kind: "paragraph", text, place: `${place}, notes` })));
    hasPictures ||= find(slide, "pic") !== undefined;
    const body = groups.flat();
    // Without a heading of its own, a slide's text would be cited under the title of the one before.
    const text = title?.text ?? (body.length > 0 && slides.length > 0 ? "Untitled slide" : "");
    if (text || body.length > 0) slides.push([{ kind: "heading", level: 2, text, place }, ...body]);
  }
  if (slides.length === 0 && hasPictures) {
    throw new InputError("scanned: it holds pictures and no text; run it through OCR first");
  }
  const warnings = [...new Set(charts)].map(
    (slide) => `the chart on slide ${slide} was not read; give its data as a table`,
  );
  return assemble(slides.flat(), { warnings });
}

async function notesOf(archive: Archive, slidePath: string): Promise<string[]> {
  const notes = (await relationsOf(archive, slidePath)).find(({ type }) => type === "notesSlide");
  if (!notes) return [];
  return blocksOf(parseXml(await archive.text(notes.path)), new CellCount()).map(({ text }) => text);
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
  if (tag.name === "sp") return shapeBlocks(tag);
  // The children of AlternateContent are one shape, drawn for different versions.
  const children = tag.name === "AlternateContent" ? tag.children.slice(0, 1) : tag.children;
  return children.flatMap((child) => blocksOf(child, count));
}

function shapeBlocks(shape: Tag): Block[] {
  const placeholder = find(shape, "ph");
  const type = placeholder ? (placeholder.attributes.type ?? "body") : "";
  const texts = MARGIN.test(type) ? [] : paragraphsOf(shape);
  if (/^(?:title|ctrTitle)$/.test(type) && texts.length > 0)
    return [{ kind: "heading", level: 2, text: texts.join(" ") }];
  const isList = type === "body" || find(shape, "buChar") || find(shape, "buAutoNum");
  return texts.map((text) => ({ kind: isList ? "item" : "paragraph", text }));
}

function rowsOf(table: Tag, count: CellCount): Block[] {
  const grid: string[][] = [];
  for (const row of findAll(table, "tr")) {
    const cells: string[] = [];
    for (const [column, cell] of findAll(row, "tc").entries()) {
      const { hMerge, vMerge } = cell.attributes;
      const merged = isOn(vMerge) ? grid.at(-1)?.[column] : isOn(hMerge) ? cells.at(-1) : undefined;
      cells.push(merged ?? paragraphsOf(cell).join("\n"));
    }
    count.add(cells.length);
    grid.push(cells);
  }
  const hasHeader = grid.length > 1 && (isOn(find(table, "tblPr")?.attributes.firstRow) || opensWithColumnNames(grid));
  const hasTwoTiers =
    hasHeader && grid.length > 2 && findAll(find(table, "tr"), "tc").some((cell) => isOn(cell.attributes.hMerge));
  const header = grid.splice(
    0,
    hasTwoTiers && !/^\P{L}*\d\P{L}*$/u.test(grid[1]?.at(-1) ?? "") ? 2 : Number(hasHeader),
  );
  const columns = (header[0] ?? []).map((_, column) => [...new Set(header.map((row) => row[column]))].join(" "));
  return grid.map((cells) => {
    count.addText(cells.concat(columns.slice(0, cells.length)));
    return { kind: "row", text: rowText(cells, columns) };
  });
}

function paragraphsOf(tag: Tag): string[] {
  return findAll(tag, "p")
    .map((paragraph) => paragraph.children.map(runText).join(""))
    .filter((text) => text.trim() !== "");
}

function runText(run: Tag): string {
  if (run.name === "br") return "\n";
  const { strike = "noStrike", baseline = "0" } = find(run, "rPr")?.attributes ?? {};
  const text =
    strike === "noStrike"
      ? findAll(run, "t")
          .map((piece) => piece.text)
          .join("")
      : "";
  return Number.parseFloat(baseline) > 0 ? superscript(text) : text;
}
