import { boxOf } from "../../../text/boxes.ts";
import { type Block, commentOf } from "../assemble.ts";
import { mathmlText } from "../formulas/mathml.ts";
import type { CellCount } from "../limits.ts";
import { Counter, numeral } from "../numerals.ts";
import { wordProcessorTable } from "../office/headers.ts";
import { type Colour, type Colours, type HiddenText, topColour, withBarsJoined } from "../office/hidden-text.ts";
import { type Shift, shifted } from "../office/shift.ts";
import { symbolText } from "../office/symbols.ts";
import { PICTURE } from "../plain.ts";
import { type FlowRow, textOf } from "../tables/index.ts";
import { childOf, find, findAll, prefixed, type Tag } from "../xml.ts";
import { coloursWithin, fillOfStyle, propertyGroups } from "./colours.ts";

/** What the text of an OpenDocument file refers to, and what is gathered while it is read. */
export interface Context {
  /** Text styles by name, fonts by "font NAME", list styles by "list NAME", and the scheme that numbers headings as "list ". */
  styles: Map<string, Tag>;
  /** Check boxes by id, and charts by their folder. */
  objects: Map<string, Block[]>;
  /** The text of formulas, by their folder. */
  formulas: Map<string, string>;
  counters: Map<string, Counter>;
  notes: Block[][];
  count: CellCount;
  hidden: HiddenText;
  /** What the paragraphs stand on: the page, a cell or a shape. */
  background: Colour;
  /** The colour of type whose paragraph names none. */
  ink: Colour;
  keepsStruckWords?: boolean;
}

type List = { scheme: string; level: number };

const UNSEEN =
  /^(?:tracked-changes|table-of-content|forms|sequence-decls|note-citation|ruby-text|desc|title|number|page-number|page-count)$/;
const SIGNS = new Map(Object.entries({ s: " ", tab: " ", "line-break": "\n" }));
const DEEPEST_LEVEL = 10;
const MOST_REPEATS = 1000;
/** In per cent of the type's height. Converters move whole words by less. */
const SMALLEST_RISE = 15;

/** A text property of a style, or of the nearest style that it is based on. */
export function propertyOf(name: string, style: string, { styles }: Context): string {
  return (
    propertyGroups("text", style, styles)
      .map((group) => prefixed(group, name))
      .find(Boolean) ?? ""
  );
}

function shiftIn(style: string, context: Context): Shift | undefined {
  const position = propertyOf("text-position", style, context);
  if (!position) return undefined;
  const rise = Number.parseFloat(position);
  if (position.startsWith("super") || rise >= SMALLEST_RISE) return "raised";
  return position.startsWith("sub") || rise <= -SMALLEST_RISE ? "lowered" : "none";
}

function fontIn(style: string, context: Context): string {
  const name = propertyOf("font-name", style, context);
  const family = prefixed(context.styles.get(`font ${name}`), "font-family");
  return (family || name || propertyOf("font-family", style, context)).replaceAll("'", "");
}

const folderOf = (object: Tag | undefined): string => prefixed(object, "href").replace(/^\.\/|\/$/g, "");

/** The formula in a frame, which stands there or in a folder of its own. */
function formulaIn(frame: Tag, context: Context): string | undefined {
  const object = childOf(frame, "object");
  const math = childOf(object, "math");
  return math ? mathmlText(math) : context.formulas.get(folderOf(object));
}

export const strikesOut = (style: string, context: Context): boolean =>
  ["style", "type"].some((key) => !/^(?:none)?$/.test(propertyOf(`text-line-through-${key}`, style, context)));

function isUnseen(tag: Tag, context: Context): boolean {
  if (UNSEEN.test(tag.name) || prefixed(tag, "display") === "none") return true;
  const style = prefixed(tag, "style-name");
  if (!style) return false;
  return (!context.keepsStruckWords && strikesOut(style, context)) || propertyOf("display", style, context) === "none";
}

