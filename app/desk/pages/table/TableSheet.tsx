import { type KeyboardEvent, type ReactNode, useCallback, useLayoutEffect, useMemo, useState } from "react";
import { counted, figure } from "../../../../src/render/words.ts";
import type { RunView } from "../../api.ts";
import type { CellAddress, Grid } from "../../tables/api.ts";
import { Button } from "../parts.tsx";
import { useKept } from "../storage.ts";
import { filterRows, NAMES, NO_FILTER, nextSorting, type Sorting, sortRows } from "./arranging.ts";
import { Filters } from "./Filters.tsx";
import { focusCurrentCell, GridView, revealCurrentCell } from "./GridView.tsx";
import { TableActions } from "./TableActions.tsx";
import { TablePanel, type TableTab } from "./TablePanel.tsx";
import { hasEnded } from "./version-state.ts";

interface Props {
  view: RunView;
  grid: Grid;
  showVersion(id: string): void;
}

/** The grid with its filters and its panel. Its sorting, filter and place outlast a new version. */
export function TableSheet({ view, grid, showVersion }: Props): ReactNode {
  const { columns } = grid;
  const [filter, setFilter] = useState(NO_FILTER);
  const [keptSorting, keepSorting] = useKept(`sorting of ${view.root}`);
  const sorting = useMemo(
    (): Sorting | undefined => (keptSorting ? JSON.parse(keptSorting) : undefined),
    [keptSorting],
  );
  const [current, setCurrent] = useState<CellAddress>({ row: "", at: NAMES });
  const [tab, setTab] = useState<TableTab>();
  const sorted = useMemo(() => sortRows(grid.rows, columns, sorting), [grid.rows, columns, sorting]);
  const rows = useMemo(() => filterRows(sorted, filter), [sorted, filter]);
  const open = useCallback((row: string, at: number) => {
    setCurrent({ row, at });
    setTab("Evidence");
  }, []);
  // The panel takes room from the grid.
  useLayoutEffect(() => {
    if (tab === "Evidence") revealCurrentCell();
  }, [tab]);

  function sortBy(at: number): void {
    keepSorting(JSON.stringify(nextSorting(sorting, at)) ?? "");
    setCurrent({ row: "", at });
  }
  function close(): void {
    setTab(undefined);
    focusCurrentCell();
  }
  const closeOnEscape = ({ key }: KeyboardEvent): void => (key === "Escape" ? close() : undefined);

  return (
    <>
      {grid.state !== "paused" && (
        <div className="table-tools">
          <Filters columns={columns} rows={grid.rows} filter={filter} setFilter={setFilter} />
          {hasEnded(view) && <TableActions view={view} show={setTab} showVersion={showVersion} />}
        </div>
      )}
      {rows.length < grid.rows.length && (
        <div className="line">
          <p className="small" role="status">
            Showing {figure(rows.length)} of {counted(grid.rows.length, "row")}. Downloads have them all.
          </p>
          <Button className="quiet" onClick={() => setFilter(NO_FILTER)}>
            Show all
          </Button>
        </div>
      )}
      {sorting && <p className="small">Sorted only here. Downloads are in the order of the documents.</p>}
      <section className={tab ? "table-desk open" : "table-desk"} aria-label="Cells" onKeyDown={closeOnEscape}>
        <GridView
          columns={columns}
          rows={rows}
          sorting={sorting}
          current={current}
          sortBy={sortBy}
          move={setCurrent}
          open={open}
        />
        {tab && (
          <TablePanel
            view={view}
            tab={tab}
            address={current}
            row={grid.rows.find(({ key }) => key === current.row)}
            show={setTab}
            close={close}
            onCorrected={showVersion}
          />
        )}
      </section>
    </>
  );
}
