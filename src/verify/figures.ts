import { withoutDays } from "./dates.ts";
import { BELOW_A_HUNDRED, ORDINALS, spokenFigures, valueOfWords } from "./number-words.ts";

export interface Figure {
  /** As written. */
  text: string;
  value: number;
  /** The place of its last significant digit: 100 for 2,500, and 0.01 for 5.11. */
  precision: number;
  kind: "year" | "decade" | "century" | "percent" | "ratio" | "amount";
  /** "about", "more than" or a word such as "million" shows that it is rounded. */
  rounded: boolean;
  spelled: boolean;
  /** The first spelling in its row of UNITS, if one follows it. */
  unit: string | undefined;
}

const SCALES: Record<string, number> = {
  ...{ dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 },
  ...{ k: 1e3, m: 1e6, mn: 1e6, bn: 1e9 },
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

const UNITS =
  `mm millimetre millimeter, cm centimetre centimeter, m metre meter, km kilometre kilometer, inch inches, ft foot feet,
  yard, mi mile, mg milligram, g gram, kg kilogram, lb pound, tonne ton, ml millilitre milliliter, litre liter, gallon, second,
  minute, hour, day, week, month, year, decade, kb kilobyte, mb megabyte, gb gigabyte, tb terabyte, w watt, kw kilowatt,
  mw megawatt, gw gigawatt, acre, hectare ha, °c, °f`
    .split(/,\s+/)
    .map((row) => row.split(" "));

const DIGITS = String.raw`\d{1,3}(?:[,\u202f\u2009]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<=\s)\.\d+`;
const SCALE = "dozen|hundred|thousand|million|billion|trillion";
const SPELLED = String.raw`\b(?:${BELOW_A_HUNDRED}|a(?= (?:${SCALE})))(?=\b|fold)`;
const FIGURE = new RegExp(String.raw`(${DIGITS}|${SPELLED})((?:[ -](?:${SCALE})\b)*|)(?:(k|mn|bn|m)\b)?`, "giu");
const HEDGE =
  /\b(?:about|around|approximately|roughly|nearly|almost|some|over|under|than|least|most|up to|close to|estimated|above|below)\s+\S{0,3}$|~$/i;

function kindOf(number: string, value: number, before: string, after: string): Figure["kind"] {
  if (/^\s?(?:%|per ?cent|percentage point)/i.test(after)) return "percent";
  if (/^(?:-?fold| times|x\b|×)/i.test(after)) return "ratio";
  if (/^(?:st|nd|rd|th)[ -]century/i.test(after)) return "century";
  if (!/^\d{4}$/.test(number) || value < 1000 || value > 2100 || /\p{Sc}$/u.test(before)) return "amount";
  return /^['’]?s\b/.test(after) ? "decade" : "year";
}

/** The figures in a text, but for days of the month, which `dates.ts` checks with their months. */
export function figuresIn(source: string): Figure[] {
  const text = withoutDays(source.replace(/[０-９％，．]/g, (wide) => wide.normalize("NFKC")))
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
    const [before, after] = [
      text.slice(Math.max(0, match.index - 20), match.index),
      text.slice(match.index + whole.length),
    ];
    const spelled = !/\d/.test(number);
    const digits = spelled ? String(/^a$/i.test(number) ? 1 : valueOfWords(number)) : number.replace(/[^\d.]/g, "");
    // "5m" is five metres unless it is money.
    const short = suffix.toLowerCase() === "m" && !/\p{Sc}$/u.test(before) ? "" : suffix;
    const scale = `${scales} ${short}`
      .toLowerCase()
      .split(/[ -]/)
      .reduce((product, word) => product * (SCALES[word] ?? 1), 1);
    const value = Number((Number(digits) * scale).toPrecision(15));
    const decimals = digits.split(".")[1]?.length;
    const precision =
      scale * 10 ** (decimals === undefined ? (/[1-9](0*)$/.exec(digits)?.[1]?.length ?? 0) : -decimals);
    const [written = "", word = ""] = /^[ -]?([°\p{L}]+)/u.exec(after) ?? [];
    const [unit] =
      UNITS.find((row) => row.includes(word.toLowerCase()) || row.includes(word.toLowerCase().replace(/s$/, ""))) ?? [];
    return {
      text: unit ? whole + written : whole,
      unit,
      value,
      precision,
      kind: kindOf(number, value, before, after),
      rounded: scale > 100 || HEDGE.test(before),
      spelled,
    };
  });
}

