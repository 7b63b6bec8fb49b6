import { contentWords, isStopWord } from "../text/words.ts";
import { datesIn } from "./dates.ts";

// Ways to make a sentence say something else, in its own words.

const AUXILIARY =
  /\b(is|are|was|were|will|would|can|must|should|(?:has|have|had)(?= been| \w+ed\b)|(?:do|does|did)(?= not\b))\b( not\b)?(?! (?:only|no|never|neither))/;
const NAME = /(?<![\p{L}\d'’-])\p{Lu}[\p{L}]+(?: \p{Lu}[\p{L}]+)*(?![\p{L}'’-])/gu;
/** Words between two names that would leave the sentence true with the names swapped. */
const BOTH_WAYS =
  /[,;:(/]|\b(?:and|or|nor|with|between|as|than|is|was|are|were|met|married|joined|faced|fought|played|border\w*|called|named|resembl\w+|match\w+|follow\w+)\b/;

const lowerFirst = (text: string): string =>
  text.replace(/^\p{L}+/u, (word) => (isStopWord(word) ? word.toLowerCase() : word));

/** The sentence with a "not" put in or taken out, where that surely gives its opposite. */
export function withNotToggled(text: string): string | undefined {
  const match = AUXILIARY.exec(text);
  // Past a comma or inside a condition, "not" may leave the sentence true.
  const isHedged = /["“(]|\b(?:if|whether|when|that|which|who|some|many|few|several|maybe|perhaps)\b/i;
  if (!match || isHedged.test(text.slice(0, match.index))) return undefined;
  return text.replace(AUXILIARY, match[2] ? "$1" : "$1 not");
}

/** The opposite claim, in the same words. */
export const negated = (text: string): string => withNotToggled(text) ?? `It is not true that ${lowerFirst(text)}`;

/** The sentence with two names, or else two figures, in each other's place, where that surely makes it false. */
export function swapped(text: string): string | undefined {
  const names = [...text.matchAll(NAME)]
    .filter((name) => name.index > 0 || name[0].includes(" "))
    .filter(([name]) => !isStopWord(name.split(" ")[0] ?? ""));
  // A date reads the same in any order.
  const figures =
    datesIn(text).length > 0 ? [] : [...text.matchAll(/(?<![\p{L}\d.,-])\d+(?:[.,]\d+)*(?![\p{L}\d-])/gu)];
  for (const found of [names, figures]) {
    for (const [at, second] of found.entries()) {
      const first = found[at - 1];
      if (!first || first[0] === second[0]) continue;
      const between = text.slice(first.index + first[0].length, second.index);
      // So do the ends of a range, and the sides of a product.
      const isDirected =
        found === names
          ? /\b\w{3,}ed\b/.test(between)
          : contentWords(between).length > 1 && !/\b(?:to|by|plus|times)\b/.test(between);
      if (BOTH_WAYS.test(between) || !isDirected) continue;
      return text.slice(0, first.index) + second[0] + between + first[0] + text.slice(second.index + second[0].length);
    }
  }
  return undefined;
}

/** The sentence with its first amount of several digits raised by about half, in the same notation. A year or a date stays. */
export function withAnotherFigure(text: string): { text: string; from: string; to: string } | undefined {
  const dates = datesIn(text).map((date) => date.text);
  const amounts = text.matchAll(/(?<![\p{L}\d.,/:–-])\d{1,3}(?:,\d{3})*(?:\.\d+)?(?![\d/:–-]|[.,]\d|st|nd|rd|th)/gu);
  const found = [...amounts].find(([amount]) => amount.length > 1 && !dates.some((date) => date.includes(amount)));
  if (!found) return undefined;
  const digits = found[0].replace(/\D/g, "");
  const [, head = "", zeros = ""] = /^(\d+?)(0*)$/.exec(digits) ?? [];
  const decimals = found[0].split(".")[1]?.length ?? 0;
  const value = Number(`${Math.ceil(Number(head) * 1.4) + 1}${zeros}`) / 10 ** decimals;
  const figure = value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  const changed = text.slice(0, found.index) + figure + text.slice(found.index + found[0].length);
  return { text: changed, from: found[0], to: figure };
}
