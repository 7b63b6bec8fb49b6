/** Plain text, with the place in the file of each of its characters. A character that code added has -1. */
export interface Located {
  text: string;
  offsets: number[];
}

export const added = (text: string): Located => ({ text, offsets: Array.from({ length: text.length }, () => -1) });

export const joined = (pieces: readonly Located[]): Located => ({
  text: pieces.map(({ text }) => text).join(""),
  offsets: pieces.flatMap(({ offsets }) => offsets),
});

export const sliced = ({ text, offsets }: Located, start: number, end?: number): Located => ({
  text: text.slice(start, end),
  offsets: offsets.slice(start, end),
});

export const startOf = ({ offsets }: Located): number => offsets.find((offset) => offset >= 0) ?? -1;

export const endOf = ({ offsets }: Located): number => (offsets.findLast((offset) => offset >= 0) ?? -2) + 1;

/** How much markup may stand between one character of the text and the next. */
const LONGEST_GAP = 400;

/** Finds each character of a parsed text in the file, past the escapes, entities and line prefixes that parsing took out. */
export function locate(text: string, file: string, start: number, end: number = file.length): Located {
  let at = start;
  const offsets = Array.from({ length: text.length }, (_, index) => {
    const character = text.charAt(index);
    const ahead = file.slice(at, Math.min(end, at + LONGEST_GAP));
    const entity = /^&#?\w+;/.exec(ahead)?.[0];
    if (entity && !text.startsWith(entity, index)) {
      at += entity.length;
      return -1;
    }
    const gap = /\s/.test(character) ? ahead.search(/\s/) : ahead.indexOf(character);
    if (gap === -1) return -1;
    at += gap + 1;
    return at - 1;
  });
  return { text, offsets };
}

/** Takes out what a pattern matches, and makes each run of white space one space. */
export function without({ text, offsets }: Located, pattern: RegExp): Located {
  const gone = new Set<number>();
  for (const { 0: match, index } of text.matchAll(pattern))
    for (let at = 0; at < match.length; at++) gone.add(index + at);
  const kept: Located = { text: "", offsets: [] };
  let afterSpace = true;
  for (const [index, offset] of offsets.entries()) {
    const isSpace = /[\s\p{Cc}]/u.test(text.charAt(index));
    if (gone.has(index) || (isSpace && afterSpace)) continue;
    kept.text += isSpace ? " " : text.charAt(index);
    kept.offsets.push(offset);
    afterSpace = isSpace;
  }
  return kept;
}
