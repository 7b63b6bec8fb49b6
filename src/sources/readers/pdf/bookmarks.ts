import type { Pdf } from "./open.ts";

export type Bookmark = { title: string; level: number; page: number };

type Entry = NonNullable<Awaited<ReturnType<Pdf["getOutline"]>>>[number];

const DEEPEST = 6;
const MOST_BOOKMARKS = 5000;

/** In the order of the outline. One that leads nowhere is left out. */
export async function bookmarksOf(pdf: Pdf): Promise<Bookmark[]> {
  const flat = (entries: Entry[], level: number): (Entry & { level: number })[] =>
    level > DEEPEST ? [] : entries.flatMap((entry) => [{ ...entry, level }, ...flat(entry.items, level + 1)]);
  const pageOf = async ({ dest }: Entry): Promise<number> => {
    const [target] = (typeof dest === "string" ? await pdf.getDestination(dest) : dest) ?? [];
    return 1 + (typeof target === "number" ? target : await pdf.getPageIndex(target));
  };
  const entries = flat((await pdf.getOutline().catch(() => null)) ?? [], 1).slice(0, MOST_BOOKMARKS);
  const bookmarks: Bookmark[] = [];
  for (const entry of entries) {
    const page = await pageOf(entry).catch(() => 0);
    if (page > 0 && entry.title.trim()) bookmarks.push({ title: entry.title.trim(), level: entry.level, page });
  }
  return bookmarks;
}
