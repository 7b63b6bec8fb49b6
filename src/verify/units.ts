/**
 * Each row is a measure: its units' spellings, and after them the size in the row's first unit. Months and days don't divide.
 * A word with several meanings, such as "pound" or "ton", is listed under each.
 */
const MEASURES = [
  "m metre meter 1, mm millimetre millimeter 0.001, cm centimetre centimeter 0.01, km kms kilometre kilometer 1000, inch inches 0.0254, ft foot feet 0.3048, yard 0.9144, mi mile 1609.344",
  "g gram 1, μg µg mcg microgram 1e-6, mg milligram 0.001, kg kgs kilogram 1000, lb lbs pound 453.59237, tonne metric_ton ton 1e6, short_ton ton 907184.74, long_ton ton 1016046.9088",
  "litre liter 1, m³ 1000, ml millilitre milliliter 0.001, US_gallon gallon 3.785411784, imperial_gallon gallon 4.54609",
  "second 1, minute 60, hour 3600, day 86400, week 604800, month 2629800, quarter 7889400, year 31557600, decade 315576000",
  "kB kilobyte 1, MB megabyte 1e3, GB gigabyte 1e6, TB terabyte 1e9",
  "W watt 1, kW kilowatt 1e3, MW megawatt 1e6, GW gigawatt 1e9",
  "hectare ha 1, acre 0.40468564224, m² 1e-4, km² 100",
  `°C 1, °F ${5 / 9}`,
  "£ pound 1",
];

const UNITS = MEASURES.flatMap((row, measure) =>
  row.split(", ").map((unit) => {
    const words = unit.split(" ").map((word) => word.replace("_", " "));
    const spellings = words.slice(0, -1).map((word) => word.toLowerCase());
    return { measure, name: words[0] ?? "", size: Number(words.at(-1)), spellings };
  }),
);
type Unit = (typeof UNITS)[number];

/** A symbol has no plural: "ms" is not metres, and "has" is not hectares. */
const singular = (word: string): string => word.toLowerCase().replace(/(?<=.{3})s$/, "");

const meaningsOf = (word: string): Unit[] =>
  UNITS.filter(({ spellings }) => spellings.includes(word.toLowerCase()) || spellings.includes(singular(word)));

/** What to call the unit that a word names, if it names one. A word with several meanings is never swapped for one of them. */
export function unitNamed(word: string): string | undefined {
  const [unit, other] = meaningsOf(word);
  if (other) return singular(word);
  // A symbol keeps its capitals, since "mW" is not "MW".
  return word.length <= 2 && unit?.name.toLowerCase() === word.toLowerCase() ? word : unit?.name;
}

/** Each way to read two words as units of one measure. */
const readings = (from: string, to: string): [Unit, Unit][] =>
  meaningsOf(from).flatMap((source) =>
    meaningsOf(to)
      .filter(({ measure }) => measure === source.measure)
      .map((target): [Unit, Unit] => [source, target]),
  );

export const shareAMeasure = (a: string, b: string): boolean => readings(a, b).length > 0;

/** Whether two figures' units, where both have one, can't mean the same. */
export const unitsDiffer = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && b !== undefined && !readings(a, b).some(([source, target]) => source === target);

/** The names to choose from, where a word leaves it open which unit of a measure is meant. */
export function choicesFor(word: string): string[] {
  const meanings = meaningsOf(word);
  return meanings.length > 1 && meanings[0]?.measure === meanings[1]?.measure ? meanings.map(({ name }) => name) : [];
}

/** Undefined unless there is just one way to read both as units of one measure. */
export function converted(value: number, from: string, to: string): number | undefined {
  const [reading, other] = readings(from, to);
  if (!reading || other) return undefined;
  const [source, target] = reading;
  const zeroOf = ({ name }: Unit): number => (name === "°F" ? 32 : 0);
  return ((value - zeroOf(source)) * source.size) / target.size + zeroOf(target);
}
