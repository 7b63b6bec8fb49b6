import { endOf, type Located, sliced, startOf } from "../../../document/given/located.ts";
import { tokensOf } from "../../../document/given/splice.ts";
import { equalPairs } from "../../../text/line-up.ts";
import { UNSPOKEN } from "./align.ts";

/** Offsets in the file's text. */
export type Range = { start: number; end: number };

/** Words that go, and those that come in their place. `removed` has gaps where a citation or a line's end stays. */
export interface Edit {
  removed: Range[];
  text: string;
  /** Where the text goes if nothing is removed. */
  at: number;
}

/** A stretch of the old sentence, and what replaces it. */
type Difference = { from: number; to: number; text: string };

function wordsWithOffsets(text: string): (Range & { word: string })[] {
  let end = 0;
  return tokensOf(text).flatMap((word) => {
    end += word.length;
    return word.trim() ? { word, start: end - word.length, end } : [];
  });
}

function withoutSharedSpaces(before: string, { from, to, text }: Difference): Difference {
  if (from < to && before[to - 1] === " " && text.endsWith(" "))
    return withoutSharedSpaces(before, { from, to: to - 1, text: text.slice(0, -1) });
  if (from < to && before[from] === " " && text.startsWith(" ")) return { from: from + 1, to, text: text.slice(1) };
  return { from, to, text };
}

/** Only words are compared. Matching spaces would count for as much, and cut one phrase into many changes. */
function differences(before: string, after: string): Difference[] {
  const old = wordsWithOffsets(before);
  const fresh = wordsWithOffsets(after);
  const kept = equalPairs(
    old.map(({ word }) => word),
    fresh.map(({ word }) => word),
  );
  const found: Difference[] = [];
  let from = 0;
  let next = 0;
  for (const [our, their] of [...kept, [old.length, fresh.length] as const]) {
    const to = old[our]?.start ?? before.length;
    const text = after.slice(next, fresh[their]?.start);
    if (before.slice(from, to) !== text) found.push(withoutSharedSpaces(before, { from, to, text }));
    [from, next] = [old[our]?.end ?? 0, fresh[their]?.end ?? 0];
  }
  return found;
}

function skipping(pattern: RegExp, file: string, offset: number): number {
  let end = offset;
  while (pattern.test(file.charAt(end))) end += 1;
  return end;
}

export const afterSpaces = (file: string, offset: number): number => skipping(/[^\S\n]/, file, offset);

export const endInFile = (words: Located, file: string): number => skipping(UNSPOKEN, file, endOf(words));

/** Where one character of a sentence stands. A space stands for all the white space before the next word. */
function rangeOfCharacter({ text, offsets }: Located, at: number, file: string): Range | undefined {
  const start = offsets[at] ?? -1;
  if (start >= 0) return { start, end: skipping(UNSPOKEN, file, start + 1) };
  const end = offsets[at + 1] ?? -1;
  if (text[at] !== " " || end < 0) return undefined;
  let first = end;
  while (/\s/.test(file.charAt(first - 1))) first -= 1;
  return { start: first, end };
}

function editOf(sentence: Located, { from, to, text }: Difference, file: string): Edit | undefined {
  const removed: Range[] = [];
  for (let at = from; at < to; at++) {
    if (UNSPOKEN.test(sentence.text.charAt(at))) continue;
    const range = rangeOfCharacter(sentence, at, file);
    if (!range) return undefined;
    const last = removed.at(-1);
    if (last && range.start <= last.end) last.end = range.end;
    else removed.push(range);
  }
  const opensAWord = from === 0 || sentence.text[from - 1] === " ";
  const at = opensAWord ? startOf(sliced(sentence, from)) : endInFile(sliced(sentence, 0, from), file);
  return at < 0 ? undefined : { removed, text, at };
}

/**
 * The fewest words to change. Undefined if no run holds one of them, as in a chart or an equation.
 * A phrase that `isMixed` in its formatting is changed word by word where it can be, so that each word keeps its own.
 */
export function editsFor(
  sentence: Located,
  wording: string,
  file: string,
  isMixed: (range: Range) => boolean,
): Edit[] | undefined {
  function byWord(difference: Difference): Difference[] {
    const old = sliced(sentence, difference.from, difference.to);
    const words = [...old.text.matchAll(/\S+/g)];
    const fresh = difference.text.split(" ");
    const pairsUp = words.length === fresh.length && old.text === old.text.trim() && fresh.every(Boolean);
    if (!pairsUp || !isMixed({ start: startOf(old), end: endOf(old) })) return [difference];
    return words.map(({ 0: word, index }, at) => ({
      from: difference.from + index,
      to: difference.from + index + word.length,
      text: fresh[at] ?? "",
    }));
  }
  const edits = differences(sentence.text, wording)
    .flatMap(byWord)
    .map((difference) => editOf(sentence, difference, file));
  return edits.every((edit) => edit !== undefined) ? edits : undefined;
}
