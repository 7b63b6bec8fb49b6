import { tokensIn } from "../models/chat.ts";
import type { Passage } from "../sources/passages.ts";
import { textOf } from "../sources/passages.ts";
import { contextOf, settingOf } from "./notes.ts";

const TOKENS_OF_AN_ID = 4;

/** About what a passage costs in a prompt, with its ids and its share of the headings. */
export const tokensOfPassage = (passage: Passage): number =>
  tokensIn(textOf(passage)) +
  TOKENS_OF_AN_ID * passage.sentences.length +
  (passage.before === null ? tokensIn(contextOf(passage)) + 6 : 0);

/** The first passages that fit in a number of tokens, with none twice. The very first always does. */
export function passagesWithin(passages: Iterable<Passage>, tokens: number): Passage[] {
  const kept = new Map<number, Passage>();
  let used = 0;
  for (const passage of passages) {
    if (kept.has(passage.id)) continue;
    // Away from the passage before it, it brings its own heading and setting.
    used +=
      tokensOfPassage(passage) + (kept.has(passage.id - 1) ? 0 : tokensIn(contextOf(passage) + settingOf(passage)));
    if (used > tokens && kept.size > 0) break;
    kept.set(passage.id, passage);
  }
  return [...kept.values()];
}

/** The first of each list, then the second of each, and so on. */
export const inTurns = <T>(lists: readonly (readonly T[])[]): T[] =>
  lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);

export interface Range {
  first: number;
  last: number;
}

export const labelOf = ({ first, last }: Range): string => (first === last ? `p${first}` : `p${first}-p${last}`);

/** Passages' ids in order, with consecutive ones as a range. */
export function labelsOf(ids: readonly number[]): string[] {
  const ranges: Range[] = [];
  for (const id of [...new Set(ids)].sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.last === id - 1) last.last = id;
    else ranges.push({ first: id, last: id });
  }
  return ranges.map(labelOf);
}

/** Reads a model's pointer: "p12", "p12-p15", or a sentence's id for its passage. */
export function rangeOf(label: string): Range | undefined {
  const [, first, last = first] = /^p(\d+)(?:s\d+)?(?:\s*[-–]\s*p?(\d+)(?:s\d+)?)?$/i.exec(label.trim()) ?? [];
  return first === undefined ? undefined : { first: Number(first), last: Number(last) };
}
