import { randomUUID } from "node:crypto";
import { isDelay } from "../../../src/delays.ts";
import { hashOf } from "../../../src/hash.ts";
import { columnsIn } from "../../../src/questions/columns.ts";
import type { RunStore } from "../../../src/runs/store.ts";
import { shortName } from "../../../src/sources/names.ts";
import type { Cell, Row } from "../../../src/table-result.ts";
import type { Grid, GridCell, GridRow } from "./api.ts";
import { recent } from "./recent.ts";
import type { Shown } from "./shown.ts";

const MARKS_KEPT = 16;

/** A form's question is known by its number. A document is known by a hash, since a page is never told a path. */
export const rowKey = ({ sources }: Row, number: number): string =>
  sources?.[0] ? hashOf(sources[0]).slice(0, 16) : String(number);

export function gridCell(cell: Cell): GridCell {
  const { column, state, text, value, unit, partial, missing, place, edited, outdated } = cell;
  return { column, state, text, value, unit, partial, missing, place, edited, outdated };
}

function gridRow(row: Row, number: number): GridRow {
  const amendments = row.sources?.slice(1).map((source) => shortName(source)) ?? [];
  return {
    key: rowKey(row, number),
    name: row.name,
    ...(amendments.length > 0 && { amendments }),
    cells: row.cells.map(gridCell),
  };
}

const areTheSameRows = (a: readonly Row[], b: readonly Row[]): boolean =>
  a.length === b.length && a.every((row, at) => row.name === b[at]?.name && row.sources?.[0] === b[at]?.sources?.[0]);

async function progressOf(store: RunStore, { id, state }: Shown): Promise<Grid["progress"]> {
  if (state !== "running" && state !== "stopped") return null;
  const { input_tokens, output_tokens } = await store.usage(id);
  const last = state === "running" ? (await store.events(id)).at(-1) : undefined;
  return { tokens: input_tokens + output_tokens, delay: last && isDelay(last) ? last.message : "" };
}

/** Gives the function that makes a `Grid`. It remembers what it sent under each mark, so as to send only the changes. */
export function gridSender(store: RunStore): (shown: Shown, since: string) => Promise<Grid> {
  const sent = recent<readonly Row[]>(MARKS_KEPT);
  return async (shown, since) => {
    const { id, title, state, version, rows } = shown;
    const before = sent.get(since);
    const isPartial = before !== undefined && areTheSameRows(before, rows);
    const changed = rows.flatMap((row, number) => (isPartial && before[number] === row ? [] : gridRow(row, number)));
    const mark = isPartial && changed.length === 0 ? since : randomUUID();
    sent.set(mark, rows);
    return {
      run: id,
      parent: version?.parent ?? null,
      title,
      state,
      columns: version ? columnsIn(version) : [],
      rows: changed,
      isPartial,
      mark,
      estimate: state === "paused" ? (version?.estimate ?? 0) : null,
      progress: await progressOf(store, shown),
    };
  };
}
