import type { Entailment } from "../models/embedded/entailment.ts";
import type { SourceConflict } from "../research/conflicts.ts";
import { type Note, quoteOf } from "../research/notes.ts";
import { shareIn } from "../text/words.ts";
import { newNames } from "../verify/rules.ts";
import { caveatOf, isOutdated } from "./caveats.ts";
import { differencesBetween, subjectStems } from "./differences.ts";
import { differInScope } from "./scope.ts";

/** How much of their wording two notes must share to be about one fact: for code alone, and before a judge is asked. */
const ALIKE = { forCode: 0.7, forTheJudge: 0.5 };
const CONTRADICTS = 0.9;

function outdatedAmong(sides: readonly Note[]): Note[] {
  const marked = sides.filter(isOutdated);
  if (marked.length > 0) return marked.length < sides.length ? marked : [];
  // "2024" is not plainly before "2024-06".
  const isBefore = (a: Note, b: Note): boolean => !!a.date && !!b.date && a.date < b.date && !b.date.startsWith(a.date);
  return sides.filter((side) => sides.some((other) => isBefore(side, other)));
}

function conflictBetween(sides: Note[], about: string): SourceConflict {
  const outdated = outdatedAmong(sides);
  const why = outdated.map(
    (side) => ` ${side.source} is ${isOutdated(side) ? "marked as out of date" : `older (${side.date})`}.`,
  );
  return { summary: about + why.join(""), sides, outdated: outdated.map(({ id }) => id) };
}

/** Each note is compared with many, and finding its stems is most of the work. */
const stemsByNote = new WeakMap<Note, Set<string>>();
function stemsOfNote(note: Note): Set<string> {
  const stems = stemsByNote.get(note) ?? subjectStems(note.text);
  stemsByNote.set(note, stems);
  return stems;
}

async function disagreement(a: Note, b: Note, entailment: Entailment | undefined): Promise<string | undefined> {
  const first = stemsOfNote(a);
  const second = stemsOfNote(b);
  const [least, most] = [shareIn(first, second), shareIn(second, first)].sort((x, y) => x - y);
  if ((most ?? 0) < ALIKE.forTheJudge || Math.min(first.size, second.size) < 2) return undefined;
  if (isOutdated(a) === isOutdated(b) && differInScope(a, b)) return undefined;
  // Two that each name something of their own, or differ in several values, are about two things: two ships, two years.
  const differences = differencesBetween(a.text, b.text);
  const names = (own: Note, other: Note): boolean =>
    newNames(`And ${own.text}`, `${other.title} ${quoteOf(other)}`).length > 0;
  const [difference, ...more] = differences;
  const isLabel = difference && /\p{Lu}\p{L}* ?$/u.test(a.text.slice(1, difference.at));
  if (more.length > 0 || isLabel || (difference && names(a, b) && names(b, a))) return undefined;

  const summary = difference
    ? `${a.source} gives ${difference.ours}, and ${b.source} gives ${difference.theirs}.`
    : `${a.source} and ${b.source} contradict each other.`;
  if (difference && (most ?? 0) >= ALIKE.forCode && (least ?? 0) >= ALIKE.forTheJudge) return summary;
  if (!entailment || !a.english || !b.english || (!difference && (least ?? 0) < ALIKE.forTheJudge)) return undefined;
  // One way round is not enough: the judge calls many unrelated pairs contradictions.
  const contradicts = async (x: Note, y: Note): Promise<boolean> =>
    (await entailment(quoteOf(x), quoteOf(y))).contradiction >= CONTRADICTS;
  return (await contradicts(a, b)) && (await contradicts(b, a)) ? summary : undefined;
}

/** Looks among the candidates for sentences of other sources, or of sections marked out of date, that disagree with the notes. */
export async function findConflicts(
  notes: readonly Note[],
  candidates: readonly Note[],
  entailment: Entailment | undefined,
): Promise<SourceConflict[]> {
  const conflicts = new Map<string, SourceConflict>();
  const isFact = (note: Note): boolean => note.kind !== "code" && (isOutdated(note) || !caveatOf(note));
  for (const note of notes.filter(isFact)) {
    for (const other of candidates) {
      const pair = [note.id, other.id].sort().join();
      const apart = other.source !== note.source || isOutdated(other) !== isOutdated(note);
      const summary =
        apart && !conflicts.has(pair) && isFact(other) ? await disagreement(note, other, entailment) : undefined;
      if (summary) conflicts.set(pair, conflictBetween([note, other], summary));
    }
  }
  return [...conflicts.values()];
}
