import { type ReactNode, useEffect } from "react";
import type { RunView } from "../../api.ts";
import { Problem, Waiting } from "../parts.tsx";
import { Conversation } from "../updates/Conversation.tsx";
import { Moved } from "../updates/Moved.tsx";
import { UpToDate } from "../updates/UpToDate.tsx";
import { ChangeUnderWay } from "./ChangeUnderWay.tsx";
import { ConfirmColumns } from "./ConfirmColumns.tsx";
import { useGrid } from "./grid.ts";
import { TableBar } from "./TableBar.tsx";
import { TableSheet } from "./TableSheet.tsx";
import { hasEnded } from "./version-state.ts";

interface Props {
  view: RunView;
  reload(): void;
  showVersion(id: string): void;
}

export function TablePage({ view, reload: reloadView, showVersion }: Props): ReactNode {
  const { grid, error, reload: reloadGrid } = useGrid(view);
  // Only the grid is polled, so it is the first to hear that the run has ended.
  const isViewBehind = grid?.run === view.id && grid.state !== view.state;
  useEffect(() => {
    if (isViewBehind) reloadView();
  }, [isViewBehind, reloadView]);
  if (!grid) return <div className="narrow">{error ? <Problem>{error}</Problem> : <Waiting>Opening…</Waiting>}</div>;

  function reload(): void {
    reloadView();
    reloadGrid();
  }
  const isWaiting = grid.state === "paused" && view.state === "paused";

  return (
    <div className="table-page">
      <TableBar view={view} grid={grid.run === view.id ? grid : { ...grid, state: view.state }} reload={reload} />
      <h1 dir="auto">{grid.title}</h1>
      <div className="table-notices">
        <Problem>{error}</Problem>
        {hasEnded(view) && (
          <>
            <ChangeUnderWay run={view.id} showVersion={showVersion} />
            <UpToDate run={view.id} />
            <Moved view={view} />
          </>
        )}
      </div>
      {grid.rows.length > 0 && <TableSheet view={view} grid={grid} showVersion={showVersion} />}
      {isWaiting && <ConfirmColumns view={view} grid={grid} reload={reload} />}
      {hasEnded(view) && (
        <div className="table-conversation">
          <Conversation run={view.id} />
        </div>
      )}
    </div>
  );
}
