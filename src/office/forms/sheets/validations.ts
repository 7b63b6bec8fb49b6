import { contains, parseRange, type Range } from "./ranges.ts";
import { definedName, type Reference, referencesIn } from "./references.ts";
import type { Sheet } from "./sheet.ts";
import type { Workbook } from "./workbook.ts";

/** `choices` is empty where the rule is no list, or one that only Excel can work out. */
export type Validation = { ranges: Range[]; choices: string[] };

const TABLE_COLUMN = /^(?:INDIRECT\(")?([^[\]"(]+)\[([^[\]]+)\](?:"\))?$/i;

/** The classic ones, and those of the x14 extension, which keeps its formula and its range in child elements. */
export function validationsIn(workbook: Workbook, sheet: Sheet): Validation[] {
  return sheet.root.findAll("dataValidation").map((rule) => {
    const cells = rule.attributes.sqref ?? rule.child("sqref")?.text ?? "";
    const formula = rule.child("formula1");
    const source = (formula?.child("f") ?? formula)?.text.trim().replace(/^=/, "") ?? "";
    const choices = rule.attributes.type === "list" ? listItems(workbook, sheet, source) : [];
    return {
      ranges: cells.match(/\S+/g)?.map((range) => parseRange(range)) ?? [],
      choices: [...new Set(choices.filter(Boolean))],
    };
  });
}

function listItems(workbook: Workbook, home: Sheet, source: string): string[] {
  if (source.startsWith('"')) {
    const items = source.slice(1, -1).replaceAll('"&"', "").replaceAll('""', '"');
    return items.split(",").map((item) => item.trim());
  }
  const list = listRange(workbook, home, definedName(workbook, home, source) ?? source);
  const cells = list?.sheet.cells().filter((cell) => contains(list.range, cell)) ?? [];
  return cells.map(({ element }) => workbook.text(element));
}

function listRange(workbook: Workbook, home: Sheet, formula: string): Reference | undefined {
  const [, table, column] = TABLE_COLUMN.exec(formula) ?? [];
  if (table && column) return tableColumn(workbook, table, column);
  const callsFunction = formula.replace(/'[^']*'/g, "").includes("(");
  return callsFunction ? undefined : referencesIn(workbook, home, formula)?.[0];
}

function tableColumn({ file, sheets }: Workbook, name: string, columnName: string): Reference | undefined {
  for (const sheet of sheets) {
    const tables = file.related(sheet.path, "table").map((path) => file.xml(path));
    const table = tables.find(({ attributes }) => attributes.displayName === name);
    const index = table?.findAll("tableColumn").findIndex(({ attributes }) => attributes.name === columnName) ?? -1;
    if (!table || index < 0) continue;
    const { ref, headerRowCount = "1", totalsRowCount = "0" } = table.attributes;
    const { top, left, bottom } = parseRange(ref);
    const range = {
      top: top + Number(headerRowCount),
      left: left + index,
      bottom: bottom - Number(totalsRowCount),
      right: left + index,
    };
    return { sheet, range };
  }
  return undefined;
}
