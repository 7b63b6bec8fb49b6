import { type ReactNode, useEffect, useRef } from "react";
import type { RunView } from "../../api.ts";
import type { CellAddress } from "../../tables/api.ts";
import { Button } from "../parts.tsx";
import { CellPanel } from "../table/CellPanel.tsx";

interface Props {
  view: RunView;
  chosen: CellAddress | undefined;
  /** Undefined where no other question needs a look. */
  goToNext: (() => void) | undefined;
  close(): void;
  onCorrected(id: string): void;
}

/** The chosen answer's evidence. On a phone it is a sheet that opens from below. */
export function AnswerPanel({ view, chosen, goToNext, close, onCorrected }: Props): ReactNode {
  const panel = useRef<HTMLElement>(null);
  // It comes after all the questions, so the keyboard would be a long way from it.
  useEffect(() => {
    if (chosen && !panel.current?.contains(document.activeElement)) panel.current?.focus({ preventScroll: true });
  }, [chosen]);

  return (
    <aside
      ref={panel}
      className="sheet side"
      aria-label="Evidence"
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      {chosen ? (
        <>
          <div className="tabs">
            <h2 className="eyebrow grow">Evidence</h2>
            {goToNext && (
              <Button className="quiet" onClick={goToNext}>
                Next to review →
              </Button>
            )}
            <Button className="quiet" aria-label="Close the evidence" onClick={close}>
              ✕
            </Button>
          </div>
          <CellPanel view={view} address={chosen} onCorrected={onCorrected} />
        </>
      ) : (
        <div className="scrolls">
          <p>Choose an answer to see what it rests on, to correct it, or to type one where it was left open.</p>
          <p className="small">
            A question that your sources don't answer stays empty in the file. The customer's copy has only the answers:
            no evidence, and no word of what is missing.
          </p>
        </div>
      )}
    </aside>
  );
}
