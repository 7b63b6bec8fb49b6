import { type ReactNode, useRef, useState } from "react";
import type { RunView } from "../../api.ts";
import type { CellAddress, CellView, CorrectionRequest } from "../../tables/api.ts";
import { Button, Problem, Waiting } from "../parts.tsx";
import { EvidenceCard } from "../run/EvidenceCard.tsx";
import { api, useAction, useLoaded } from "../server.ts";
import { CellText } from "./CellText.tsx";
import { CorrectionForm } from "./CorrectionForm.tsx";
import { hasEnded } from "./version-state.ts";

interface Props {
  view: RunView;
  address: CellAddress;
  /** A correction is stored and checked, as the version `id`. */
  onCorrected(id: string): void;
}

const untilRead = (shown: CellView | undefined): number | undefined =>
  !shown || shown.cell.state === "pending" ? 1000 : undefined;

interface OwnValueProps {
  shown: CellView;
  isBusy: boolean;
  save(text: string | null): void;
}

/** What a correction replaced, and the way back to that. */
function OwnValue({ shown: { cell, replaced }, isBusy, save }: OwnValueProps): ReactNode {
  return (
    <div className="own-value">
      {cell.outdated && <p className="small caution">The source has changed since you set this. Your value is kept.</p>}
      {cell.state === "failed" && (
        <p className="small">
          It fails the check. It is kept, and marked {cell.place ? "only in your own copy" : "in every download"}.
        </p>
      )}
      <p className="small" dir="auto">
        The model's answer: {replaced}
      </p>
      <div className="actions">
        {cell.outdated && (
          <Button disabled={isBusy} onClick={() => save(cell.text)}>
            Keep my value
          </Button>
        )}
        <Button disabled={isBusy} onClick={() => save(null)}>
          Use the model's answer
        </Button>
      </div>
    </div>
  );
}

function OpenCell({ view, address, onCorrected }: Props): ReactNode {
  const path = `/tables/${view.id}/cell?row=${address.row}&at=${address.at}`;
  const { data: shown, error } = useLoaded<CellView>(path, view.state === "running" ? untilRead : undefined);
  const keptAs = `correction ${view.root} ${address.row} ${address.at}`;
  const [isEditing, setEditing] = useState(sessionStorage.getItem(keptAs) !== null);
  const correctButton = useRef<HTMLButtonElement>(null);
  const action = useAction();
  if (!shown) return error ? <Problem>{error}</Problem> : <Waiting>Opening…</Waiting>;

  function stopEditing(): void {
    sessionStorage.removeItem(keptAs);
    setEditing(false);
    correctButton.current?.focus();
  }
  const save = (text: string | null): Promise<void> =>
    action.run(async () => {
      const request: CorrectionRequest = { row: address.row, at: address.at, text };
      const { id } = await api<{ id: string }>(`/tables/${view.id}/corrections`, "POST", request);
      stopEditing();
      onCorrected(id);
    });
  const { rowName, column, cell, sentence, replaced } = shown;
  const isFinished = hasEnded(view);

  return (
    <>
      <div className="cell-head">
        <h2 className="small" dir="auto" title={column.question}>
          {rowName} · <b>{column.name}</b>
        </h2>
        <div className="line">
          <p className="grow" role="status">
            <CellText cell={cell} />
          </p>
          {isFinished && (
            <Button ref={correctButton} aria-expanded={isEditing} onClick={() => setEditing(true)}>
              {view.job === "fill" && cell.state === "not_stated" ? "Type an answer" : "Correct"}
            </Button>
          )}
        </div>
        {isFinished && isEditing && (
          <CorrectionForm shown={shown} keptAs={keptAs} isBusy={action.busy} save={save} cancel={stopEditing} />
        )}
        {isFinished && !isEditing && replaced !== null && <OwnValue shown={shown} isBusy={action.busy} save={save} />}
        <Problem>{action.error}</Problem>
      </div>
      <EvidenceCard
        key={`${cell.state} ${cell.text}`}
        view={view}
        sentence={sentence}
        isChanged={false}
        replace={undefined}
      />
    </>
  );
}

/** A cell's verdict and source, and once the run has ended a field to correct it. It goes inside an `aside.sheet.side`. */
export function CellPanel({ view, address, onCorrected }: Props): ReactNode {
  return <OpenCell key={`${address.row} ${address.at}`} view={view} address={address} onCorrected={onCorrected} />;
}
