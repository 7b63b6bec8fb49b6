import { cellFigure } from "../../text/cell-figures.ts";
import type { Unit } from "./units.ts";

// A reader gives a chart as a line with its titles, and then a table of its values.

/** "Chart", or "Chart: " and its titles, directly above its table. */
export const isChartTitle = (units: readonly Unit[], at: number): boolean =>
  units[at]?.kind === "paragraph" && /^Chart(?:: |$)/.test(units[at].text) && units[at + 1]?.opens === "header";

/** The word "Chart", its title and each axis's title. Read as one line, their capitals would pass for names. */
export const chartTitleSpans = (text: string): { start: number; end: number }[] =>
  Array.from(text.matchAll(/^Chart:|\S.*?(?:;(?= )|$)/g), ({ 0: title, index }) => ({
    start: index,
    end: index + title.length,
  }));

interface Table {
  isChart: boolean;
  /** The header first. */
  units: Unit[];
}

function tablesIn(units: readonly Unit[]): Table[] {
  const tables: Table[] = [];
  for (const [at, unit] of units.entries()) {
    if (unit.opens) tables.push({ isChart: isChartTitle(units, at - 1), units: [unit] });
    else if (unit.cells) tables.at(-1)?.units.push(unit);
  }
  return tables;
}

const cellsIn = ({ text, cells = [] }: Unit): string[] =>
  cells.map(({ start, end }) => text.slice(start, end).replace(/†$/, ""));

/** A chart's values are plain numbers, and a table's may have a decimal comma. */
const isSameFigure = (plotted: string, written: string): boolean =>
  [undefined, "de"].some((language) => cellFigure(written, language)?.value === Number(plotted));

function repeats(chart: Table, table: Table): boolean {
  const [names = [], ...plotted] = chart.units.map(cellsIn);
  const [header = [], ...rows] = table.units.map(cellsIn);
  const isInTable = (category: string, series: string, value: string): boolean =>
    rows.some((row) => row.includes(category) && isSameFigure(value, row[header.indexOf(series)] ?? ""));
  return plotted.every(([category = "", ...values]) =>
    values.every((value, at) => value === "" || isInTable(category, names[at + 1] ?? "", value)),
  );
}

/**
 * The rows of each chart that only draws a table of the same document: each of its values stands there, under the same
 * names. They are checked in that table, which has their citations.
 */
export function rowsOfRepeatingCharts(units: readonly Unit[]): Set<Unit> {
  const tables = tablesIn(units);
  const own = tables.filter(({ isChart }) => !isChart);
  const repeating = tables.filter((chart) => chart.isChart && own.some((table) => repeats(chart, table)));
  return new Set(repeating.flatMap((chart) => chart.units));
}
