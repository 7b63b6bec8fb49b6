import type { Document } from "../../document.ts";
import { type Archive, readArchive } from "../archive.ts";
import type { Draft } from "../assemble.ts";
import { CellCount } from "../limits.ts";
import { mainEntry, relatedText, relationsOf } from "../office/relations.ts";
import { sheetParts } from "../tables/sheet.ts";
import { workbookOf } from "../tables/workbook.ts";
import { find, findAll, isOn, parseXml, prefixed } from "../xml.ts";
import { extrasOf } from "./extras.ts";
import { gridOf } from "./grid.ts";
import { sharedStrings, stylesIn } from "./values.ts";

const EXCEL = { what: "an Excel workbook", program: "Excel", extension: ".xlsx", old: ".xls" };

type Sheet = ReturnType<typeof gridOf> & { name: string; extras: Draft[] };

/** The visible sheets, as their cells are displayed. */
export const readSheets = (bytes: Uint8Array, count = new CellCount()): Promise<Sheet[]> =>
  readArchive(bytes, EXCEL, (archive) => sheetsIn(archive, count));

async function sheetsIn(archive: Archive, count: CellCount): Promise<Sheet[]> {
  const main = await mainEntry(archive);
  const root = find(parseXml(await archive.text(main)), "workbook");
  if (!root) throw new Error("the archive holds no workbook");
  const relations = await relationsOf(archive, main);
  const related = (type: string): Promise<string> => relatedText(archive, relations, type);
  const workbook = {
    strings: sharedStrings(await related("sharedStrings")),
    styles: stylesIn(await related("styles")),
    startsIn1904: isOn(find(root, "workbookPr")?.attributes.date1904),
  };
  const sheets: Sheet[] = [];
  for (const sheet of findAll(root, "sheet")) {
    const { name = "", state = "visible" } = sheet.attributes;
    if (state !== "visible") continue;
    const path = relations.find(({ id }) => id === prefixed(sheet, "id"))?.path ?? "";
    const grid = gridOf(await archive.text(path), workbook, count);
    sheets.push({ name, ...grid, extras: await extrasOf(archive, path, `sheet ${name}`, count) });
  }
  return sheets;
}

export async function readXlsx(bytes: Uint8Array): Promise<Document> {
  const count = new CellCount();
  return documentOfSheets(await readSheets(bytes, count), count);
}

export function documentOfSheets(read: readonly Sheet[], count: CellCount): Document {
  const sheets: Parameters<typeof workbookOf>[0] = [];
  const warnings: string[] = [];
  for (const { name, rows, uncomputed, extras } of read) {
    if (uncomputed) {
      warnings.push(
        `sheet ${name} has formulas with no saved value, the first in row ${uncomputed}; open it in Excel and save it again`,
      );
    }
    const parts = sheetParts(rows, (row) => `sheet ${name}, row ${row}`, count);
    sheets.push({ name, drafts: parts.drafts.concat(extras), warnings: parts.warnings });
  }
  return workbookOf(sheets, warnings);
}
