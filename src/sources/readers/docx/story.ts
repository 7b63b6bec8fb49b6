import { boxOf } from "../../../text/boxes.ts";
import type { Block } from "../assemble.ts";
import { equationText, isEquation } from "../formulas/omml.ts";
import type { CellCount } from "../limits.ts";
import { wordProcessorTable } from "../office/headers.ts";
import { type Colour, type Colours, type HiddenText, topColour, withBarsJoined } from "../office/hidden-text.ts";
import { Baseline, shifted } from "../office/shift.ts";
import { insertedSign, symbolText } from "../office/symbols.ts";
import { PICTURE } from "../plain.ts";
import type { FlowRow } from "../tables/index.ts";
import { childOf, find, findAll, isOn, parseXml, prefixed, type Tag } from "../xml.ts";
import { shadingIn } from "./colours.ts";
import { joined, losesItsMark, withParagraphsJoined } from "./joins.ts";
import { NoteMarks } from "./marks.ts";
import type { Numbering } from "./numbering.ts";
import { QUERY_STYLE } from "./query-style.ts";
import { type Format, formatOf, settingOf, switchOf } from "./styles.ts";

/** What the paragraphs of a story (the body, a header, the notes) refer to. */
export interface Context {
  styleOf(id: string): Format;
  numberOf: Numbering;
  drawings: ReadonlyMap<string, Block[]>;
  comments: ReadonlyMap<string, Block>;
  /** Is given the note that each bookmark stands around. */
  bookmarks: Map<string, string>;
  count: CellCount;
  hidden: HiddenText;
  /** What the paragraphs stand on: the page, or a table's cell. */
  background: Colour;
}

/** Deleted text, the codes behind fields, a second drawing of the same shape, and pronunciation. */
const UNSEEN = /^(?:pPr|rPr|sdtPr|del|moveFrom|instrText|Fallback|rt)$/;
const SIGNS = new Map(Object.entries({ tab: " ", ptab: " ", br: "\n", cr: "\n", noBreakHyphen: "-" }));

/** The body, a paragraph or a table's row at a time, so that a long document is never held whole. */
export function bodyBlocks(xml: string, context: Context): Block[] {
  const groups: Block[][] = [];
  let rows: FlowRow[] = [];
  let isTopShaded = false;
  let properties: Tag | undefined;
  let openParagraph: Tag | undefined;
  function endParagraph(): void {
    if (openParagraph) groups.push(paragraphBlocks(openParagraph, context));
    openParagraph = undefined;
  }
  const visitors = new Map<string, (tag: Tag) => void>([
    [
      "p",
      (paragraph) => {
        openParagraph = joined(openParagraph, paragraph);
        if (!losesItsMark(paragraph)) endParagraph();
      },
    ],
    [
      "tblPr",
      (own) => {
        properties = own;
      },
    ],
    [
      "tr",
      (row) => {
        endParagraph();
        if (rows.length === 0) isTopShaded = isShaded(row);
        rows.push(...rowOf(row, properties, context));
      },
    ],
    [
      "tbl",
      () => {
        groups.push(wordProcessorTable(rows, context.count, isTopShaded || stylesFirstRow(properties, context)));
        rows = [];
        properties = undefined;
      },
    ],
  ]);
  if (!find(parseXml(xml, visitors, ["p", "tr"]), "body")) throw new Error("the archive holds no Word document");
  endParagraph();
  return groups.flat();
}

export function blocksIn(parent: Tag, context: Context): Block[] {
  return withParagraphsJoined(parent.children).flatMap((child) => {
    if (child.name === "p") return paragraphBlocks(child, context);
    if (child.name !== "tbl") return UNSEEN.test(child.name) || isPlaceholder(child) ? [] : blocksIn(child, context);
    const properties = childOf(child, "tblPr");
    return wordProcessorTable(
      findAll(child, "tr").flatMap((row) => rowOf(row, properties, context)),
      context.count,
      isShaded(find(child, "tr")) || stylesFirstRow(properties, context),
    );
  });
}

const isShaded = (row: Tag | undefined): boolean =>
  findAll(row, "tcPr").some((cell) => !/^(?:auto|FFFFFF|)$/i.test(prefixed(childOf(cell, "shd"), "fill")));

function stylesFirstRow(properties: Tag | undefined, context: Context): boolean {
  const isSwitchedOff = prefixed(childOf(properties, "tblLook"), "firstRow") === "0";
  return !isSwitchedOff && context.styleOf(settingOf(properties, "tblStyle")).stylesFirstRow === true;
}

/** What a cell that has no shading of its own stands on. `table` is the table's properties. */
function backgroundOfRow(row: Tag, table: Tag | undefined, context: Context): Colour {
  const isInDoubt = context.styleOf(settingOf(table, "tblStyle")).shadesCells || childOf(table, "tblpPr");
  return topColour(shadingIn(childOf(row, "tblPrEx")), shadingIn(table), isInDoubt ? "unknown" : context.background);
}