export const onUnknownBackground = (context: Context): Context => ({ ...context, background: "unknown" });

export function blocksOf(tag: Tag, context: Context, list?: List): Block[] {
  if (tag.name === "p" || tag.name === "h") return paragraphBlocks(tag, context);
  if (isUnseen(tag, context)) return [];
  if (tag.name === "list") return listBlocks(tag, context, list);
  if (tag.name === "table")
    return wordProcessorTable(rowsOf(tag, context), context.count, isTopStyled(tag, find(tag, "table-row"), context));
  if (tag.name === "annotation")
    return [
      commentOf(childOf(tag, "creator")?.text, textOf(findAll(tag, "p").flatMap((each) => blocksOf(each, context)))),
    ];
  if (tag.name === "frame") {
    const formula = formulaIn(tag, context);
    if (formula) return [{ kind: "paragraph", text: formula }];
    // What follows the first child is a picture of it, for programs that can't draw it.
    const first = tag.children.find(({ name }) => !UNSEEN.test(name));
    if (!first || !/^(?:image|object)/.test(first.name)) return first ? blocksOf(first, context) : [];
    const chart = context.objects.get(folderOf(first));
    return chart?.map((block) => ({ ...block })) ?? [{ kind: "paragraph", text: PICTURE }];
  }
  return tag.children.flatMap((child) => blocksOf(child, context, list));
}

function labelOf({ scheme, level }: List, start: string, context: Context): string {
  const definitionOf = (each: number): Tag | undefined =>
    context.styles.get(`list ${scheme}`)?.children.find((child) => Number(prefixed(child, "level")) === each + 1);
  const counter = context.counters.get(scheme) ?? new Counter();
  context.counters.set(scheme, counter);
  if (start) counter.restart(level, Number(start));
  const numbers = counter.next(level, (each) => Number(prefixed(definitionOf(each), "start-value") || 1));
  const definition = definitionOf(level);
  if (!prefixed(definition, "num-format")) return "";
  const shown = numbers.map((number, each) => numeral(number, prefixed(definitionOf(each), "num-format")));
  const own = shown.slice(-(Number(prefixed(definition, "display-levels")) || 1)).join(".");
  return prefixed(definition, "num-prefix") + own + prefixed(definition, "num-suffix");
}

function listBlocks(tag: Tag, context: Context, outer: List | undefined): Block[] {
  const list = {
    scheme: outer?.scheme ?? prefixed(tag, "style-name"),
    level: outer ? Math.min(outer.level + 1, DEEPEST_LEVEL) : 0,
  };
  const goesOn = prefixed(tag, "continue-numbering") === "true" || prefixed(tag, "continue-list");
  if (!outer && !goesOn) context.counters.delete(list.scheme);
  return tag.children.flatMap((item) => {
    const isNumbered = item.name === "list-item" && item.children[0]?.name !== "list";
    const label = isNumbered ? labelOf(list, prefixed(item, "start-value"), context) : "";
    return item.children.flatMap((child, at) =>
      (child.name === "h" ? paragraphBlocks(child, context, false) : blocksOf(child, context, list)).map(
        (block, index) => {
          if (child.name === "list" || index > 0 || block.aside) return block;
          return {
            ...block,
            kind: block.kind === "paragraph" ? "item" : block.kind,
            ...(label && at === 0 && { label }),
          };
        },
      ),
    );
  });
}

