import { useEffect, useState } from "react";
import type { Collection } from "../../api.ts";
import { api, useLoaded } from "../server.ts";
import { useKept } from "../storage.ts";
import { type Upload, useUpload } from "./uploads.ts";

/** The collection that the first page works with. */
export interface ChosenCollection {
  /** Undefined until they are loaded. */
  all: Collection[] | undefined;
  error: string;
  /** Undefined where there is none, and while a new one is being named. */
  current: Collection | undefined;
  upload: Upload;
  /** What has been typed for a new collection, once the person has asked for one. */
  newName: string | undefined;
  setNewName(name: string | undefined): void;
  choose(id: string): void;
  /** Shows a collection that the server has just made. */
  adopt(made: Collection): void;
  /** The id of the current collection, which is made first if it is a new one. */
  ensure(): Promise<string>;
  reload(): void;
}

export function useChosenCollection(): ChosenCollection {
  const { data: all, error, reload } = useLoaded<Collection[]>("/collections");
  const [id, choose] = useKept("collection", localStorage);
  const [newName, setNewName] = useState<string>();
  // Until the list has a new collection, another must not stand in for it.
  const [fresh, setFresh] = useState<{ made: Collection; listed: Collection[] | undefined }>();
  const unlisted = fresh?.listed === all ? fresh?.made : undefined;
  const known = all && unlisted ? [...all.filter((each) => each.id !== unlisted.id), unlisted] : all;
  const current = newName === undefined ? (known?.find((each) => each.id === id) ?? known?.[0]) : undefined;
  const upload = useUpload(current?.id);
  useEffect(() => {
    if (upload.done > 0) reload();
  }, [upload.done, reload]);

  function adopt(made: Collection): void {
    setFresh({ made, listed: all });
    choose(made.id);
    setNewName(undefined);
    reload();
  }

  async function ensure(): Promise<string> {
    if (current) return current.id;
    const made = await api<Collection>("/collections/new", "POST", { name: newName });
    adopt(made);
    return made.id;
  }

  return { all: known, error, current, upload, newName, setNewName, choose, adopt, ensure, reload };
}
