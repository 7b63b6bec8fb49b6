import { format, getFormatDateInfo, isDateFormat, isPercentFormat, isValidFormat } from "numfmt";
import { superscript } from "../../../text/raised.ts";
import type { StoredValue } from "../../document.ts";
import type { CellFacts } from "../tables/sheet-rows.ts";
import { childOf, find, findAll, isOn, parseXml, type Tag } from "../xml.ts";

interface CellText {
  /** Without the words that a font of their own strikes out. */
  text: string;
  /** The part of `text` that its cell's font doesn't apply to. */
  inOwnFonts?: string;
  withStruckWords?: string;
}

interface Style {
  code: string;
  /** What its format makes of a number. */
  holds: "number" | "percentage" | "date" | "hours";
  struck?: boolean;
  bold?: boolean;
  indent?: number;
}

/** What the cells of every sheet refer to. */
export type Workbook = { strings: CellText[]; styles: Style[]; startsIn1904: boolean };

const PLAIN: Style = { code: "General", holds: "number" };

const DAYS_FROM_1900_TO_1904 = 1462;
const DAYS_FROM_1900_TO_1970 = 25_569;
const DAY = 86_400_000;
const ISO_DATE = "yyyy-mm-dd";

/**
 * The formats that a file gives by number alone (ECMA-376, 18.8.30). Short dates and the currency sign follow the
 * settings of whoever opens the file, so those dates are given year first, and those amounts without a sign.
 */
