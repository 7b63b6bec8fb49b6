import type { ReactNode } from "react";
import type { Collection, Setup } from "../../api.ts";
import { Problem } from "../parts.tsx";
import { begin, useAction } from "../server.ts";
import { useKept } from "../storage.ts";
import { FilePicker, withinLimit } from "./files.tsx";

export function CheckForm({ setup, collection }: { setup: Setup; collection: Collection | undefined }): ReactNode {
  const [text, setText] = useKept("text to check");
  const action = useAction();
  const start = (name: string, content: Blob): Promise<void> =>
    action.run(async () =>
      begin(
        `/checks/${collection?.id}?name=${encodeURIComponent(name)}`,
        "PUT",
        withinLimit(name, content, setup.mostBytes),
      ),
    );
  const isIdle = collection !== undefined && !action.busy;

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void start("Pasted text.md", new Blob([text]));
      }}
    >
      <textarea
        className="large"
        aria-label="Text to check"
        dir="auto"
        rows={10}
        required
        placeholder="Paste a text. Each sentence is held against your sources."
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="actions">
        <button type="submit" className="primary" disabled={!isIdle}>
          {action.busy ? "Starting…" : "Check"}
        </button>
        <FilePicker disabled={!isIdle} onFiles={([first]) => first && start(first.name, first.file)}>
          Check a file…
        </FilePicker>
      </div>
      {!collection && <p className="small">Add a source first.</p>}
      <Problem>{action.error}</Problem>
    </form>
  );
}
