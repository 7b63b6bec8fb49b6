import type { ReactNode } from "react";
import { counted } from "../../../../src/render/words.ts";
import type { RunView } from "../../api.ts";
import type { Grid } from "../../tables/api.ts";
import { Problem } from "../parts.tsx";
import { api, useAction } from "../server.ts";
import { ColumnList } from "./ColumnFields.tsx";
import { draftOfColumn, givenColumns, useKeptColumns } from "./columns.ts";
import { Estimate } from "./Estimate.tsx";

interface Props {
  view: RunView;
  grid: Grid;
  reload(): void;
}

/** A table that waits for a person, on its columns and what the rest will cost. */
export function ConfirmColumns({ view, grid, reload }: Props): ReactNode {
  const proposed = grid.columns.map(draftOfColumn);
  const [drafts, setDrafts] = useKeptColumns(`columns of ${view.id}`, proposed);
  const action = useAction();
  const columns = givenColumns(drafts);
  const isEdited = JSON.stringify(columns) !== JSON.stringify(givenColumns(proposed));
  const isOnlyCost = view.result?.awaiting === "cost";
  const work = isOnlyCost ? "Filling the new cells" : `Reading ${counted(view.sources.length, "document")}`;

  return (
    <form
      className="confirm-columns"
      onSubmit={(event) => {
        event.preventDefault();
        const isTrial = event.submitter?.id === "try-columns";
        void action.run(() => api(`/tables/${view.id}/approval`, "POST", { columns, isTrial }).then(reload));
      }}
    >
      {!isOnlyCost && (
        <>
          <h2>Are these the right columns?</h2>
          <ColumnList drafts={drafts} change={setDrafts} />
        </>
      )}
      <Estimate tokens={grid.estimate ?? 0} work={work} />
      <Problem>{action.error}</Problem>
      <div className="actions">
        <button type="submit" className="primary" disabled={action.busy}>
          {isOnlyCost ? "Go ahead" : "Make the table"}
        </button>
        {isEdited && (
          <button type="submit" id="try-columns" disabled={action.busy}>
            Try my changes first
          </button>
        )}
        {grid.parent && <a href={`#/runs/${grid.parent}`}>Back to the version before</a>}
      </div>
    </form>
  );
}
