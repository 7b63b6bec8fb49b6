import { wordsOf } from "../../text/words.ts";

const NEEDS_FOLDING = /[\p{sc=Cyrillic}\p{sc=Hangul}\p{sc=Hebrew}\u0600-\u06ff]|\p{Ll}\p{Lu}/u;

/** FTS5 stems only English. Arabic writes its article into the word, and Russian inflects every ending. */
const folded = (word: string): string =>
  word
    .replace(/[\u0591-\u05c7\u064b-\u0652\u0640]/g, "")
    .replace(/^(?:[وبكف]?ال|لل)(?=.{3})/, "")
    .replace(/^(\p{sc=Cyrillic}{5})\p{sc=Cyrillic}+$/u, "$1");

/**
 * The terms that stand for a word, the most telling first. Korean attaches particles and compounds freely, so it goes
 * by pairs of syllables. Hebrew puts up to two one-letter words in front.
 */
export function termsOfWord(word: string): string[] {
  const own = folded(word);
  if (/\p{sc=Hangul}/u.test(own)) {
    return (own.match(/\p{sc=Hangul}+|\P{sc=Hangul}+/gu) ?? []).flatMap((run) =>
      /\p{sc=Hangul}{2}/u.test(run) ? [...run.slice(1)].map((_, at) => run.slice(at, at + 2)) : run,
    );
  }
  const prefixes = /^[והבלמשכ]{1,2}(?=\p{sc=Hebrew}{3})/u.exec(own)?.[0] ?? "";
  return [...[...prefixes].map((_, at) => own.slice(prefixes.length - at)), own];
}

/** What is indexed for a text. A name such as "clearQueue" is found by its parts too. */
export function termsOf(text: string): string {
  const words = wordsOf(text);
  if (!NEEDS_FOLDING.test(text.normalize("NFKC"))) return words.join(" ");
  const parts = words
    .filter((word) => /^\p{Ll}+\p{Lu}/u.test(word))
    .flatMap((word) => word.split(/(?<=\p{Ll})(?=\p{Lu})/u));
  return [...words.flatMap(termsOfWord), ...parts].join(" ");
}
