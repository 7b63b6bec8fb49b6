import { type ReactNode, useMemo } from "react";
import { duration, figure } from "../../../../src/render/words.ts";
import type { RunView } from "../../api.ts";
import { docOf } from "../editor/convert.ts";
import { Editor } from "../editor/Editor.tsx";
import { Button, Problem, StateBadge } from "../parts.tsx";
import { api, useAction } from "../server.ts";
import { useKept } from "../storage.ts";
import { Progress } from "./Progress.tsx";

function Draft({ json }: { json: string }): ReactNode {
  const blocks: RunView["blocks"] = useMemo(() => JSON.parse(json), [json]);
  return <Editor doc={useMemo(() => docOf(blocks), [blocks])} blocks={blocks} showsAll />;
}

function PlanApproval({ id, planned, answer }: { id: string; planned: string; answer(body: object): void }): ReactNode {
  const [typed, setTyped] = useKept(`outline of ${id}`);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        answer(typed && typed !== planned ? { outline: { text: typed } } : { approve: true });
      }}
    >
      <label>
        The outline. Change its headings, or the guidance under them, before anything is written.
        <textarea
          className="large"
          dir="auto"
          rows={14}
          value={typed || planned}
          onChange={(event) => setTyped(event.target.value)}
        />
      </label>
      <div className="actions">
        <button type="submit" className="primary">
          Approve and write
        </button>
        <Button onClick={() => answer({ reject: true })}>Reject</Button>
      </div>
    </form>
  );
}

/** A run that has no text to hand on yet: it works, has stopped, or waits on its outline. */
export function Watch({ view, error, reload }: { view: RunView; error: string; reload(): void }): ReactNode {
  const { id, state, plan, blocks, usage, result, parent } = view;
  const action = useAction();
  const post = (what: string, body: object): Promise<void> =>
    action.run(() => api(`/runs/${id}/${what}`, "POST", body).then(reload));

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
        {state === "stopped" && parent && <a href={`#/runs/${parent}`}>Back to the version before</a>}
        {state === "stopped" && (
          <Button className="primary" disabled={action.busy} onClick={() => post("resume", {})}>
            Resume
          </Button>
        )}
      </div>
      <div className="desk watching">
        <article>
          <p className="task" dir="auto">
            {view.instruction || view.task}
          </p>
          <Problem>{error || action.error || view.error}</Problem>
          {state === "stopped" && (
            <p className="note">It stopped before it was done. Nothing is lost, and no call is paid for twice.</p>
          )}
          {result ? (
            <PlanApproval
              id={id}
              planned={result.outline_text ?? plan.map((part) => `## ${part}`).join("\n\n")}
              answer={(body) => post("resume", body)}
            />
          ) : blocks.length > 0 ? (
            <>
              <p className="note caution">Unchecked draft. It may still change, so don't hand it on yet.</p>
              <Draft json={JSON.stringify(blocks)} />
            </>
          ) : (
            <ol className="skeleton" aria-label="Outline">
              {plan.map((part) => (
                <li key={part} dir="auto">
                  {part}
                </li>
              ))}
              {plan.length === 0 && state === "running" && <li className="absent">Reading the sources…</li>}
            </ol>
          )}
        </article>
        {!result && <Progress events={view.events} isWorking={state === "running"} />}
      </div>
    </>
  );
}
