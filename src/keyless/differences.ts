import { shareIn, stemsOf } from "../text/words.ts";
import { datesIn } from "../verify/dates.ts";
import { type Figure, figuresIn, scalesIn, states, underUnitLines } from "../verify/figures.ts";
import { withoutNumbering } from "../verify/numbering.ts";

/** One value in a sentence, and what another sentence has in its place. */
export interface Difference {
  ours: string;
  theirs: string;
  /** Where `ours` starts in its sentence. */
  at: number;
}

interface Value {
  text: string;
  at: number;
  kind: string;
  agrees(other: Value): boolean;
  /** A figure as it stands, and under its unit line. */
  readings?: Figure[];
}

function valuesIn(sentence: string): Value[] {
  const dates = datesIn(sentence).filter(
    ({ days, year, text }) => (days.length > 0 || year) && sentence.includes(text),
  );
  const values = dates.map(
    (date): Value => ({
      text: date.text,
      at: sentence.indexOf(date.text),
      kind: "date",
      agrees: (other) =>
        other.kind === "year"
          ? other.text === date.year
          : datesIn(other.text).some(
              ({ month, days, year }) =>
                month === date.month &&
                (!year || !date.year || year === date.year) &&
                (days.length * date.days.length === 0 || days.join() === date.days.join()),
            ),
    }),
  );
  const rest = dates.reduce((text, date) => text.replace(date.text, " ".repeat(date.text.length)), sentence);
  let from = sentence.length - withoutNumbering(sentence).length;
  for (const figure of figuresIn(rest.slice(from))) {
    const at = rest.indexOf(figure.text, from);
    if (at === -1 || (figure.spelled && figure.value < 2)) continue;
    from = at + figure.text.length;
    const readings = underUnitLines(figure, figure.kind === "year" ? [] : scalesIn(sentence));
    const agrees = (other: Value): boolean =>
      other.readings
        ? other.readings.some((theirs) => readings.some((ours) => states(theirs, ours) || states(ours, theirs)))
        : figure.kind === "year" && other.text.includes(figure.text);
    values.push({ text: figure.text, at, kind: figure.kind, readings, agrees });
  }
  return values;
}

/** The words and currency signs around a value, which tell what it measures. */
function surroundings(sentence: string, { at, text }: Value): Set<string> {
  const before = sentence.slice(0, at).split(/\s+/).slice(-4).join(" ");
  const after = sentence
    .slice(at + text.length)
    .split(/\s+/)
    .slice(0, 3)
    .join(" ");
  const tight = [`<${/\S*\s?$/.exec(before)?.[0].trim()}`, `>${/^\s?[\p{L}%]*/u.exec(after)?.[0].trim()}`];
  return new Set([...stemsOf(`${before} ${after}`), ...tight.filter((each) => each.length > 1)]);
}

/** The values of one sentence that another has otherwise. A value that the other merely lacks is no difference. */
export function differencesBetween(ours: string, theirs: string): Difference[] {
  const own = valuesIn(ours);
  const other = valuesIn(theirs);
  const unmatched = (values: Value[], others: Value[]): Value[] =>
    values.filter((value) => !others.some((each) => value.agrees(each)));
  const rivals = unmatched(other, own);
  const isTime = ({ kind }: Value): boolean => kind === "date" || kind === "year";
  return unmatched(own, other).flatMap((value) => {
    const around = surroundings(ours, value);
    const [best] = rivals
      .filter((rival) => rival.kind === value.kind || (isTime(rival) && isTime(value)))
      .map((rival) => ({ rival, likeness: shareIn(around, surroundings(theirs, rival)) }))
      .filter(({ likeness }) => likeness > 0 || isTime(value))
      .sort((a, b) => b.likeness - a.likeness);
    if (!best) return [];
    rivals.splice(rivals.indexOf(best.rival), 1);
    const year = value.kind === "year" ? /\d{4}/.exec(best.rival.text)?.[0] : undefined;
    return { ours: value.text, theirs: year ?? best.rival.text, at: value.at };
  });
}

/** A sentence's words without its values: what it is about. */
export const subjectStems = (sentence: string): Set<string> =>
  stemsOf(valuesIn(sentence).reduce((text, value) => text.replace(value.text, " "), sentence));
