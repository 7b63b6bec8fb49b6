import { LIST_MARKER } from "../../sources/readers/plain.ts";
import { type Located, startOf } from "./located.ts";
import { rowUnit, type Unit, unitsOfText } from "./units.ts";

interface Line {
  text: string;
  start: number;
}

/** What Word puts on the clipboard for the bullets of inner lists. */
const INNER_BULLET = /^([ \t]*)[o§](?=\t\S)/gm;
const FIGURE = /\p{Sc}\s?\d|^\P{L}*\d\P{L}*$/u;
const YEAR = /^(?:19|20)\d\d(?:[/–-]\d{2,4})?$/;
const TAB_WIDTH = 4;

const linesIn = (file: string): Line[] =>
  Array.from(file.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g), ({ 1: text = "", index }) => ({ text, start: index }));

/** A tab that only indents a line, or follows its bullet, parts no cells. */
function hasCells({ text }: Line): boolean {
  return /\S *\t\s*\S/.test(text.replace(LIST_MARKER, ""));
}

/** Each run of two or more lines that tabs part into the same number of cells. */
function tablesIn(lines: readonly Line[]): Line[][] {
  const width = ({ text }: Line): number => text.split("\t").length;
  const runs: Line[][] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run?.[0] && width(run[0]) === width(line) && line.text.trim()) run.push(line);
    else runs.push([line]);
  }
  return runs.filter((run) => run.filter(hasCells).length > 1);
}

function cellsIn({ text, start }: Line): Located[] {
  let next = start;
  return text.split("\t").map((cell) => {
    const words = cell.trim();
    const first = next + cell.indexOf(words);
    next += cell.length + 1;
    return { text: words, offsets: Array.from({ length: words.length }, (_, at) => first + at) };
  });
}

/** A first row with figures in it is no header, and must be checked like any other. */
function rowsOf(table: readonly Line[]): Unit[] {
  return table.map(cellsIn).map((cells, at) => {
    if (at > 0) return rowUnit(cells);
    const hasFigures = cells.some(({ text }) => FIGURE.test(text) && !YEAR.test(text));
    return { ...rowUnit(cells), opens: hasFigures ? "row" : "header" };
  });
}

/** An item stands inside the last one that is indented less. */
function withDepths(units: readonly Unit[], file: string): Unit[] {
  let open: number[] = [];
  return units.map((unit) => {
    if (unit.kind !== "item" || unit.label) {
      open = [];
      return unit;
    }
    const lead = file.slice(file.lastIndexOf("\n", startOf(unit)) + 1, startOf(unit));
    const indent = lead.replaceAll("\t", " ".repeat(TAB_WIDTH)).search(/\S|$/);
    open = [...open.filter((each) => each < indent), indent];
    return open.length > 1 ? { ...unit, depth: open.length - 1 } : unit;
  });
}

/** Plain text as people paste it: with nested bullets, and with the tabbed rows that a spreadsheet or Word gives. */
export function unitsOfPlainText(file: string): Unit[] {
  const bulleted = file.replace(INNER_BULLET, "$1•");
  const tables = tablesIn(linesIn(bulleted));
  const prose = bulleted.split("");
  for (const { text, start } of tables.flat()) prose.fill(" ", start, start + text.length);
  const units = [...unitsOfText(prose.join("")), ...tables.flatMap(rowsOf)];
  return withDepths(
    units.toSorted((a, b) => startOf(a) - startOf(b)),
    file,
  );
}
