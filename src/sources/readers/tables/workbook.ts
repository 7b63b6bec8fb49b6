import type { Document } from "../../document.ts";
import { assemble, type Draft } from "../assemble.ts";
import type { SheetParts } from "./sheet.ts";

/** A sheet's name is no title for the workbook. It heads its rows only where there are others to tell them from. */
export function workbookOf(all: ({ name: string } & SheetParts)[], ofTheFile: string[]): Document {
  const warnings = [...ofTheFile, ...all.flatMap((sheet) => sheet.warnings)];
  const sheets = all.filter(({ drafts }) => drafts.length > 0);
  if (sheets.length < 2) return assemble(sheets[0]?.drafts ?? [], { warnings });
  const headed = sheets.flatMap(({ name, drafts }): Draft[] => [
    { kind: "heading", level: 1, text: name, place: `sheet ${name}` },
    ...drafts,
  ]);
  return { ...assemble(headed, { warnings }), title: null };
}
