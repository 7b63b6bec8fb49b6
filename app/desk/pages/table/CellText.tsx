import type { ReactNode } from "react";
import { type CellState, shownText } from "../../../../src/table-result.ts";
import type { GridCell } from "../../tables/api.ts";

/** No state depends on its colour. */
const SIGNS: Record<CellState, string> = { answered: "", not_stated: "∅", unreadable: "▨", failed: "✕", pending: "…" };

/** Beside a person's own words, which stand where the state's label would. */
const BRIEFLY: Partial<Record<CellState, string>> = { failed: "failed", pending: "not checked yet" };

function remarksOn({ state, text, edited, outdated, partial, missing = "" }: GridCell): string[] {
  return [
    edited ? "Yours" : "",
    outdated ? "source changed" : "",
    text && (BRIEFLY[state] ?? ""),
    partial ? "Answered in part" : "",
    // In a table, the text says it.
    text.includes(missing.replace(/\.$/, "")) ? "" : missing,
  ].filter(Boolean);
}

/** A cell's words, with the sign and the look of its state. */
export function CellText({ cell }: { cell: GridCell }): ReactNode {
  const remarks = remarksOn(cell);
  return (
    <span className={`cell-text is-${cell.state}`}>
      <span className="cell-words" dir="auto">
        {SIGNS[cell.state] && (
          <span className="cell-sign" aria-hidden="true">
            {SIGNS[cell.state]}
          </span>
        )}
        {shownText(cell)}
      </span>
      {remarks.length > 0 && (
        <span className={cell.outdated ? "cell-remark caution" : "cell-remark"}> {remarks.join(" · ")}</span>
      )}
    </span>
  );
}
