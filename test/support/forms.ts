import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import type { FormSection, Spot } from "../../src/office/forms/form.ts";

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n';
const OPEN_XML = "http://schemas.openxmlformats.org";
const RELATIONS = `${OPEN_XML}/officeDocument/2006/relationships`;
const SHEET_NAMESPACE = `xmlns="${OPEN_XML}/spreadsheetml/2006/main"`;
const WORD_NAMESPACES = `xmlns:w="${OPEN_XML}/wordprocessingml/2006/main" xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"`;

/** A part that the main part refers to. `path` is relative to that, and `type` ends its content type. */
type Part = { path: string; relation: string; type?: string; xml: string };

const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

function relationsXml(parts: readonly Pick<Part, "path" | "relation">[]): string {
  const items = parts.map(
    ({ path, relation }, index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${relation}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${OPEN_XML}/package/2006/relationships">${items.join("")}</Relationships>`;
}

function pack(folder: string, main: Omit<Part, "relation">, parts: readonly Part[]): Uint8Array {
  const all = [main, ...parts];
  const overrides = all
    .filter(({ type }) => type)
    .map(
      ({ path, type }) =>
        `<Override PartName="/${folder}/${path}" ContentType="application/vnd.openxmlformats-officedocument.${type}+xml"/>`,
    );
  const files: Record<string, string> = {
    "[Content_Types].xml": `<Types xmlns="${OPEN_XML}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${overrides.join("")}</Types>`,
    "_rels/.rels": relationsXml([{ path: `${folder}/${main.path}`, relation: "officeDocument" }]),
    [`${folder}/_rels/${main.path}.rels`]: relationsXml(parts),
    ...Object.fromEntries(all.map(({ path, xml }) => [`${folder}/${path}`, xml])),
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(DECLARATION + xml)])));
}

/** Every part of an Office file as text, by its path. */
export const unpack = (bytes: Uint8Array): Record<string, string> =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, data]) => [path, strFromU8(data)]));

/** The paths of the parts that differ, or that only one file has. */
export function changedParts(before: Uint8Array, after: Uint8Array): string[] {
  const [old, now] = [unpack(before), unpack(after)];
  return Object.keys({ ...old, ...now })
    .filter((path) => old[path] !== now[path])
    .sort();
}

export const allSpots = (sections: readonly FormSection[]): Spot[] => sections.flatMap(({ lines }) => lines.flat());

/** The cell styles that every test workbook has. */
export const STYLE = { bold: 1, unlocked: 2, boxed: 3, date: 4, percent: 5 };

/** null leaves the cell out. */
export type TestCell = string | number | null | { text?: string; style?: number; formula?: string; result?: number };

export interface TestSheet {
  name?: string;
  rows: TestCell[][];
  hidden?: boolean;
  /** Drop-down lists by their range: the items, or a formula such as "Lists!$A$1:$A$3". */
  lists?: Record<string, string[] | string>;
  merges?: string[];
  isProtected?: boolean;
  /** Markup for before the cells, such as `cols`, and for the end, such as `extLst`. */
  before?: string;
  after?: string;
  /** The attributes of rows, by their numbers. */
  rowAttributes?: Record<number, string>;
}

const SHEET_STYLES = `<styleSheet ${SHEET_NAMESPACE}>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="2"><border/><border><left style="thin"/><right style="thin"/><top style="thin"/><bottom style="thin"/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="6"><xf numFmtId="0" fontId="0" borderId="0"/><xf numFmtId="0" fontId="1" borderId="0"/>
<xf numFmtId="0" fontId="0" borderId="0"><protection locked="0"/></xf><xf numFmtId="0" fontId="0" borderId="1"/>
<xf numFmtId="15" fontId="0" borderId="0"/><xf numFmtId="10" fontId="0" borderId="0"/></cellXfs></styleSheet>`;

function cellXml(cell: TestCell, address: string, strings: string[]): string {
  if (cell === null) return "";
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  const {
    text,
    style = 0,
    formula,
    result = 0,
  }: Exclude<TestCell, string | number | null> = typeof cell === "string" ? { text: cell } : cell;
  const start = `<c r="${address}" s="${style}"`;
  if (formula) return `${start}><f>${escaped(formula)}</f><v>${result}</v></c>`;
  if (!text) return `${start}/>`;
  strings.push(`<si><t xml:space="preserve">${escaped(text)}</t></si>`);
  return `${start} t="s"><v>${strings.length - 1}</v></c>`;
}

