import { parseRange, type Range } from "./ranges.ts";
import type { Sheet } from "./sheet.ts";
import type { Workbook } from "./workbook.ts";

export type Reference = { sheet: Sheet; range: Range };

const SHEET = String.raw`(?:'(?<quoted>(?:[^']|'')+)'|(?<plain>[\p{L}\p{N}_.:]+))!`;
const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const RANGE = String.raw`${CELL}(?::${CELL})?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+`;
const WORD = String.raw`[\p{L}\p{N}_.\\]`;
const TOKEN = new RegExp(`(?:${SHEET})?(?:(?<range>${RANGE})(?!${WORD}|\\()|(?<word>${WORD}+)(?<call>\\()?)`, "giu");
const TEXT_LITERAL = /"[^"]*"/g;
const COMPUTED_REFERENCE = /\b(?:INDIRECT|OFFSET)\(|\[/i;
const MOST_NESTED_NAMES = 3;

/** What a name stands for: the sheet's own name before the workbook's. */
export function definedName({ root }: Workbook, sheet: Sheet, name: string): string | undefined {
  const sheetId = String(root.findAll("sheet").findIndex(({ attributes }) => attributes.name === sheet.name));
  const named = root
    .child("definedNames")
    ?.children.filter(({ attributes }) => attributes.name?.toLowerCase() === name.toLowerCase());
  const inScope = (id: string | undefined) => named?.find(({ attributes }) => attributes.localSheetId === id);
  return (inScope(sheetId) ?? inScope(undefined))?.text;
}

/** The cells that a formula on `home` reads, or nothing if only running it would tell. */
export function referencesIn(workbook: Workbook, home: Sheet, formula: string, depth = 0): Reference[] | undefined {
  const code = formula.replace(TEXT_LITERAL, "");
  if (COMPUTED_REFERENCE.test(code) || depth > MOST_NESTED_NAMES) return undefined;
  const references: Reference[] = [];
  for (const { groups = {} } of code.matchAll(TOKEN)) {
    const sheetName = (groups.quoted?.replaceAll("''", "'") ?? groups.plain ?? home.name).toLowerCase();
    const sheet = workbook.sheets.find(({ name }) => name.toLowerCase() === sheetName);
    if (!sheet) return undefined;
    if (groups.range) references.push({ sheet, range: parseRange(groups.range) });
    const meaning = groups.word && !groups.call ? definedName(workbook, sheet, groups.word) : undefined;
    if (!meaning) continue;
    const inner = referencesIn(workbook, sheet, meaning, depth + 1);
    if (!inner) return undefined;
    references.push(...inner);
  }
  return references;
}
