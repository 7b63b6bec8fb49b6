import { type ReactNode, useState } from "react";
import type { RunView } from "../../api.ts";
import { FormPage } from "../form/FormPage.tsx";
import { Problem, Waiting } from "../parts.tsx";
import { useLoaded } from "../server.ts";
import { TablePage } from "../table/TablePage.tsx";
import { Changes } from "./Changes.tsx";
import { DocumentPage } from "./DocumentPage.tsx";
import { Watch } from "./Watch.tsx";

/** With no answer it keeps asking, so that the page carries on once the server is back. A table asks only for its new rows. */
function untilDone(view: RunView | undefined): number | undefined {
  if (!view) return 2000;
  return view.state === "running" && view.job !== "table" ? 500 : undefined;
}

export function RunPage({ id: first, showsChanges }: { id: string; showsChanges: boolean }): ReactNode {
  const [id, setId] = useState(first);
  const { data: view, error, reload } = useLoaded(`/runs/${id}`, untilDone);
  /** Goes to a later version without a visit, so that the page stays as it is. */
  function showVersion(next: string): void {
    history.replaceState(null, "", `#/runs/${next}`);
    setId(next);
  }

  if (!view) return <div className="narrow">{error ? <Problem>{error}</Problem> : <Waiting>Opening…</Waiting>}</div>;
  if (view.job === "table") return <TablePage view={view} reload={reload} showVersion={showVersion} />;
  if (view.job === "fill") return <FormPage view={view} reload={reload} showVersion={showVersion} />;
  if (!view.result || view.result.awaiting === "plan" || view.result.awaiting === "cost")
    return <Watch view={view} error={error} reload={reload} />;
  if (showsChanges && view.parent) return <Changes view={view} parent={view.parent} />;
  return <DocumentPage key={view.state} first={view} reload={reload} />;
}
