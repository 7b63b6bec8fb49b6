import { type ReactNode, useMemo } from "react";
import { duration, figure } from "../../../../src/render/words.ts";
import type { RunView } from "../../api.ts";
import { docOf } from "../editor/convert.ts";
import { Editor } from "../editor/Editor.tsx";
import { Button, Problem, StateBadge } from "../parts.tsx";
import { api, useAction } from "../server.ts";
import { CostApproval } from "./CostApproval.tsx";
import { PlanApproval } from "./PlanApproval.tsx";
import { Progress } from "./Progress.tsx";

function Draft({ json }: { json: string }): ReactNode {
  const blocks: RunView["blocks"] = useMemo(() => JSON.parse(json), [json]);
  return <Editor doc={useMemo(() => docOf(blocks), [blocks])} blocks={blocks} showsAll />;
}

/** The draft, or else the outline, as far as the work has come. */
function WorkSoFar({ view: { blocks, plan, state } }: { view: RunView }): ReactNode {
  if (blocks.length > 0)
    return (
      <>
        <p className="note caution">Unchecked draft. It may still change, so don't hand it on yet.</p>
        <Draft json={JSON.stringify(blocks)} />
      </>
    );
  return (
    <ol className="skeleton" aria-label="Outline">
      {plan.map((part) => (
        <li key={part} dir="auto">
          {part}
        </li>
      ))}
      {plan.length === 0 && state === "running" && <li className="absent">Reading the sources…</li>}
    </ol>
  );
}

/** A run that has no text to hand on yet: it works, has stopped, or waits on its outline or its cost. */
export function Watch({ view, error, reload }: { view: RunView; error: string; reload(): void }): ReactNode {
  const { id, state, usage, result, parent } = view;
  const action = useAction();
  const post = (what: string, body: object): Promise<void> =>
    action.run(() => api(`/runs/${id}/${what}`, "POST", body).then(reload));
  const answer = (body: object): Promise<void> => post("resume", body);

  return (
    <>
      <div className="bar">
        <StateBadge state={state} />
        <p className="small grow">
          {figure(usage.input_tokens + usage.output_tokens)} tokens
          {state === "running" && ` · ${duration(Math.max(1, view.seconds))}`}
        </p>
        {state === "running" && (
          <Button disabled={action.busy} onClick={() => post("stop", {})}>
            Stop
          </Button>
        )}
      </div>
      <div className="desk watching">
        <article>
          <p className="task" dir="auto">
            {view.instruction || view.task}
          </p>
          <Problem>{error || action.error || view.error}</Problem>
          {/* Resume never stands where Stop stood, or a second click would undo the first. */}
          {state === "stopped" && (
            <div className="note decision">
              <p>It stopped before it was done. Nothing is lost, and nothing is paid for twice.</p>
              <div className="actions">
                <Button className="primary" disabled={action.busy} onClick={() => answer({})}>
                  Resume
                </Button>
                {parent && <a href={`#/runs/${parent}`}>Back to the version before</a>}
              </div>
            </div>
          )}
          {result?.awaiting === "cost" && <CostApproval view={view} isBusy={action.busy} answer={answer} />}
          {result?.awaiting === "plan" && <PlanApproval view={view} isBusy={action.busy} answer={answer} />}
          {!result && <WorkSoFar view={view} />}
        </article>
        {!result && <Progress events={view.events} isWorking={state === "running"} />}
      </div>
    </>
  );
}
