import { randomUUID } from "node:crypto";
import { isDelay } from "../../../src/delays.ts";
import { hashOf } from "../../../src/hash.ts";
import { columnsIn } from "../../../src/questions/columns.ts";
import type { RunStore } from "../../../src/runs/store.ts";
import { shortName } from "../../../src/sources/names.ts";
import type { Cell, Column, Row } from "../../../src/table-result.ts";
import { typedValue } from "../../../src/text/typed-values.ts";
import type { Grid, GridCell, GridRow } from "./api.ts";
import { recent } from "./recent.ts";
import type { Shown } from "./shown.ts";

const MARKS_KEPT = 16;
const MOST_WORDS_OF_A_VALUE = 3;

/** A form's question is known by its number. A document is known by a hash, since a page is never told a path. */
export const rowKey = ({ sources }: Row, number: number): string =>
  sources?.[0] ? hashOf(sources[0]).slice(0, 16) : String(number);

export function gridCell(cell: Cell): GridCell {
  const { column, state, text, value, unit, partial, missing, place, edited, outdated } = cell;
  return { column, state, text, value, unit, partial, missing, place, edited, outdated };
}

/** The value that words such as "90 days, in writing" open with. */
function openingValue({ text, value }: Cell, column: Column | undefined): Pick<GridCell, "value" | "unit"> | undefined {
  if (typeof value !== "string" || !column || !["number", "amount", "duration"].includes(column.type)) return undefined;
  const words = text.split(" ", MOST_WORDS_OF_A_VALUE);
  const openings = words.map((_, at) =>
    words
      .slice(0, words.length - at)
      .join(" ")
      .replace(/[,;:]$/, ""),
  );
  return openings.map((each) => typedValue(each, column.type)).find(({ kind }) => kind === "number");
}

function sortableCell(cell: Cell, column: Column | undefined): GridCell {
  const opening = openingValue(cell, column);
  return opening ? { ...gridCell(cell), value: opening.value, unit: opening.unit } : gridCell(cell);
}

function gridRow(row: Row, number: number, columns: readonly Column[]): GridRow {
  const amendments = row.sources?.slice(1).map((source) => shortName(source)) ?? [];
  return {
    key: rowKey(row, number),
    name: row.name,
    ...(amendments.length > 0 && { amendments }),
    ...(row.copies && { copies: row.copies.map((source) => shortName(source)) }),
    cells: row.cells.map((cell, at) => sortableCell(cell, columns[at])),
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
    const columns = version ? columnsIn(version) : [];
    const before = sent.get(since);
    const isPartial = before !== undefined && areTheSameRows(before, rows);
    const changed = rows.flatMap((row, number) =>
      isPartial && before[number] === row ? [] : gridRow(row, number, columns),
    );
    const mark = isPartial && changed.length === 0 ? since : randomUUID();
    sent.set(mark, rows);
    return {
      run: id,
      parent: version?.parent ?? null,
      title,
      state,
      columns,
      rows: changed,
      isPartial,
      mark,
      estimate: state === "paused" ? (version?.estimate ?? 0) : null,
      progress: await progressOf(store, shown),
    };
  };
}
