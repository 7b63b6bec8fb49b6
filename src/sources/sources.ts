import { parse } from "node:path";
import { isBanner } from "../evidence/caveats.ts";
import type { Source } from "../options.ts";
import type { RunStore } from "../runs/store.ts";
import { type KeywordIndex, openIndex } from "./keyword-index.ts";
import { isEnglish } from "./language.ts";
import { cutPassages, oneLine, type Passage, textOf } from "./passages.ts";
import { type Findings, type Query, search } from "./search.ts";
import { loadDocument, loadSnapshot, type Snapshot, takeSnapshot } from "./snapshot.ts";

export interface Sources {
  snapshot(sources: readonly Source[]): Promise<Snapshot>;
  /** Searches one snapshot and nothing else. */
  search(snapshot: string, query: Query): Promise<Findings>;
  /** For many keyword searches of one snapshot. */
  withIndex<T>(snapshot: string, use: (index: KeywordIndex) => Promise<T>): Promise<T>;
}

async function* passagesIn(store: RunStore, snapshot: string): AsyncIterable<Passage> {
  let id = 0;
  for (const { source, key } of (await loadSnapshot(store, snapshot)).documents) {
    const document = await loadDocument(store, key);
    const passages = cutPassages(document);
    const title = oneLine(document.title ?? parse(source).name.replace(/[-_]+/g, " ")).slice(0, 200);
    const english = await isEnglish(passages.slice(0, 8).map(textOf).join("\n"));
    // A notice at the top of a document holds for all of it, so it travels with every passage as a heading.
    const notice = passages[0]?.sentences.slice(0, 3).some(({ text }) => isBanner(text)) ? ["Superseded"] : [];
    for (const passage of passages) {
      yield {
        id: ++id,
        source,
        title,
        date: document.date,
        english,
        ...passage,
        headings: [...notice, ...passage.headings],
      };
    }
  }
}

export function createSources(store: RunStore, home: () => string): Sources {
  // Parallel researchers share one opening, and with it one build. The last to finish closes it.
  const inUse = new Map<string, { index: Promise<KeywordIndex>; users: number }>();

  async function withIndex<T>(snapshot: string, use: (index: KeywordIndex) => Promise<T>): Promise<T> {
    const shared = inUse.get(snapshot) ?? {
      index: openIndex(home(), snapshot, () => passagesIn(store, snapshot)),
      users: 0,
    };
    inUse.set(snapshot, shared);
    shared.users++;
    let index: KeywordIndex | undefined;
    try {
      index = await shared.index;
      return await use(index);
    } finally {
      if (--shared.users === 0) {
        inUse.delete(snapshot);
        index?.close();
      }
    }
  }

  return {
    snapshot: (sources) => takeSnapshot(store, sources),
    search: (snapshot, query) => withIndex(snapshot, (index) => search(index, query)),
    withIndex,
  };
}
