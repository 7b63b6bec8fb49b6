import { basename, resolve } from "node:path";
import { InputError } from "../errors.ts";
import type { RunStore } from "../runs/store.ts";
import { listed } from "../text/lines.ts";
import { isUrl } from "./inputs.ts";
import { type Entry, fileKey, type Snapshot, saveSnapshot, type Watching } from "./snapshot.ts";
import type { Sources } from "./sources.ts";

// A run's sources as they are today, or with some replaced, added or dropped.

const hasSameContent = (a: Entry, b: Entry): boolean =>
  a.sha && b.sha ? a.sha === b.sha : fileKey(a.key) === fileKey(b.key);

/** The one of some documents that is another version of this one: at the same place, or else alone under its file's name. */
export function counterpartIn<T extends Entry>(documents: readonly T[]): (entry: Entry) => T | undefined {
  const bySource = new Map(documents.map((each) => [each.source, each]));
  const byPath = new Map(documents.map((each) => [each.path, each]));
  const byName = new Map<string, T[]>();
  for (const each of documents) byName.set(basename(each.source), [...(byName.get(basename(each.source)) ?? []), each]);
  return ({ source, path }) => {
    const [only, other] = isUrl(source) ? [] : (byName.get(basename(source)) ?? []);
    return (path ? byPath.get(path) : undefined) ?? bySource.get(source) ?? (other ? undefined : only);
  };
}

const isAbout =
  (source: string) =>
  (warning: { message: string }): boolean =>
    warning.message.startsWith(`${source}: `);

/** Pairs each incoming document with the old one that it stands for. Those at the same place have the first claim. */
function pairsOf(old: readonly Entry[], incoming: readonly Entry[]): Map<Entry, Entry> {
  const counterpart = counterpartIn(old);
  const pairs = new Map<Entry, Entry>();
  for (const entry of incoming) {
    const earlier = counterpart(entry);
    if (earlier && (!pairs.has(earlier) || earlier.path === entry.path)) pairs.set(earlier, entry);
  }
  return pairs;
}

/**
 * Old documents keep their order, and one whose bytes are the same keeps its very reading. `mayBeGone` tells the old documents
 * that go unless something has come in their place.
 */
function combine(old: Snapshot, incoming: Snapshot, mayBeGone: (entry: Entry) => boolean): Omit<Snapshot, "id"> {
  const pairs = pairsOf(old.documents, [...incoming.documents, ...(incoming.illegible ?? [])]);
  const kept = old.documents.filter((entry) => {
    const newer = pairs.get(entry);
    return newer ? hasSameContent(entry, newer) : !mayBeGone(entry);
  });
  const keptOld = new Set(kept);
  const held = new Set(kept.flatMap(({ key, sha }) => [fileKey(key), sha]));
  const isNew = ({ key, sha }: Entry): boolean => !held.has(key) && !(sha && held.has(sha));
  const taken = new Set(incoming.documents.filter(isNew));
  const inPlace = old.documents.flatMap((entry) => {
    const newer = pairs.get(entry);
    if (keptOld.has(entry)) return entry;
    return newer && taken.has(newer) ? newer : [];
  });
  const dropped = old.documents.filter((entry) => !keptOld.has(entry));
  const known = [...incoming.documents, ...(incoming.illegible ?? [])].filter((entry) => !isNew(entry));
  const without = (warnings: Snapshot["warnings"], entries: readonly Entry[]): Snapshot["warnings"] =>
    warnings.filter((warning) => !entries.some(({ source }) => isAbout(source)(warning)));
  return {
    documents: [...new Set([...inPlace, ...taken])],
    warnings: [...without(old.warnings, dropped), ...without(incoming.warnings, known)],
    illegible: [...(old.illegible ?? []), ...(incoming.illegible ?? []).filter(isNew)],
    origins: old.origins,
  };
}

/** Where a snapshot's files came from. One that doesn't say has only its files. */
export const originsIn = ({ origins, documents }: Snapshot): NonNullable<Snapshot["origins"]> =>
  origins ?? { patterns: documents.flatMap(({ path }) => path ?? []), except: [] };

