import type { DragEvent, ReactNode } from "react";
import type { Column } from "../../../../src/table-result.ts";
import { Problem } from "../parts.tsx";
import { api, begin, useAction } from "../server.ts";
import { FilePicker } from "../start/files.tsx";
import type { JobFormProps } from "../start/job-form.ts";
import { NoSourcesYet } from "../start/NoSourcesYet.tsx";
import { useKept } from "../storage.ts";
import { ColumnList } from "./ColumnFields.tsx";
import { draftOfColumn, givenColumns, useKeptColumns } from "./columns.ts";

function CapableTableForm({ collection }: Pick<JobFormProps, "collection">): ReactNode {
  const [task, setTask] = useKept("table request");
  const [drafts, setDrafts] = useKeptColumns("table columns", []);
  const action = useAction();
  const columns = givenColumns(drafts);

  async function readColumns(file: File | undefined): Promise<void> {
    if (!file) return;
    await action.run(async () => {
      const listed = await api<Column[]>(`/tables/columns?name=${encodeURIComponent(file.name)}`, "PUT", file);
      const names = new Set(listed.map(({ name }) => name));
      setDrafts([...drafts.filter(({ name }) => name && !names.has(name)), ...listed.map(draftOfColumn)]);
    });
  }
  function onDrop(event: DragEvent): void {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    void readColumns(file);
  }

  return (
    <form
      onDrop={onDrop}
      onSubmit={(event) => {
        event.preventDefault();
        void action.run(() => begin("/tables", "POST", { collection: collection?.id, task, columns }));
      }}
    >
      <label>
        {columns.length > 0
          ? "Anything else that it should know (optional)"
          : "What do you want to know about each document?"}
        <textarea
          className="large"
          dir="auto"
          rows={3}
          required={columns.length === 0}
          placeholder={columns.length > 0 ? "" : "For each supplier: renewal date, notice period and liability cap"}
          value={task}
          onChange={(event) => setTask(event.target.value)}
        />
      </label>
      <ColumnList drafts={drafts} change={setDrafts}>
        <FilePicker disabled={action.busy} onFiles={([picked]) => readColumns(picked?.file)}>
          Take them from a file
        </FilePicker>
      </ColumnList>
      <p className="small">
        {columns.length === 0 && "You confirm the proposed columns before it reads all the documents. "}
        You can also drop a CSV or Excel file here, with the headings “name”, “type” and “question”.
      </p>
      <Problem>{action.error}</Problem>
      <div className="actions">
        <button type="submit" className="primary" disabled={!collection || action.busy}>
          {columns.length > 0 ? "Make the table" : "Propose columns"}
        </button>
        {!collection && <NoSourcesYet />}
      </div>
    </form>
  );
}

export function TableForm({ setup, collection }: JobFormProps): ReactNode {
  if (setup.kind === "none" || setup.kind === "embedded")
    return (
      <p className="note caution" role="status">
        A table needs a capable model, and this desk was started without one. Ask whoever set up Copydesk to connect
        one, such as OpenAI's or Anthropic's.
      </p>
    );
  return <CapableTableForm collection={collection} />;
}
