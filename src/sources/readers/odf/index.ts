import { InputError } from "../../../errors.ts";
import { boxOf } from "../../../text/boxes.ts";
import type { Document } from "../../document.ts";
import { type Archive, readArchive } from "../archive.ts";
import { assemble, type Block, type Draft } from "../assemble.ts";
import { CellCount, checkPages } from "../limits.ts";
import { byParagraph, setAside, slideDrafts } from "../office/places.ts";
import { type FlowRow, flowTable, textOf } from "../tables/index.ts";
import { workbookOf } from "../tables/workbook.ts";
import { childOf, find, findAll, parseXml, prefixed, type Tag } from "../xml.ts";
import { sheetVisitors } from "./sheets.ts";
import { blocksOf, type Context, rowOf, rowsOf } from "./text.ts";

type Visitors = [string, (tag: Tag) => void][];
type Extension = ".odt" | ".ods" | ".odp";

export const readOpenDocument = (bytes: Uint8Array, extension: Extension): Promise<Document> =>
  readArchive(bytes, { what: "an OpenDocument file", program: "LibreOffice", extension }, async (archive) => {
    if ((await archive.text("META-INF/manifest.xml")).includes("encryption-data"))
      throw new InputError("password-protected; save a copy without the password");
    const context: Context = {
      styles: new Map(),
      objects: new Map(),
      counters: new Map(),
      notes: [],
      count: new CellCount(),
    };
    const shared = parseXml(
      archive.has("styles.xml") ? await archive.text("styles.xml") : "",
      new Map(definitions(context)),
    );
    const margins = findAll(shared, "master-page").flatMap(({ children }) =>
      children.flatMap((each) => {
        const [place] = /^(?:header|footer)/.exec(each.name) ?? [];
        return place && prefixed(each, "display") !== "false" ? setAside(blocksOf(each, context), "margin", place) : [];
      }),
    );
    await addCharts(archive, context);
    const xml = await archive.text("content.xml");
    if (extension === ".odp") return assemble(slidesIn(xml, context));
    if (extension === ".odt") return assemble(textIn(xml, context).concat(margins));
    const sheets: Parameters<typeof workbookOf>[0] = [];
    parseXml(xml, new Map([...definitions(context), ...sheetVisitors(sheets, context)]), ["table-row", "shapes"]);
    return workbookOf(sheets, []);
  });

/** Styles and form controls stand before the text that uses them. */
function definitions({ styles, objects }: Context): Visitors {
  const addControl = (tag: Tag, text: string): unknown =>
    objects.set(prefixed(tag, "id"), [{ kind: "paragraph", text }]);
  const addBox = (tag: Tag, isTicked: boolean): unknown => addControl(tag, boxOf(isTicked) + prefixed(tag, "label"));
  return [
    ["style", (tag) => styles.set(prefixed(tag, "name"), tag)],
    ["list-style", (tag) => styles.set(`list ${prefixed(tag, "name")}`, tag)],
    ["outline-style", (tag) => styles.set("list ", tag)],
    [
      "footer-decl",
      (tag) => objects.set(prefixed(tag, "name"), [{ kind: "paragraph", text: tag.text, aside: "margin" }]),
    ],
    [
      "form",
      (form) => {
        for (const tag of form.children) {
          if (tag.name === "checkbox") addBox(tag, prefixed(tag, "current-state") === "checked");
          else if (tag.name === "radio") addBox(tag, prefixed(tag, "current-selected") === "true");
          else addControl(tag, prefixed(tag, "current-value"));
        }
      },
    ],
  ];
}

/** A chart is a document of its own, with its values in a table. */
async function addCharts(archive: Archive, context: Context): Promise<void> {
  for (const name of archive.names.filter((each) => each.endsWith("/content.xml"))) {
    const chart = find(find(parseXml(await archive.text(name)), "body"), "chart");
    const table = find(chart, "table");
    if (!table) continue;
    const titles = findAll(chart, "title").flatMap(({ children }) =>
      children.flatMap((each) => blocksOf(each, context)),
    );
    const caption: Block = {
      kind: "paragraph",
      text: ["Chart", textOf(titles).replaceAll("\n", "; ")].filter(Boolean).join(": "),
    };
    context.objects.set(name.slice(0, -"/content.xml".length), [
      caption,
      ...flowTable(rowsOf(table, context), context.count),
    ]);
  }
}

function textIn(xml: string, context: Context): Draft[] {
  const groups: Block[][] = [];
  let rows: FlowRow[] = [];
  const add = (tag: Tag): unknown => groups.push(blocksOf(tag, context));
  const flow = ["p", "h", "list", "frame", "tracked-changes", "table-of-content"];
  const visitors: Visitors = [
    ...definitions(context),
    ...flow.map((name): Visitors[number] => [name, add]),
    ["table-row", (row) => rows.push(rowOf(row, context))],
    [
      "table-header-rows",
      () => {
        for (const row of rows) row.isHeader = true;
      },
    ],
    [
      "table",
      () => {
        groups.push(flowTable(rows, context.count));
        rows = [];
      },
    ],
  ];
  parseXml(xml, new Map(visitors), [...flow, "table-row", "form"]);
  const notes = context.notes.flatMap((note, at) => setAside(note, "note", `footnote ${at + 1}`));
  return byParagraph(groups.flat()).concat(notes);
}

function slidesIn(xml: string, context: Context): Draft[] {
  const slides: Block[][] = [];
  function addSlide(page: Tag): void {
    const style = childOf(context.styles.get(prefixed(page, "style-name")), "drawing-page-properties");
    const blocks = page.children.flatMap((shape): Block[] => {
      const [own, role] = [blocksOf(shape, context), prefixed(shape, "class")];
      if (role === "title") return [{ kind: "heading", level: 2, text: textOf(own) }];
      return shape.name === "notes" ? own.map(({ text }) => ({ kind: "paragraph", text, aside: "note" })) : own;
    });
    const footer = context.objects.get(prefixed(page, "use-footer-name")) ?? [];
    checkPages(slides.push(prefixed(style, "visibility") === "hidden" ? [] : [...blocks, ...footer]), "slides");
  }
  parseXml(xml, new Map([...definitions(context), ["page", addSlide]]), ["page"]);
  return slideDrafts(slides);
}