/** Some more files. One that has the name of an earlier one replaces it, also for later refreshes. */
export function withFiles(store: RunStore, old: Snapshot, added: Snapshot): Promise<Snapshot> {
  const combined = combine(old, added, () => false);
  const replaced = [...pairsOf(old.documents, added.documents)].flatMap(([earlier, newer]) =>
    earlier.path && earlier.path !== newer.path ? earlier.path : [],
  );
  const before = originsIn(old);
  const more = originsIn(added);
  const named = new Set(added.documents.map(({ path }) => path));
  const origins = {
    patterns: [...new Set([...before.patterns.filter((pattern) => !replaced.includes(pattern)), ...more.patterns])],
    except: [...before.except.filter((path) => !named.has(path)), ...replaced],
  };
  return saveSnapshot(store, { ...combined, origins });
}

/** Drops files by their paths or names, also for later refreshes. */
export function withoutNamed(store: RunStore, old: Snapshot, names: readonly string[]): Promise<Snapshot> {
  const unreadable = old.warnings.filter(({ code }) => code === "source_unreadable");
  const all: Pick<Entry, "source" | "path">[] = [
    ...old.documents,
    ...unreadable.map(({ message }) => ({ source: message.split(": ")[0] ?? "" })),
  ];
  const dropped = names.flatMap((name) => {
    const place = resolve(name);
    const atThePlace = all.filter(
      ({ source, path = resolve(source) }) => source === name || `${path}/`.startsWith(`${place}/`),
    );
    const named = atThePlace.length > 0 ? atThePlace : all.filter(({ source }) => `/${source}`.endsWith(`/${name}`));
    if (named.length === 0 || (atThePlace.length === 0 && named.length > 1))
      throw new InputError(
        `--without ${name} must name one of the run's sources: ${listed((named.length > 0 ? named : all).map(({ source }) => source))}.`,
      );
    return named;
  });
  const paths = dropped.map(({ source, path }) => path ?? (isUrl(source) ? source : resolve(source)));
  const isKept = ({ source }: Entry): boolean => !dropped.some((each) => each.source === source);
  const { patterns, except } = originsIn(old);
  return saveSnapshot(store, {
    documents: old.documents.filter(isKept),
    warnings: old.warnings.filter((warning) => !dropped.some(({ source }) => isAbout(source)(warning))),
    illegible: old.illegible?.filter(isKept),
    origins: { patterns: patterns.filter((pattern) => !paths.includes(pattern)), except: [...except, ...paths] },
  });
}

/** The same paths, folders and addresses, read again. Texts that were handed in, and pages that a search found, stay. */
export async function asOfToday(
  { store, sources }: { store: RunStore; sources: Sources },
  old: Snapshot,
  watching: Watching,
): Promise<Snapshot> {
  const { patterns, except } = originsIn(old);
  if (patterns.length === 0) return old;
  const read = await sources.snapshot(patterns, { ...watching, except, mayBeEmpty: true });
  const isWanted = ({ source }: Entry): boolean => !except.includes(source);
  const today = { ...read, documents: read.documents.filter(isWanted) };
  const isInAZip = ({ source }: Entry): boolean => old.origins !== undefined && /\.zip[\\/]/i.test(source);
  const wasOnDisk = (entry: Entry): boolean => entry.path !== undefined || isInAZip(entry);
  // What couldn't be read, or was skipped, has been tried again.
  const stillTrue = old.warnings.filter(({ code }) => code === "source_incomplete");
  const combined = combine({ ...old, warnings: stillTrue, illegible: [] }, today, wasOnDisk);
  const counterpart = counterpartIn(today.documents);
  const documents = combined.documents.map((entry) =>
    wasOnDisk(entry) ? { ...entry, copies: counterpart(entry)?.copies } : entry,
  );
  return saveSnapshot(store, { ...combined, documents });
}

const contentOf = ({ documents, warnings }: Snapshot): string =>
  JSON.stringify([documents.map(({ key }) => key), warnings.filter(({ code }) => code === "source_unreadable").length]);

export const holdTheSame = (a: Snapshot, b: Snapshot): boolean => contentOf(a) === contentOf(b);

const countCopies = ({ documents }: Snapshot): string => documents.map(({ copies = [] }) => copies.length).join();

export const haveAsManyCopies = (a: Snapshot, b: Snapshot): boolean => countCopies(a) === countCopies(b);

/** Whether a newer snapshot only adds documents after an older one's, so that their passages keep their ids. */
export const onlyAdds = (old: Snapshot, newer: Snapshot): boolean =>
  old.documents.every(({ key }, at) => newer.documents[at]?.key === key);
