import type { ReactNode } from "react";
import { Problem } from "../parts.tsx";
import { begin, useAction } from "../server.ts";
import { useKept } from "../storage.ts";
import { FilePicker, withinLimit } from "./files.tsx";
import type { JobFormProps } from "./job-form.ts";
import { NoSourcesYet } from "./NoSourcesYet.tsx";

export function CheckForm({ setup, collection }: JobFormProps): ReactNode {
  const [text, setText] = useKept("text to check");
  const action = useAction();
  const start = (place: string, name: string, content: Blob): Promise<void> =>
    action.run(async () =>
      begin(`/checks/${collection?.id}${place}`, "PUT", withinLimit(name, content, setup.mostBytes)),
    );
  const isIdle = collection !== undefined && !action.busy;

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void start("/pasted", "The text", new Blob([text]));
      }}
    >
      <textarea
        className="large"
        aria-label="Text to check"
        dir="auto"
        rows={10}
        required
        placeholder="Paste a text, or choose a Word file, a PDF or a text file below. Each sentence is held against your sources, and you can then mend what fails."
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="actions">
        <button type="submit" className="primary" disabled={!isIdle}>
          {action.busy ? "Starting…" : "Check"}
        </button>
        <FilePicker
          disabled={!isIdle}
          onFiles={([first]) => first && start(`?name=${encodeURIComponent(first.name)}`, first.name, first.file)}
        >
          Check a file…
        </FilePicker>
      </div>
      {!collection && <NoSourcesYet />}
      <Problem>{action.error}</Problem>
    </form>
  );
}
