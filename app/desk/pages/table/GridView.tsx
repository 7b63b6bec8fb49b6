import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useCallback, useLayoutEffect, useMemo, useRef } from "react";
import type { Column } from "../../../../src/table-result.ts";
import type { CellAddress, GridRow } from "../../tables/api.ts";
import type { Sorting } from "./arranging.ts";
import { GridHeader, GridLine } from "./GridParts.tsx";
import { HEADER, spotAfter } from "./moving.ts";

/** In pixels, as in table.css. */
const ROW_HEIGHT = 52;

interface Props {
  columns: readonly Column[];
  rows: readonly GridRow[];
  sorting: Sorting | undefined;
  /** The cell that the keys move from. A `row` that is not shown stands for the header. */
  current: CellAddress;
  sortBy(at: number): void;
  move(to: CellAddress): void;
  open(key: string, at: number): void;
}

export const focusCurrentCell = (): void =>
  document.querySelector<HTMLElement>('.grid button[tabindex="0"]')?.focus({ preventScroll: true });

export const revealCurrentCell = (): void =>
  document.querySelector('.grid button[tabindex="0"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });

/** Draws only the rows that are in view, and the one that has the focus. */
export function GridView({ columns, rows, sorting, current, sortBy, move, open }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const hasMoved = useRef(false);
  const currentRow = useMemo(() => rows.findIndex(({ key }) => key === current.row), [rows, current.row]);
  const rangeExtractor = useCallback(
    (range: Range) =>
      [...new Set([...defaultRangeExtractor(range), currentRow])].filter((row) => row !== HEADER).sort((a, b) => a - b),
    [currentRow],
  );
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    rangeExtractor,
  });

  useLayoutEffect(() => {
    if (!hasMoved.current) return;
    hasMoved.current = false;
    focusCurrentCell();
    revealCurrentCell();
  });

  const columnsShown = useRef(columns.length);
  // A new column is the last, and would fill out of sight.
  useLayoutEffect(() => {
    if (columns.length > columnsShown.current) scroller.current?.scrollTo({ left: scroller.current.scrollWidth });
    columnsShown.current = columns.length;
  }, [columns.length]);

  function onKeyDown(event: KeyboardEvent): void {
    const rowsOnAPage = Math.max(1, Math.floor((scroller.current?.clientHeight ?? 0) / ROW_HEIGHT) - 1);
    const size = { rows: rows.length, columns: columns.length, rowsOnAPage };
    const spot = event.altKey ? undefined : spotAfter({ row: currentRow, at: current.at }, event, size);
    if (!spot) return;
    event.preventDefault();
    hasMoved.current = true;
    move({ row: rows[spot.row]?.key ?? "", at: spot.at });
  }

  return (
    <div ref={scroller} className="sheet grid" tabIndex={-1}>
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: this is how ARIA makes a table's cells reachable by arrow keys.
        role="grid"
        aria-label="The table"
        aria-rowcount={rows.length + 1}
        onKeyDown={onKeyDown}
      >
        <GridHeader
          columns={columns}
          sorting={sorting}
          current={currentRow === HEADER ? current.at : undefined}
          sortBy={sortBy}
        />
        <tbody style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            const at = index === currentRow ? current.at : undefined;
            return row && <GridLine key={row.key} row={row} number={index} top={start} current={at} choose={open} />;
          })}
        </tbody>
      </table>
    </div>
  );
}
