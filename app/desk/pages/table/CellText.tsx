import type { ReactNode } from "react";
import { shownText } from "../../../../src/table-result.ts";
import type { GridCell } from "../../tables/api.ts";

/** A cell's words, with the sign and the look of its state. */
export function CellText({ cell }: { cell: GridCell }): ReactNode {
  return <span className={`cell-text ${cell.state}`}>{shownText(cell)}</span>;
}
