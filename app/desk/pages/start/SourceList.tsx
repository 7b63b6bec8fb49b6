import { type ReactNode, useState } from "react";
import { counted } from "../../../../src/render/words.ts";
import type { Collection, Hit, SourceRef } from "../../api.ts";
import { Button, Problem, Waiting } from "../parts.tsx";
import { api, useAction } from "../server.ts";
import { SourceView } from "../source/SourceView.tsx";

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
      {action.busy && <Waiting>One moment…</Waiting>}
      <Problem>{action.error}</Problem>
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
          sources.map(({ id: source, name, title, date, pages, words, warnings }) => (
            <li key={source}>
              <div>
                <Button
                  className="name"
                  dir="auto"
                  onClick={() => action.run(async () => open(await api(`/collections/${id}/${source}`)))}
                >
                  {title}
                </Button>
                <p className="small">
                  {[name, date, pages ? counted(pages, "page") : counted(words, "word")].filter(Boolean).join(" · ")}
                </p>
                {warnings.map((warning) => (
                  <p key={warning} className="small caution">
                    Warning: {warning}
                  </p>
                ))}
              </div>
              <Button
                className="quiet"
                aria-label={`Remove ${name}`}
                onClick={() => action.run(() => api(`/collections/${id}/${source}`, "DELETE").then(reload))}
              >
                Remove
              </Button>
            </li>
          ))}
      </ul>
      {opened && <SourceDialog opened={opened} onClose={() => open(undefined)} />}
    </>
  );
}
