import type { TypedBlock } from "../change.ts";
import { wordsOf } from "../text/words.ts";
import { isProse, type Sentence } from "./draft.ts";
import { type Emphasised, sliceOf } from "./emphasis.ts";
import { trimCode } from "./sentences.ts";
import { evenText, stretchesOf } from "./stretches.ts";
import { LEFT_OPEN, PARAGRAPH_NUMBER } from "./template/parts.ts";
import { asLeftOpen, asOwnWords, hasSameEmphasis, typedLine, withEmphasis } from "./typed-words.ts";

/** The share of its words that a changed sentence must keep, to keep its id and its evidence. */
const STILL_THE_SAME = 0.4;

/** A sentence as the person saw it. It has no id where code added it, as it does a template's open field. */
export type Shown = Emphasised & { id?: string | undefined; reason: string };

function splitBlock({ kind, texts: [runs = []] }: TypedBlock, known: readonly string[]): Emphasised[] {
  if (kind === "code") {
    const text = trimCode(runs.map((run) => run.text).join(""));
    return text ? [{ text }] : [];
  }
  const line = typedLine(runs);
  if (!isProse({ kind })) return line.text ? [line] : [];
  return stretchesOf(line.text, known).map(({ start, end }) => sliceOf(line, start, end));
}

/** What follows a paragraph's number, such as "2.1", where a new sentence does. */
function afterNumber(text: string): string | undefined {
  const rest = text.replace(PARAGRAPH_NUMBER, "");
  return rest !== text && /^\p{Lu}/u.test(rest) ? rest : undefined;
}

/** The numbered sentences as they would read under a block's own number. */
function underOwnNumber({ texts: [runs = []] }: TypedBlock, known: readonly string[]): string[] {
  const [number] = PARAGRAPH_NUMBER.exec(typedLine(runs).text) ?? [];
  const rests = number ? known.flatMap((text) => afterNumber(text) ?? []) : [];
  return rests.map((rest) => number + rest);
}

function likeness(a: string, b: string): number {
  const own = new Set(wordsOf(a.toLowerCase()));
  const other = new Set(wordsOf(b.toLowerCase()));
  return [...own].filter((word) => other.has(word)).length / Math.max(own.size, other.size, 1);
}

function take<Each>(from: Set<Each>, isWanted: (each: Each) => boolean): Each | undefined {
  const found = [...from].find(isWanted);
  if (found !== undefined) from.delete(found);
  return found;
}

function takeNearest(from: Set<Sentence>, { text }: Emphasised): Sentence | undefined {
  const [best] = [...from].map((old) => ({ old, score: likeness(old.text, text) })).sort((a, b) => b.score - a.score);
  return best && best.score >= STILL_THE_SAME ? take(from, (old) => old === best.old) : undefined;
}

/** The sentences of each typed block but a row. One whose words are the same stays itself, wherever it has moved. */
export function typedSentences(
  typed: readonly TypedBlock[],
  drafted: readonly Sentence[],
  retired: readonly Sentence[],
  shown: readonly Shown[],
): Sentence[][] {
  const unused = new Set(drafted);
  const restorable = new Set(retired);
  const draftedTexts = new Set(drafted.map(({ text }) => text));
  const setByCode = new Set(shown.filter(({ text }) => !draftedTexts.has(text)));
  const known = [...drafted, ...retired, ...setByCode].map(({ text }) => evenText(text));

  /** A paragraph that has only moved up or down is still its writer's. */
  function withOtherNumber(words: Emphasised): Sentence[] | undefined {
    const rest = afterNumber(words.text);
    const isSame = ({ text }: Sentence): boolean => rest !== undefined && afterNumber(text) === rest;
    const same = take(unused, isSame) ?? take(restorable, isSame);
    return same && [{ ...same, text: words.text, emphasis: words.emphasis }];
  }

  /** Undefined for new words. Code's note on an empty section is left out, since code adds it to each version anew. */
  function recognise(words: Emphasised): Sentence[] | undefined {
    const isSame = ({ text }: Emphasised): boolean => text === words.text;
    const same = take(unused, isSame) ?? take(restorable, isSame);
    if (same) return [withEmphasis(same, words)];
    const set = take(setByCode, (each) => isSame(each) && hasSameEmphasis(each, words));
    if (!set) return withOtherNumber(words);
    if (set.reason === LEFT_OPEN) return [asLeftOpen(words)];
    const renumbered = take(unused, ({ id }) => id === set.id);
    return renumbered ? [renumbered] : [];
  }

  const found = typed.map((block) =>
    (block.kind === "row" ? [] : splitBlock(block, [...known, ...underOwnNumber(block, known)])).map((words) => ({
      words,
      same: recognise(words),
    })),
  );
  return found.map((block) =>
    block.flatMap(({ words, same }) => same ?? asOwnWords(words, takeNearest(unused, words))),
  );
}
