import { type ReactNode, useState } from "react";
import type { Turn, Turns } from "../../updates/api.ts";
import { api, useLoaded } from "../server.ts";
import { Answer } from "./Answer.tsx";
import { QuestionForm } from "./QuestionForm.tsx";

interface Props {
  run: string;
  /** Waits for what has been typed, and gives the version that holds it. */
  flush?(): Promise<{ id: string }>;
}

const isRunning = ({ state }: Turn): boolean => state === "running";
const isAnswered = ({ state }: Turn): boolean => !["running", "stopped", "paused"].includes(state);

/** With no reply it keeps asking, so that an answer still comes once the server is back. */
function whileAnswering(turns: Turns | undefined): number | undefined {
  if (!turns) return 2000;
  return turns.later.some(isRunning) ? 500 : undefined;
}

/** The follow-up questions to a text or a table, each with its answer, and the field for the next. */
export function Conversation({ run, flush }: Props): ReactNode {
  const { data, reload } = useLoaded(`/runs/${run}/turns`, whileAnswering);
  const [justAsked, setJustAsked] = useState<string>();
  if (!data) return null;
  const turns = data.later;

  async function ask(question: string): Promise<void> {
    const last = turns.findLast((turn) => isAnswered(turn) && !turn.isOutdated);
    const after = last?.id ?? (flush ? (await flush()).id : run);
    const { id } = await api<{ id: string }>(`/runs/${after}/turns`, "POST", { question });
    setJustAsked(id);
    reload();
  }

  return (
    <section className="conversation" aria-label="Follow-up questions" lang="en">
      {turns.length > 0 && <h2 className="eyebrow">Follow-up questions</h2>}
      {turns.map((turn) => (
        <Answer key={turn.id} turn={turn} isNew={turn.id === justAsked} reload={reload} />
      ))}
      <QuestionForm root={data.root} isWaiting={turns.some(isRunning)} ask={ask} />
    </section>
  );
}
