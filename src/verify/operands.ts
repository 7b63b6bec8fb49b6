import type { Note } from "../research/notes.ts";
import { groundsOf } from "../research/notes.ts";
import { inEnglishNotation } from "../text/notation.ts";
import { datesIn, MONTHS, strayDates } from "./dates.ts";
import { figuresIn, fromContinental, isBare, scalesIn, statedIn, strayFigures } from "./figures.ts";
import { spokenFigures, withoutStutters } from "./number-words.ts";

/** Why a formula can't be worked out, in words for the model that wrote it. */
export class FormulaError extends Error {}

/** A figure or a date that a formula points at, as code found it in the evidence. */
export interface Operand {
  /** As the working shows it. */
  text: string;
  note: Note;
  /** For a date, its time. */
  value: number;
  isDate?: true;
  unit?: string | undefined;
  /** For a bare figure, what its own unit line multiplies it by: 1 if it has none. */
  scale?: number;
  /** How often its passage has it. */
  occurs: number;
}

/** The notes that an id leads to: the sentence first, and then the rest of its passage. */
export function notesAt(id: string, evidence: readonly Note[]): Note[] {
  const passage = `${id.replace(/s\d+$/, "")}s`;
  const notes = evidence
    .filter((note) => note.id.startsWith(passage))
    .sort((a, b) => Number(b.id === id) - Number(a.id === id));
  if (notes.length === 0) throw new FormulaError(`${id} is not among its evidence`);
  return notes;
}

/** A year that is a leap year and no source's, for dates that name none. */
export const NO_YEAR = 4;

function dateIn(words: string, text: string, note: Note): Operand | undefined {
  const [date, ...more] = datesIn(words);
  if (!date || more.length > 0 || date.days.length > 1 || (date.days.length === 0 && !date.year)) return undefined;
  const lacksYear = strayFigures(date.year ?? "", groundsOf([note])).length > 0;
  if (strayDates(words, text).length > 0 || lacksYear) return undefined;
  const month = MONTHS.findIndex((name) => name.startsWith(date.month));
  const value = new Date(0).setUTCFullYear(Number(date.year ?? NO_YEAR), month, date.days[0] ?? 1);
  return { text: date.text.trim(), note, value, isDate: true, occurs: 1 };
}

function figureIn(quoted: string, text: string, note: Note): Operand | undefined {
  const words = withoutStutters(quoted);
  const isContinental = /\d\.\d{3}[.,]\d|\d,\d\d?(?!\d)/.test(words);
  const [asked, ...more] = figuresIn(spokenFigures(words)[0] ?? (isContinental ? fromContinental(words) : words));
  if (!asked || more.length > 0) return undefined;
  const scales = scalesIn(groundsOf([note]));
  // The source's own figure counts, with its scale and unit. A pointer may leave those out, or spell out the unit line.
  const found = statedIn(text).filter(
    (figure) =>
      figure.value === asked.value ||
      (asked.scale === 1 && Number((figure.value / figure.scale).toPrecision(15)) === asked.value) ||
      (isBare(figure) &&
        scales.includes(asked.scale) &&
        Number((figure.value * asked.scale).toPrecision(15)) === asked.value),
  );
  const figure = found.find(({ value }) => value === asked.value) ?? found[0];
  if (!figure) return undefined;
  const isNegative = /^[^\p{L}\d]*[-−–(]/u.test(words);
  const scaled = asked.scale > figure.scale ? asked : figure;
  return {
    text: `${isNegative ? "−" : ""}${scaled.text}${figure.kind === "percent" ? "%" : ""}`,
    note,
    value: isNegative ? -scaled.value : scaled.value,
    unit: figure.unit,
    ...(isBare(scaled) && { scale: scales[0] ?? 1 }),
    occurs: Math.max(1, figuresIn(note.passage).filter(({ value }) => value === figure.value).length),
  };
}

/** Finds what `p3s2('14,732')` points at: in that sentence, or else in its passage, heading or date. */
export function operandAt(id: string, quoted: string, evidence: readonly Note[]): Operand {
  const notes = notesAt(id, evidence);
  const places = [
    ...notes.map((note) => ({ note, text: note.text })),
    ...notes.slice(0, 1).map((note) => ({ note, text: groundsOf([note]) })),
  ];
  for (const { note, text: own } of places) {
    const [words = "", text = ""] = [quoted, own].map((each) => inEnglishNotation(each, note.language));
    const isDate = datesIn(words).length > 0;
    const operand = isDate ? dateIn(words, text, note) : figureIn(words, text, note);
    if (operand) return operand;
  }
  throw new FormulaError(`${id} doesn't have the one figure or date '${quoted.slice(0, 40)}'`);
}
