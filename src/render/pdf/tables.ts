import { isWideTable, type Section } from "../layout.ts";
import { type Line, type LineWriter, lineText } from "./lines.ts";

/** In characters. A longer word is broken, so that it doesn't take the room of the other columns. */
const LONGEST_WORD = 24;
/** In characters. A longer cell asks for no more room than this. */
const LONGEST_LINE = 60;
/** In characters. A row with a longer cell may run over a page's end, since it may not fit on any page. */
const LONGEST_UNBROKEN = 300;

/** Typst measures a column's `words`, which must fit, and its `line`, which should. */
interface Column {
  figures: boolean;
  cited: boolean;
  words: string[];
  line: string;
}

export interface PdfTable {
  kind: "table";
  wide: boolean;
  rtl: boolean;
  columns: Column[];
  /** The first is the header. Each has a cell for every column. */
  rows: { cells: Line[]; breakable: boolean }[];
}

const longestFirst = (texts: readonly string[], most: number): string[] =>
  [...new Set(texts)].sort((a, b) => b.length - a.length).map((text) => [...text].slice(0, most).join(""));

function columnOf(cells: readonly Line[], figures: boolean): Column {
  const texts = cells.map(lineText);
  const words = texts.flatMap((text) => text.split(" "));
  return {
    figures,
    cited: cells.some(({ sentences }) => sentences.some(({ mark }) => mark)),
    // The word with the most letters is not always the widest.
    words: longestFirst(words, LONGEST_WORD).slice(0, 5),
    // A header may wrap.
    line: longestFirst(texts.slice(1), LONGEST_LINE)[0] ?? "",
  };
}

export function pdfTable(section: Extract<Section, { kind: "table" }>, { line }: LineWriter): PdfTable {
  const length = section.rows.reduce((most, row) => Math.max(most, row.length), 1);
  const rows = section.rows.map((row) => Array.from({ length }, (_, at) => line(row.slice(at, at + 1))));
  const cellsIn = (column: number): Line[] => rows.flatMap((cells) => cells[column] ?? []);
  return {
    kind: "table",
    wide: isWideTable(section),
    rtl: rows[0]?.find(({ rtl }) => rtl !== null)?.rtl ?? false,
    columns: Array.from({ length }, (_, at) => columnOf(cellsIn(at), section.figures[at] ?? false)),
    rows: rows.map((cells) => ({ cells, breakable: cells.some((cell) => lineText(cell).length > LONGEST_UNBROKEN) })),
  };
}
