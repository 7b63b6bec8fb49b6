import type { RunStore } from "../../runs/store.ts";
import { cutPassages } from "../../sources/passages.ts";
import { type Entry, loadDocument, type Snapshot } from "../../sources/snapshot.ts";
import { counterpartIn } from "../../sources/update.ts";

/** How one source differs from its earlier version, sentence by sentence. */
export interface Difference {
  /** Its name before and now. One that was added has no `before`, and one that was dropped no `now`. */
  before?: string;
  now?: string;
  removed: string[];
  added: string[];
  /** Where nothing but figures has changed: each changed sentence's new wording. */
  figures?: Map<string, string>;
}

export const NUMBER = /\d+(?:[.,]\d+)*/g;

const withoutFigures = (text: string): string => text.replace(NUMBER, "#");

async function sentencesOf(store: RunStore, entry: Entry | undefined): Promise<string[]> {
  if (!entry) return [];
  const passages = cutPassages(await loadDocument(store, entry.key));
  const headings = new Set(passages.flatMap((passage) => passage.headings));
  return [...headings, ...passages.flatMap(({ sentences }) => sentences.map(({ text }) => text))];
}

async function differenceOf(store: RunStore, old: Entry | undefined, newer: Entry | undefined): Promise<Difference> {
  const before = await sentencesOf(store, old);
  const now = await sentencesOf(store, newer);
  const had = new Set(before);
  const has = new Set(now);
  const isInFigures =
    before.length === now.length && before.every((text, at) => withoutFigures(text) === withoutFigures(now[at] ?? ""));
  return {
    before: old?.source,
    now: newer?.source,
    removed: before.filter((text) => !has.has(text)),
    added: now.filter((text) => !had.has(text)),
    ...(isInFigures && {
      figures: new Map(before.flatMap((text, at) => (text === now[at] ? [] : [[text, now[at] ?? ""]]))),
    }),
  };
}

export interface Differences {
  /** Only the sources that are not as they were. */
  changed: Difference[];
  /** What each old source is called now. One that is gone has no entry. */
  names: Map<string, string>;
}

export async function differencesBetween(store: RunStore, old: Snapshot, newer: Snapshot): Promise<Differences> {
  const byKey = new Map(newer.documents.map((entry) => [entry.key, entry]));
  const oldKeys = new Set(old.documents.map(({ key }) => key));
  const unclaimed = new Set(newer.documents.filter(({ key }) => !oldKeys.has(key)));
  const counterpart = counterpartIn([...unclaimed]);
  const differences: Differences = { changed: [], names: new Map() };
  for (const entry of old.documents) {
    const candidate = counterpart(entry);
    const now = byKey.get(entry.key) ?? (candidate && unclaimed.has(candidate) ? candidate : undefined);
    if (now) unclaimed.delete(now);
    if (now) differences.names.set(entry.source, now.source);
    if (now?.key !== entry.key) differences.changed.push(await differenceOf(store, entry, now));
  }
  for (const entry of unclaimed) differences.changed.push(await differenceOf(store, undefined, entry));
  return differences;
}
