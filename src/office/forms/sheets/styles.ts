import { stylesIn } from "../../../sources/readers/xlsx/values.ts";
import { isOn } from "../../../sources/readers/xml.ts";
import { namespaceOf, type OfficePackage } from "../../package.ts";
import { XmlElement } from "../../xml.ts";

export interface StyleChange {
  wrap?: boolean;
  vertical?: string;
  /** Keeps text that begins like a formula from becoming one when somebody edits the cell. */
  quote?: boolean;
  numberFormat?: string;
}

const FIRST_CUSTOM_FORMAT = 164;
const DEFAULT_FONT_SIZE = 11;
const PLAIN_STYLES =
  '<styleSheet><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>' +
  '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
  '<borders count="1"><border/></borders>' +
  '<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellXfs></styleSheet>';

/** A workbook's cell styles, by their numbers. None is ever changed: a change adds a copy. */
export class Styles {
  /** Each style's number format. */
  readonly formats: string[];
  readonly read: ReturnType<typeof stylesIn>;
  #path: string | undefined;

  constructor(private readonly file: OfficePackage) {
    this.#path = file.related(file.main, "styles")[0];
    this.read = stylesIn(file.text(this.#path));
    this.formats = this.read.map(({ code }) => code);
  }

  isLocked(style: number): boolean {
    return isOn(this.#item("cellXfs", style)?.child("protection")?.attributes.locked ?? "1");
  }

  isWrapped(style: number): boolean {
    return isOn(this.#item("cellXfs", style)?.child("alignment")?.attributes.wrapText);
  }

  verticalAlignment(style: number): string | undefined {
    return this.#item("cellXfs", style)?.child("alignment")?.attributes.vertical;
  }

  isBold(style: number): boolean {
    const bold = this.#font(style)?.child("b");
    return isOn(bold && (bold.attributes.val ?? "1"));
  }

  hasBottomBorder(style: number): boolean {
    const border = this.#item("borders", Number(this.#item("cellXfs", style)?.attributes.borderId));
    return (border?.child("bottom")?.attributes.style ?? "none") !== "none";
  }

  fontSize(style: number): number {
    return Number(this.#font(style)?.child("sz")?.attributes.val) || DEFAULT_FONT_SIZE;
  }

  /** The number of a style that is like the given one but for the change. */
  derive(style: number, { wrap, vertical, quote, numberFormat }: StyleChange): number {
    const needsWrap = wrap && !this.isWrapped(style);
    if (!needsWrap && !vertical && !quote && !numberFormat) return style;
    const list = this.#root().ensure("cellXfs", ["numFmts", "fonts", "fills", "borders", "cellStyleXfs"]);
    const copy = list.children[style]?.clone() ?? list.create("xf");
    if (needsWrap) copy.ensure("alignment").set("wrapText", 1);
    if (vertical) copy.ensure("alignment").set("vertical", vertical);
    if (needsWrap || vertical) copy.set("applyAlignment", 1);
    if (quote) copy.set("quotePrefix", 1);
    if (numberFormat) {
      copy.set("numFmtId", this.#formatId(numberFormat));
      copy.set("applyNumberFormat", 1);
    }
    const markup = copy.toString();
    const same = list.children.findIndex((other) => other.toString() === markup);
    if (same >= 0) return same;
    list.append(copy);
    list.set("count", list.children.length);
    this.formats[list.children.length - 1] = numberFormat ?? this.formats[style] ?? "General";
    return list.children.length - 1;
  }

  #formatId(code: string): number {
    if (code === "General") return 0;
    const list = this.#root().ensure("numFmts");
    const same = list.children.find(({ attributes }) => attributes.formatCode === code);
    if (same) return Number(same.attributes.numFmtId);
    // Conditional formats take ids too.
    const ids = this.#root()
      .findAll("numFmt")
      .map(({ attributes }) => Number(attributes.numFmtId) + 1);
    const id = Math.max(FIRST_CUSTOM_FORMAT, ...ids);
    list.append(list.create("numFmt", { numFmtId: id, formatCode: code }));
    list.set("count", list.children.length);
    return id;
  }

  #font(style: number): XmlElement | undefined {
    return this.#item("fonts", Number(this.#item("cellXfs", style)?.attributes.fontId));
  }

  #item(list: string, index: number): XmlElement | undefined {
    return this.#path ? this.file.xml(this.#path).child(list)?.children[index] : undefined;
  }

  #root(): XmlElement {
    const { file } = this;
    if (this.#path) return file.xml(this.#path);
    const root = XmlElement.parse(PLAIN_STYLES);
    root.set("xmlns", namespaceOf(file.xml(file.main)));
    this.#path = file.addPart({
      owner: file.main,
      name: "styles.xml",
      relation: "styles",
      contentType: "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml",
      root,
    }).path;
    return file.xml(this.#path);
  }
}
