import { type ReactNode, useState } from "react";
import type { Collection } from "../../api.ts";
import { Button, Problem, Waiting } from "../parts.tsx";
import { api, messageOf, useAction } from "../server.ts";
import { droppedIn, FilePicker, type Picked, withinLimit } from "./files.tsx";
import { SourceList } from "./SourceList.tsx";

interface Props {
  collections: Collection[];
  collection: Collection | undefined;
  mostBytes: number;
  choose(id: string): void;
  reload(): void;
}

export function Sources({ collections, collection, mostBytes, choose, reload }: Props): ReactNode {
  const action = useAction();
  const [name, setName] = useState<string>();
  const [reading, setReading] = useState("");
  const [refused, setRefused] = useState<string[]>([]);
  const [isOver, setOver] = useState(false);
  const isNaming = name !== undefined || !collection;

  async function create(path: string, body: object): Promise<string> {
    const { id } = await api<Collection>(path, "POST", body);
    choose(id);
    setName(undefined);
    reload();
    return id;
  }

  async function add(files: Picked[]): Promise<void> {
    const id = collection && !isNaming ? collection.id : await create("/collections", { name: name || "My sources" });
    setRefused([]);
    for (const [at, { name, file }] of files.entries()) {
      setReading(`Reading ${name} (${at + 1} of ${files.length})…`);
      try {
        await api(`/collections/${id}?name=${encodeURIComponent(name)}`, "PUT", withinLimit(name, file, mostBytes));
        reload();
      } catch (error) {
        setRefused((all) => [...new Set([...all, messageOf(error)])]);
      }
    }
    setReading("");
  }

  async function remove({ id, name }: Collection): Promise<void> {
    if (confirm(`Delete the collection “${name}”? Texts that were written from it keep their evidence.`))
      await api(`/collections/${id}`, "DELETE").then(reload);
  }

  return (
    <section
      className={`sheet collection${isOver ? " over" : ""}`}
      aria-label="Sources"
      onDragOver={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={({ dataTransfer }) => {
        setOver(false);
        if (dataTransfer.types.includes("Files")) void action.run(async () => add(await droppedIn(dataTransfer)));
      }}
    >
      <h2 className="eyebrow">Sources</h2>
      {isNaming ? (
        <form
          className="line"
          onSubmit={(event) => {
            event.preventDefault();
            void action.run(() => create("/collections", { name }));
          }}
        >
          <input
            aria-label="Name of the collection"
            placeholder="Name a collection"
            required
            value={name ?? ""}
            onChange={(event) => setName(event.target.value)}
          />
          <button type="submit">Create</button>
          {collection && (
            <Button className="quiet" onClick={() => setName(undefined)}>
              Cancel
            </Button>
          )}
        </form>
      ) : (
        <div className="line">
          <select aria-label="Collection" value={collection.id} onChange={(event) => choose(event.target.value)}>
            {collections.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          <Button onClick={() => setName("")}>New</Button>
          <Button
            className="quiet"
            aria-label="Delete the collection"
            onClick={() => action.run(() => remove(collection))}
          >
            Delete
          </Button>
        </div>
      )}
      {!isNaming && collection.sources.length > 0 && (
        <SourceList key={collection.id} collection={collection} reload={reload} />
      )}
      <div className="drop">
        <p>Drop files or a folder here</p>
        <p className="small">PDF, Word, Excel, slides, mail, transcripts, Markdown and more</p>
        <div className="actions">
          <FilePicker takes="files" disabled={action.busy} onFiles={(files) => action.run(() => add(files))}>
            Add files
          </FilePicker>
          <FilePicker takes="folder" disabled={action.busy} onFiles={(files) => action.run(() => add(files))}>
            Add a folder
          </FilePicker>
        </div>
      </div>
      {action.busy && <Waiting>{reading || "One moment…"}</Waiting>}
      {[action.error, ...refused].map((message) => (
        <Problem key={message}>{message}</Problem>
      ))}
      {collections.every(({ sources }) => sources.length === 0) && (
        <Button disabled={action.busy} onClick={() => action.run(() => create("/examples", {}))}>
          Try it with the example sources
        </Button>
      )}
    </section>
  );
}
