import { type ReactNode, useState } from "react";
import { Problem } from "../parts.tsx";
import { begin, useAction } from "../server.ts";
import { withinLimit } from "../start/files.tsx";
import type { JobFormProps } from "../start/job-form.ts";
import { NoSourcesYet } from "../start/NoSourcesYet.tsx";
import { useKept } from "../storage.ts";
import { FormDrop } from "./FormDrop.tsx";

/** It travels in the address, beside the file. */
const LONGEST_NOTE = 1000;

/** Starts a form: the file, and anything that its answers should take into account. */
export function FillForm({ setup, collection }: JobFormProps): ReactNode {
  const [file, setFile] = useState<File>();
  const [note, setNote] = useKept("note on the form");
  const action = useAction();

  if (setup.kind === "none" || setup.kind === "embedded")
    return (
      <p className="note caution" role="status">
        Filling in a form needs a capable model, and this desk has none. You can still write and check texts.
      </p>
    );

  async function start(form: File): Promise<void> {
    const query = new URLSearchParams({ name: form.name, note });
    await begin(`/forms/${collection?.id}?${query}`, "PUT", withinLimit(form.name, form, setup.mostBytes));
    setNote("");
  }
  function choose(next: File): void {
    setFile(next);
    // What was wrong with the last file is not wrong with this one.
    void action.run(async () => {});
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (file && collection && !action.busy) void action.run(() => start(file));
      }}
    >
      <FormDrop file={file} choose={choose} />
      <label>
        Anything that the answers should take into account (optional)
        <input
          dir="auto"
          maxLength={LONGEST_NOTE}
          placeholder="For example: it is about our hosted service only"
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
      </label>
      <Problem>{action.error}</Problem>
      <div className="actions">
        <button type="submit" className="primary" disabled={!file || !collection || action.busy}>
          {action.busy ? "Starting…" : "Find its questions"}
        </button>
        {collection ? <p className="small">You confirm the questions before any is answered.</p> : <NoSourcesYet />}
      </div>
    </form>
  );
}
