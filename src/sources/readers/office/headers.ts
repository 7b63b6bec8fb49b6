import { listed } from "../../../text/lines.ts";
import type { Block, Draft } from "../assemble.ts";
import type { CellCount } from "../limits.ts";
import { type FlowRow, flowTable } from "../tables/index.ts";

/** A figure, a date, a tick or a box. */
const isValue = (cell: string): boolean => /\d|^\P{L}+$|ticked\]$/u.test(cell);

/**
 * Marks a table as unsure where its first row was taken for column names on no evidence: the format doesn't set that
 * row apart, and no column has a name over values.
 */
export function withHeaderDoubt<Each extends Block>(blocks: Each[], isSetApart: boolean): Each[] {
  const first = blocks.find(({ table }) => table);
  const [names, ...tiers] = first?.table?.header ?? [];
  if (isSetApart || !first || !names || tiers.length > 0 || names[0] === "") return blocks;
  const rows = blocks.flatMap(({ cells }) => (cells ? [cells] : []));
  const headsValues = (name: string, column: number): boolean =>
    !isValue(name) && rows.filter((cells) => isValue(cells[column] ?? "")).length >= rows.length / 2;
  if (!names.some(headsValues)) first.unsure = true;
  return blocks;
}

/** A word processor's table. `isStyled` says that its first row has a look of its own. */
export function wordProcessorTable(rows: readonly FlowRow[], count: CellCount, isStyled = false): Block[] {
  const first = rows.find(({ cells }) => cells.length > 1);
  return withHeaderDoubt(flowTable(rows, count), Boolean(isStyled || !first || first.isHeader || first.isBold));
}

/** The warning for the tables that `withHeaderDoubt` marked. */
export function doubtedHeaders(drafts: readonly Draft[]): string[] {
  const places = drafts.filter(({ table, unsure }) => table && unsure).map(({ place }) => place);
  if (places.length === 0) return [];
  return [
    `a table marks no header, so its first row was taken as column names: ${listed([...new Set(places)], "; ")}; if it is one, make it bold`,
  ];
}
