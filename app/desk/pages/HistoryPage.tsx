import { type ReactNode, useDeferredValue } from "react";
import type { HistoryEntry } from "../history/api.ts";
import { countsIn, HistoryRow } from "./history/HistoryRow.tsx";
import { useHistoryQuery } from "./history/query.ts";
import { Problem, Waiting } from "./parts.tsx";
import { forgetUnsent } from "./run/unsent.ts";
import { api, useAction, useLoaded } from "./server.ts";

const whileAnyWorks = (entries: HistoryEntry[] | undefined): number | undefined =>
  entries?.some(({ state }) => state === "running") ? 2000 : undefined;

export function HistoryPage(): ReactNode {
  const [query, setQuery] = useHistoryQuery();
  const {
    data: entries,
    error,
    reload,
  } = useLoaded(`/runs?q=${encodeURIComponent(useDeferredValue(query))}`, whileAnyWorks);
  const action = useAction();

  async function remove(entry: HistoryEntry): Promise<void> {
    const counts = countsIn(entry).join(" and ");
    if (!confirm(`Delete “${entry.title}”${counts && `, with its ${counts}`}? This can't be undone.`)) return;
    try {
      // The first goes last, so that whatever is left after a fault is still one entry.
      for (const root of [entry.root, ...entry.followUps].reverse()) {
        await api(`/runs/${root}`, "DELETE");
        forgetUnsent(root);
      }
    } finally {
      reload();
    }
  }

  return (
    <section className="narrow">
      <h1>History</h1>
      <input
        type="search"
        aria-label="Search the history"
        placeholder="Search requests, texts and cells"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <Problem>{error || action.error}</Problem>
      {!entries && !error && <Waiting>Looking…</Waiting>}
      {entries?.length === 0 && (
        <p className="empty" role="status">
          {query
            ? "Nothing has those words."
            : "Nothing yet. What you write, ask or check, here or in a terminal, is kept here."}
        </p>
      )}
      <ul className="rows">
        {entries?.map((entry) => (
          <HistoryRow
            key={entry.root}
            entry={entry}
            isBusy={action.busy}
            remove={() => action.run(() => remove(entry))}
          />
        ))}
      </ul>
    </section>
  );
}
