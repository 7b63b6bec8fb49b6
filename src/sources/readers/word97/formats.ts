// The character formats of a .doc file. The offsets and codes are those of Microsoft's [MS-DOC].
import type { Shift } from "../office/shift.ts";

export interface Format {
  isDeleted?: boolean;
  isStruck?: boolean;
  isStruckTwice?: boolean;
  isHidden?: boolean;
  shift?: Shift;
  /** In half points, upwards. */
  offset?: number;
  font?: string;
  /** What Insert Symbol put here. The text holds a bracket in its place. */
  sign?: { font: string; code: number };
}

/** `from` and `to` are offsets in the main stream. */
export type Run = { from: number; to: number; format: Format };

/** Where the file's header gives the offset and the length of each table. */
const TABLES = { styles: 0xa2, runPages: 0xfa, fonts: 0x112 };
const PROPERTIES = {
  deleted: 0x0800,
  struck: 0x0837,
  struckTwice: 0x2a53,
  hidden: 0x083c,
  script: 0x2a48,
  offset: 0x4845,
  font: 0x4a4f,
  sign: 0x6a09,
  style: 0x4a30,
};
/** By the top three bits of a property's code. With 0, the value starts with its own length. */
const VALUE_SIZES = [1, 1, 2, 4, 2, 2, 0, 3];
const SHIFTS: Shift[] = ["none", "raised", "lowered"];
const PAGE_SIZE = 512;
const FONT_NAME_OFFSET = 40;
const CHARACTER_STYLE = 2;

/** The runs of the document in the order of the file. `main` and `tables` are its two streams. */
export function runsIn(main: Buffer, tables: Buffer): Run[] {
  const table = (entry: number): Buffer =>
    tables.subarray(main.readUInt32LE(entry)).subarray(0, main.readUInt32LE(entry + 4));
  const fonts = fontNames(table(TABLES.fonts));
  const styles = characterStyles(table(TABLES.styles)).map((properties) => formatIn(properties, fonts, []));
  const pages = table(TABLES.runPages);
  const pageCount = Math.min(Math.floor((pages.length - 4) / 8), main.length / PAGE_SIZE);
  const runs: Run[] = [];
  for (let index = 0; index < pageCount; index++) {
    const page = main.subarray(pages.readUInt32LE((pageCount + 1 + index) * 4) * PAGE_SIZE);
    const runCount = page.readUInt8(PAGE_SIZE - 1);
    for (let run = 0; run < runCount; run++) {
      const at = page.readUInt8((runCount + 1) * 4 + run) * 2;
      const format = at === 0 ? {} : formatIn(page.subarray(at + 1, at + 1 + page.readUInt8(at)), fonts, styles);
      runs.push({ from: page.readUInt32LE(run * 4), to: page.readUInt32LE(run * 4 + 4), format });
    }
  }
  return runs;
}

function fontNames(table: Buffer): string[] {
  const names: string[] = [];
  for (let at = 4; at < table.length; at += table.readUInt8(at) + 1) {
    const name = table.toString("utf16le", at + FONT_NAME_OFFSET, at + 1 + table.readUInt8(at));
    names.push(name.split("\0")[0] ?? "");
  }
  return names;
}

/** The properties of each style, by its number. Those of other kinds of style are left empty. */
function characterStyles(table: Buffer): Buffer[] {
  if (table.length < 6) return [];
  const nameOffset = table.readUInt16LE(4);
  const styles: Buffer[] = [];
  for (let at = 2 + table.readUInt16LE(0); at + 2 <= table.length; at += 2 + table.readUInt16LE(at)) {
    const style = table.subarray(at + 2, at + 2 + table.readUInt16LE(at));
    const isForCharacters = style.length > nameOffset + 2 && (style.readUInt16LE(2) & 0xf) === CHARACTER_STYLE;
    // The name stands between its length and a closing zero, and the properties follow their own length.
    styles.push(style.subarray(isForCharacters ? nameOffset + 2 * style.readUInt16LE(nameOffset) + 6 : style.length));
  }
  return styles;
}

function formatIn(properties: Buffer, fonts: readonly string[], styles: readonly Format[]): Format {
  const format: Format = {};
  let at = 0;
  while (at + 2 < properties.length) {
    const code = properties.readUInt16LE(at);
    const size = VALUE_SIZES[code >> 13] || properties.readUInt8(at + 2) + 1;
    const value = properties.subarray(at + 2, at + 2 + size);
    if (value.length < size) break;
    const isOn = (value.readUInt8(0) & 1) === 1;
    if (code === PROPERTIES.deleted) format.isDeleted = isOn;
    else if (code === PROPERTIES.struck) format.isStruck = isOn;
    else if (code === PROPERTIES.struckTwice) format.isStruckTwice = isOn;
    else if (code === PROPERTIES.hidden) format.isHidden = isOn;
    else if (code === PROPERTIES.script) format.shift = SHIFTS[value.readUInt8(0)] ?? "none";
    else if (code === PROPERTIES.offset) format.offset = value.readInt16LE(0);
    else if (code === PROPERTIES.font) format.font = fonts[value.readUInt16LE(0)] ?? "";
    else if (code === PROPERTIES.style) Object.assign(format, styles[value.readUInt16LE(0)]);
    else if (code === PROPERTIES.sign)
      format.sign = { font: fonts[value.readUInt16LE(0)] ?? "", code: value.readUInt16LE(2) };
    at += 2 + size;
  }
  return format;
}
