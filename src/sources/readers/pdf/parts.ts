import { splitSentences } from "../../../text/sentences.ts";
import type { Draft } from "../assemble.ts";
import { CellCount } from "../limits.ts";
import { endsSentence, itemOf, LIST_MARKER } from "../plain.ts";
import { type Block, isSameSize } from "./blocks.ts";
import { CAPTION } from "./captions.ts";
import type { Headings } from "./headings.ts";
import { joinLines, vocabularyOf, withLigatures } from "./hyphens.ts";
import { tableWriter } from "./tables/index.ts";

const MIN_FULL_LINE = 25;

const textsOf = ({ lines }: Block): string[] => lines.flatMap((line) => line.text.split("\n"));

export function partsOf(blocks: readonly Block[], headings: Headings, placeOf: (page: number) => string): Draft[] {
  const vocabulary = vocabularyOf(blocks.flatMap(textsOf));
  const rowsOf = tableWriter(blocks, new CellCount());
  const parts: Draft[] = [];
  /** The last run of body text, while its sentence is unfinished. Footnotes, captions and tables may come between. */
  let open: { part: Draft; block: Block } | undefined;
  for (const [at, block] of blocks.entries()) {
    const place = placeOf(block.first.page);
    for (const { title, level } of headings.unprinted.get(block) ?? [])
      parts.push({ kind: "heading", level, text: title, place });
    const level = headings.levels.get(block);
    let text = withLigatures(joinLines(textsOf(block), vocabulary), vocabulary);
    if (block.table) {
      for (const row of rowsOf(at)) parts.push({ ...row, place });
    } else if (level) {
      parts.push({ kind: "heading", level, text, place });
      open = undefined;
    } else {
      let part: Draft | undefined;
      if (open && resumes(open.block, block)) {
        // On a new page only the broken sentence moves back, so that those after it are cited by their own page.
        const cut = open.part.place === place ? text.length : (splitSentences(text)[0]?.end ?? text.length);
        open.part.text = joinLines([open.part.text, text.slice(0, cut)], vocabulary);
        text = text.slice(cut).trim();
        if (text === "") part = open.part;
      }
      if (!part) {
        part = { kind: LIST_MARKER.test(text) ? "item" : "paragraph", ...itemOf(text), place };
        parts.push(part);
      }
      const isAside = open && (block.first.size < open.block.last.size * 0.94 || CAPTION.test(text) || isLabel(block));
      if (!isAside || part === open?.part) open = isUnfinished(block) ? { part, block } : undefined;
    }
  }
  return parts;
}

const isLabel = ({ lines, last }: Block): boolean =>
  !endsSentence(last.text) && lines.every((line) => line.text.length < MIN_FULL_LINE);

function isUnfinished({ first, last }: Block): boolean {
  const isFull = last.text.length >= MIN_FULL_LINE && last.right > first.right - 8 * last.size;
  return !endsSentence(last.text) && (isFull || /\p{L}-$/u.test(last.text));
}

function resumes(before: Block, block: Block): boolean {
  const { last } = before;
  const { first } = block;
  if (!isSameSize(last, first) || first.page > last.page + 1 || last.text.endsWith(":")) return false;
  if (LIST_MARKER.test(first.text) || CAPTION.test(first.text) || isLabel(block)) return false;
  const hasTurned = first.page > last.page || first.y < last.y;
  const isMidSentence = before.lines.length > 1 || /(?:,| \p{Ll}+)$/u.test(last.text);
  return /^\p{Ll}/u.test(first.text) || (hasTurned && isMidSentence);
}
