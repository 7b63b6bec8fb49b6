import type { CellPointer, ChartRequest } from "../chart-request.ts";
import { type Block, isHeading, type Placed } from "./draft.ts";
import { opensTable, tableAround } from "./tree.ts";

interface Cell {
  id?: string | undefined;
  text: string;
}

/** A block of a draft or of an article. */
interface Holder<C> extends Placed {
  chart?: ChartRequest | undefined;
  sentences: { cells?: C[] | undefined }[];
}

/** The table that a chart draws. `labels` and `values` are places in a row, and `without` are places in `rows`. */
export interface ChartedTable<C> {
  header: C[];
  rows: C[][];
  labels: number;
  values: number[];
  without: number[];
}

const evenName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}\p{Sc}%]/gu, "");

/** The pointer's place among some cells, or -1. A model may leave out the unit that a header has in brackets. */
function placeAmong(cells: readonly (Cell | undefined)[], { name, id }: CellPointer, trustsIds: boolean): number {
  const own = trustsIds && id ? cells.findIndex((cell) => cell?.id === id) : -1;
  const wanted = evenName(name);
  if (!wanted || evenName(cells[own]?.text ?? "") === wanted) return own;
  const named = cells.findIndex((cell) => evenName(cell?.text ?? "") === wanted);
  if (named >= 0) return named;
  return own >= 0 ? own : cells.findIndex((cell) => evenName(cell?.text.replace(/\(.*\)$/, "") ?? "") === wanted);
}

function columnsIn<C extends Cell>([header = [], ...rows]: C[][], chart: ChartRequest): ChartedTable<C> | undefined {
  // An edit hands ids on column by column, so they mislead once a column has come or gone.
  const trustsIds = chart.width === header.length;
  const labels = chart.labels ? Math.max(0, placeAmong(header, chart.labels, trustsIds)) : 0;
  const places = new Set(chart.values.map((pointer) => placeAmong(header, pointer, trustsIds)));
  const values = [...places].filter((place) => place >= 0 && place !== labels);
  const names = rows.map((row) => row[labels]);
  const without = chart.without.map((pointer) => placeAmong(names, pointer, true)).filter((place) => place >= 0);
  return values.length > 0 ? { header, rows, labels, values, without } : undefined;
}

/** A chart's own table, wherever that has moved, or else the nearest in its section that has its columns. */
export function chartedTable<C extends Cell>(blocks: readonly Holder<C>[], at: number): ChartedTable<C> | undefined {
  const chart = blocks[at]?.chart;
  if (!chart) return undefined;
  const ids = new Set(chart.values.flatMap(({ id }) => id || []));
  const tables = blocks.flatMap((_, start) => {
    if (!opensTable(blocks, start)) return [];
    const cells = tableAround(blocks, start).map(({ sentences }) => sentences[0]?.cells ?? []);
    const between = start < at ? blocks.slice(start + cells.length, at) : blocks.slice(at + 1, start);
    if (cells[0]?.some(({ id = "" }) => ids.has(id))) return { cells, distance: -1 };
    return between.some(isHeading) ? [] : { cells, distance: between.length };
  });
  const [nearest] = tables
    .sort((a, b) => a.distance - b.distance)
    .flatMap(({ cells }) => columnsIn(cells, chart) ?? []);
  return nearest;
}

const pointerTo = (cell: Cell | undefined): CellPointer => ({ name: cell?.text ?? "", id: cell?.id });

/** Points each chart at its table's cells as they now stand. One that has no table goes, but a person's words stay. */
export const withChartsTied = (blocks: readonly Block[]): Block[] =>
  blocks.flatMap((block, at): Block[] => {
    if (block.kind !== "chart") return [block];
    const { chart, ...place } = block;
    const table = chartedTable(blocks, at);
    if (!chart || !table)
      return block.sentences.some(({ pinned }) => pinned === "edit") ? [{ ...place, kind: "paragraph" }] : [];
    const { header, rows, labels, values, without } = table;
    const tied: ChartRequest = {
      type: chart.type,
      labels: pointerTo(header[labels]),
      values: values.map((column) => pointerTo(header[column])),
      without: without.map((row) => pointerTo(rows[row]?.[labels])),
      width: header.length,
    };
    return [{ ...place, chart: tied }];
  });
