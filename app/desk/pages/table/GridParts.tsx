import { memo, type ReactNode } from "react";
import type { Column } from "../../../../src/table-result.ts";
import type { GridRow } from "../../tables/api.ts";
import { Button } from "../parts.tsx";
import { NAMES, type Sorting } from "./arranging.ts";
import { CellText } from "./CellText.tsx";

/** Of all the grid's buttons, only that of the current cell is a stop for Tab. */
const tabStop = (isCurrent: boolean): number => (isCurrent ? 0 : -1);

interface HeaderProps {
  columns: readonly Column[];
  sorting: Sorting | undefined;
  /** Set where the current cell is in this row. */
  current: number | undefined;
  sortBy(at: number): void;
}

export function GridHeader({ columns, sorting, current, sortBy }: HeaderProps): ReactNode {
  const direction = sorting?.isDescending ? "descending" : "ascending";
  const header = (at: number, name: string, question?: string): ReactNode => (
    <th key={at} scope="col" aria-sort={sorting?.at === at ? direction : undefined}>
      <Button tabIndex={tabStop(current === at)} title={question} onClick={() => sortBy(at)}>
        <span className="cell-words" dir="auto">
          {name}
        </span>
      </Button>
    </th>
  );
  return (
    <thead>
      <tr aria-rowindex={1}>
        {header(NAMES, "Document")}
        {columns.map(({ name, question }, at) => header(at, name, question))}
      </tr>
    </thead>
  );
}

interface RowProps {
  row: GridRow;
  number: number;
  top: number;
  current: number | undefined;
  choose(key: string, at: number): void;
}

export const GridLine = memo(function GridLine({ row, number, top, current, choose }: RowProps): ReactNode {
  const { key, name, amendments, copies, cells } = row;
  return (
    <tr aria-rowindex={number + 2} style={{ top }}>
      <th scope="row">
        <Button tabIndex={tabStop(current === NAMES)} title={name} onClick={() => choose(key, NAMES)}>
          <span className="cell-text">
            <span className="cell-words" dir="auto">
              {name}
            </span>
            {amendments && <span className="cell-remark"> amended by {amendments.join(", ")}</span>}
            {copies && <span className="cell-remark"> the same as {copies.join(", ")}</span>}
          </span>
        </Button>
      </th>
      {cells.map((cell, at) => (
        <td key={at} className={`is-${cell.state}`}>
          <Button tabIndex={tabStop(current === at)} onClick={() => choose(key, at)}>
            <CellText cell={cell} />
          </Button>
        </td>
      ))}
    </tr>
  );
});