const BUILT_IN: [ids: number[], code: string][] = [
  [[1], "0"],
  [[2], "0.00"],
  [[3], "#,##0"],
  [[4], "#,##0.00"],
  [[5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"],
  [[7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"],
  [[9], "0%"],
  [[10], "0.00%"],
  [[11], "0.00E+00"],
  [[12], "# ?/?"],
  [[13], "# ??/??"],
  [[14, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58], ISO_DATE],
  [[15], "d-mmm-yy"],
  [[16], "d-mmm"],
  [[17], "mmm-yy"],
  [[18], "h:mm AM/PM"],
  [[19], "h:mm:ss AM/PM"],
  [[20, 32], "h:mm"],
  [[21, 33], "h:mm:ss"],
  [[22], `${ISO_DATE} h:mm`],
  [[45], "mm:ss"],
  [[46], "[h]:mm:ss"],
  [[47], "mm:ss.0"],
  [[48], "##0.0E+0"],
];

const isSet = (font: Tag | undefined, name: string): boolean =>
  isOn(find(font, name) && (find(font, name)?.attributes.val ?? "1"));

function heldBy(code: string): Style["holds"] {
  if (!isValidFormat(code)) return "number";
  if (!isDateFormat(code)) return isPercentFormat(code) ? "percentage" : "number";
  const { year, month, day } = getFormatDateInfo(code);
  return year || month || day ? "date" : "hours";
}

export function stylesIn(stylesXml: string): Style[] {
  const styles = parseXml(stylesXml);
  const codes = new Map(BUILT_IN.flatMap(([ids, code]) => ids.map((id) => [id, code])));
  for (const { attributes } of findAll(find(styles, "numFmts"), "numFmt")) {
    codes.set(Number(attributes.numFmtId), attributes.formatCode ?? "General");
  }
  const fonts = findAll(find(styles, "fonts"), "font");
  return findAll(find(styles, "cellXfs"), "xf").map((style) => {
    const code = codes.get(Number(style.attributes.numFmtId)) ?? "General";
    const font = fonts[Number(style.attributes.fontId)];
    const indent = Number(find(style, "alignment")?.attributes.indent ?? 0);
    return { code, holds: heldBy(code), struck: isSet(font, "strike"), bold: isSet(font, "b"), indent };
  });
}

function cellText(item: Tag): CellText {
  const children = item.children.filter((run) => childOf(run, "rPr"));
  if (children.length === 0) return { text: richText(item) };
  return {
    text: richText(item),
    inOwnFonts: richText({ ...item, children }),
    withStruckWords: textOfRuns(item.children),
  };
}

export function sharedStrings(xml: string): CellText[] {
  const strings: CellText[] = [];
  parseXml(xml, new Map([["si", (item) => strings.push(cellText(item))]]));
  return strings;
}

/** A cell's text as it is displayed, and what it holds. */
export function readCell(cell: Tag, workbook: Workbook): { text: string; facts: CellFacts } {
  const style = workbook.styles[Number(cell.attributes.s ?? 0)] ?? PLAIN;
  const { code, holds, bold, indent, struck } = style;
  const number = numberInCell(cell, style, workbook);
  if (number !== undefined)
    return { text: formatted(code, number), facts: { value: storedValue(number, holds), bold, indent, struck } };
  const { text, inOwnFonts = "", withStruckWords = text } = wordsInCell(cell, workbook);
  const standing = struck ? inOwnFonts : text;
  if (standing.trim()) return { text: standing, facts: { bold, indent } };
  return { text: withStruckWords, facts: { bold, indent, struck: withStruckWords.trim() !== "" } };
}

/** A date counts its days from 1900. A time or a duration is the same in both date systems. */
function numberInCell(cell: Tag, { holds }: Style, { startsIn1904 }: Workbook): number | undefined {
  const type = cell.attributes.t ?? "n";
  const value = childOf(cell, "v")?.text.trim() ?? "";
  if (type === "d" && (holds === "date" || holds === "hours")) {
    const time = Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value);
    return Number.isNaN(time) ? undefined : time / DAY + DAYS_FROM_1900_TO_1970;
  }
  if (type !== "n" || value === "" || !Number.isFinite(Number(value))) return undefined;
  return Number(value) + (startsIn1904 && holds === "date" ? DAYS_FROM_1900_TO_1904 : 0);
}

function wordsInCell(cell: Tag, { strings }: Workbook): CellText {
  const type = cell.attributes.t;
  const inline = childOf(cell, "is");
  if (inline) return cellText(inline);
  const value = childOf(cell, "v")?.text.trim() ?? "";
  if (value === "") return { text: "" };
  if (type === "s") return strings[Number(value)] ?? { text: "" };
  if (type === "b") return { text: value === "0" ? "FALSE" : "TRUE" };
  return { text: unescaped(value) };
}

function storedValue(number: number, holds: Style["holds"]): StoredValue {
  if (holds === "hours") return { hours: number * 24 };
  if (holds === "percentage") return Number((number * 100).toPrecision(15));
  if (holds === "number") return number;
  const date = formatted(`${ISO_DATE} hh:mm:ss`, number);
  return /^\d{4}-/.test(date) ? date.replace(" 00:00:00", "") : number;
}

export function formatted(code: string, value: number): string {
  // A column's width decides how General rounds, and a narrow one would cut an identifier down to 1.23E+12.
  const exact = String(Number(value.toPrecision(15)));
  if (/^(?:General|@)$/i.test(code)) return exact;
  const displayed = (number: number): string => format(code, number, { throws: false, nbsp: false }).trim();
  const text = displayed(value);
  if (/^#+$/.test(text)) return exact;
  // A loss may differ from a profit by its colour alone.
  return value < 0 && /[1-9]/.test(text) && text === displayed(-value) ? `-${text}` : text;
}

export const richText = (item: Tag | undefined): string =>
  textOfRuns(item?.children.filter((run) => !isSet(run, "strike")) ?? []);

/** Leaves out `rPh`, the pronunciation that is stored beside Japanese text. */
function textOfRuns(runs: readonly Tag[]): string {
  const pieces = runs.map((child) => {
    if (child.name === "t") return child.text;
    const text = child.name === "r" ? (find(child, "t")?.text ?? "") : "";
    return find(child, "vertAlign")?.attributes.val === "superscript" ? superscript(text) : text;
  });
  return unescaped(pieces.join(""));
}

const unescaped = (text: string): string =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
