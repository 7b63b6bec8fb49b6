import { type ReactNode, useState } from "react";
import type { DeskSentence } from "../../api.ts";
import { Button, Problem, Rewording, Waiting } from "../parts.tsx";
import { api, useAction } from "../server.ts";

interface Props {
  run: string;
  sentence: DeskSentence;
  /** Someone else's text is not edited here, so its fix can only be read. */
  replace: ((id: string, text: string) => void) | undefined;
}

/** It asks only when told to: a sentence that is half typed fails too, and a fix costs calls. */
export function Fix({ run, sentence: { id, text }, replace }: Props): ReactNode {
  const [fix, setFix] = useState<{ text: string | null }>();
  const action = useAction();
  if (action.busy) return <Waiting>Looking for a wording that passes…</Waiting>;
  if (!fix)
    return (
      <div>
        <Button onClick={() => action.run(async () => setFix(await api(`/runs/${run}/fixes/${id}`, "POST", {})))}>
          Suggest a fix
        </Button>
        <Problem>{action.error}</Problem>
      </div>
    );
  return (
    <section className="fix" aria-label="Suggested fix">
      <p dir="auto">
        {fix.text === null ? (
          "No wording was found that the sources bear."
        ) : (
          <Rewording before={text} after={fix.text} />
        )}
      </p>
      <div className="actions">
        {replace && (
          <Button className="primary" onClick={() => replace(id, fix.text ?? "")}>
            {fix.text === null ? "Remove it" : "Accept"}
          </Button>
        )}
        <Button onClick={() => setFix(undefined)}>Dismiss</Button>
      </div>
    </section>
  );
}
