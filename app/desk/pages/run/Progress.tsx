import type { ReactNode } from "react";
import { isDelay } from "../../../../src/delays.ts";
import type { RunEvent } from "../../../../src/events.ts";

const STEPS: Record<string, string> = {
  router: "Opening the sources",
  planner: "Planning",
  estimate: "Estimate",
  researcher: "Reading",
  writer: "Writing",
  editor: "Editing",
  reviewer: "Checking each sentence",
  checker: "Checking each sentence",
  publisher: "Finishing",
};

function stepOf(event: RunEvent): ReactNode {
  if (event.type === "working")
    return (
      <>
        <b>{STEPS[event.role] ?? event.role}</b> <span className="small clipped">{event.on}</span>
      </>
    );
  if (isDelay(event)) return <span className="small caution">{event.message}</span>;
  if (event.type === "warning") return <span className="small caution">Warning: {event.message}</span>;
  if (event.type === "round")
    return (
      <span className="small">
        {event.passed} passed and {event.failed} failed.
      </span>
    );
  if (event.type === "reading")
    return (
      <label className="small">
        {event.stage === "read" ? "Reading" : "Indexing"} file {event.position} of {event.total}
        <progress value={event.position} max={event.total} />
      </label>
    );
  if (event.type !== "loading") return null;
  return (
    <label className="small">
      {event.stage === "download" ? "Downloading" : "Preparing"} {event.model}: {Math.round(event.done / 1e6)} of{" "}
      {Math.round(event.total / 1e6)} MB
      <progress value={event.done} max={event.total} />
    </label>
  );
}

/** That a call is still waiting is true only until the next news, and only while the run works. */
function currentSteps(events: RunEvent[], isWorking: boolean): RunEvent[] {
  const latest = isWorking ? events.at(-1) : undefined;
  return events.filter((event) => {
    if (isDelay(event) && event.code === "model_waiting") return event === latest;
    return !["started", "draft", "verdict"].includes(event.type);
  });
}

export function Progress({ events, isWorking }: { events: RunEvent[]; isWorking: boolean }): ReactNode {
  const step = events.findLastIndex(({ type }) => type === "working" || type === "round");
  const verdicts = events.slice(step + 1).filter((event) => event.type === "verdict");
  const last = verdicts.at(-1);
  const checked = Math.min(new Set(verdicts.map(({ sentence }) => sentence)).size, last?.total ?? 0);
  return (
    <aside className="progress" aria-label="Progress">
      <h2 className="eyebrow">Progress</h2>
      <ol className={isWorking ? "steps live" : "steps"} aria-live="polite">
        {currentSteps(events, isWorking).map((event) => (
          <li key={event.number}>{stepOf(event)}</li>
        ))}
      </ol>
      {last && (
        <label className="small">
          {checked} of {last.total} checked
          <progress value={checked} max={last.total} />
        </label>
      )}
    </aside>
  );
}
