import { parse } from "node:path";
import type { Runtime } from "../events.ts";
import type { Embedder } from "../models/embedded/embedder.ts";
import { untilAborted } from "../models/embedded/loading.ts";
import type { Source } from "../options.ts";
import type { Warning } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import type { Settings } from "../settings.ts";
import { languageOf } from "../text/detect.ts";
import { oneLine } from "../text/lines.ts";
import { uniqueBy } from "../unique.ts";
import type { Document } from "./document.ts";
import type { IndexedDocument, StoredPassage } from "./index/build.ts";
import { vectorsOf } from "./index/vectors.ts";
import { findInputs, inputOfPage, originsOf } from "./inputs.ts";
import { type KeywordIndex, openIndex } from "./keyword-index.ts";
import { openingOf } from "./opening.ts";
import { outdatedIn } from "./outdated.ts";
import { cutPassages, textOf } from "./passages.ts";
import { isSpreadsheet, type Sheet, sheetsIn } from "./sheets/sheets.ts";
import {
  loadDocument,
  loadSnapshot,
  nothingRead,
  type Snapshot,
  snapshotsIn,
  takeSnapshot,
  type Watching,
} from "./snapshot.ts";
import type { WebQuery } from "./web/engines.ts";

interface SnapshotOptions extends Watching {
  mayBeEmpty?: boolean;
  /** Scans that only a model could read are enough. */
  mayBeScans?: boolean;
  /** Files that are no sources, even in a source folder. What is no path is passed over. */
  except?: readonly unknown[];
}

export interface Sources {
  /** Reads and stores every source. One that can't be read becomes a warning, unless none can. */
  snapshot(sources: readonly Source[], options?: SnapshotOptions): Promise<Snapshot>;
  /** A new snapshot: this one, and after it the pages that web searches find. */
  withWeb(snapshot: string, queries: readonly WebQuery[], signal: AbortSignal | undefined): Promise<Snapshot>;
  /** Opens the passages of one snapshot, and of nothing else. If they must first be indexed, `runtime` hears of it and can stop it. */
  withIndex<T>(snapshot: string, use: (index: KeywordIndex) => Promise<T>, runtime?: Runtime): Promise<T>;
  /** Warns of the files of a snapshot that have changed, gone or come since it was read. */
  changed(snapshot: string): Promise<Warning[]>;
  /** The tables of a snapshot's spreadsheets. */
  tables(snapshot: string): Promise<Sheet[]>;
  /** A vector for each text. One that was worked out before is read from the cache. */
  vectors(texts: readonly string[], embedder: Embedder): Promise<Float32Array[]>;
}

/** A lock that is held while sources are read. Until their run begins, nothing else shows that they are needed. */
export const READING_SOURCES = "reading sources";

export const titleOf = (source: string, { title }: Document): string =>
  oneLine(title ?? parse(source).name.replace(/[-_]+/g, " ")).slice(0, 200);

async function tablesIn(store: RunStore, snapshot: string): Promise<Sheet[]> {
  const documents = [];
  for (const { source, key } of (await loadSnapshot(store, snapshot)).documents) {
    if (!isSpreadsheet(source)) continue;
    const document = await loadDocument(store, key);
    documents.push({ source, title: titleOf(source, document), document });
  }
  return sheetsIn(documents);
}

async function passagesIn(
  store: RunStore,
  { source, key, fetched }: Snapshot["documents"][number],
): Promise<StoredPassage[]> {
  const document = await loadDocument(store, key);
  const passages = cutPassages(document);
  const title = titleOf(source, document);
  const opening = openingOf(document);
  const language = await languageOf(passages.slice(0, 8).map(textOf).join("\n"));
  return passages.map((passage) => ({
    source,
    title,
    ...(opening && { opening }),
    date: document.date,
    english: language === "en",
    ...(language !== "en" && { language }),
    ...(fetched && { fetched }),
    ...passage,
  }));
}

const documentsIn = async (store: RunStore, snapshot: string): Promise<IndexedDocument[]> =>
  (await loadSnapshot(store, snapshot)).documents.map((document) => ({
    source: document.source,
    identity: JSON.stringify([document.source, document.key, document.fetched]),
    passages: () => passagesIn(store, document),
  }));

interface SharedIndex {
  index: Promise<KeywordIndex>;
  users: number;
  stop: AbortController;
}

export function createSources(store: RunStore, settings: () => Settings): Sources {
  // Parallel researchers share one opening, and with it one build. The last to leave closes it, or stops the build.
  const inUse = new Map<string, SharedIndex>();
  let lastTables: { snapshot: string; sheets: Promise<Sheet[]> } | undefined;

  function share(snapshot: string, { writer }: Runtime): SharedIndex {
    const stop = new AbortController();
    const documents = (): Promise<IndexedDocument[]> => documentsIn(store, snapshot);
    return { index: openIndex(settings().home, snapshot, documents, { writer, signal: stop.signal }), users: 0, stop };
  }

  async function withIndex<T>(
    snapshot: string,
    use: (index: KeywordIndex) => Promise<T>,
    runtime: Runtime = {},
  ): Promise<T> {
    const shared = inUse.get(snapshot) ?? share(snapshot, runtime);
    inUse.set(snapshot, shared);
    shared.users++;
    try {
      return await use(await untilAborted(shared.index, runtime.signal));
    } finally {
      if (--shared.users === 0) {
        inUse.delete(snapshot);
        shared.stop.abort();
        const index = await shared.index.catch(() => undefined);
        index?.close();
      }
    }
  }

  return {
    async snapshot(sources, { mayBeEmpty = false, mayBeScans = false, except = [], signal, onEvent } = {}) {
      const earlier = await Promise.all(snapshotsIn(sources).map((id) => loadSnapshot(store, id)));
      const { material: found, warnings } = await findInputs(sources, settings(), signal);
      const origins = await originsOf(sources, except, earlier);
      const material = found.filter(({ path }) => !path || !origins?.except.includes(path));
      const earlierDocuments = earlier.flatMap((each) => each.documents);
      const base = {
        documents: uniqueBy(earlierDocuments, ({ key }) => key),
        warnings: [...earlier.flatMap((each) => each.warnings), ...warnings],
        illegible: earlier.flatMap((each) => each.illegible ?? []),
        origins,
      };
      const lock = material.length > 0 ? await store.lock(READING_SOURCES) : undefined;
      const snapshot = await takeSnapshot(store, base, material, { signal, onEvent }).finally(() => lock?.release());
      if (snapshot.documents.length > 0 || mayBeEmpty || (mayBeScans && snapshot.illegible)) return snapshot;
      throw nothingRead(snapshot);
    },
    async withWeb(snapshot, queries, signal) {
      const old = await loadSnapshot(store, snapshot);
      const found = await (await import("./web/gather.ts")).gather(settings(), queries, signal);
      return takeSnapshot(
        store,
        { ...old, warnings: [...old.warnings, ...found.warnings] },
        found.pages.map(inputOfPage),
        { signal },
      );
    },
    withIndex,
    changed: async (snapshot) => outdatedIn(store, await loadSnapshot(store, snapshot), settings().roots),
    tables(snapshot) {
      if (lastTables?.snapshot !== snapshot) lastTables = { snapshot, sheets: tablesIn(store, snapshot) };
      return lastTables.sheets;
    },
    vectors: (texts, embedder) => vectorsOf(settings().home, texts, embedder),
  };
}
