import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import { ColumnType } from "../../../../src/table-result.ts";
import { Button } from "../parts.tsx";
import { type ColumnDraft, NEW_COLUMN, TYPE_NAMES } from "./columns.ts";

interface FieldsProps {
  legend: string;
  draft: ColumnDraft;
  change(draft: ColumnDraft): void;
  children?: ReactNode;
}

export function ColumnFields({ legend, draft, change, children }: FieldsProps): ReactNode {
  const { name, type, question, choices } = draft;
  return (
    <fieldset className="column-fields">
      <legend className="unseen">{legend}</legend>
      <label>
        <span className="column-label">Name</span>
        <input
          dir="auto"
          maxLength={120}
          required={question !== ""}
          value={name}
          onChange={({ target }) => change({ ...draft, name: target.value })}
        />
      </label>
      <label>
        <span className="column-label">Kind of answer</span>
        <select value={type} onChange={({ target }) => change({ ...draft, type: ColumnType.parse(target.value) })}>
          {Object.entries(TYPE_NAMES).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      </label>
      <label className="column-question">
        <span className="column-label">Question for each document</span>
        <input
          dir="auto"
          maxLength={2000}
          placeholder="The same as the name"
          value={question}
          onChange={({ target }) => change({ ...draft, question: target.value })}
        />
      </label>
      {children}
      {type === "choice" && (
        <label className="column-choices">
          Its possible answers
          <input
            dir="auto"
            required
            pattern=".*\S.*[,;\|\/].*\S.*"
            title="At least two, with commas between them"
            placeholder="England, Scotland, other"
            value={choices}
            onChange={({ target }) => change({ ...draft, choices: target.value })}
          />
        </label>
      )}
    </fieldset>
  );
}

interface ListProps {
  drafts: ColumnDraft[];
  change(drafts: ColumnDraft[]): void;
  /** More ways to add columns. */
  children?: ReactNode;
}

export function ColumnList({ drafts, change, children }: ListProps): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);

  function add(): void {
    flushSync(() => change([...drafts, NEW_COLUMN]));
    list.current?.querySelector<HTMLElement>("fieldset:last-of-type input")?.focus();
  }
  function remove(at: number, clicks: number): void {
    // The second click of a double click would land on the next column's button.
    if (clicks > 1) return;
    change(drafts.toSpliced(at, 1));
    addButton.current?.focus({ preventScroll: true });
  }

  return (
    <div ref={list} className="column-list">
      {drafts.map((draft, at) => (
        <ColumnFields
          key={at}
          legend={`Column ${at + 1}`}
          draft={draft}
          change={(next) => change(drafts.with(at, next))}
        >
          <Button
            className="quiet column-remove"
            aria-label={`Remove ${draft.name || `column ${at + 1}`}`}
            onClick={({ detail }) => remove(at, detail)}
          >
            ✕
          </Button>
        </ColumnFields>
      ))}
      <div className="actions">
        <Button ref={addButton} onClick={add}>
          {drafts.length > 0 ? "Add a column" : "List the columns myself"}
        </Button>
        {children}
      </div>
    </div>
  );
}
