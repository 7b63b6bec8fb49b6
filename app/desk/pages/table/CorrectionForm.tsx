import type { KeyboardEvent, ReactNode } from "react";
import { STATE_LABELS } from "../../../../src/table-result.ts";
import type { CellView } from "../../tables/api.ts";
import { Button } from "../parts.tsx";
import { useKept } from "../storage.ts";

const EXAMPLES: Partial<Record<CellView["column"]["type"], string>> = {
  date: "Write it as 1 March 2027. ",
  amount: "Write it as £250,000. ",
  duration: "Write it as 90 days. ",
  list: "Put “;” between the items. ",
};

interface Props {
  shown: CellView;
  /** What is typed is kept under this name until it is saved or cancelled. */
  keptAs: string;
  isBusy: boolean;
  save(text: string): void;
  cancel(): void;
}

const focusAtOnce = (field: HTMLElement | null): void => field?.focus();

function saveOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function CorrectionForm({ shown: { cell, column, choices }, keptAs, isBusy, save, cancel }: Props): ReactNode {
  const [text, setText] = useKept(keptAs, sessionStorage, cell.text);
  return (
    <form
      className="correction"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isBusy) save(text);
      }}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.stopPropagation();
        cancel();
      }}
    >
      {choices ? (
        <label>
          Your value
          <select ref={focusAtOnce} value={text} onChange={(event) => setText(event.target.value)}>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
            <option value="">{STATE_LABELS.not_stated}</option>
          </select>
        </label>
      ) : (
        <label>
          Your value
          <textarea
            ref={focusAtOnce}
            rows={text.length > 30 ? 3 : 1}
            dir="auto"
            readOnly={isBusy}
            value={text}
            onFocus={(event) => event.target.select()}
            onChange={(event) => setText(event.target.value)}
            onKeyDown={saveOnEnter}
          />
        </label>
      )}
      {!choices && <p className="small">{EXAMPLES[column.type]}Leave it empty if the sources don't say.</p>}
      <div className="actions">
        <button type="submit" className="primary" aria-disabled={isBusy}>
          {isBusy ? "Checking…" : "Save"}
        </button>
        <Button disabled={isBusy} onClick={cancel}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
