import { withoutDays } from "./dates.ts";
import { fractionsAsDecimals, withoutRaised, withoutSubscripts, withPowersWorkedOut } from "./notation.ts";
import { BELOW_A_HUNDRED, ORDINALS, spokenFigures, valueOfWords, withoutStutters } from "./number-words.ts";
import { shareAMeasure, unitNamed, unitsDiffer } from "./units.ts";

export interface Figure {
  /** As written. */
  text: string;
  value: number;
  /** The place of its last significant digit: 100 for 2,500, and 0.01 for 5.11. */
  precision: number;
  kind: "year" | "decade" | "century" | "percent" | "ratio" | "amount";
  /** What a word such as "million" after it multiplies it by. */
  scale: number;
  /** "About" or "more than" stands before it. */
  hedged: boolean;
  spelled: boolean;
  /** The name of the unit that follows it, if one does. */
  unit: string | undefined;
}

const SCALES: Record<string, number> = {
  dozen: 12,
  hundred: 100,
  thousand: 1e3,
  million: 1e6,
  billion: 1e9,
  trillion: 1e12,
  k: 1e3,
  m: 1e6,
  mn: 1e6,
  bn: 1e9,
};
/** Words that state a figure in a source, though they are too common to count as one in a claim. */
const IMPLIED: [RegExp, number][] = [
  [/\bhalf\b/i, 50],
  [/\bquarter\b/i, 25],
  [/\bdecade\b/i, 10],
  [/\bcentury\b/i, 100],
  [/\b(?:twice|doubl|both|pair|couple)/i, 2],
  [/\btripl/i, 3],
  [/\bquadrupl/i, 4],
  ...ORDINALS.map((word, at): [RegExp, number] => [new RegExp(`\\b${word}\\b`, "i"), at + 1]),
];

const DIGITS = String.raw`\d{1,3}(?:[,\u202f\u2009]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<=\s)\.\d+`;
const SCALE = "dozen|hundred|thousand|million|billion|trillion";
const SPELLED = String.raw`\b(?:${BELOW_A_HUNDRED}|a(?= (?:${SCALE})))(?=\b|fold)`;
const FIGURE = new RegExp(String.raw`(${DIGITS}|${SPELLED})((?:[ -](?:${SCALE})\b)*|)(?:(k|mn|bn|m)\b)?`, "giu");
/** As contracts have it: "twenty four (24) months". */
const WORDS_AND_DIGITS = new RegExp(String.raw`\b(${BELOW_A_HUNDRED})(?: percent)? \((\d+%?)\)`, "gi");
/** As in "half a million" and "three quarters of a billion". */
const PART_OF_A_SCALE = new RegExp(
  String.raw`\b(?:(half)(?: of)?|(?:(?:a|one)[ -]|(three)[ -])?quarters? of) a (?=(?:${SCALE})\b)`,
  "gi",
);
const HEDGE =
  /\b(?:about|around|approximately|roughly|nearly|almost|some|over|under|than|least|most|up to|close to|estimated|above|below)\s+\S{0,3}$|~$/i;

function partInDigits(half: string | undefined, three: string | undefined): string {
  if (half) return "0.5";
  return three ? "0.75" : "0.25";
}

