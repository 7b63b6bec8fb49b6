import { type ReactNode, useMemo } from "react";
import { figure } from "../../../../src/render/words.ts";
import { type Column, STATE_LABELS } from "../../../../src/table-result.ts";
import type { GridRow } from "../../tables/api.ts";
import { type Filter, isOfKind, type Kind } from "./arranging.ts";

const KINDS: Kind[] = ["failed", "unreadable", "not_stated", "pending", "corrected"];
const KIND_NAMES: Record<Kind, string> = { ...STATE_LABELS, corrected: "Corrected by you" };

interface Props {
  columns: readonly Column[];
  rows: readonly GridRow[];
  filter: Filter;
  setFilter(filter: Filter): void;
}

export function Filters({ columns, rows, filter, setFilter }: Props): ReactNode {
  const counts = useMemo(() => {
    const cells = rows.flatMap(({ cells }) => (filter.at === undefined ? cells : (cells[filter.at] ?? [])));
    return KINDS.map((kind) => ({ kind, count: cells.filter((cell) => isOfKind(cell, kind)).length }));
  }, [rows, filter.at]);

  return (
    <search className="filters">
      <input
        type="search"
        aria-label="Find in the table"
        placeholder="Find"
        value={filter.words}
        onChange={({ target }) => setFilter({ ...filter, words: target.value })}
      />
      <select
        aria-label="Column to filter"
        value={filter.at ?? ""}
        onChange={({ target }) => setFilter({ ...filter, at: target.value ? Number(target.value) : undefined })}
      >
        <option value="">In any column</option>
        {columns.map(({ name }, at) => (
          <option key={name} value={at}>
            In {name}
          </option>
        ))}
      </select>
      <select
        aria-label="Kind of cell to show"
        value={filter.kind ?? ""}
        onChange={({ target }) => setFilter({ ...filter, kind: KINDS.find((kind) => kind === target.value) })}
      >
        <option value="">Any cell</option>
        {counts
          .filter(({ kind, count }) => count > 0 || kind === filter.kind)
          .map(({ kind, count }) => (
            <option key={kind} value={kind}>
              {KIND_NAMES[kind]} ({figure(count)})
            </option>
          ))}
      </select>
    </search>
  );
}