function sheetXml(sheet: TestSheet, strings: string[]): string {
  const rows = sheet.rows.map((row, index) => {
    const number = index + 1;
    const cells = row.map((cell, column) => cellXml(cell, `${String.fromCharCode(65 + column)}${number}`, strings));
    return row.length > 0 ? `<row r="${number}" ${sheet.rowAttributes?.[number] ?? ""}>${cells.join("")}</row>` : "";
  });
  const merges = sheet.merges?.map((range) => `<mergeCell ref="${range}"/>`);
  const lists = Object.entries(sheet.lists ?? {}).map(([range, list]) => {
    const formula = typeof list === "string" ? list : `"${list.join(",")}"`;
    return `<dataValidation type="list" sqref="${range}"><formula1>${escaped(formula)}</formula1></dataValidation>`;
  });
  return [
    `<worksheet ${SHEET_NAMESPACE}>${sheet.before ?? ""}<sheetData>${rows.join("")}</sheetData>`,
    sheet.isProtected ? '<sheetProtection sheet="1"/>' : "",
    merges ? `<mergeCells>${merges.join("")}</mergeCells>` : "",
    lists.length > 0 ? `<dataValidations>${lists.join("")}</dataValidations>` : "",
    `${sheet.after ?? ""}</worksheet>`,
  ].join("");
}

/** An .xlsx. `names` are its defined names, each with its formula. */
export function workbookForm(sheets: readonly TestSheet[], names: Record<string, string> = {}): Uint8Array {
  const strings: string[] = [];
  const parts = sheets.map((sheet, index) => ({
    path: `worksheets/sheet${index + 1}.xml`,
    relation: "worksheet",
    type: "spreadsheetml.worksheet",
    xml: sheetXml(sheet, strings),
  }));
  const tabs = sheets.map(
    ({ name, hidden }, index) =>
      `<sheet name="${name ?? `Sheet${index + 1}`}" sheetId="${index + 1}" state="${hidden ? "hidden" : "visible"}" r:id="rId${index + 1}"/>`,
  );
  const defined = Object.entries(names).map(
    ([name, formula]) => `<definedName name="${name}">${formula}</definedName>`,
  );
  const definedNames = defined.length > 0 ? `<definedNames>${defined.join("")}</definedNames>` : "";
  const xml = `<workbook ${SHEET_NAMESPACE} xmlns:r="${RELATIONS}"><sheets>${tabs.join("")}</sheets>${definedNames}</workbook>`;
  return pack("xl", { path: "workbook.xml", type: "spreadsheetml.sheet.main", xml }, [
    ...parts,
    { path: "styles.xml", relation: "styles", type: "spreadsheetml.styles", xml: SHEET_STYLES },
    {
      path: "sharedStrings.xml",
      relation: "sharedStrings",
      type: "spreadsheetml.sharedStrings",
      xml: `<sst ${SHEET_NAMESPACE}>${strings.join("")}</sst>`,
    },
  ]);
}

/** The sheet "Security": a header in row 1, then each question in B, with a list in C and room for an answer in D. */
export function questionnaireForm(questions: readonly string[]): Uint8Array {
  const header = ["Ref", "Question", "Yes/No/Partial", "Answer"].map((text) => ({ text, style: STYLE.bold }));
  const rows = [header, ...questions.map((question, index) => [`S${index + 1}`, question])];
  return workbookForm([{ name: "Security", rows, lists: { [`C2:C${rows.length}`]: ["Yes", "No", "Partial"] } }]);
}

// In the builders of Word's markup, a string that begins with "<w:" is markup, and any other is text.
const isMarkup = (content: string): boolean => content.startsWith("<w:");

export const run = (text: string, format = ""): string =>
  `<w:r>${format && `<w:rPr>${format}</w:rPr>`}<w:t xml:space="preserve">${escaped(text)}</w:t></w:r>`;

export const paragraph = (...contents: string[]): string =>
  `<w:p>${contents.map((content) => (isMarkup(content) ? content : run(content))).join("")}</w:p>`;

export const heading = (text: string): string => paragraph('<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>', text);

export function cell(content: string, settings = ""): string {
  const blocks = isMarkup(content) ? content : paragraph(...(content ? [content] : []));
  return `<w:tc><w:tcPr><w:tcW w:w="3000" w:type="dxa"/>${settings}</w:tcPr>${blocks}</w:tc>`;
}

/** Each cell is text, paragraphs, a `cell`, or a `control` around a `cell`. */
export function table(rows: readonly string[][]): string {
  const isCell = (content: string): boolean => /^(?:<w:sdt>.*?<w:sdtContent>)?<w:tc>/.test(content);
  const borders = ["top", "left", "bottom", "right", "insideH", "insideV"].map((side) => `<w:${side} w:val="single"/>`);
  const grid = rows[0]?.map(() => '<w:gridCol w:w="3000"/>').join("");
  const body = rows.map((row) => `<w:tr>${row.map((each) => (isCell(each) ? each : cell(each))).join("")}</w:tr>`);
  return `<w:tbl><w:tblPr><w:tblBorders>${borders.join("")}</w:tblBorders></w:tblPr><w:tblGrid>${grid}</w:tblGrid>${body.join("")}</w:tbl>`;
}

