import { oneLine } from "../../text/lines.ts";
import type { Setting } from "../article.ts";
import { legible } from "../layout.ts";
import { shownLength, storedValue } from "./cell-values.ts";
import { EVIDENCE_SHEET, type EvidenceSheet, evidenceSheet, linkToLines, type NamedTable } from "./evidence.ts";
import { HEADER_STYLE, LINK_STYLE, STATE_STYLES } from "./looks.ts";
import type { SheetCell, SheetTable } from "./tables.ts";
import { EXCEL_LIMITS, writeXlsx, type XlsxCell, type XlsxSheet } from "./xlsx.ts";

/** In characters. `margin` is for a cell's indent and the filter's button. */
const WIDTH = { least: 10, most: 38, header: 14, margin: 4 };

/** Excel keeps the name "History" for itself. */
const RESERVED_NAMES = [EVIDENCE_SHEET, "History"];

/** Names each sheet after its table's heading, as far as Excel allows. */
function withNames(tables: readonly SheetTable[]): NamedTable[] {
  const taken = new Set(RESERVED_NAMES.map((name) => name.toLowerCase()));
  return tables.map((table) => {
    const title = oneLine(table.title.replace(/[\\/?*[\]:#!]/g, " "));
    const fitted = (ending: string): string => {
      const room = EXCEL_LIMITS.nameLength - ending.length;
      const start = title.length > room ? title.slice(0, room + 1).replace(/ \S*$|.$/, "") : title;
      return (legible(start).replace(/^['\s]+|['\s]+$/g, "") || "Table") + ending;
    };
    let name = fitted("");
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = fitted(` ${count}`);
    taken.add(name.toLowerCase());
    return { ...table, name };
  });
}

const isFigure = ({ typed }: SheetCell): boolean => typed.kind === "number" || typed.kind === "date";

/** Wide enough for each figure, which can't wrap, and for most of the texts. */
function columnWidth(name: string, cells: readonly SheetCell[]): number {
  const lengths = cells.map(shownLength).sort((a, b) => a - b);
  const usual = Math.min(lengths[Math.floor(0.8 * lengths.length)] ?? 0, WIDTH.most);
  const figures = cells.filter(isFigure).reduce((most, cell) => Math.max(most, shownLength(cell)), 0);
  return Math.max(WIDTH.least, usual, figures, Math.min(name.length, WIDTH.header)) + WIDTH.margin;
}

/** A column of figures is set flush right, with its header and whatever else stands in it. */
function alignmentOf(cells: readonly SheetCell[]): "left" | "right" {
  const answered = cells.filter(({ state, text }) => state === "answered" && text !== "");
  const figures = answered.filter(isFigure);
  return figures.length > answered.length / 2 ? "right" : "left";
}

/** LibreOffice never wraps a text that is a link, and would cut a long one off. */
const canBeLink = (cell: SheetCell, width: number): boolean =>
  isFigure(cell) || (cell.text.length <= width - WIDTH.margin && !cell.text.includes("\n"));

function tableSheet({ name, header, rows }: NamedTable, lines: EvidenceSheet["lines"] = new Map()): XlsxSheet {
  const byColumn = header.map((_, column) => rows.flatMap((row) => row[column] ?? []));
  const alignments = byColumn.map((cells, column) => (column > 0 ? alignmentOf(cells) : "left"));
  const widths = byColumn.map((cells, column) => columnWidth(header[column] ?? "", cells));
  const linkTo = (cells: readonly SheetCell[]): string | undefined =>
    linkToLines(cells.flatMap((cell) => lines.get(cell) ?? []));
  const cited = rows.flat().filter((cell) => lines.has(cell)).length;
  // Past Excel's limit, only each row's own link is left.
  const linksCells = cited + rows.length <= EXCEL_LIMITS.links;

  function valueCell(cell: SheetCell, column: number): XlsxCell {
    const { value, format } = storedValue(cell);
    const link = linksCells && canBeLink(cell, widths[column] ?? 0) ? linkTo([cell]) : undefined;
    return { value, style: { ...STATE_STYLES[cell.state], align: alignments[column], format }, link };
  }
  /** It shows a word, but holds the row's number, by which the evidence's links find their way back. */
  function evidenceCell(row: readonly SheetCell[], at: number): XlsxCell {
    const link = linkTo(row);
    return link ? { value: at + 1, style: { ...LINK_STYLE, format: '"View"' }, link } : { value: "", style: {} };
  }
  const headerCell = (value: string, column: number): XlsxCell => ({
    value,
    style: { ...HEADER_STYLE, align: alignments[column] },
  });

  if (cited === 0)
    return { name, widths, rows: [header.map(headerCell), ...rows.map((row) => row.map(valueCell))], hasFilter: true };
  const body = rows.map((row, at) => [...row.map(valueCell), evidenceCell(row, at)]);
  return {
    name,
    widths: [...widths, columnWidth(EVIDENCE_SHEET, [])],
    rows: [[...header, EVIDENCE_SHEET].map(headerCell), ...body],
    hasFilter: true,
  };
}

/** A sheet for each table, and then one of their evidence, unless the citations are "none". */
export function renderWorkbook(tables: readonly SheetTable[], { citations }: Setting = {}): Buffer {
  const named = withNames(tables);
  const evidence = citations === "none" ? undefined : evidenceSheet(named);
  const sheets = named.map((table) => tableSheet(table, evidence?.lines));
  return writeXlsx(evidence ? [...sheets, evidence.sheet] : sheets);
}
