import type { ReactNode } from "react";
import type { Setup } from "../../api.ts";
import type { Job } from "./JobChoice.tsx";

const SENT: Partial<Record<Job, string>> = { check: "text", table: "questions", fill: "form" };

function whatItDoes({ kind, host }: Setup, job: Job): string {
  if (kind === "hosted" || kind === "server")
    return `Your ${SENT[job] ?? "request, the drafts"} and the passages that it reads, often all of your sources, go to ${host}.`;
  if (job === "table" || job === "fill") return "This job needs a capable model.";
  if (kind === "none") return job === "check" ? "Only quotations can pass." : "You get a brief of quotations.";
  if (job === "check")
    return "The judge reads only English, and errs more often than a capable model. It is downloaded once.";
  return "They write a plain digest in English, in a few minutes. The first run downloads 3.9 GB.";
}

function whoWorks({ kind, model }: Setup): string {
  if (kind === "none") return "No model works on this.";
  return kind === "embedded" ? "Small models work on this machine." : `${model} works on this.`;
}

/** A key counts only where no model was named, so whatever named one must go too. */
const HowToGetAModel = ({ namedBy }: Setup): ReactNode => (
  <details>
    <summary>For whoever starts the desk: how to use a capable model</summary>
    Set OPENAI_API_KEY or ANTHROPIC_API_KEY, and start the desk again
    {namedBy === "option" && " without --model, and with COPYDESK_MODEL unset"}
    {namedBy === "variable" && " with COPYDESK_MODEL unset"}.
  </details>
);

/** Which model will work, and what will leave the machine. */
export function ModelNote({ setup, job }: { setup: Setup; job: Job }): ReactNode {
  const { kind, database, tracing } = setup;
  const isKeyless = kind === "none" || kind === "embedded";
  return (
    <div className="note">
      <p>
        <b>{whoWorks(setup)}</b> {whatItDoes(setup, job)}
        {database && " Runs and the text of sources are kept on your PostgreSQL server."}
        {tracing && " Tracing is on, so LangSmith gets passages of your sources."}
        {isKeyless && !database && !tracing && " Your files and texts stay on this machine."}
      </p>
      {isKeyless && <HowToGetAModel {...setup} />}
    </div>
  );
}
