import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";
import type { Turn } from "../../updates/api.ts";
import { Button, Problem, Waiting } from "../parts.tsx";
import { api, useAction, useLoaded } from "../server.ts";

/** A question that is being answered, has stopped, or waits for a decision. */
export function Unanswered({ turn: { id, state }, reload }: { turn: Turn; reload(): void }): ReactNode {
  const { data: view, reload: reloadView } = useLoaded<RunView>(state === "stopped" ? `/runs/${id}` : undefined);
  const action = useAction();
  const send = (path: string, method: string): Promise<void> => action.run(() => api(path, method, {}).then(reload));
  if (state === "paused") return <a href={`#/runs/${id}`}>This waits for your go-ahead</a>;
  if (state === "running")
    return (
      <>
        <div className="actions">
          <Waiting>Answering, and checking each sentence…</Waiting>
          <Button className="quiet" disabled={action.busy} onClick={() => send(`/runs/${id}/stop`, "POST")}>
            Stop
          </Button>
        </div>
        <Problem>{action.error}</Problem>
      </>
    );
  return (
    <>
      <Problem>This was not answered. {action.error || view?.error}</Problem>
      <div className="actions">
        <Button disabled={action.busy} onClick={() => send(`/runs/${id}/resume`, "POST").then(reloadView)}>
          Try again
        </Button>
        <Button className="quiet" disabled={action.busy} onClick={() => send(`/runs/${id}`, "DELETE")}>
          Remove the question
        </Button>
      </div>
    </>
  );
}
