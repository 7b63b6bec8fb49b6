import { shortNames, withoutFolders } from "../../sources/names.ts";
import { type CellState, STATE_LABELS } from "../../table-result.ts";
import { citedLocation } from "../absence.ts";
import type { PublishedSentence } from "../article.ts";
import { VERDICTS } from "../words.ts";
import { HEADER_STYLE, LINK_STYLE, STATE_STYLES } from "./looks.ts";
import type { SheetCell, SheetTable } from "./tables.ts";
import { columnLetters, sheetPrefix, type XlsxCell, type XlsxSheet } from "./xlsx.ts";

export const EVIDENCE_SHEET = "Evidence";

const COLUMNS = [
  { name: "Row", width: 22 },
  { name: "Column", width: 18 },
  { name: "Cell", width: 22 },
  { name: "Quotation", width: 56 },
  { name: "Source", width: 20 },
  { name: "Place", width: 20 },
  { name: "Check", width: 30 },
  { name: "Table", width: 9 },
];

/** A table with the name of its sheet. */
export type NamedTable = SheetTable & { name: string };

export interface EvidenceSheet {
  sheet: XlsxSheet;
  /** The numbers of each cell's lines. */
  lines: Map<SheetCell, number[]>;
}

/** A link that selects these lines, which follow each other. */
export const linkToLines = (lines: readonly number[]): string | undefined =>
  lines.length > 0
    ? `${sheetPrefix(EVIDENCE_SHEET)}A${lines[0]}:${columnLetters(COLUMNS.length - 1)}${lines.at(-1)}`
    : undefined;

/** Sorting a table moves its rows, so a link back looks its row up by the number in the column after the table's last. */
function linkBack({ name, header }: NamedTable, row: number, column: number): XlsxCell {
  const numbers = columnLetters(header.length);
  const target = `#${sheetPrefix(name)}${columnLetters(column)}`.replaceAll('"', '""');
  const found = `MATCH(${row + 1},${sheetPrefix(name)}$${numbers}:$${numbers},0)`;
  return { value: "Back", style: LINK_STYLE, formula: `IFERROR(HYPERLINK("${target}"&${found},"Back"),"")` };
}

/** The verdict, with the reason for whatever is not plainly supported, and the working of a figure. */
function checkText({ verdict, reason, calculation, edited }: PublishedSentence, state: CellState): string {
  const name = state === "unreadable" || state === "pending" ? STATE_LABELS[state] : VERDICTS[verdict].name;
  const needsReason = reason !== "" && (state !== "answered" || verdict !== "supported");
  const parts = [
    needsReason ? `${name}: ${withoutFolders(reason)}` : name,
    calculation?.working.replaceAll("`", ""),
    edited && "A person's own edit.",
  ];
  return parts.filter(Boolean).join("\n");
}

const hasEntry = ({ answer, evidence }: PublishedSentence, state: CellState): boolean =>
  evidence.length > 0 || state !== "answered" || answer !== undefined;

const plain = (value: string): XlsxCell => ({ value, style: {} });

/** A line for each quotation behind each cell, in the tables' order. Undefined where no cell has anything to show. */
export function evidenceSheet(tables: readonly NamedTable[]): EvidenceSheet | undefined {
  const cited = tables.flatMap(({ rows }) => rows.flat()).flatMap(({ sentence }) => sentence?.evidence ?? []);
  const fileName = shortNames(cited.map(({ source }) => source));
  const rows: XlsxCell[][] = [COLUMNS.map(({ name }) => ({ value: name, style: HEADER_STYLE }))];
  const lines: EvidenceSheet["lines"] = new Map();

  /** Each quotation with its source and place. A cell that has none still gets a line. */
  function quotations({ evidence }: PublishedSentence): string[][] {
    if (evidence.length === 0) return [["", "", ""]];
    return evidence.map((each) => [each.quote, fileName(each.source), citedLocation(each)]);
  }

  function addRow(table: NamedTable, cells: readonly SheetCell[], row: number): void {
    const rowName = [tables.length > 1 && table.name, cells[0]?.text].filter(Boolean).join(": ");
    for (const [column, cell] of cells.entries()) {
      const { sentence, state, text } = cell;
      if (!sentence || !hasEntry(sentence, state)) continue;
      const own = quotations(sentence).map((quotation, at) => [
        plain(rowName),
        plain(table.header[column] ?? ""),
        { value: text, style: STATE_STYLES[state] },
        ...quotation.map(plain),
        plain(at === 0 ? checkText(sentence, state) : ""),
        linkBack(table, row, column),
      ]);
      lines.set(
        cell,
        own.map((_, at) => rows.length + at + 1),
      );
      rows.push(...own);
    }
  }
  for (const table of tables) for (const [row, cells] of table.rows.entries()) addRow(table, cells, row);
  if (lines.size === 0) return undefined;
  // It has no filter, since sorting it would lead the tables' links astray.
  return { sheet: { name: EVIDENCE_SHEET, widths: COLUMNS.map(({ width }) => width), rows, hasFilter: false }, lines };
}
