import { isStopWord } from "../text/words.ts";

/** Words between two names that leave a sentence true with the names in either order. */
const BOTH_WAYS =
  /^(?:,|and|or|nor|the|of|a)*$|(?:^| )(?:and|or|with|as|met|married|joined|faced|fought|played|border\w*|resembl\w+)$/;

/** A run of capitalised words counts as one token, and so does a figure. */
const tokensOf = (text: string): string[] =>
  text.replace(/ \([^()]*\)/g, "").match(/\p{Lu}[\p{L}\d]*(?: \p{Lu}[\p{L}\d]*)*|\d+(?:[.,]\d+)*|[\p{L}\d]+|,/gu) ?? [];

/**
 * Two names or figures that a claim has in each other's place, with the same words between them as in the source.
 * The classifier often passes these, since every word is there.
 */
export function swapIn(claim: string, source: string): [string, string] | undefined {
  const ours = tokensOf(claim);
  const theirs = tokensOf(source);
  const isEntity = (token: string): boolean => /^[\p{Lu}\d]/u.test(token) && !isStopWord(token);
  const once = (tokens: string[], token: string): boolean =>
    tokens.indexOf(token) !== -1 && tokens.indexOf(token) === tokens.lastIndexOf(token);
  const entities = ours.filter((token) => isEntity(token) && once(ours, token) && once(theirs, token));

  for (const [at, first] of entities.entries()) {
    for (const second of entities.slice(at + 1)) {
      const between = ours.slice(ours.indexOf(first) + 1, ours.indexOf(second));
      const start = theirs.indexOf(second);
      const end = theirs.indexOf(first);
      const original = theirs.slice(start + 1, end);
      const isAList =
        between.every((token) => isEntity(token) || BOTH_WAYS.test(token)) || BOTH_WAYS.test(between.join(" "));
      // A passive turns the names round too, but it brings its "by".
      const same =
        between.length === original.length &&
        between.filter((token, index) => token !== original[index]).length <= between.length / 4;
      if (start < end && same && !isAList && between.includes("by") === original.includes("by")) return [first, second];
    }
  }
  return undefined;
}