function paragraphBlocks(paragraph: Tag, context: Context, countsAsHeading = true): Block[] {
  const attached: Block[][] = [];
  function inline(tag: Tag, outer: { font: string; shift: Shift; colours: Colours }): string {
    if (isUnseen(tag, context)) return "";
    const formula = tag.name === "frame" && formulaIn(tag, context);
    if (formula) return formula;
    if (tag.name === "control") return textOf(context.objects.get(prefixed(tag, "control")) ?? []);
    if (tag.name === "fieldmark" && prefixed(tag, "type").endsWith("FORMCHECKBOX"))
      return boxOf(
        tag.children.some(
          (each) => prefixed(each, "name") === "Checkbox_Checked" && prefixed(each, "value") === "true",
        ),
      );
    if (tag.name === "note") context.notes.push(blocksOf(find(tag, "note-body") ?? tag, onUnknownBackground(context)));
    else if (/^(?:annotation|frame|custom-shape|rect|ellipse|polygon|path|g)$/.test(tag.name))
      attached.push(blocksOf(tag, onUnknownBackground(context)));
    else {
      const style = prefixed(tag, "style-name");
      const font = fontIn(style, context) || outer.font;
      const shift = shiftIn(style, context) ?? outer.shift;
      const colours = coloursWithin(tag, outer.colours, context.styles);
      const shown = (from = 0, to?: number): string =>
        shifted(context.hidden.visiblePart(symbolText(font, tag.text.slice(from, to)), colours), shift);
      const pieces = tag.children.map(
        (child, at) => shown(tag.children[at - 1]?.at, child.at) + inline(child, { font, shift, colours }),
      );
      return SIGNS.get(tag.name) ?? pieces.join("") + shown(tag.children.at(-1)?.at);
    }
    return "";
  }
  const text = withBarsJoined(
    inline(paragraph, { font: "", shift: "none", colours: { ink: context.ink, background: context.background } }),
  );
  const style = prefixed(paragraph, "style-name");
  const named = `${style} ${prefixed(context.styles.get(style), "parent-style-name")}`;
  const styled = Number(/(?:^| )Heading_20_(\d)/.exec(named)?.[1] ?? /(?:^| )Title(?: |$)/.test(named));
  const level =
    paragraph.name === "h" ? Math.min(Number(prefixed(paragraph, "outline-level")) || 1, DEEPEST_LEVEL) : styled;
  const isCounted = paragraph.name === "h" && countsAsHeading && prefixed(paragraph, "is-list-header") !== "true";
  const label = isCounted && labelOf({ scheme: "", level: level - 1 }, prefixed(paragraph, "start-value"), context);
  const own: Block =
    level > 0 ? { kind: "heading", level, text, ...(label && { label }) } : { kind: "paragraph", text };
  return [...(text.trim() ? [own] : []), ...attached.flat()];
}

/** Whether a table's first row is bold, or has the look of a header from the table's template. */
export function isTopStyled(table: Tag, row: Tag | undefined, context: Context): boolean {
  const isBold = (tag: Tag): boolean => propertyOf("font-weight", prefixed(tag, "style-name"), context) === "bold";
  return (
    prefixed(table, "use-first-row-styles") === "true" || [...findAll(row, "p"), ...findAll(row, "span")].some(isBold)
  );
}

export const repeatsOf = (tag: Tag, what: "columns" | "rows"): number =>
  Math.max(1, Number(prefixed(tag, `number-${what}-repeated`)) || 1);

export function rowOf(row: Tag, context: Context): FlowRow {
  const cells = row.children.flatMap((cell) => {
    if (cell.name !== "table-cell") return [];
    const fill = fillOfStyle("table-cell", prefixed(cell, "style-name"), context.styles);
    const own = {
      blocks: blocksOf(cell, { ...context, background: topColour(fill, context.background) }),
      across: Number(prefixed(cell, "number-columns-spanned")) || 1,
      down: Number(prefixed(cell, "number-rows-spanned")) || 1,
    };
    return Array.from({ length: Math.min(repeatsOf(cell, "columns"), MOST_REPEATS) }, () => own);
  });
  context.count.add(Math.max(0, cells.length - row.children.length));
  return { cells };
}

export function rowsOf(table: Tag, context: Context): FlowRow[] {
  const heads = new Set(findAll(childOf(table, "table-header-rows"), "table-row"));
  return findAll(table, "table-row").map((row) => ({ ...rowOf(row, context), isHeader: heads.has(row) }));
}
