import type { Excerpt } from "../../api.ts";
import { pageIn } from "../../page-numbers.ts";
import { type Alignment, align, type Surroundings } from "./align.ts";
import type { Part, Quotation, Segment, Span } from "./quotations.ts";
import { plainWords, type Word, wordsIn } from "./words.ts";

/** A piece of a page's text, and where its baseline starts, from the top left corner. */
export interface Piece {
  text: string;
  x: number;
  y: number;
  height: number;
}

/** A quotation as its page prints it, with the text that stands before and after it there. */
export interface Printed extends Pick<Quotation, "segments" | "isFirst"> {
  isRow: boolean;
  before: string;
  after: string;
}

/** A word of the page that belongs to a quotation. */
export interface MarkedWord extends Span {
  piece: number;
  isFigure: boolean;
}

type PageWord = Word & { piece: number };
/** A stretch of a page's words, each with the segment that it was read as, if any. */
type Found = { word: PageWord; segment: Segment | undefined }[];

/** Reading puts the names of the rows above before a row's own: "Assets > Cash". */
const withoutRowsAbove = (cell: string): string => cell.split(" > ").at(-1) ?? cell;

/** A row's text has its column names, which its page has only once. */
const printedText = ({ cells, text }: Part): string => cells?.map(withoutRowsAbove).join(" ") ?? text;

function printedPart(part: Part): string {
  const names = part.table?.header.flatMap((tier) => [...new Set(tier)]) ?? [];
  return [...names, printedText(part)].join(" ");
}

function asPrinted({ part, start, end, segments, isFirst }: Quotation, parts: readonly Part[]): Printed {
  const isRow = part.cells !== undefined;
  const before = parts.filter((each) => each.start < part.start).map(printedPart);
  const after = parts.filter((each) => each.start > part.start).map(printedPart);
  if (!isRow) {
    before.push(part.text.slice(0, start));
    after.unshift(part.text.slice(end));
  }
  const cell = (segment: Segment): Segment => ({ ...segment, text: withoutRowsAbove(segment.text) });
  return {
    isRow,
    isFirst,
    segments: isRow ? segments.map(cell) : segments,
    before: before.join(" "),
    after: after.join(" "),
  };
}

/** Those of the quotations that stand on the excerpt's page. */
export function printedOn(
  { parts, page }: Pick<Excerpt, "parts" | "page">,
  quotations: readonly Quotation[],
): Printed[] {
  const own = parts.filter(({ place }) => pageIn(place) === page);
  return quotations
    .filter(({ part, isFirst }) => isFirst || own.includes(part))
    .map((quotation) => asPrinted(quotation, own));
}

/** The indexes of the pieces, line by line. Some files draw a table column by column. */
function lineByLine(pieces: readonly Piece[]): number[] {
  const lines: [number, Piece][][] = [];
  for (const [at, piece] of [...pieces.entries()].sort(([, a], [, b]) => a.y - b.y)) {
    const line = lines.at(-1);
    const top = line?.[0]?.[1].y ?? Number.NEGATIVE_INFINITY;
    if (line && piece.y - top <= piece.height / 2) line.push([at, piece]);
    else lines.push([[at, piece]]);
  }
  return lines.flatMap((line) => line.sort(([, a], [, b]) => a.x - b.x).map(([at]) => at));
}

function findSegments(pieces: readonly Piece[], segments: readonly Segment[], around: Surroundings): Found {
  const quote = segments.flatMap((segment) => plainWords(segment.text).map((word) => ({ word, segment })));
  const wanted = quote.map(({ word }) => word);
  function alignedIn(order: readonly number[]): Alignment & { page: PageWord[] } {
    const page = order.flatMap((piece) => wordsIn(pieces[piece]?.text ?? "").map((word) => ({ ...word, piece })));
    const words = page.map(({ text }) => text);
    return { ...align(words, wanted, around), page };
  }
  const asDrawn = alignedIn([...pieces.keys()]);
  const asSeen = alignedIn(lineByLine(pieces));
  const { pairs, page } = asSeen.score > asDrawn.score ? asSeen : asDrawn;

  const first = pairs[0];
  const last = pairs.at(-1);
  if (!first || !last) return [];
  const readAs = new Map(pairs.map((pair) => [page[pair.page], quote[pair.quote]?.segment]));
  return page.slice(first.page, last.page + 1).map((word) => ({ word, segment: readAs.get(word) }));
}

/** The words of a page that a quotation was read from. There are none if the page doesn't have it as text. */
export function wordsToMark(pieces: readonly Piece[], { segments, isRow, before, after }: Printed): MarkedWord[] {
  const around = { before: plainWords(before), after: plainWords(after) };
  let found = findSegments(pieces, segments, around);
  // A total may be printed with no name, and then reading gives it the name of its section.
  if (isRow && found.every(({ segment }) => !segment || segment === segments[0])) {
    const values = findSegments(pieces, segments.slice(1), around);
    if (values.length > 0) found = values;
  }
  return found.map(({ word: { piece, start, end }, segment }) => ({
    piece,
    start,
    end,
    isFigure: segment?.isFigure ?? false,
  }));
}
