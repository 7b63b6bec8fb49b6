import { type ReactNode, useState } from "react";
import type { Collection, RunView } from "../../api.ts";
import { Problem, Waiting } from "../parts.tsx";
import { api, messageOf, useAction, useLoaded } from "../server.ts";
import { FilePicker, type Picked } from "../start/files.tsx";
import { AddDialog, type AddingProps } from "./AddDialog.tsx";

/** For a table that was made from files of no collection. */
const NEW_COLLECTION = "Added to tables";

/** The one that has most of the table's documents. */
function ownCollection(collections: readonly Collection[], names: ReadonlySet<string>): Collection | undefined {
  const shared = ({ sources }: Collection): number => sources.filter(({ name }) => names.has(name)).length;
  const best = collections.toSorted((a, b) => shared(b) - shared(a))[0];
  return best && shared(best) > 0 ? best : collections.find(({ name }) => name === NEW_COLLECTION);
}

/** New files go into the table's collection too, so that bringing it up to date keeps them. */
export function AddDocuments({ view, onStarted, close }: Omit<AddingProps, "run"> & { view: RunView }): ReactNode {
  const { data: collections, error, reload } = useLoaded<Collection[]>("/collections");
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const upload = useAction();
  const inTable = new Set(view.sources.map(({ source }) => source));
  const collection = ownCollection(collections ?? [], inTable);
  const others = collection?.sources.map(({ name }) => name).filter((name) => !inTable.has(name)) ?? [];
  const names = others.filter((name) => !leftOut.includes(name));
  const isReady = collection && names.length > 0 && !upload.busy;

  async function addFiles(files: readonly Picked[]): Promise<void> {
    const { id } = collection ?? (await api<Collection>("/collections", "POST", { name: NEW_COLLECTION }));
    const refusals: string[] = [];
    for (const { name, file } of files) {
      if (inTable.has(name)) refusals.push(`The table has a document called ${name} already.`);
      else
        await api(`/collections/${id}?name=${encodeURIComponent(name)}`, "PUT", file).catch((refusal: unknown) =>
          refusals.push(messageOf(refusal)),
        );
    }
    reload();
    if (refusals.length > 0) throw new Error(refusals.join(" "));
  }

  return (
    <AddDialog
      run={view.id}
      onStarted={onStarted}
      close={close}
      title="Add documents"
      addition={isReady ? { documents: { collection: collection.id, names } } : undefined}
    >
      <div className="actions">
        {collections && (
          <FilePicker takes="files" disabled={upload.busy} onFiles={(files) => upload.run(() => addFiles(files))}>
            Choose files
          </FilePicker>
        )}
        {collection && <p className="small">They are kept in the collection “{collection.name}”.</p>}
      </div>
      {upload.busy && <Waiting>Reading the files…</Waiting>}
      <Problem>{error || upload.error}</Problem>
      {others.length > 0 && (
        <fieldset className="new-documents">
          <legend className="small">Not in the table yet</legend>
          {others.map((name) => (
            <label key={name} className="tick">
              <input
                type="checkbox"
                checked={!leftOut.includes(name)}
                onChange={({ target }) =>
                  setLeftOut(target.checked ? leftOut.filter((each) => each !== name) : [...leftOut, name])
                }
              />
              {name}
            </label>
          ))}
        </fieldset>
      )}
    </AddDialog>
  );
}
