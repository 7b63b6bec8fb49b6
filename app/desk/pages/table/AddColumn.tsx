import { type ReactNode, useState } from "react";
import { AddDialog, type AddingProps } from "./AddDialog.tsx";
import { ColumnFields } from "./ColumnFields.tsx";
import { givenColumns, NEW_COLUMN } from "./columns.ts";

export function AddColumn({ run, onStarted, close }: AddingProps): ReactNode {
  const [draft, setDraft] = useState(NEW_COLUMN);
  const columns = givenColumns([draft]);
  const addition = columns.length > 0 ? { columns } : undefined;
  return (
    <AddDialog run={run} onStarted={onStarted} close={close} title="Add a column" addition={addition}>
      <ColumnFields legend="The new column" draft={draft} change={setDraft} />
    </AddDialog>
  );
}
