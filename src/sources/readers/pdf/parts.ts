import { splitSentences } from "../../../text/sentences.ts";
import type { Part } from "../../document.ts";
import { parseDate } from "../date.ts";
import { endsSentence, LIST_MARKER } from "../plain.ts";
import { type Block, blocksOf, isSameSize } from "./blocks.ts";
import { joinLines, vocabularyOf } from "./hyphens.ts";
import { commonest, type Line } from "./lines.ts";
import { rowsOf } from "./tables.ts";

type Body = { size: number; font: string };

const LARGER_TYPE = 1.12;
const MAX_HEADING_LENGTH = 200;
const MAX_BOLD_HEADING_LENGTH = 80;
const MIN_FULL_LINE = 25;
const CAPTION = /^(?:Fig(?:ure|\.)|Table) ?\d+[.:]/;

export function partsOf(lines: Line[]): Part[] {
  const vocabulary = vocabularyOf(lines.map((line) => line.text));
  const body = {
    size: commonest(lines, (line) => line.size) ?? 0,
    font: commonest(lines, (line) => line.fonts[0]) ?? "",
  };
  const blocks = blocksOf(lines);
  const headings = new Set(blocks.filter((block, index) => isHeading(block, blocks[index + 1], body)));
  const sizes = [...new Set([...headings].map((block) => block.first.size))].sort((a, b) => b - a);
  const parts: Part[] = [];
  /** The last run of body text, while its sentence is unfinished. Footnotes, captions and tables may come between. */
  let open: { part: Part; block: Block } | undefined;
  for (const block of blocks) {
    const place = `page ${block.first.page}`;
    const texts = block.lines.map((line) => line.text);
    let text = joinLines(texts, vocabulary);
    if (block.isTable) {
      for (const row of rowsOf(block.lines)) parts.push({ kind: "row", text: row, place });
    } else if (headings.has(block)) {
      parts.push({ kind: "heading", level: Math.min(sizes.indexOf(block.first.size) + 1, 6), text, place });
      open = undefined;
    } else {
      let part: Part | undefined;
      if (open && resumes(open.block, block)) {
        // On a new page only the broken sentence moves back, so that those after it are cited by their own page.
        const cut = open.part.place === place ? text.length : (splitSentences(text)[0]?.end ?? text.length);
        open.part.text = joinLines([open.part.text, text.slice(0, cut)], vocabulary);
        text = text.slice(cut).trim();
        if (text === "") part = open.part;
      }
      if (!part) {
        part = { kind: LIST_MARKER.test(text) ? "item" : "paragraph", text: text.replace(LIST_MARKER, ""), place };
        parts.push(part);
      }
      const isAside = open && (block.first.size < open.block.last.size * 0.94 || CAPTION.test(text) || isLabel(block));
      if (!isAside || part === open?.part) open = isUnfinished(block) ? { part, block } : undefined;
    }
  }
  return parts;
}

function isHeading({ lines, first, last, isTable }: Block, next: Block | undefined, body: Body): boolean {
  const text = lines.map((line) => line.text).join(" ");
  if (isTable || text.length > MAX_HEADING_LENGTH || !/\p{L}{2}/u.test(text) || /[.,;]$/.test(last.text)) return false;
  if (parseDate(text)) return false;
  if (first.size >= body.size * LARGER_TYPE) return true;
  const isOwnFont = lines.every((line) => !line.fonts.includes(body.font)) && first.size >= body.size;
  const isOverProse = next !== undefined && next.lines.length > 1 && next.last.fonts.includes(body.font);
  return isOwnFont && isOverProse && text.length <= MAX_BOLD_HEADING_LENGTH && !/^\p{Ll}|[=:]/u.test(text);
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
