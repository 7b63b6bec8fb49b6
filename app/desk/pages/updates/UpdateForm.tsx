import { type ReactNode, useState } from "react";
import { countChanges } from "../../../../src/sources/file-changes.ts";
import type { Freshness } from "../../updates/api.ts";
import { Problem, Waiting } from "../parts.tsx";
import { api, useAction } from "../server.ts";
import { ChangedFiles } from "./ChangedFiles.tsx";
import { NewerFiles } from "./NewerFiles.tsx";

interface Props {
  freshness: Exclude<Freshness, { from: "nowhere" }>;
  /** Gives the version to start from. */
  latest(): Promise<string>;
  reload(): void;
}

const NOTHING_TO_DO = "Nothing has changed. Add a newer file, or say what should move.";

export function UpdateForm({ freshness, latest, reload }: Props): ReactNode {
  const [instruction, setInstruction] = useState("");
  const [picked, pick] = useState<string>();
  const action = useAction();
  const { own, collections } = freshness.from === "collection" ? freshness : { own: null, collections: [] };
  const collection = collections.find(({ id }) => id === (picked ?? own));
  const changes = freshness.from === "paths" ? freshness.changes : collection;

  async function start(): Promise<void> {
    const run = await latest();
    const { id } = await api<{ id: string }>(`/runs/${run}/refresh`, "POST", {
      instruction,
      collection: collection?.id,
    });
    if (id === run) {
      reload();
      throw new Error(collection ? NOTHING_TO_DO : "Nothing has changed, so this is up to date.");
    }
    location.hash = `#/runs/${id}`;
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!action.busy) void action.run(start);
      }}
    >
      {(collections.length > 1 || (collections.length === 1 && !own)) && (
        <label>
          {own ? "Take the files from" : "Which collection has its sources?"}
          <select required value={collection?.id ?? ""} onChange={(event) => pick(event.target.value)}>
            {!collection && <option value="">Choose a collection</option>}
            {collections.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {changes && countChanges(changes) > 0 && <ChangedFiles changes={changes} />}
      <label>
        Should anything else move? (optional)
        <input
          dir="auto"
          placeholder="For November"
          value={instruction}
          onChange={(event) => setInstruction(event.target.value)}
        />
      </label>
      <div className="actions">
        <button type="submit" className="primary" aria-disabled={action.busy}>
          Bring up to date
        </button>
        {collection && <NewerFiles collection={collection} action={action} reload={reload} />}
        {action.busy ? <Waiting>Reading the files…</Waiting> : <p className="small">This version is kept.</p>}
      </div>
      <Problem>{action.error}</Problem>
    </form>
  );
}
