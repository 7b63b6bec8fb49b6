/** Each row is a measure: its units' spellings, and after them the size in the row's first unit. Months and days don't divide. */
const MEASURES = [
  "m metre meter 1, mm millimetre millimeter 0.001, cm centimetre centimeter 0.01, km kilometre kilometer 1000, inch inches 0.0254, ft foot feet 0.3048, yard 0.9144, mi mile 1609.344",
  "g gram 1, mg milligram 0.001, kg kilogram 1000, lb pound 453.59237, tonne ton 1e6",
  "litre liter 1, ml millilitre milliliter 0.001, gallon 3.785411784",
  "second 1, minute 60, hour 3600, day 86400, week 604800, month 2629800, year 31557600, decade 315576000",
  "kb kilobyte 1, mb megabyte 1e3, gb gigabyte 1e6, tb terabyte 1e9",
  "w watt 1, kw kilowatt 1e3, mw megawatt 1e6, gw gigawatt 1e9",
  "hectare ha 1, acre 0.40468564224",
  `°c 1, °f ${5 / 9}`,
];

const UNITS = MEASURES.flatMap((row, measure) =>
  row.split(", ").map((unit) => {
    const spellings = unit.split(" ");
    return { measure, size: Number(spellings.pop()), spellings };
  }),
);

const find = (word: string): (typeof UNITS)[number] | undefined =>
  UNITS.find(({ spellings }) =>
    [word.toLowerCase(), word.toLowerCase().replace(/s$/, "")].some((each) => spellings.includes(each)),
  );

/** A unit's first spelling, if the word names one. */
export const unitNamed = (word: string): string | undefined => find(word)?.spellings[0];

/** Undefined unless both are units of one measure. */
export function converted(value: number, from: string, to: string): number | undefined {
  const [source, target] = [find(from), find(to)];
  if (!source || source.measure !== target?.measure) return undefined;
  const zeroOf = (word: string): number => (unitNamed(word) === "°f" ? 32 : 0);
  return ((value - zeroOf(from)) * source.size) / target.size + zeroOf(to);
}