export const PROMPT = run("Click or tap here to enter text.", '<w:rStyle w:val="PlaceholderText"/>');

/** A content control. Around PROMPT, it shows its placeholder. */
export function control(settings: string, content = PROMPT): string {
  const state = content.includes(PROMPT) ? "<w:showingPlcHdr/>" : "";
  return `<w:sdt><w:sdtPr>${state}${settings}</w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
}

export function dropDown(choices: readonly string[], content = PROMPT): string {
  const items = choices.map((choice, index) => `<w:listItem w:displayText="${escaped(choice)}" w:value="${index}"/>`);
  return control(
    `<w:dropDownList><w:listItem w:displayText="Choose" w:value=""/>${items.join("")}</w:dropDownList>`,
    content,
  );
}

export const checkBox = (): string =>
  control(
    '<w14:checkbox><w14:checked w14:val="0"/><w14:checkedState w14:val="2612" w14:font="MS Gothic"/><w14:uncheckedState w14:val="2610" w14:font="MS Gothic"/></w14:checkbox>',
    run("☐"),
  );

/** A legacy form field. Only a text field has a `result`. */
export function legacyField(code: string, settings: string, result?: string): string {
  return [
    `<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val=""/><w:enabled/>${settings}</w:ffData></w:fldChar></w:r>`,
    `<w:r><w:instrText xml:space="preserve"> ${code} </w:instrText></w:r>`,
    result === undefined ? "" : `<w:r><w:fldChar w:fldCharType="separate"/></w:r>${run(result)}`,
    '<w:r><w:fldChar w:fldCharType="end"/></w:r>',
  ].join("");
}

const WORD_STYLES = `<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/><w:rPr><w:b/><w:sz w:val="32"/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Guidance"><w:name w:val="Guidance"/><w:rPr><w:i/><w:color w:val="808080"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="PlaceholderText"><w:name w:val="Placeholder Text"/><w:rPr><w:color w:val="808080"/></w:rPr></w:style>`;

/** What goes inside the root of each further part. `customXml` is a whole part. */
export type WordExtras = Partial<Record<"comments" | "footnotes" | "settings" | "numbering" | "customXml", string>>;

/** A .docx with these paragraphs, tables and controls. */
export function wordForm(blocks: readonly string[], { customXml, ...extras }: WordExtras = {}): Uint8Array {
  const parts: Part[] = Object.entries({ styles: WORD_STYLES, ...extras }).map(([name, content]) => ({
    path: `${name}.xml`,
    relation: name,
    type: `wordprocessingml.${name}`,
    xml: `<w:${name} ${WORD_NAMESPACES}>${content}</w:${name}>`,
  }));
  if (customXml) parts.push({ path: "item1.xml", relation: "customXml", xml: customXml });
  const body = blocks.map((block) => (isMarkup(block) ? block : paragraph(block))).join("");
  const xml = `<w:document ${WORD_NAMESPACES}><w:body>${body}<w:sectPr/></w:body></w:document>`;
  return pack("word", { path: "document.xml", type: "wordprocessingml.document.main", xml }, parts);
}

/** A Word form with every kind of spot. */
export const everyWordSpot = (): Uint8Array =>
  wordForm([
    heading("Supplier details"),
    paragraph(run("Company: ", "<w:b/>"), "____", "____  Town:_______"),
    paragraph("We are ", run("[insert ", '<w:i/><w:color w:val="808080"/>'), run("trade]", "<w:i/>"), " in <country>."),
    "Contact:",
    "How are backups tested?",
    "Do you use subcontractors?",
    "☐ Yes ☐ No",
    paragraph("Hosting: ", dropDown(["Cloud", "On site"]), " Audited: ", checkBox()),
    "Describe your controls.",
    control("<w:text/>", paragraph(PROMPT)),
    paragraph("VAT number: ", legacyField("FORMTEXT", "<w:textInput/>", "\u2002\u2002\u2002")),
    paragraph("Insured: ", legacyField("FORMCHECKBOX", '<w:checkBox><w:sizeAuto/><w:default w:val="0"/></w:checkBox>')),
    paragraph(
      "Size: ",
      legacyField("FORMDROPDOWN", '<w:ddList><w:listEntry w:val="Small"/><w:listEntry w:val="Large"/></w:ddList>'),
    ),
    table([
      [cell("Access", '<w:vMerge w:val="restart"/>'), "Is MFA enforced?", ""],
      [cell("", "<w:vMerge/>"), "Who approves access?", control("<w:text/>", cell(paragraph(PROMPT)))],
      ["Sites", cell(table([["Main", ""]]) + paragraph(), '<w:gridSpan w:val="2"/>')],
      [cell("What else should we know?", '<w:gridSpan w:val="3"/>')],
    ]),
    paragraph(),
  ]);
