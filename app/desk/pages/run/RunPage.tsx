import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";
import { FormPage } from "../form/FormPage.tsx";
import { Problem, Waiting } from "../parts.tsx";
import { useLoaded } from "../server.ts";
import { TablePage } from "../table/TablePage.tsx";
import { Changes } from "./Changes.tsx";
import { DocumentPage } from "./DocumentPage.tsx";
import { Watch } from "./Watch.tsx";

/** With no answer it keeps asking, so that the page carries on once the server is back. */
const untilDone = (view: RunView | undefined): number | undefined =>
  !view ? 2000 : view.state === "running" ? 500 : undefined;

export function RunPage({ id, showsChanges }: { id: string; showsChanges: boolean }): ReactNode {
  const { data: view, error, reload } = useLoaded(`/runs/${id}`, untilDone);
  if (!view) return <div className="narrow">{error ? <Problem>{error}</Problem> : <Waiting>Opening…</Waiting>}</div>;
  if (view.job === "table") return <TablePage view={view} reload={reload} />;
  if (view.job === "fill") return <FormPage view={view} reload={reload} />;
  if (!view.result || view.result.awaiting === "plan") return <Watch view={view} error={error} reload={reload} />;
  if (showsChanges && view.parent) return <Changes view={view} parent={view.parent} />;
  return <DocumentPage key={view.state} first={view} reload={reload} />;
}
