import type { ReactNode } from "react";
import type { Collection } from "../../api.ts";
import { Button } from "../parts.tsx";
import { type Action, api } from "../server.ts";
import type { ChosenCollection } from "./chosen-collection.ts";
import { forgetUpload } from "./uploads.ts";

interface Props {
  chosen: ChosenCollection;
  action: Action;
}

function NewCollection({ chosen: { all = [], newName, setNewName, ensure }, action }: Props): ReactNode {
  return (
    <form
      className="line"
      onSubmit={(event) => {
        event.preventDefault();
        void action.run(ensure);
      }}
    >
      <input
        aria-label="Name of the collection"
        placeholder="Name a collection"
        // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that had the focus.
        autoFocus={all.length > 0}
        maxLength={100}
        value={newName ?? ""}
        onChange={(event) => setNewName(event.target.value)}
      />
      <button type="submit" disabled={action.busy}>
        Create
      </button>
      {all.length > 0 && (
        <Button className="quiet" onClick={() => action.run(async () => setNewName(undefined))}>
          Cancel
        </Button>
      )}
    </form>
  );
}

export function CollectionChoice({ chosen, action }: Props): ReactNode {
  const { all = [], current, choose, setNewName, reload } = chosen;
  if (!current) return <NewCollection chosen={chosen} action={action} />;

  async function remove({ id, name }: Collection): Promise<void> {
    if (!confirm(`Delete the collection “${name}”? Texts that were written from it keep their evidence.`)) return;
    forgetUpload(id);
    await api(`/collections/${id}`, "DELETE");
    reload();
  }

  return (
    <div className="line">
      <select
        aria-label="Collection"
        value={current.id}
        onChange={({ target }) => action.run(async () => choose(target.value))}
      >
        {all.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <Button onClick={() => setNewName("")}>New</Button>
      <Button className="quiet" aria-label="Delete the collection" onClick={() => action.run(() => remove(current))}>
        Delete
      </Button>
    </div>
  );
}
