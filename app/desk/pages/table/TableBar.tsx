import type { ReactNode } from "react";
import { counted, figure } from "../../../../src/render/words.ts";
import type { RunView } from "../../api.ts";
import type { Grid } from "../../tables/api.ts";
import { Button, Problem, StateBadge } from "../parts.tsx";
import { HandOn } from "../run/HandOn.tsx";
import { api, useAction } from "../server.ts";
import { settledVersion } from "./ChangeUnderWay.tsx";
import { hasEnded } from "./version-state.ts";

function progressInWords({ rows, columns, progress, parent }: Grid): string {
  if (parent && rows.length === 0) return "Making your change…";
  if (columns.length === 0) return "Choosing the columns…";
  if (rows.length === 0) return "Opening the documents…";
  const done = rows.filter(({ cells }) => cells.every(({ state }) => state !== "pending")).length;
  return `${figure(done)} of ${counted(rows.length, "row")} read · ${figure(progress?.tokens ?? 0)} tokens`;
}

function outcomeInWords({ rows }: Grid): string {
  const open = rows.flatMap(({ cells }) => cells).filter(({ state }) => state !== "answered" && state !== "not_stated");
  const size = counted(rows.length, "row");
  return open.length > 0 ? `${size} · ${counted(open.length, "cell")} to look at` : `${size} · every cell checked`;
}

function statusInWords(grid: Grid): string {
  if (grid.state === "paused" && grid.rows.length === 0) return "It waits for you.";
  if (grid.state === "paused") return `A trial on ${counted(grid.rows.length, "document")}. Confirm the columns below.`;
  if (grid.state === "stopped" && grid.rows.length === 0) return "";
  if (grid.progress) return progressInWords(grid);
  return hasEnded(grid) ? outcomeInWords(grid) : "It was turned down, so there is no table.";
}

interface Props {
  view: RunView;
  grid: Grid;
  reload(): void;
}

/** Resume stands apart from Stop, so that a second click on Stop resumes nothing. */
export function TableBar({ view, grid, reload }: Props): ReactNode {
  const action = useAction();
  const post = (what: string): Promise<void> =>
    action.run(() => api(`/runs/${view.id}/${what}`, "POST", {}).then(reload));
  return (
    <>
      <div className="bar">
        <StateBadge state={grid.state} />
        <p className="small grow" role={grid.state === "running" ? undefined : "status"}>
          {statusInWords(grid)}
        </p>
        {grid.state === "running" && (
          <Button disabled={action.busy} onClick={() => post("stop")}>
            Stop
          </Button>
        )}
        {hasEnded(grid) && (
          <HandOn
            downloads={`/tables/${grid.run}/downloads`}
            latest={async () => `/tables/${await settledVersion(grid.run)}/downloads`}
          />
        )}
      </div>
      <div className="table-notices">
        <Problem>{action.error || (grid.state === "stopped" && view.error)}</Problem>
        {grid.progress?.delay && <p className="note caution">{grid.progress.delay}</p>}
        {grid.state === "stopped" && (
          <div className="note actions">
            <Button className="primary" disabled={action.busy} onClick={() => post("resume")}>
              Resume
            </Button>
            <p>It stopped before it was done. Nothing is lost, and no cell is paid for twice.</p>
            {grid.parent && <a href={`#/runs/${grid.parent}`}>Back to the version before</a>}
          </div>
        )}
      </div>
    </>
  );
}
