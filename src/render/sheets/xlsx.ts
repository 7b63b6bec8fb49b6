import { strToU8, zipSync } from "fflate";
import { rowHeight } from "./row-heights.ts";
import { type CellStyle, numbered, styleSheet } from "./xlsx-styles.ts";
import { escapeXml, XML_MAIN } from "./xml.ts";

export interface XlsxCell {
  /** A string is stored as text, whatever it starts with. */
  value: string | number;
  style: CellStyle;
  /** A place in this workbook, to which a click leads. */
  link?: string | undefined;
  /** Only ever code's own. `value` is what it gives. */
  formula?: string;
}

/** The first row is the header. It is repeated on each printed page, and stays in view, as does the first column. */
export interface XlsxSheet {
  name: string;
  /** Of each column, in characters. */
  widths: number[];
  rows: XlsxCell[][];
  hasFilter: boolean;
}

/** Excel refuses a file that goes past these. */
export const EXCEL_LIMITS = { characters: 32_767, links: 65_000, nameLength: 31 };

const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE = "http://schemas.openxmlformats.org/package/2006";
const CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/** 0 is A, and 26 is AA. */
export const columnLetters = (column: number): string =>
  (column >= 26 ? columnLetters(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));

/** What stands before an address on that sheet. */
export const sheetPrefix = (name: string): string => `'${name.replaceAll("'", "''")}'!`;

const wholeRange = ({ widths, rows }: XlsxSheet): string => `$A$1:$${columnLetters(widths.length - 1)}$${rows.length}`;

function stringXml(text: string): string {
  const fitting = text.length > EXCEL_LIMITS.characters ? `${text.slice(0, EXCEL_LIMITS.characters - 1)}…` : text;
  // Excel would read "_x0041_" as the letter A.
  return `<si><t xml:space="preserve">${escapeXml(fitting).replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_")}</t></si>`;
}

function sheetXml(sheet: XlsxSheet, cellXml: (cell: XlsxCell, address: string) => string): string {
  const address = (row: number, column: number): string => `${columnLetters(column)}${row + 1}`;
  const columns = sheet.widths.map(
    (width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`,
  );
  const rows = sheet.rows.map((cells, row) => {
    // The filter's buttons stand at the foot of the header, where they would cover its words.
    const spareLines = row === 0 && sheet.hasFilter ? 1 : 0;
    const values = cells.map(({ value }) => value);
    const content = cells.map((cell, at) => cellXml(cell, address(row, at))).join("");
    return `<row r="${row + 1}" ht="${rowHeight(values, sheet.widths, spareLines)}">${content}</row>`;
  });
  const links = sheet.rows
    .flatMap((cells, row) =>
      cells.flatMap(({ link }, at) =>
        link ? `<hyperlink ref="${address(row, at)}" location="${escapeXml(link)}"/>` : [],
      ),
    )
    .slice(0, EXCEL_LIMITS.links);
  const range = wholeRange(sheet).replaceAll("$", "");
  return [
    `<worksheet xmlns="${XML_MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><dimension ref="${range}"/>`,
    '<sheetViews><sheetView showGridLines="0" workbookViewId="0">',
    '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/></sheetView></sheetViews>',
    `<sheetFormatPr defaultRowHeight="15"/><cols>${columns.join("")}</cols><sheetData>${rows.join("")}</sheetData>`,
    sheet.hasFilter ? `<autoFilter ref="${range}"/>` : "",
    links.length > 0 ? `<hyperlinks>${links.join("")}</hyperlinks>` : "",
    '<pageMargins left="0.5" right="0.5" top="0.6" bottom="0.7" header="0.3" footer="0.3"/>',
    '<pageSetup paperSize="9" orientation="landscape" fitToWidth="1" fitToHeight="0"/>',
    "<headerFooter><oddFooter>&amp;L&amp;A&amp;R&amp;P / &amp;N</oddFooter></headerFooter></worksheet>",
  ].join("");
}

function workbookXml(sheets: readonly XlsxSheet[]): string {
  const entries = sheets.map(
    ({ name }, at) => `<sheet name="${escapeXml(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  const names = sheets.flatMap((sheet, at) => {
    const prefix = escapeXml(sheetPrefix(sheet.name));
    const titles = `<definedName name="_xlnm.Print_Titles" localSheetId="${at}">${prefix}$1:$1</definedName>`;
    const filter = `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">${prefix}${wholeRange(sheet)}</definedName>`;
    return sheet.hasFilter ? [filter, titles] : [titles];
  });
  return `<workbook xmlns="${XML_MAIN}" xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${entries.join("")}</sheets><definedNames>${names.join("")}</definedNames></workbook>`;
}

function relationsXml(targets: readonly { type: string; path: string }[]): string {
  const entries = targets.map(
    ({ type, path }, at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${PACKAGE}/relationships">${entries.join("")}</Relationships>`;
}

function contentTypesXml(parts: readonly { type: string; path: string }[]): string {
  const entries = parts.map(
    ({ type, path }) => `<Override PartName="/xl/${path}" ContentType="${CONTENT}.${type}+xml"/>`,
  );
  const defaults =
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>';
  return `<Types xmlns="${PACKAGE}/content-types">${defaults}${entries.join("")}</Types>`;
}

/** The bytes of a workbook, whose sheets print in landscape at the width of the page. */
export function writeXlsx(sheets: readonly XlsxSheet[]): Buffer {
  const styles = styleSheet();
  const strings = numbered();
  function cellXml({ value, style, formula }: XlsxCell, address: string): string {
    const quotePrefix = typeof value === "string" && /^[=+\-@]/.test(value);
    const start = `<c r="${address}" s="${styles.numberFor({ ...style, quotePrefix })}"`;
    if (formula) return `${start} t="str"><f>${escapeXml(formula)}</f><v>${escapeXml(String(value))}</v></c>`;
    if (typeof value === "number") return `${start}><v>${value}</v></c>`;
    return value === "" ? `${start}/>` : `${start} t="s"><v>${strings.numberFor(value)}</v></c>`;
  }
  // The sheets come first, since they fill the styles and the strings.
  const parts = sheets.map((sheet, at) => ({
    type: "worksheet",
    path: `worksheets/sheet${at + 1}.xml`,
    xml: sheetXml(sheet, cellXml),
  }));
  const shared = `<sst xmlns="${XML_MAIN}">${strings.items().map(stringXml).join("")}</sst>`;
  parts.push(
    { type: "styles", path: "styles.xml", xml: styles.xml() },
    { type: "sharedStrings", path: "sharedStrings.xml", xml: shared },
  );
  const files = {
    "[Content_Types].xml": contentTypesXml([{ type: "sheet.main", path: "workbook.xml" }, ...parts]),
    "_rels/.rels": relationsXml([{ type: "officeDocument", path: "xl/workbook.xml" }]),
    "xl/workbook.xml": workbookXml(sheets),
    "xl/_rels/workbook.xml.rels": relationsXml(parts),
    ...Object.fromEntries(parts.map(({ path, xml }) => [`xl/${path}`, xml])),
  };
  const bytes = (xml: string): Uint8Array => strToU8(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${xml}`);
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, bytes(xml)]))));
}
