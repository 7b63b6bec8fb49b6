import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";
import { Button, Problem, StateBadge } from "../parts.tsx";
import { api, useAction } from "../server.ts";

interface Props {
  view: RunView;
  reload(): void;
  /** In place of the run's own state. */
  badge?: ReactNode;
  status: string;
  children?: ReactNode;
}

/** Resume stands apart from Stop, so that a second click on Stop resumes nothing. */
export function FormBar({ view, reload, badge, status, children }: Props): ReactNode {
  const { id, state, error, parent } = view;
  const action = useAction();
  const post = (what: string): Promise<void> => action.run(() => api(`/runs/${id}/${what}`, "POST", {}).then(reload));
  return (
    <>
      <div className="bar">
        {badge || <StateBadge state={state} />}
        <p className="small grow" role="status">
          {status}
        </p>
        {children}
        {state === "running" && (
          <Button disabled={action.busy} onClick={() => post("stop")}>
            Stop
          </Button>
        )}
      </div>
      <div className="form-notices">
        <Problem>{action.error || (state === "stopped" && error)}</Problem>
        {state === "stopped" && (
          <div className="note actions">
            <Button className="primary" disabled={action.busy} onClick={() => post("resume")}>
              Resume
            </Button>
            <p>It stopped before it was done. Nothing is lost, and no answer is paid for twice.</p>
            {parent ? (
              <a href={`#/runs/${parent}`}>Back to the version before</a>
            ) : (
              <a href="#/fill">Start another form</a>
            )}
          </div>
        )}
      </div>
    </>
  );
}
