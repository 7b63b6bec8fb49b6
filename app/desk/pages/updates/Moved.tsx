import { type ReactNode, useState } from "react";
import { counted, figure } from "../../../../src/render/words.ts";
import type { TextChange } from "../../../../src/result.ts";
import type { RunView } from "../../api.ts";
import type { Movement } from "../../updates/api.ts";
import { Button, Problem, Rewording } from "../parts.tsx";
import { save } from "../run/HandOn.tsx";
import { useAction, useLoaded } from "../server.ts";

/** So many leave the text itself in sight. */
const SHOWN_AT_FIRST = 4;

function kindOf({ before, after }: TextChange): string {
  if (before === null) return "Added";
  return after === null ? "Removed" : "Changed";
}

function Change({ change }: { change: TextChange }): ReactNode {
  const { place, before, after, sources } = change;
  const about = [kindOf(change), place, sources.length > 0 && `from ${sources.join(", ")}`].filter(Boolean);
  return (
    <li>
      <p className="small">{about.join(" · ")}</p>
      <p dir="auto">
        <Rewording before={before ?? ""} after={after ?? ""} />
      </p>
    </li>
  );
}

/** On a version that was brought up to date: each sentence or cell that differs from the one before. */
export function Moved({ view }: { view: RunView }): ReactNode {
  const hasEnded = view.result !== null && view.state !== "paused";
  const { data: movement } = useLoaded<Movement | null>(hasEnded ? `/runs/${view.id}/moved` : undefined);
  const [showsAll, setShowsAll] = useState(false);
  const action = useAction();
  if (!movement) return null;
  const { changes, earlier, instruction, tracked } = movement;
  const shown = showsAll ? changes : changes.slice(0, SHOWN_AT_FIRST);
  return (
    <details className="sheet moved" open lang="en">
      <summary>
        <b>What moved</b>{" "}
        <span className="small">
          {changes.length > 0 ? counted(changes.length, "change") : "Nothing"}
          {instruction && ` · “${instruction}”`}
        </span>
      </summary>
      {changes.length === 0 && <p>It was checked against today's files, and no word had to change.</p>}
      <ul aria-label="What moved">
        {shown.map((change, at) => (
          <Change key={at} change={change} />
        ))}
      </ul>
      <div className="actions">
        {changes.length > SHOWN_AT_FIRST && (
          <Button onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show fewer" : `Show all ${figure(changes.length)}`}
          </Button>
        )}
        {tracked && (
          <Button aria-disabled={action.busy} onClick={() => action.busy || action.run(() => save(tracked))}>
            {action.busy ? "Making the file…" : "Download as tracked changes"}
          </Button>
        )}
        <a href={`#/runs/${earlier}`}>Open the version before</a>
      </div>
      <Problem>{action.error}</Problem>
    </details>
  );
}