function kindOf(number: string, value: number, before: string, after: string): Figure["kind"] {
  if (/^\s?(?:%|per ?cent|percentage point)/i.test(after)) return "percent";
  if (/^(?:-?fold| times|x\b|×)/i.test(after)) return "ratio";
  if (/^(?:st|nd|rd|th)[ -]century/i.test(after)) return "century";
  if (!/^\d{4}$/.test(number) || value < 1000 || value > 2100 || /\p{Sc}$/u.test(before)) return "amount";
  return /^['’]?s\b/.test(after) ? "decade" : "year";
}

/** The figures in a text, but for days of the month, which `dates.ts` checks with their months. */
export function figuresIn(source: string): Figure[] {
  const narrow = source.replace(/[０-９％，．]/g, (wide) => wide.normalize("NFKC"));
  const text = withoutDays(withPowersWorkedOut(withoutSubscripts(narrow)))
    .replace(/\bFY ?['’]?(\d\d)?(\d\d)(?!\d|[.,]\d)/g, (_, century = "20", year) => `FY ${century}${year}`)
    .replace(WORDS_AND_DIGITS, (both, words, digits) =>
      valueOfWords(words) === Number.parseFloat(digits) ? digits : both,
    )
    .replace(PART_OF_A_SCALE, (_, half, three) => `${partInDigits(half, three)} `)
    // Of money, "5 m" and "5mm" are millions.
    .replace(/(\p{Sc}\d[\d,.]*)(?: m| ?mm)\b(?![&-])/giu, "$1m")
    // "1973–74" names 1974, and "3 to 5 million" starts at 3 million.
    .replace(/\b(1\d|20)(\d\d)[–—/-](\d\d)\b(?![-/]\d)/g, (range, century, from, to) =>
      to > from ? `${century}${from} to ${century}${to}` : range,
    )
    .replace(
      new RegExp(
        String.raw`\b(\d{1,3}(?:\.\d+)?)(\s?[–-]\s?| to | and )(\p{Sc}?\d{1,3}(?:\.\d+)?) (${SCALE})\b`,
        "giu",
      ),
      "$1 $4$2$3 $4",
    );

  return Array.from(text.matchAll(FIGURE), (match): Figure => {
    const [whole, number = "", scales = "", suffix = ""] = match;
    const before = text.slice(Math.max(0, match.index - 20), match.index);
    const after = text.slice(match.index + whole.length);
    const spelled = !/\d/.test(number);
    const digits = spelled ? String(/^a$/i.test(number) ? 1 : valueOfWords(number)) : number.replace(/[^\d.]/g, "");
    // "5m" is five metres unless it is money.
    const hasCurrencySign = /\p{Sc}$/u.test(before);
    const isMoney = hasCurrencySign || /^ (?:pound|dollar|euro)s\b/i.test(after);
    const short = suffix.toLowerCase() === "m" && !isMoney ? "" : suffix;
    const scale = `${scales} ${short}`
      .toLowerCase()
      .split(/[ -]/)
      .reduce((product, word) => product * (SCALES[word] ?? 1), 1);
    const value = Number((Number(digits) * scale).toPrecision(15));
    const decimals = digits.split(".")[1]?.length;
    const precision =
      scale * 10 ** (decimals === undefined ? (/[1-9](0*)$/.exec(digits)?.[1]?.length ?? 0) : -decimals);
    // Neither "12 second-hand vans" nor "a £300 day rate" is a length of time.
    const [written = "", word = ""] = /^(?:-| ?(?!\p{L}+-\p{L}))([°\p{L}]+(?:(?<=m)[²³])?)/u.exec(after) ?? [];
    const unit = hasCurrencySign ? undefined : unitNamed(word);
    return {
      text: unit ? whole + written : whole,
      unit,
      value,
      precision,
      kind: kindOf(number, value, before, after),
      scale,
      hedged: HEDGE.test(before),
      spelled,
    };
  });
}

/** Whether a claimed figure is the exact one, rounded as a careful writer would. */
export function rounds(claimed: Figure, exact: number): boolean {
  // "More than 2,000" may stand for 2,300, but a bare "70%" doesn't stand for 72%.
  const last = claimed.scale > 100 ? claimed.precision : Math.min(claimed.precision, 1);
  const step = claimed.hedged ? claimed.precision * 0.999 : last * 0.501;
  const error = Math.abs(claimed.value - exact);
  return error <= Math.min(step, Math.abs(exact) * 0.15);
}

export function states(source: Figure, claimed: Figure): boolean {
  if (unitsDiffer(source.unit, claimed.unit)) return false;
  const dated = source.kind === "year" || source.kind === "decade";
  if (claimed.kind === "decade" && dated)
    return source.value >= claimed.value && source.value < claimed.value + (claimed.value % 100 ? 10 : 100);
  if (claimed.kind === "century" && dated) return Math.floor(source.value / 100) + 1 === claimed.value;
  return source.value === claimed.value || (claimed.kind !== "year" && !dated && rounds(claimed, source.value));
}

/** As tables state their unit: "in millions", "(thousands)", "£m", "USD million", "$'000". */
const UNIT_LINE =
  /(?:\b[Ii][Nn] ?|\()(thousand|million|billion)s\b|(?:\p{Sc}|\b[A-Z]{3}|\((?=\p{L}{7}))[ '’]?(thousand|million|billion|[mb]n|m|k|000)s?\b|(?<!\d)['’](000)s?\b/gu;

/** What the unit lines in a text multiply its bare figures by. */
export function scalesIn(text: string): number[] {
  const lowered = text.replace(/\b(?:thousand|million|billion)s?\b|(?<=\p{Sc})[MK]\b/giu, (word) => word.toLowerCase());
  const words = Array.from(lowered.matchAll(UNIT_LINE), ([, ...groups]) => groups.join(""));
  return [...new Set(words.map((word) => SCALES[word] ?? 1e3))];
}

/** A column's name without its "(£000)". */
export const withoutUnitLines = (name: string): string =>
  name
    .replace(/\([^()]*\)/g, (aside) => (scalesIn(aside).length > 0 ? "" : aside))
    .replace(UNIT_LINE, "")
    .trim();

export const isBare = ({ kind, scale }: Figure): boolean => kind === "amount" && scale === 1;

/** A figure as it stands, and as each of some unit lines would have it. */
export const underUnitLines = (figure: Figure, scales: readonly number[]): Figure[] => [
  figure,
  // A count such as 2,019 that was typed without its comma looks like a year.
  ...(isBare(figure) || figure.kind === "year" ? scales : []).map(
    (scale): Figure => ({
      ...figure,
      kind: "amount",
      scale,
      value: figure.value * scale,
      precision: figure.precision * scale,
    }),
  ),
];

/** "1.234,5" as English writes it. */
export const fromContinental = (text: string): string =>
  text.replace(/\d[\d.]*,\d+|\d{1,3}(?:\.\d{3})+/g, (number) => number.replaceAll(".", "").replace(",", "."));

/** "720,000" is 720 only in a source whose language says so, and that is converted before it comes here. */
const IN_THOUSANDS = /(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!\d)/g;

/** Every way to read the figures of a source. Its language is not known here, so "1.234,5" is read both ways. */
export function statedIn(passages: string): Figure[] {
  const asSpoken = [...new Set([passages, withoutStutters(passages)])];
  const continental = fromContinental(passages.replace(IN_THOUSANDS, (number) => number.replaceAll(",", "\u202f")));
  const readings = new Set([...asSpoken, continental, withoutRaised(passages)]);
  return figuresIn([...readings, ...asSpoken.flatMap(spokenFigures), ...fractionsAsDecimals(passages)].join("\n"));
}

/** The claim's figures that the passages don't state, even rounded. `ownScales` are those of the claim's own table. */
export function strayFigures(claim: string, passages: string, ownScales: readonly number[] = []): Figure[] {
  // The "000" of "£000" is a unit.
  const claimed = figuresIn(claim.replace(/(?<=\p{Sc}['’]?)000s?\b(?![.,]\d)/gu, ""));
  if (claimed.length === 0) return [];
  const scales = scalesIn(passages);
  const stated = statedIn(passages).flatMap((figure) => underUnitLines(figure, figure.kind === "year" ? [] : scales));
  const implied = IMPLIED.filter(([word]) => word.test(passages)).map(([, value]) => value);

  return claimed.filter((figure) => {
    // "One of them" and "the two sides" count things that the source only lists. "Two weeks" beside "21 days" doesn't.
    const hasRival = figure.value === 2 && stated.some(({ unit }) => shareAMeasure(unit ?? "", figure.unit ?? ""));
    if (figure.spelled && figure.value <= 2 && figure.kind === "amount" && !hasRival) return false;
    if (implied.includes(figure.value) && !hasRival) return false;
    return !underUnitLines(figure, ownScales).some((each) => stated.some((source) => states(source, each)));
  });
}
