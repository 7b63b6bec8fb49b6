/** A word, and where it stands in one of a page's pieces of text. */
export interface Word {
  piece: number;
  start: number;
  end: number;
  text: string;
}

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{N}+(?:[.,]\p{N}+)*|\p{L}+/gu;

const wordsIn = (text: string, piece = 0): Word[] =>
  Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    piece,
    start: index,
    end: index + word.length,
    text: word.normalize("NFKC").toLowerCase(),
  }));

/**
 * The words of a page that a quotation was read from. Reading joins lines and gives a row its column names, so the two
 * seldom match letter for letter. This is the stretch that has most of the quotation's words in order, and fewest others.
 */
export function wordsOfQuote(pieces: readonly string[], quote: string): Word[] {
  const [page, wanted] = [pieces.flatMap(wordsIn), wordsIn(quote)];
  const NONE = { score: 0, first: 0, last: 0 };
  let best = NONE;
  let above = wanted.map(() => NONE);
  for (const [at, { text }] of page.entries()) {
    const row: typeof above = [];
    for (const [column, word] of wanted.entries()) {
      const [before = NONE, up = NONE, left = NONE] = [above[column - 1], above[column], row[column - 1]];
      const matched =
        word.text === text ? { score: before.score + 2, first: before.score > 0 ? before.first : at, last: at } : NONE;
      const cell = [
        { ...up, score: up.score - 1 },
        { ...left, score: left.score - 0.1 },
      ].reduce((a, b) => (b.score > a.score ? b : a), matched);
      row.push(cell);
      if (cell.score > best.score) best = cell;
    }
    above = row;
  }
  // A word or two in common is chance, and no place.
  return best.score >= Math.min(5, wanted.length) && wanted.length > 0 ? page.slice(best.first, best.last + 1) : [];
}
