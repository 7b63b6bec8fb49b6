import type { CellState } from "../../table-result.ts";
import type { CellStyle } from "./xlsx-styles.ts";

export const HEADER_STYLE: CellStyle = { bold: true, color: "FFFFFF", fill: "27445F" };

export const LINK_STYLE: CellStyle = { color: "27587F", underline: true };

/** Each state has its words too, so none depends on its colour. */
export const STATE_STYLES: Record<CellState, CellStyle> = {
  answered: {},
  not_stated: { italic: true, color: "5F5A52", fill: "F2F2F2" },
  unreadable: { italic: true, color: "7A4A00", fill: "FFF0CC" },
  failed: { italic: true, bold: true, color: "9C1C0E", fill: "FBE0DC" },
  pending: { italic: true, color: "27587F", fill: "E1ECF6" },
};
