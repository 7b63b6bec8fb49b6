import type { Document, Part } from "../../document.ts";
import { type Archive, readArchive } from "../archive.ts";
import { assemble } from "../assemble.ts";
import { CellCount } from "../limits.ts";
import { mainEntry, relationsOf } from "../relations.ts";
import { sheetParts } from "../sheet.ts";
import { find, findAll, isOn, parseXml, prefixed } from "../xml.ts";
import { gridOf } from "./grid.ts";
import { numberFormats, sharedStrings } from "./values.ts";

const EXCEL = { what: "an Excel workbook", program: "Excel", extension: ".xlsx", old: ".xls" };

type Sheet = ReturnType<typeof gridOf> & { name: string };

/** The visible sheets, as their cells are displayed. */
export const readSheets = (bytes: Uint8Array, count = new CellCount()): Promise<Sheet[]> =>
  readArchive(bytes, EXCEL, (archive) => sheetsIn(archive, count));

async function sheetsIn(archive: Archive, count: CellCount): Promise<Sheet[]> {
  const main = await mainEntry(archive);
  const root = find(parseXml(await archive.text(main)), "workbook");
  if (!root) throw new Error("the archive holds no workbook");
  const relations = await relationsOf(archive, main);
  const related = async (wanted: string): Promise<string> => {
    const path = relations.find(({ type }) => type === wanted)?.path;
    return path && archive.has(path) ? archive.text(path) : "";
  };
  const workbook = {
    strings: sharedStrings(await related("sharedStrings")),
    formats: numberFormats(await related("styles")),
    startsIn1904: isOn(find(root, "workbookPr")?.attributes.date1904),
  };
  const sheets: Sheet[] = [];
  for (const sheet of findAll(root, "sheet")) {
    const { name = "", state = "visible" } = sheet.attributes;
    if (state !== "visible") continue;
    const path = relations.find(({ id }) => id === prefixed(sheet, "id"))?.path ?? "";
    sheets.push({ name, ...gridOf(await archive.text(path), workbook, count) });
  }
  return sheets;
}

export async function readXlsx(bytes: Uint8Array): Promise<Document> {
  const count = new CellCount();
  const sheets: Part[][] = [];
  const warnings: string[] = [];
  for (const { name, rows, uncomputed } of await readSheets(bytes, count)) {
    if (uncomputed) {
      warnings.push(
        `sheet ${name} has formulas with no saved value, the first in row ${uncomputed}; open it in Excel and save it again`,
      );
    }
    const parts = sheetParts(rows, (row) => `sheet ${name}, row ${row}`, count);
    if (parts.length > 0) sheets.push([{ kind: "heading", level: 1, text: name, place: `sheet ${name}` }, ...parts]);
  }
  // A sheet's name is no title for the workbook. It heads its rows only where there are others to tell them from.
  if (sheets.length > 1) return { ...assemble(sheets.flat(), { warnings }), title: null };
  return assemble(sheets.flat().slice(1), { warnings });
}
