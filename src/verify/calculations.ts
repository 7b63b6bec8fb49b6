import type { Note } from "../research/notes.ts";
import { evidenceOf, groundsOf } from "../research/notes.ts";
import type { Calculation } from "../result.ts";
import type { Value } from "./arithmetic.ts";
import { datesIn, MONTHS } from "./dates.ts";
import type { Figure } from "./figures.ts";
import { rounds, scalesIn, underUnitLines } from "./figures.ts";
import type { Formula } from "./formula.ts";
import { parseFormula } from "./formula.ts";
import { FormulaError, NO_YEAR } from "./operands.ts";
import { unitsDiffer } from "./units.ts";

/** A formula that code has worked out. */
export interface Worked {
  /** As in "14,732 + 5,739 = 20,471". */
  working: string;
  operands: Formula["operands"];
  /** With the operands as they stand, and under each unit line that the evidence has. */
  values: Value[];
}

function shownValue({ value, unit, isDate }: Value, inMillions: boolean): string {
  if (isDate) {
    const date = new Date(value);
    const year = date.getUTCFullYear();
    return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}${year > NO_YEAR + 100 ? ` ${year}` : ""}`;
  }
  const size = Math.abs(value);
  const [word, scale] =
    inMillions && size >= 1e9 ? [" billion", 1e9] : inMillions && size >= 1e5 ? [" million", 1e6] : ["", 1];
  const digits = size / scale < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: scale > 1 ? 3 : 2 };
  const plural = unit && unit.length > 2 && size !== 1 && unit !== "inch" ? "s" : "";
  return `${(value / scale).toLocaleString("en", digits).replace("-", "−")}${word}${unit ? ` ${unit}${plural}` : ""}`;
}

/** Works out each formula that can be. `faults` says what is wrong with the others. */
export function workOut(
  formulas: readonly string[],
  evidence: readonly Note[],
): { worked: Worked[]; faults: string[] } {
  const faults: string[] = [];
  const worked = [...new Set(formulas)].flatMap((source): Worked[] => {
    try {
      const { shown, operands, valueWith } = parseFormula(source, evidence);
      const stated = scalesIn(groundsOf(evidence));
      const values = [
        valueWith(() => 1),
        valueWith(({ scale = 1 }) => scale),
        ...stated.map((each) => valueWith(({ scale }) => (scale ? each : 1))),
      ].map((each) => ({ ...each, value: Math.round(each.value * 1e9) / 1e9 }));
      const inMillions = operands.some(({ text }) => /\d ?(?:[mb]illion|[mb]n?)$/i.test(text));
      const hasScale = inMillions && values[0]?.value !== values[1]?.value;
      const own = values[hasScale ? 1 : 0];
      if (!own || !Number.isFinite(own.value)) throw new FormulaError("it has no result");
      const terms = hasScale ? parseFormula(source, evidence, true).shown : shown;
      return [{ working: `${terms} = ${shownValue(own, inMillions)}`, operands, values }];
    } catch (error) {
      if (!(error instanceof FormulaError)) throw error;
      faults.push(`The formula ${source.slice(0, 200)} fails: ${error.message}.`);
      return [];
    }
  });
  return { worked, faults };
}

/** Whether a calculation gives a figure, rounded. A text says "fell by 5" and not "−5", so the sign is the judge's to check. */
export const givesFigure = ({ values }: Worked, figure: Figure, ownScales: readonly number[]): boolean =>
  values.some(({ value, unit, isDate }) => {
    if (isDate) return figure.kind === "year" && new Date(value).getUTCFullYear() === figure.value;
    if (unitsDiffer(unit, figure.unit)) return false;
    const exact = figure.kind === "percent" ? [Math.abs(value), Math.abs(value) * 100] : [Math.abs(value)];
    return underUnitLines(figure, ownScales).some((claimed) => exact.some((each) => rounds(claimed, each)));
  });

export const givesDate = ({ values: [first] }: Worked, text: string): boolean =>
  datesIn(text).every(({ month, days, year }) => {
    const date = first?.isDate && new Date(first.value);
    if (!date || !MONTHS[date.getUTCMonth()]?.startsWith(month)) return false;
    return days.every((day) => day === date.getUTCDate()) && (!year || Number(year) === date.getUTCFullYear());
  });

/** What a sentence shows of its formulas and of the queries that it cites, if it has any. */
export function calculationOf(worked: readonly Worked[], evidence: readonly Note[]): Calculation | undefined {
  const rows = evidence.filter(({ query }) => query);
  const queries = rows.map(({ query, queryInWords, leftOut }) => {
    const opening = queryInWords ? `${queryInWords}: ` : "";
    const ending = leftOut ? `; left out: ${leftOut}` : "";
    return `${opening}\`${query}\`${ending}`;
  });
  const steps = [...new Set([...queries, ...worked.map(({ working }) => working)])];
  const own = worked.flatMap(({ operands }) => operands);
  const operands = [
    ...rows.filter((row) => !own.some(({ note }) => note === row)).map((note) => ({ text: note.text, note })),
    ...own,
  ];
  const each = new Map(operands.map(({ text, note }) => [`${note.id} ${text}`, { text, ...evidenceOf(note) }]));
  return steps.length > 0 ? { working: steps.join("; "), operands: [...each.values()] } : undefined;
}
