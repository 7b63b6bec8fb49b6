import { useSyncExternalStore } from "react";
import { api, messageOf } from "../server.ts";
import { type Picked, withinLimit } from "./files.tsx";

// Uploads belong to the tab and not to a page, so they go on while the person looks elsewhere.

export interface Upload {
  collection: string;
  /** The files that have yet to arrive. The first is on its way. */
  waiting: string[];
  done: number;
  refusals: string[];
  /** The files that were still waiting when the page was reloaded. */
  dropped: string[];
}

const KEY = "uploads";
const listeners = new Set<() => void>();
let queue = Promise.resolve();

function leftByReload(): Upload[] {
  const earlier: Upload[] = JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  return earlier.map((each) => ({ ...each, waiting: [], done: 0, dropped: [...each.dropped, ...each.waiting] }));
}

let uploads = leftByReload();

const uploadTo = (all: readonly Upload[], collection: string): Upload =>
  all.find((each) => each.collection === collection) ?? { collection, waiting: [], done: 0, refusals: [], dropped: [] };

function update(collection: string, change: (upload: Upload) => Partial<Upload>): void {
  const own = uploadTo(uploads, collection);
  uploads = [...uploads.filter((each) => each !== own), { ...own, ...change(own) }];
  sessionStorage.setItem(KEY, JSON.stringify(uploads));
  for (const listener of listeners) listener();
}

async function send(collection: string, { name, file }: Picked, mostBytes: number): Promise<void> {
  // The collection may have been deleted since.
  if (uploadTo(uploads, collection).waiting[0] !== name) return;
  const refused: string[] = [];
  try {
    await api(`/collections/${collection}?name=${encodeURIComponent(name)}`, "PUT", withinLimit(name, file, mostBytes));
  } catch (error) {
    const message = messageOf(error);
    refused.push(message.includes(name) ? message : `${name}: ${message}`);
  }
  if (uploadTo(uploads, collection).waiting[0] !== name) return;
  update(collection, ({ waiting, done, refusals, dropped }) => ({
    waiting: waiting.slice(1),
    done: done + 1,
    refusals: [...new Set([...refusals, ...refused])],
    dropped: dropped.filter((each) => each !== name),
  }));
}

/** Adds files to a collection, one at a time and after any that already wait. */
export function upload(collection: string, files: readonly Picked[], mostBytes: number): void {
  update(collection, ({ waiting }) => ({
    ...(waiting.length === 0 && { done: 0, refusals: [] }),
    waiting: [...waiting, ...files.map(({ name }) => name)],
  }));
  for (const file of files) queue = queue.then(() => send(collection, file, mostBytes));
}

export const dismissProblems = (collection: string): void => update(collection, () => ({ refusals: [], dropped: [] }));

export const forgetUpload = (collection: string): void =>
  update(collection, () => ({ waiting: [], done: 0, refusals: [], dropped: [] }));

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useUpload = (collection = ""): Upload =>
  uploadTo(
    useSyncExternalStore(subscribe, () => uploads),
    collection,
  );

addEventListener("beforeunload", (event) => {
  if (uploads.some(({ waiting }) => waiting.length > 0)) event.preventDefault();
});
