import { InputError } from "../../../errors.ts";
import { boxOf } from "../../../text/boxes.ts";
import type { Document } from "../../document.ts";
import { type Archive, readArchive } from "../archive.ts";
import { assemble, type Block, type Draft } from "../assemble.ts";
import { mathmlText } from "../formulas/mathml.ts";
import { CellCount, checkPages } from "../limits.ts";
import { doubtedHeaders, wordProcessorTable } from "../office/headers.ts";
import { HiddenText } from "../office/hidden-text.ts";
import { byParagraph, setAside, slideDrafts } from "../office/places.ts";
import { ParkedShapes } from "../office/slide-area.ts";
import { type FlowRow, flowTable, textOf } from "../tables/index.ts";
import { workbookOf } from "../tables/workbook.ts";
import { childOf, find, findAll, parseXml, prefixed, type Tag } from "../xml.ts";
import { pageColour } from "./colours.ts";
import { sheetVisitors } from "./sheets.ts";
import { slideBlocks } from "./slides.ts";
import { blocksOf, type Context, isTopStyled, onUnknownBackground, rowOf, rowsOf } from "./text.ts";

type Visitors = [string, (tag: Tag) => void][];
type Extension = ".odt" | ".ods" | ".odp";

const SHAPES = ["frame", "custom-shape", "rect", "ellipse", "g"];

export const readOpenDocument = (bytes: Uint8Array, extension: Extension): Promise<Document> =>
  readArchive(bytes, { what: "an OpenDocument file", program: "LibreOffice", extension }, async (archive) => {
    if ((await archive.text("META-INF/manifest.xml")).includes("encryption-data"))
      throw new InputError("password-protected; save a copy without the password");
    const context: Context = {
      styles: new Map(),
      objects: new Map(),
      formulas: new Map(),
      counters: new Map(),
      notes: [],
      count: new CellCount(),
      hidden: new HiddenText(),
      background: "unknown",
      ink: "none",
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
    await addObjects(archive, context);
    const xml = await archive.text("content.xml");
    if (extension !== ".ods") {
      const parked = new ParkedShapes();
      const drafts =
        extension === ".odp" ? slidesIn(xml, shared, parked, context) : textIn(xml, shared, context).concat(margins);
      return assemble(drafts, {
        warnings: [...context.hidden.warnings(), ...parked.warnings(), ...doubtedHeaders(drafts)],
      });
    }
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
    ["font-face", (tag) => styles.set(`font ${prefixed(tag, "name")}`, tag)],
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

/** A formula or a chart is a document of its own. A chart has its values in a table. */
async function addObjects(archive: Archive, context: Context): Promise<void> {
  for (const name of archive.names.filter((each) => each.endsWith("/content.xml"))) {
    const folder = name.slice(0, -"/content.xml".length);
    const object = parseXml(await archive.text(name));
    const math = childOf(object, "math");
    if (math) context.formulas.set(folder, mathmlText(math));
    const chart = find(find(object, "body"), "chart");
    const table = find(chart, "table");
    if (!table) continue;
    const titles = findAll(chart, "title").flatMap(({ children }) =>
      children.flatMap((each) => blocksOf(each, context)),
    );
    const caption: Block = {
      kind: "paragraph",
      text: ["Chart", textOf(titles).replaceAll("\n", "; ")].filter(Boolean).join(": "),
    };
    context.objects.set(folder, [caption, ...flowTable(rowsOf(table, context), context.count)]);
  }
}

function textIn(xml: string, shared: Tag, context: Context): Draft[] {
  const groups: Block[][] = [];
  let rows: FlowRow[] = [];
  let topRow: Tag | undefined;
  const add = (tag: Tag): unknown =>
    groups.push(blocksOf(tag, SHAPES.includes(tag.name) ? onUnknownBackground(context) : context));
  const flow = ["p", "h", "list", ...SHAPES, "tracked-changes", "table-of-content"];
  const visitors: Visitors = [
    ...definitions(context),
    [
      "automatic-styles",
      () => {
        context.background = pageColour(shared, context.styles);
      },
    ],
    ...flow.map((name): Visitors[number] => [name, add]),
    [
      "table-row",
      (row) => {
        if (rows.length === 0) topRow = row;
        rows.push(rowOf(row, context));
      },
    ],
    [
      "table-header-rows",
      () => {
        for (const row of rows) row.isHeader = true;
      },
    ],
    [
      "table",
      (table) => {
        groups.push(wordProcessorTable(rows, context.count, isTopStyled(table, topRow, context)));
        rows = [];
      },
    ],
  ];
  parseXml(xml, new Map(visitors), [...flow, "table-row", "form"]);
  const notes = context.notes.flatMap((note, at) => setAside(note, "note", `footnote ${at + 1}`));
  return byParagraph(groups.flat()).concat(notes);
}

function slidesIn(xml: string, shared: Tag, parked: ParkedShapes, context: Context): Draft[] {
  const slides: Block[][] = [];
  const addSlide = (page: Tag): void =>
    checkPages(slides.push(slideBlocks(page, slides.length + 1, shared, parked, context)), "slides");
  parseXml(xml, new Map([...definitions(context), ["page", addSlide]]), ["page"]);
  return slideDrafts(slides);
}
