export interface Word {
  start: number;
  end: number;
  /** In the form in which words are compared. */
  text: string;
}

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{N}+(?:[.,]\p{N}+)*|\p{L}+/gu;

export const wordsIn = (text: string): Word[] =>
  Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
    text: word.normalize("NFKC").toLowerCase(),
  }));

export const plainWords = (text: string): string[] => wordsIn(text).map((word) => word.text);
