import { fitting, tokensIn } from "../models/chat.ts";
import { maskSecrets } from "../sources/mask-secrets.ts";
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

/**
 * Files for a prompt, the first ones whole, and with their secrets masked. One that would take most of what is left is cut
 * down to its nearest parts.
 */
export async function shownFiles(
  paths: readonly string[],
  files: ReadonlyMap<string, string>,
  query: string,
  tokens: number,
): Promise<{ path: string; text: string }[]> {
  const shown: { path: string; text: string }[] = [];
  const distinct = [...new Set(paths)];
  let left = tokens;
  for (const path of distinct) {
    const content = files.get(path);
    if (content === undefined) continue;
    const whole = (await maskSecrets(content, path)).text;
    const room = path === distinct.at(-1) ? left : left * 0.7;
    const text = tokensIn(whole) <= room ? whole : excerptOf(whole, query, room);
    left -= tokensIn(text);
    if (text !== GAP) shown.push({ path, text });
  }
  return shown;
}

/** A patch for a prompt. Its lines of context may hold secrets, so each file's part is masked as that file would be. */
export async function shownPatch(patch: Buffer): Promise<string> {
  const parts = String(patch).split(/^(?=diff --git )/m);
  const masked = await Promise.all(parts.map((part) => maskSecrets(part, part.split("\n", 1)[0] ?? "")));
  return masked.map(({ text }) => text).join("");
}
