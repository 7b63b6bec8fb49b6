import { type ReactNode, useState } from "react";
import type { Collection, Hit, SourceRef } from "../../api.ts";
import { Button, Problem, Waiting } from "../parts.tsx";
import { api, useAction } from "../server.ts";
import { SourceView } from "../source/SourceView.tsx";
import { useRemovedSources } from "./removed-sources.ts";
import { SourceRow } from "./SourceRow.tsx";

type Opened = SourceRef & { text?: string };

const SourceDialog = ({ opened, onClose }: { opened: Opened; onClose(): void }): ReactNode => (
  <dialog
    ref={(dialog) => {
      if (dialog && !dialog.open) dialog.showModal();
    }}
    onClose={onClose}
    aria-label={opened.name}
  >
    <form method="dialog" className="line">
      <h2 dir="auto">{opened.name}</h2>
      <button type="submit">Close</button>
    </form>
    <SourceView document={opened.key} cited={opened.text ? [{ quote: opened.text }] : []} />
  </dialog>
);

export function SourceList({
  collection: { id, sources },
  reload,
}: {
  collection: Collection;
  reload(): void;
}): ReactNode {
  const action = useAction();
  const [query, setQuery] = useState("");
  const [hits, setHits] = useState<Hit[]>();
  const [opened, open] = useState<Opened>();
  const search = async (): Promise<void> =>
    setHits(await api(`/collections/${id}/search?q=${encodeURIComponent(query)}`));
  const { rows, isRemoved, remove, error } = useRemovedSources(id, sources, reload);
  if (rows.length === 0) return null;

  return (
    <>
      <form
        className="line"
        onSubmit={(event) => {
          event.preventDefault();
          void action.run(search);
        }}
      >
        <input
          type="search"
          required
          aria-label="Search the sources"
          placeholder="Search the sources"
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setHits(undefined);
          }}
        />
        <button type="submit">Search</button>
      </form>
      <Problem>{action.error || error}</Problem>
      {hits?.length === 0 && <p className="empty">No passage has those words.</p>}
      <ul className="rows">
        {hits?.map((hit, at) => (
          <li key={at}>
            <div>
              <Button className="name" onClick={() => open(hit)}>
                {hit.name}, {hit.location}
              </Button>
              <p className="hit" dir="auto">
                {hit.text}
              </p>
            </div>
          </li>
        )) ??
          rows.map((source) => (
            <SourceRow
              key={source.id}
              source={source}
              isRemoved={isRemoved(source)}
              open={() => action.run(async () => open(await api(`/collections/${id}/${source.id}`)))}
              remove={() => remove(source)}
            />
          ))}
      </ul>
      {action.busy && <Waiting>One moment…</Waiting>}
      {opened && <SourceDialog opened={opened} onClose={() => open(undefined)} />}
    </>
  );
}
