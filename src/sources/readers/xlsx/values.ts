import { format, getFormatDateInfo, isDateFormat } from "numfmt";
import { superscript } from "../plain.ts";
import { find, findAll, isOn, parseXml, type Tag } from "../xml.ts";

/** What the cells of every sheet refer to. `formats` and `struck` have an entry for each style. */
export type Workbook = { strings: string[]; formats: string[]; struck: boolean[]; startsIn1904: boolean };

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

const isStruck = (font: Tag | undefined): boolean =>
  isOn(find(font, "strike") && (find(font, "strike")?.attributes.val ?? "1"));

export function stylesIn(stylesXml: string): Pick<Workbook, "formats" | "struck"> {
  const styles = parseXml(stylesXml);
  const codes = new Map(BUILT_IN.flatMap(([ids, code]) => ids.map((id) => [id, code])));
  for (const { attributes } of findAll(find(styles, "numFmts"), "numFmt")) {
    codes.set(Number(attributes.numFmtId), attributes.formatCode ?? "General");
  }
  const fonts = findAll(find(styles, "fonts"), "font");
  const used = findAll(find(styles, "cellXfs"), "xf").map(({ attributes }) => attributes);
  return {
    formats: used.map(({ numFmtId }) => codes.get(Number(numFmtId)) ?? "General"),
    struck: used.map(({ fontId }) => isStruck(fonts[Number(fontId)])),
  };
}

export function sharedStrings(xml: string): string[] {
  const strings: string[] = [];
  parseXml(xml, new Map([["si", (item) => strings.push(richText(item))]]));
  return strings;
}

export function displayed(cell: Tag, { strings, formats, struck, startsIn1904 }: Workbook): string {
  const { t: type = "n", s: style = "0" } = cell.attributes;
  if (struck[Number(style)]) return "";
  if (type === "inlineStr") return richText(find(cell, "is"));
  const value = find(cell, "v")?.text.trim() ?? "";
  const code = formats[Number(style)] ?? "General";
  if (value === "") return "";
  if (type === "s") return strings[Number(value)] ?? "";
  if (type === "b") return value === "0" ? "FALSE" : "TRUE";
  if (type === "d" && isDateFormat(code)) {
    const time = Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value);
    return Number.isNaN(time) ? value : formatted(code, time / DAY + DAYS_FROM_1900_TO_1970);
  }
  if (type !== "n" || !Number.isFinite(Number(value))) return unescaped(value);
  return formatted(code, Number(value) + (startsIn1904 && showsDay(code) ? DAYS_FROM_1900_TO_1904 : 0));
}

export function formatted(code: string, value: number): string {
  // A column's width decides how General rounds, and a narrow one would cut an identifier down to 1.23E+12.
  const exact = String(Number(value.toPrecision(15)));
  if (/^(?:General|@)$/i.test(code)) return exact;
  const text = format(code, value, { throws: false, nbsp: false });
  return /^#+$/.test(text) ? exact : text;
}

/** A time or a duration is the same in both date systems. */
function showsDay(code: string): boolean {
  if (!isDateFormat(code)) return false;
  const { year, month, day } = getFormatDateInfo(code);
  return year || month || day;
}

/** Leaves out `rPh`, the pronunciation that is stored beside Japanese text. */
export function richText(item: Tag | undefined): string {
  const pieces = item?.children.map((child) => {
    if (child.name === "t") return child.text;
    const text = child.name === "r" && !isStruck(child) ? (find(child, "t")?.text ?? "") : "";
    return find(child, "vertAlign")?.attributes.val === "superscript" ? superscript(text) : text;
  });
  return unescaped(pieces?.join("") ?? "");
}

const unescaped = (text: string): string =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
