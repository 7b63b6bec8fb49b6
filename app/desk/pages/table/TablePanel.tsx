import type { ReactNode } from "react";
import type { RunView, Version } from "../../api.ts";
import type { CellAddress, GridRow } from "../../tables/api.ts";
import { Button, Problem, Waiting } from "../parts.tsx";
import { Versions } from "../run/Versions.tsx";
import { useLoaded } from "../server.ts";
import { SourceView } from "../source/SourceView.tsx";
import { NAMES } from "./arranging.ts";
import { CellPanel } from "./CellPanel.tsx";

const TABS = ["Evidence", "Warnings", "Versions"] as const;
export type TableTab = (typeof TABS)[number];

function LoadedVersions({ current }: { current: string }): ReactNode {
  const { data: versions, error } = useLoaded<Version[]>(`/runs/${current}/versions`);
  if (!versions) return error ? <Problem>{error}</Problem> : <Waiting>Opening…</Waiting>;
  return <Versions versions={versions} current={current} />;
}

function Warnings({ view }: { view: RunView }): ReactNode {
  const warnings = view.result?.warnings ?? [];
  return (
    <div className="scrolls">
      {warnings.length === 0 && <p className="absent">There are no warnings.</p>}
      {warnings.map(({ message }, at) => (
        <p key={at} dir="auto">
          {message}
        </p>
      ))}
    </div>
  );
}

function WholeDocument({ view, name }: { view: RunView; name: string }): ReactNode {
  const { sources } = view;
  const document =
    sources.find(({ source }) => source === name) ?? sources.find(({ source }) => source.endsWith(`/${name}`));
  return (
    <>
      <h2 className="cell-head small" dir="auto">
        <b>{name}</b>
      </h2>
      {document ? (
        <SourceView key={document.key} document={document.key} cited={[]} />
      ) : (
        <p className="small">This file couldn't be read.</p>
      )}
    </>
  );
}

interface Props {
  view: RunView;
  tab: TableTab;
  address: CellAddress;
  /** That of the address, unless it is in the header. */
  row: GridRow | undefined;
  show(tab: TableTab): void;
  close(): void;
  onCorrected(id: string): void;
}

function Evidence({
  view,
  address,
  row,
  onCorrected,
}: Pick<Props, "view" | "address" | "row" | "onCorrected">): ReactNode {
  if (!row) return <p className="scrolls absent">Choose a cell to see what it rests on, or to correct it.</p>;
  if (address.at === NAMES) return <WholeDocument view={view} name={row.name} />;
  return <CellPanel view={view} address={address} onCorrected={onCorrected} />;
}

/** The column beside the grid. On a phone it is a sheet that opens from below. */
export function TablePanel({ view, tab, address, row, show, close, onCorrected }: Props): ReactNode {
  return (
    <aside className="sheet side" aria-label="Evidence">
      <div className="tabs">
        {TABS.map((name) => (
          <Button key={name} className="tab" aria-pressed={tab === name} onClick={() => show(name)}>
            {name}
          </Button>
        ))}
        <span className="grow" />
        <Button className="quiet" aria-label="Close the evidence" onClick={close}>
          ✕
        </Button>
      </div>
      {tab === "Evidence" && <Evidence view={view} address={address} row={row} onCorrected={onCorrected} />}
      {tab === "Warnings" && <Warnings view={view} />}
      {tab === "Versions" && <LoadedVersions current={view.id} />}
    </aside>
  );
}
