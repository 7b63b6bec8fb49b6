import type { ReactNode } from "react";
import { Button, Problem } from "../parts.tsx";
import { api, useAction } from "../server.ts";

export interface AddingProps {
  run: string;
  /** The version that has the addition has begun. */
  onStarted(id: string): void;
  close(): void;
}

interface Props extends AddingProps {
  title: string;
  /** What the server is to add. Undefined while there is nothing. */
  addition: object | undefined;
  children: ReactNode;
}

function showModal(dialog: HTMLDialogElement | null): void {
  if (dialog && !dialog.open) dialog.showModal();
}

/** The frame around the fields of a new column, or the choice of new documents. */
export function AddDialog({ run, onStarted, close, title, addition, children }: Props): ReactNode {
  const action = useAction();
  async function add(dialog: HTMLDialogElement | null): Promise<void> {
    const { id } = await api<{ id: string }>(`/tables/${run}/additions`, "POST", addition);
    dialog?.close();
    onStarted(id);
  }
  return (
    <dialog ref={showModal} className="adding" aria-label={title} onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const dialog = event.currentTarget.closest("dialog");
          void action.run(() => add(dialog));
        }}
      >
        <h2>{title}</h2>
        {children}
        <p className="small">Only the new cells are paid for, and your corrections stay.</p>
        <Problem>{action.error}</Problem>
        <div className="actions">
          <button type="submit" className="primary" disabled={!addition || action.busy}>
            {action.busy ? "Starting…" : "Add to the table"}
          </button>
          <Button onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}>Cancel</Button>
        </div>
      </form>
    </dialog>
  );
}