/** Whether a claimed figure is the exact one, rounded as a careful writer would. */
function rounds(claimed: Figure, exact: number): boolean {
  // "More than 2,000" may stand for 2,300, but a bare "70%" doesn't stand for 72%.
  const step = claimed.rounded ? claimed.precision * 0.999 : Math.min(claimed.precision, 1) * 0.501;
  const error = Math.abs(claimed.value - exact);
  return error <= Math.min(step, Math.abs(exact) * 0.15);
}

export function states(source: Figure, claimed: Figure): boolean {
  if (source.unit && claimed.unit && source.unit !== claimed.unit) return false;
  const dated = source.kind === "year" || source.kind === "decade";
  if (claimed.kind === "decade" && dated)
    return source.value >= claimed.value && source.value < claimed.value + (claimed.value % 100 ? 10 : 100);
  if (claimed.kind === "century" && dated) return Math.floor(source.value / 100) + 1 === claimed.value;
  return source.value === claimed.value || (claimed.kind !== "year" && !dated && rounds(claimed, source.value));
}

/** What one step of arithmetic on two figures of a kind can give, for a claim of this kind. */
function outcomes(a: Figure, b: Figure, wanted: Figure["kind"]): number[] {
  if (a.kind !== b.kind || a.unit !== b.unit) return [];
  if (a.kind === "year") return wanted === "amount" ? [a.value - b.value] : [];
  if (wanted === "ratio") return [a.value / b.value];
  if (wanted === a.kind) return [a.value + b.value, a.value - b.value];
  return wanted === "percent" ? [(100 * a.value) / b.value, (100 * Math.abs(a.value - b.value)) / b.value] : [];
}

/** A table's unit line, which scales the bare figures under it. */
const TABLE_SCALE = /(?:\bin |\()(thousand|million|billion)s\b/gi;

/**
 * The claim's figures that the passages don't state, even rounded, and that don't follow from two figures in the
 * quotations. Arithmetic is held to the quotations, because among a whole passage's figures some pair gives anything.
 */
export function strayFigures(claim: string, passages: string, quotations: string): Figure[] {
  // "1.234,5" is read both ways: the source's language is not known here.
  const continental = passages.replace(/\d[\d.]*,\d+|\d{1,3}(?:\.\d{3})+/g, (number) =>
    number.replaceAll(".", "").replace(",", "."),
  );
  const scales = [
    ...new Set(Array.from(passages.matchAll(TABLE_SCALE), ([, word = ""]) => SCALES[word.toLowerCase()] ?? 1)),
  ];
  const withScales = (figures: Figure[]): Figure[] => [
    ...figures,
    ...scales.flatMap((scale) =>
      figures.filter(({ kind }) => kind === "amount").map((figure) => ({ ...figure, value: figure.value * scale })),
    ),
  ];
  const withSpoken = (text: string): Figure[] => figuresIn([text, ...spokenFigures(text)].join("\n"));
  const stated = withScales([...withSpoken(passages), ...(continental === passages ? [] : figuresIn(continental))]);
  const implied = IMPLIED.filter(([word]) => word.test(passages)).map(([, value]) => value);
  const operands = withScales(withSpoken(quotations));

  return figuresIn(claim).filter((claimed) => {
    // "One of them" and "the two sides" count things that the source only lists.
    if (claimed.spelled && claimed.value <= 2 && claimed.kind === "amount") return false;
    if (implied.includes(claimed.value) || stated.some((source) => states(source, claimed))) return false;
    return !operands.some((a) =>
      operands.some((b) => a !== b && outcomes(a, b, claimed.kind).some((exact) => rounds(claimed, exact))),
    );
  });
}