function rowOf(row: Tag, table: Tag | undefined, context: Context): FlowRow[] {
  const properties = childOf(row, "trPr");
  if (childOf(properties, "del")) return [];
  const behind = backgroundOfRow(row, table, context);
  const cells = findAll(row, "tc").map((cell) => {
    const own = childOf(cell, "tcPr");
    const continues = !!childOf(own, "vMerge") && settingOf(own, "vMerge") !== "restart";
    const inCell = { ...context, background: topColour(shadingIn(own), behind) };
    // The copy drops a list's spare room, which in a large table is most of the memory.
    return { blocks: blocksIn(cell, inCell).slice(), across: Number(settingOf(own, "gridSpan")) || 1, continues };
  });
  const skipped = Number(settingOf(properties, "gridBefore"));
  const isBold = findAll(row, "r").every((run) => switchOf(childOf(run, "rPr"), "b"));
  return [
    {
      cells: skipped > 0 ? [{ blocks: [], across: skipped }, ...cells] : cells,
      isHeader: switchOf(properties, "tblHeader") ?? false,
      isBold,
    },
  ];
}

/** A form's prompt, such as "Click here to enter a date". */
const isPlaceholder = (tag: Tag): boolean => tag.name === "sdt" && !!switchOf(childOf(tag, "sdtPr"), "showingPlcHdr");

/** The paragraph, and then the text boxes, charts and comments that hang on it. */
function paragraphBlocks(paragraph: Tag, context: Context): Block[] {
  const properties = childOf(paragraph, "pPr");
  const style = settingOf(properties, "pStyle");
  const format = { ...context.styleOf(style), ...formatOf(properties) };
  const attached: Block[][] = [];
  const marks = new NoteMarks(context.bookmarks);
  const baseline = new Baseline();
  const textOf = (tag: Tag): string => marks.around(tag, () => ownText(tag));

  function ownText(tag: Tag): string {
    const { name } = tag;
    if (name === "t") return tag.text;
    if (UNSEEN.test(name) || isPlaceholder(tag)) return "";
    if (name === "r") return runText(tag);
    if (isEquation(tag)) return equationText(tag, runText);
    if (name === "txbxContent") attached.push(blocksIn(tag, { ...context, background: "unknown" }));
    else if (name === "commentReference") attached.push([context.comments.get(prefixed(tag, "id")) ?? []].flat());
    else if (name === "chart" || name === "relIds")
      attached.push(
        (context.drawings.get(prefixed(tag, "dm") || prefixed(tag, "id")) ?? []).map((block) => ({ ...block })),
      );
    else return signOf(tag) ?? tag.children.map(textOf).join("");
    return "";
  }

  function runText(run: Tag): string {
    // A run of an equation has the equation's own properties first.
    const own = run.children.findLast(({ name }) => name === "rPr");
    const look = { ...format, ...context.styleOf(settingOf(own, "rStyle")), ...formatOf(undefined, own) };
    const { isUnseen, shift = "none", offset, font = "" } = look;
    if (isUnseen && settingOf(own, "rStyle") !== QUERY_STYLE) return "";
    const colours: Colours = {
      ink: look.hasEffect ? "unknown" : (look.ink ?? "none"),
      highlight: look.highlight,
      background: topColour(look.runShading, format.paragraphShading, context.background),
    };
    // A note with a mark of its own, such as "*", has that beside its reference.
    const hasOwnMark = run.children.some((child) => isOn(prefixed(child, "customMarkFollows")));
    const pieces = run.children.map((child) => {
      if (child.name === "t" && hasOwnMark) return "";
      const text =
        child.name === "t" ? context.hidden.visiblePart(symbolText(font, child.text), colours) : textOf(child);
      const place = shift === "none" ? baseline.shiftOf(text.replaceAll(PICTURE, ""), offset) : shift;
      return shifted(child.name === "t" ? marks.words(text, place === "raised") : text, place);
    });
    return pieces.join("");
  }

  const content = marks.takenFrom(format.isContents ? "" : withBarsJoined(paragraph.children.map(textOf).join("")));
  const { text } = content;
  const isDeleted = !text && childOf(childOf(properties, "rPr"), "del");
  const label = isDeleted ? undefined : context.numberOf(format, style);
  const own: Block = format.level
    ? { kind: "heading", level: format.level, ...content, ...(format.isTitle && { isTitle: true }) }
    : { kind: label === undefined ? "paragraph" : "item", ...content };
  if (label && /[☐☑☒✗✘]/.test(label)) own.text = text && `${label} ${text}`;
  else if (label) own.label = label;
  return [...(text.trim() ? [own] : []), ...attached.flat()];
}

/** What an element shows that is not its text. */
function signOf(tag: Tag): string | undefined {
  const { name } = tag;
  if (name === "pic" || name === "imagedata" || name === "OLEObject") return PICTURE;
  if (name === "sym" || name === "symEx")
    return insertedSign(prefixed(tag, "font"), Number.parseInt(prefixed(tag, "char"), 16));
  if (name === "checkBox") return boxOf(switchOf(tag, "checked") ?? switchOf(tag, "default") ?? false);
  if (name === "ddList") return prefixed(findAll(tag, "listEntry")[Number(settingOf(tag, "result"))], "val");
  const control = name === "sdt" ? childOf(childOf(tag, "sdtPr"), "checkbox") : undefined;
  return control ? boxOf(switchOf(control, "checked") ?? false) : SIGNS.get(name);
}
