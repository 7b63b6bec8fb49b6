import { fitting, tokensIn } from "../models/chat.ts";
import { shareIn, stemsOf } from "../text/words.ts";
import { asWords } from "./outline.ts";

const LINES_PER_PIECE = 30;
const GAP = "\n[lines left out]\n";

/** The parts of a file that are nearest to a query, in their order. */
function excerptOf(text: string, query: string, tokens: number): string {
  const lines = text.split(/(?<=\n)/);
  const wanted = stemsOf(asWords(query));
  const pieces = Array.from({ length: Math.ceil(lines.length / LINES_PER_PIECE) }, (_, at) => {
    const piece = lines.slice(at * LINES_PER_PIECE, (at + 1) * LINES_PER_PIECE).join("");
    return { at, piece, nearness: shareIn(wanted, stemsOf(asWords(piece))) };
  });
  const kept = fitting(
    pieces.toSorted((a, b) => b.nearness - a.nearness),
    tokens,
    ({ piece }) => piece,
  );
  return pieces
    .map((each, at) =>
      kept.includes(each) ? each.piece : kept.some((other) => other.at === at - 1) || at === 0 ? GAP : "",
    )
    .join("");
}

/** Files for a prompt, the first ones whole. One that would take most of what is left is cut down to its nearest parts. */
export function shownFiles(
  paths: readonly string[],
  files: ReadonlyMap<string, string>,
  query: string,
  tokens: number,
): { path: string; text: string }[] {
  let left = tokens;
  return [...new Set(paths)].flatMap((path, at, all) => {
    const [whole, room] = [files.get(path), at === all.length - 1 ? left : left * 0.7];
    if (whole === undefined) return [];
    const text = tokensIn(whole) <= room ? whole : excerptOf(whole, query, room);
    left -= tokensIn(text);
    return text === GAP ? [] : { path, text };
  });
}
