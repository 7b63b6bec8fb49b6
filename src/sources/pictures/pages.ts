import type { RunStore } from "../../runs/store.ts";
import { hasOcr } from "../readers/ocr/installed.ts";
import { loadBytes, loadSnapshot } from "../snapshot.ts";

/** What a place ends with where a model, and not a reader, gave the words. */
export const FROM_ITS_PICTURE = "read by a model from the picture";

export interface SourcePage {
  source: string;
  page: number;
}

/** Some pages of a stored file, as data URLs. There are none without its bytes, or without the packages that draw. */
export async function storedPages(
  store: RunStore,
  key: string,
  pages: readonly number[],
): Promise<Map<number, string>> {
  const bytes = hasOcr() ? await loadBytes(store, key) : undefined;
  return bytes ? (await import("./draw.ts")).drawPages(bytes, pages) : new Map();
}

/** How many pages a stored file has, or 0 if they can't be drawn. */
export async function storedPageCount(store: RunStore, key: string): Promise<number> {
  const bytes = hasOcr() ? await loadBytes(store, key) : undefined;
  return bytes ? (await import("./draw.ts")).countPages(bytes) : 0;
}

/** Draws some pages of a snapshot's sources, opening each file once. */
export async function picturesOfPages(
  store: RunStore,
  snapshot: string,
  wanted: readonly SourcePage[],
): Promise<(page: SourcePage) => string | undefined> {
  const drawn = new Map<string, Map<number, string>>();
  for (const { source, key } of (await loadSnapshot(store, snapshot)).documents) {
    const pages = wanted.filter((each) => each.source === source).map(({ page }) => page);
    if (pages.length > 0) drawn.set(source, await storedPages(store, key, pages));
  }
  return ({ source, page }) => drawn.get(source)?.get(page);
}
