import { escapeXml, XML_MAIN } from "./xml.ts";

/** How a cell looks. Colours are RRGGBB. */
export interface CellStyle {
  color?: string;
  fill?: string;
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  align?: "left" | "right";
  /** A number format, in Excel's notation. */
  format?: string | undefined;
  /** Keeps a text that starts like a formula a text, even when someone edits the cell. */
  quotePrefix?: boolean;
}

/** Gives each distinct item a number, in the order in which it is first met. */
export function numbered(...first: string[]): { numberFor(item: string): number; items(): string[] } {
  const numbers = new Map(first.map((item, at) => [item, at]));
  return {
    numberFor(item) {
      const number = numbers.get(item) ?? numbers.size;
      numbers.set(item, number);
      return number;
    },
    items: () => [...numbers.keys()],
  };
}

/** Lower ids are Excel's own formats. */
const FIRST_FORMAT = 164;

const BORDERS = [
  "<border><left/><right/><top/><bottom/><diagonal/></border>",
  '<border><left/><right/><top/><bottom style="thin"><color rgb="FFD9D9D9"/></bottom><diagonal/></border>',
];

function fontXml({ bold, italic, underline, color = "000000" }: CellStyle): string {
  const switches = [bold && "<b/>", italic && "<i/>", underline && "<u/>"].filter(Boolean).join("");
  return `<font>${switches}<sz val="11"/><color rgb="FF${color}"/><name val="Calibri"/><family val="2"/></font>`;
}

const listXml = (name: string, items: readonly string[]): string =>
  items.length > 0 ? `<${name} count="${items.length}">${items.join("")}</${name}>` : "";

/** Gathers the styles of a workbook's cells. Every cell wraps, and stands at the top of its row. */
export function styleSheet(): { numberFor(style: CellStyle): number; xml(): string } {
  const formats = numbered();
  const fonts = numbered(fontXml({}));
  // Excel reserves the first two.
  const fills = numbered(...["none", "gray125"].map((type) => `<fill><patternFill patternType="${type}"/></fill>`));
  const plain = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>';
  const cells = numbered(plain);

  function numberFor(style: CellStyle): number {
    const solid = `<fill><patternFill patternType="solid"><fgColor rgb="FF${style.fill}"/></patternFill></fill>`;
    const format = style.format ? FIRST_FORMAT + formats.numberFor(style.format) : 0;
    const ids = `numFmtId="${format}" fontId="${fonts.numberFor(fontXml(style))}" fillId="${style.fill ? fills.numberFor(solid) : 0}" borderId="1" xfId="0"`;
    const applied = 'applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"';
    const side = style.align === "right" ? 'horizontal="right"' : 'horizontal="left" indent="1"';
    const alignment = `<alignment ${side} vertical="top" wrapText="1"/>`;
    return cells.numberFor(`<xf ${ids}${style.quotePrefix ? ' quotePrefix="1"' : ""} ${applied}>${alignment}</xf>`);
  }

  function xml(): string {
    const codes = formats
      .items()
      .map((code, at) => `<numFmt numFmtId="${FIRST_FORMAT + at}" formatCode="${escapeXml(code)}"/>`);
    const lists = [
      listXml("numFmts", codes),
      listXml("fonts", fonts.items()),
      listXml("fills", fills.items()),
      listXml("borders", BORDERS),
      listXml("cellStyleXfs", [plain]),
      listXml("cellXfs", cells.items()),
      listXml("cellStyles", ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    ];
    return `<styleSheet xmlns="${XML_MAIN}">${lists.join("")}</styleSheet>`;
  }
  return { numberFor, xml };
}
