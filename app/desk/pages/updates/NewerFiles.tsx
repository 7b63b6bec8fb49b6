import type { ReactNode } from "react";
import type { Collection } from "../../api.ts";
import { type Action, api, messageOf } from "../server.ts";
import { FilePicker, type Picked } from "../start/files.tsx";

interface Props {
  collection: Pick<Collection, "id" | "name">;
  action: Action;
  reload(): void;
}

/** A file that came in a folder has that folder in its name, and is still replaced by one that is picked by itself. */
function nameToReplace(name: string, held: readonly string[]): string {
  const [only, other] = held.filter((each) => each.endsWith(`/${name}`));
  return only && !other && !held.includes(name) ? only : name;
}

/** Puts files into a collection without leaving the text. */
export function NewerFiles({ collection, action, reload }: Props): ReactNode {
  async function add(files: Picked[]): Promise<void> {
    const { sources = [] } = (await api<Collection[]>("/collections")).find(({ id }) => id === collection.id) ?? {};
    const held = sources.map(({ name }) => name);
    const refusals: string[] = [];
    for (const { name, file } of files) {
      const path = `/collections/${collection.id}?name=${encodeURIComponent(nameToReplace(name, held))}`;
      await api(path, "PUT", file).catch((error: unknown) => refusals.push(messageOf(error)));
    }
    reload();
    if (refusals.length > 0) throw new Error(refusals.join(" "));
  }
  return (
    <FilePicker takes="files" disabled={action.busy} onFiles={(files) => action.run(() => add(files))}>
      Add or replace files
    </FilePicker>
  );
}
