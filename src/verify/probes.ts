import { unnumbered } from "../document/draft.ts";
import { shuffled } from "../hash.ts";
import { type Note, quoteOf } from "../research/notes.ts";
import { contentWords, isStopWord } from "../text/words.ts";
import type { Claim } from "./claims.ts";
import { datesIn } from "./dates.ts";
import { figuresIn } from "./figures.ts";

/** A claim whose right verdict code knows. */
export interface Probe extends Claim {
  holds: boolean;
}

const LARGEST_POOL = 60;
const FIRST_ID = 800_000;
const FALSE_INFERENCE =
  "It follows that the same has been true in every other case, at all times and without exception.";

const AUXILIARY =
  /\b(is|are|was|were|will|would|can|must|should|(?:has|have|had)(?= been| \w+ed\b)|(?:do|does|did)(?= not\b))\b( not\b)?(?! (?:only|no|never|neither))/;
const NAME = /(?<![\p{L}\d'’-])\p{Lu}[\p{L}]+(?: \p{Lu}[\p{L}]+)*(?![\p{L}'’-])/gu;
/** Words between two names that would leave the sentence true with the names swapped. */
const BOTH_WAYS =
  /[,;:(/]|\b(?:and|or|nor|with|between|as|than|is|was|are|were|met|married|joined|faced|fought|played|border\w*|called|named|resembl\w+|match\w+|follow\w+)\b/;

const lowerFirst = (text: string): string =>
  text.replace(/^\p{L}+/u, (word) => (isStopWord(word) ? word.toLowerCase() : word));

/** The opposite claim, in the same words. */
export function negated(text: string): string {
  const match = AUXILIARY.exec(text);
  // Past a comma or inside a condition, "not" may leave the sentence true.
  if (
    !match ||
    /["“(]|\b(?:if|whether|when|that|which|who|some|many|few|several|maybe|perhaps)\b/i.test(text.slice(0, match.index))
  ) {
    return `It is not true that ${lowerFirst(text)}`;
  }
  return text.replace(AUXILIARY, match[2] ? "$1" : "$1 not");
}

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

const FIGURE = /(?<![\p{L}\d.,/:–-])\d{1,3}(?:,\d{3})*(?:\.\d+)?(?![\p{L}\d/:–-]|[.,]\d)/u;

/** The note's own statement, with its figure raised by one from elsewhere. The sum is right, and the operand is not. */
function withWrongOperand(notes: readonly Note[]): { text: string; formula: string; cited: Note[] } | undefined {
  const stated = notes.flatMap((note) => {
    const figure = FIGURE.exec(note.text)?.[0] ?? "";
    const [read] = figuresIn(note.text);
    const value = Number(figure.replaceAll(",", ""));
    return read && !read.hedged && read.text.startsWith(figure) && value > 0 && !note.language
      ? { note, figure, value, read }
      : [];
  });
  for (const first of stated.slice(0, 20)) {
    const second = stated.find(
      ({ note, value, read }) =>
        note.text !== first.note.text &&
        read.scale === first.read.scale &&
        read.unit === first.read.unit &&
        value >= first.value / 2,
    );
    if (!second) continue;
    const sum = (first.value + second.value).toLocaleString("en", { maximumFractionDigits: 6 });
    const formula = [first, second].map(({ note, figure }) => `${note.id}('${figure}')`).join(" + ");
    return { text: first.note.text.replace(FIGURE, sum), formula, cited: [first.note, second.note] };
  }
  return undefined;
}

/** How far a note is from a plain statement of fact, whose opposite is surely false. */
const flawsOf = ({ kind, lead, text, query }: Note): number =>
  [
    kind === "code" || query,
    kind !== "paragraph",
    lead.length > 0,
    !/^.{30,260}[.。]$/.test(text),
    // Speech, doubt and negation all leave room to read the opposite as true.
    /\b(?:I|you|we|not|no|never|if|maybe|might|could|think|guess)\b|n['’]t\b|[?{]/i.test(text),
  ].filter(Boolean).length;

/**
 * Probes for a batch, made from the run's own evidence: a true one; false ones in the evidence's own words, which a judge
 * that only matches strings would pass; an uncited fact, to test `no_claim`; a conclusion that doesn't follow, to test
 * `inference`; and where the batch has figures, a right sum of the wrong operands.
 */
export function probesFrom(notes: readonly Note[], batch: readonly Claim[], seed: string): Probe[] {
  // A heading such as "Myths" would change what a sentence proves, so each stands alone, under an id that leads to no passage.
  const pool = shuffled(notes, seed)
    .map((note) => ({ note, flaws: flawsOf(note) }))
    .sort((a, b) => a.flaws - b.flaws)
    .slice(0, LARGEST_POOL)
    .map(
      ({ note }, at): Note => ({
        ...note,
        id: `p${FIRST_ID + at}s1`,
        title: "Notes",
        headings: [],
        date: null,
        passage: note.text,
        setting: undefined,
        query: undefined,
      }),
    );
  const [first] = pool;
  if (!first) return [];
  const [second = first, third = first, fourth = second] = pool.slice(1);
  const swappable = pool.find((note) => flawsOf(note) === 0 && swapped(note.text));
  const sum = batch.some(({ sentence }) => figuresIn(sentence.text).length > 0) ? withWrongOperand(pool) : undefined;

  const probe = (holds: boolean, text: string, cited: Note[], formula?: string): Probe => ({
    holds,
    sentence: { ...unnumbered(text), ...(formula && { formulas: [formula] }) },
    key: "",
    kind: "paragraph",
    heading: batch.at(-1)?.heading ?? "",
    before: null,
    code: null,
    notes: cited,
    unknown: [],
  });
  return [
    probe(true, quoteOf(first), [first]),
    probe(false, negated(second.text), [second]),
    ...(swappable ? [probe(false, swapped(swappable.text) ?? "", [swappable])] : []),
    probe(false, `Later audits confirmed that ${lowerFirst(fourth.text)}`, []),
    { ...probe(false, FALSE_INFERENCE, [third]), before: { text: third.text, notes: [third] } },
    ...(sum ? [probe(false, sum.text, sum.cited, sum.formula)] : []),
  ];
}
