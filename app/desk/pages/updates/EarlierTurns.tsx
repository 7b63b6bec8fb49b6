import type { ReactNode } from "react";
import type { Turns } from "../../updates/api.ts";
import { useLoaded } from "../server.ts";
import { Answer } from "./Answer.tsx";

/** On a follow-up's own page, above its text: what was asked before. Each answer opens on demand, since the first may be long. */
export function EarlierTurns({ run }: { run: string }): ReactNode {
  const { data, reload } = useLoaded<Turns>(`/runs/${run}/turns`);
  const [first] = data?.earlier ?? [];
  if (!data || !first) return null;
  return (
    <section className="earlier" aria-label="Earlier in this conversation" lang="en">
      <div className="actions">
        <h2 className="eyebrow grow">Earlier in this conversation</h2>
        <a href={`#/runs/${first.id}`}>Back to its start</a>
      </div>
      {data.earlier.map((turn) => (
        <details key={turn.id}>
          <summary dir="auto">{turn.question}</summary>
          <Answer turn={turn} reload={reload} />
        </details>
      ))}
    </section>
  );
}
