import type { KeywordIndex } from "../sources/keyword-index.ts";
import { shortNames } from "../sources/names.ts";

// Finding the right documents among many.

/** A file's name runs words and years together, as in "FY2018" and "3M_2018_10K". */
const termsIn = (text: string): Set<string> => new Set(text.toLowerCase().match(/\p{L}+|\d+/gu));

/** Some documents, with those first whose `label` shares the rarest words with a query. Equals keep their order. */
export function byLabel<T>(documents: readonly T[], label: (document: T) => string, query: string): T[] {
  const labelled = documents.map((document) => ({ document, terms: termsIn(label(document)) }));
  const weights = [...termsIn(query)].map((term): [string, number] => {
    const having = labelled.filter(({ terms }) => terms.has(term)).length;
    return [term, Math.log(documents.length / Math.max(having, 1))];
  });
  return labelled
    .map(({ document, terms }) => ({
      document,
      score: weights.reduce((sum, [term, weight]) => sum + (terms.has(term) ? weight : 0), 0),
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ document }) => document);
}

/** The sources that a model means by some names from the catalog. Undefined, for all of them, if it named none. */
export function sourcesNamed(index: KeywordIndex, names: readonly string[] = []): string[] | undefined {
  if (names.length === 0) return undefined;
  const all = index.sources().map(({ source }) => source);
  const nameOf = shortNames(all);
  const named = all.filter((source) => names.includes(nameOf(source)));
  return named.length > 0 ? named : undefined;
}
