import type { ReactNode } from "react";
import type { Setup } from "../../api.ts";

const KEY = "For a real document, set OPENAI_API_KEY or ANTHROPIC_API_KEY, or give --model, and start the desk again.";

function wordsFor({ kind, model, host }: Setup, checks: boolean): [who: string, what: string] {
  if (kind === "none")
    return [
      "No model works on this.",
      `${checks ? "Only quotations can pass." : "You get a brief of quotations."} ${KEY}`,
    ];
  if (kind === "embedded")
    return [
      "There is no key, so small models work on this machine.",
      checks
        ? "The judge reads only English, and errs more often than a capable model. It is downloaded once."
        : `They write a plain digest in English, in a few minutes. The first run downloads 3.9 GB. ${KEY}`,
    ];
  return [
    `${model} works on this.`,
    `Your ${checks ? "text" : "request, the drafts"} and the passages that it reads, often all of your sources, go to ${host}.`,
  ];
}

/** Which model will work, and what will leave the machine. */
export function ModelNote({ setup, checks }: { setup: Setup; checks: boolean }): ReactNode {
  const [who, what] = wordsFor(setup, checks);
  const { kind, database, tracing } = setup;
  return (
    <p className="note">
      <b>{who}</b> {what}
      {database && " Runs and the text of sources are kept on your PostgreSQL server."}
      {tracing && " Tracing is on, so LangSmith gets passages of your sources."}
      {(kind === "none" || kind === "embedded") &&
        !database &&
        !tracing &&
        " Your files and texts stay on this machine."}
    </p>
  );
}
