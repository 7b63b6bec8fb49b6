import { type ReactNode, useDeferredValue, useState } from "react";
import { counted } from "../../../src/render/words.ts";
import type { Entry } from "../api.ts";
import { Button, Problem, StateBadge, Waiting, When } from "./parts.tsx";
import { forgetUnsent } from "./run/unsent.ts";
import { api, useAction, useLoaded } from "./server.ts";

const JOBS: Record<string, string> = { write: "Text", check: "Check", translate: "Translation", code: "Code" };

const whileAnyWorks = (entries: Entry[] | undefined): number | undefined =>
  entries?.some(({ state }) => state === "running") ? 2000 : undefined;

export function HistoryPage(): ReactNode {
  const [query, setQuery] = useState("");
  const {
    data: entries,
    error,
    reload,
  } = useLoaded(`/runs?q=${encodeURIComponent(useDeferredValue(query))}`, whileAnyWorks);
  const action = useAction();

  async function remove({ id, root, title, versions }: Entry): Promise<void> {
    if (!confirm(`Delete “${title}”${versions > 1 ? `, with its ${versions} versions` : ""}? This can't be undone.`))
      return;
    await api(`/runs/${id}`, "DELETE");
    forgetUnsent(root);
    reload();
  }

  return (
    <section className="narrow">
      <h1>History</h1>
      <input
        type="search"
        aria-label="Search the history"
        placeholder="Search requests and texts"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <Problem>{error || action.error}</Problem>
      {!entries && !error && <Waiting>Looking…</Waiting>}
      {entries?.length === 0 && (
        <p className="empty">
          {query
            ? "Nothing has those words."
            : "Nothing yet. What you write or check, here or in a terminal, is kept here."}
        </p>
      )}
      <ul className="rows">
        {entries?.map((entry) => (
          <li key={entry.id}>
            <div>
              <a className="name" dir="auto" href={`#/runs/${entry.id}`}>
                {entry.title}
              </a>
              <p className="small">
                {JOBS[entry.job] ?? entry.job} · <When at={entry.createdAt} />
                {entry.versions > 1 && ` · ${counted(entry.versions, "version")}`}
              </p>
            </div>
            <StateBadge state={entry.state} />
            <Button
              className="quiet"
              aria-label={`Delete ${entry.title}`}
              disabled={action.busy}
              onClick={() => action.run(() => remove(entry))}
            >
              Delete
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}
