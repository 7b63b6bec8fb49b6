import { type ReactNode, useEffect, useRef } from "react";
import type { RunView } from "../../api.ts";
import type { Turn } from "../../updates/api.ts";
import { Problem, Waiting } from "../parts.tsx";
import { useLoaded } from "../server.ts";
import { AnswerText } from "./AnswerText.tsx";
import { Unanswered } from "./Unanswered.tsx";

interface Props {
  turn: Turn;
  /** It was asked on this page just now, so its answer is brought into view. */
  isNew?: boolean;
  reload(): void;
}

function Finished({ turn, isNew }: Omit<Props, "reload">): ReactNode {
  const { data: view, error } = useLoaded<RunView>(`/runs/${turn.id}`);
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (view && isNew) place.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [view, isNew]);
  if (!view) return error ? <Problem>{error}</Problem> : <Waiting>Opening…</Waiting>;
  return (
    <div ref={place}>
      {isNew && (
        <p className="unseen" role="alert">
          The answer has come.
        </p>
      )}
      <AnswerText view={view} />
    </div>
  );
}

/** One question, and its answer as far as there is one. */
export function Answer({ turn, isNew = false, reload }: Props): ReactNode {
  const { id, question, job, state, isOutdated } = turn;
  function body(): ReactNode {
    if (job === "table") return <a href={`#/runs/${id}`}>Open the table</a>;
    if (["running", "stopped", "paused"].includes(state)) return <Unanswered key={state} turn={turn} reload={reload} />;
    return <Finished turn={turn} isNew={isNew} />;
  }
  return (
    <section className="turn" aria-label={question}>
      <h3 dir="auto">{question}</h3>
      {isOutdated && (
        <p className="small caution">This was answered from the sources as they were before the update.</p>
      )}
      {body()}
    </section>
  );
}
