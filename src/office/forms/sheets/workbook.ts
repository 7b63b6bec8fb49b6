import { readCell, sharedStrings } from "../../../sources/readers/xlsx/values.ts";
import { isOn, prefixed } from "../../../sources/readers/xml.ts";
import type { OfficePackage } from "../../package.ts";
import type { XmlElement } from "../../xml.ts";
import { Sheet } from "./sheet.ts";
import { Styles } from "./styles.ts";

export interface Workbook {
  file: OfficePackage;
  root: XmlElement;
  /** The hidden ones too. */
  sheets: Sheet[];
  styles: Styles;
  startsIn1904: boolean;
  /** What a cell shows. */
  text(cell: XmlElement | undefined): string;
}

export function openWorkbook(file: OfficePackage): Workbook {
  const root = file.xml(file.main);
  if (root.name !== "workbook") throw new Error("the archive holds no workbook");
  const relations = file.relations(file.main);
  const sheets = root.findAll("sheet").flatMap((element) => {
    const { name = "", state = "visible" } = element.attributes;
    const relation = relations.find(({ id }) => id === prefixed(element, "id"));
    if (!relation) throw new Error(`sheet ${name} is missing from the archive`);
    if (relation.type !== "worksheet") return [];
    return [new Sheet(name, relation.path, file.xml(relation.path), state === "visible")];
  });
  const styles = new Styles(file);
  const startsIn1904 = isOn(root.child("workbookPr")?.attributes.date1904);
  const strings = sharedStrings(file.text(file.related(file.main, "sharedStrings")[0]));
  const values = { strings, styles: styles.read, startsIn1904 };
  return { file, root, sheets, styles, startsIn1904, text: (cell) => (cell ? readCell(cell, values).text.trim() : "") };
}
