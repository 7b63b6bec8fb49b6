import type { Draft } from "../assemble.ts";
import { blocksOf } from "./blocks.ts";
import type { Bookmark } from "./bookmarks.ts";
import { inReadingOrder } from "./columns.ts";
import { headingsOf } from "./headings.ts";
import type { Line } from "./lines.ts";
import { marginsOf } from "./margins.ts";
import { partsOf } from "./parts.ts";
import { withMarksJoined } from "./tables/marks.ts";
import { withTallRows } from "./tables/tall-rows.ts";

/** An entry in a table of contents: a row of dots and a page number. */
const CONTENTS_ENTRY = /(?:\. ?){6} ?\d{1,3}$/;

/** From the lines of each page, printed or scanned, to a document's parts. Running headers and footers come last, once each. */
export function layoutOf(
  pages: Line[][],
  placeOf: (page: number) => string,
  bookmarks: readonly Bookmark[] = [],
): Draft[] {
  const margins = marginsOf(pages);
  const lines = pages.flatMap((page) => {
    const isContents = page.some(({ text }) => /^(?:table of )?contents$/i.test(text));
    const own = page.filter((line) => !margins.has(line) && !(isContents && CONTENTS_ENTRY.test(line.text)));
    return inReadingOrder(withTallRows(withMarksJoined(own)));
  });
  const blocks = blocksOf(lines);
  const running = new Map<string, Draft>();
  for (const { text, page } of margins) {
    const key = text.replace(/\d+/g, "");
    if (/\p{L}/u.test(key) && !running.has(key))
      running.set(key, { kind: "paragraph", text, place: placeOf(page), aside: "margin" });
  }
  return [...partsOf(blocks, headingsOf(blocks, bookmarks), placeOf), ...running.values()];
}
