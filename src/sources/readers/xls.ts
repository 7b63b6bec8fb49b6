import type { Document } from "../document.ts";
import { readXlsx } from "./xlsx/index.ts";

/** An old Excel workbook is turned into a new one, so that one reader serves both. */
export async function readXls(bytes: Uint8Array): Promise<Document> {
  const { read, write } = await import("@e965/xlsx");
  const workbook = read(bytes, { cellNF: true, cellStyles: true });
  return readXlsx(write(workbook, { type: "buffer", bookType: "xlsx", cellStyles: true }));
}
