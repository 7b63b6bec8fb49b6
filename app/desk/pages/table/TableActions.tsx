import { type ReactNode, useState } from "react";
import type { RunView } from "../../api.ts";
import { Button } from "../parts.tsx";
import { AddColumn } from "./AddColumn.tsx";
import { AddDocuments } from "./AddDocuments.tsx";
import type { TableTab } from "./TablePanel.tsx";

interface Props {
  view: RunView;
  show(tab: TableTab): void;
  showVersion(id: string): void;
}

/** What can be done with a finished table. */
export function TableActions({ view, show, showVersion }: Props): ReactNode {
  const [adding, setAdding] = useState<"column" | "documents">();
  const close = (): void => setAdding(undefined);
  const warnings = view.result?.warnings.length ?? 0;
  return (
    <div className="actions">
      <Button onClick={() => setAdding("column")}>Add a column</Button>
      <Button onClick={() => setAdding("documents")}>Add documents</Button>
      {warnings > 0 && (
        <Button className="caution" onClick={() => show("Warnings")}>
          Warnings ({warnings})
        </Button>
      )}
      {view.parent && <Button onClick={() => show("Versions")}>Versions</Button>}
      {adding === "column" && <AddColumn run={view.id} onStarted={showVersion} close={close} />}
      {adding === "documents" && <AddDocuments view={view} onStarted={showVersion} close={close} />}
    </div>
  );
}
