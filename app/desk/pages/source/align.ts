/** A word of a page, and the word of a quotation that was read from it, by their indexes. */
export interface Pair {
  page: number;
  quote: number;
}

export interface Alignment {
  score: number;
  pairs: Pair[];
}

/** The words that were read before and after a quotation, on its page. */
export interface Surroundings {
  before: readonly string[];
  after: readonly string[];
}

/** A way of matching, with its pairs from the last back to the first. */
interface Path {
  score: number;
  /** The page's word at which it starts. */
  first: number;
  last?: Pair & { earlier: Path["last"] };
}

const MATCH = 2;
const STRAY_ON_PAGE = 1;
const MISSING_FROM_PAGE = 0.1;
/** Fewer words in common are chance, and no place. */
const LEAST_SCORE = 5;
/** A stretch with this share of the best one's score may be the right one. */
const NEARLY_AS_GOOD = 0.75;
const NO_PATH: Path = { score: 0, first: 0 };

/** For each length of the page's beginning, how many of the words it has in their order. */
function wordsInCommon(page: readonly string[], words: readonly string[]): Uint32Array {
  const counts = new Uint32Array(page.length + 1);
  for (const word of words) {
    let diagonal = 0;
    for (let length = 1; length <= page.length; length++) {
      const above = counts[length] ?? 0;
      counts[length] = page[length - 1] === word ? diagonal + 1 : Math.max(above, counts[length - 1] ?? 0);
      diagonal = above;
    }
  }
  return counts;
}

/** For each word of the page, the best match of the quotation that ends there. This is Smith and Waterman's method. */
function pathsThrough(page: readonly string[], quote: readonly string[]): Path[] {
  const paths: Path[] = [];
  let above: Path[] = [];
  for (const [at, word] of page.entries()) {
    const row: Path[] = [];
    let ending = NO_PATH;
    for (const [column, wanted] of quote.entries()) {
      const [diagonal = NO_PATH, up = NO_PATH, left = NO_PATH] = [above[column - 1], above[column], row[column - 1]];
      let best = NO_PATH;
      if (word === wanted) {
        const last = { page: at, quote: column, earlier: diagonal.last };
        best = { score: diagonal.score + MATCH, first: diagonal.last ? diagonal.first : at, last };
        if (best.score > ending.score) ending = best;
      }
      if (up.score - STRAY_ON_PAGE > best.score) best = { ...up, score: up.score - STRAY_ON_PAGE };
      if (left.score - MISSING_FROM_PAGE > best.score) best = { ...left, score: left.score - MISSING_FROM_PAGE };
      row.push(best);
    }
    if (ending.last) paths.push(ending);
    above = row;
  }
  return paths;
}

function pairsAlong({ last }: Path): Pair[] {
  const pairs: Pair[] = [];
  for (let pair = last; pair; pair = pair.earlier) pairs.unshift({ page: pair.page, quote: pair.quote });
  return pairs;
}

/**
 * Finds a quotation among a page's words. Reading joins lines and drops marks, so the two seldom match word for word.
 * Where several stretches would do, as with two rows that end alike, it takes the one with the right surroundings.
 */
export function align(page: readonly string[], quote: readonly string[], { before, after }: Surroundings): Alignment {
  const paths = pathsThrough(page, quote);
  const top = Math.max(0, ...paths.map(({ score }) => score));
  if (top === 0 || top < Math.min(LEAST_SCORE, quote.length)) return { score: 0, pairs: [] };

  const commonBefore = wordsInCommon(page, before);
  const commonAfter = wordsInCommon(page.toReversed(), after.toReversed());
  const withSurroundings = ({ score, first, last }: Path): number =>
    score + (commonBefore[first] ?? 0) + (commonAfter[page.length - 1 - (last?.page ?? 0)] ?? 0);
  const chosen = paths
    .filter(({ score }) => score >= top * NEARLY_AS_GOOD)
    .reduce((best, path) => (withSurroundings(path) > withSurroundings(best) ? path : best));
  return { score: chosen.score, pairs: pairsAlong(chosen) };
}
