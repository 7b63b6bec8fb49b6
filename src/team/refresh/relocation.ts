import type { Sentence } from "../../document/draft.ts";
import { type Note, notesIn } from "../../research/notes.ts";
import { notesOfQuery } from "../../research/tables/query.ts";
import type { KeywordIndex } from "../../sources/keyword-index.ts";
import type { Sheet } from "../../sources/sheets/sheet.ts";
import { shareIn, stemsOf } from "../../text/words.ts";
import { type Differences, NUMBER } from "./differences.ts";

/** A reworded sentence keeps at least this share of its words. */
const SAME_SENTENCE = 0.6;

/** Where an old note's sentence stands in today's sources. `now` is undefined if it is gone, and may have other words. */
export interface Relocated {
  old: Note;
  now: Note | undefined;
}

export const hasChanged = ({ old, now }: Relocated): boolean => now?.text !== old.text;

/** Its passage, too, is as it was. */
export const isUntouched = ({ old, now }: Relocated): boolean =>
  now?.text === old.text && now.passage === old.passage && now.headings.join() === old.headings.join();

/** Of several sentences with the same words, the one in the same surroundings. */
function likeliest(old: Note, candidates: readonly Note[]): Note | undefined {
  const merit = ({ passage, headings, span }: Note): number =>
    4 * Number(passage === old.passage) +
    2 * Number(headings.join() === old.headings.join()) +
    Number(span?.start === old.span?.start);
  return candidates.toSorted((a, b) => merit(b) - merit(a))[0];
}

/** The new sentence that most resembles one that has gone. It is only a lead: whatever cites it is judged again. */
function rewording(text: string, added: readonly string[]): string | undefined {
  const stems = stemsOf(text.replace(NUMBER, ""));
  let best = { text: "", share: 0 };
  for (const each of added) {
    const others = stemsOf(each.replace(NUMBER, ""));
    const share = Math.min(shareIn(stems, others), shareIn(others, stems));
    if (share > best.share) best = { text: each, share };
  }
  return best.share >= SAME_SENTENCE ? best.text : undefined;
}

function relocateSentences(index: KeywordIndex, { changed, names }: Differences, notes: readonly Note[]): Relocated[] {
  const bySource = new Map<string, Map<string, Note[]>>();
  function sentencesIn(source: string): Map<string, Note[]> {
    const known = bySource.get(source);
    if (known) return known;
    const byText = new Map<string, Note[]>();
    for (const note of index.passagesOf(source, index.size).flatMap(notesIn))
      byText.set(note.text, [...(byText.get(note.text) ?? []), note]);
    bySource.set(source, byText);
    return byText;
  }
  return notes.map((old) => {
    const source = names.get(old.source);
    if (!source) return { old, now: undefined };
    const { added = [], figures } = changed.find(({ before }) => before === old.source) ?? {};
    const today = sentencesIn(source);
    const text = today.has(old.text) ? old.text : (figures?.get(old.text) ?? rewording(old.text, added));
    return { old, now: likeliest(old, today.get(text ?? "") ?? []) };
  });
}

/** A row of a result is known by its words, which name its group. Where those tell nothing, by its place. */
function sameRow(old: Note, rows: readonly Note[]): Note | undefined {
  const label = ({ text }: Note): string => text.replace(/-?\d+(?:[.,]\d+)*/g, "");
  const alike = rows.filter((row) => label(row) === label(old));
  const atItsPlace = rows.find(({ id }) => id === old.id);
  if (alike.length === 1) return alike[0];
  return (
    alike.find(({ text }) => text === old.text) ?? (alike.length > 1 || rows.length === 1 ? atItsPlace : undefined)
  );
}

/** Finds some notes in today's sources, and runs their queries again. `results` has every row that those now give. */
export async function relocate(
  { index, sheets, signal }: { index: KeywordIndex; sheets: readonly Sheet[]; signal: AbortSignal | undefined },
  differences: Differences,
  notes: readonly Note[],
): Promise<{ byId: Map<string, Relocated>; results: Note[] }> {
  const results = new Map<string, Note[]>();
  for (const query of new Set(notes.flatMap((note) => note.query ?? [])))
    results.set(query, (await notesOfQuery(sheets, query, signal)).notes);
  const rows = notes.flatMap((old) => (old.query ? { old, now: sameRow(old, results.get(old.query) ?? []) } : []));
  const sentences = relocateSentences(
    index,
    differences,
    notes.filter(({ query }) => !query),
  );
  return {
    byId: new Map([...sentences, ...rows].map((each) => [each.old.id, each])),
    results: [...results.values()].flat(),
  };
}

/** An operand as its sentence now has it, where the sentence has as many figures as before. */
function operandNow(operand: string, { old, now }: Relocated): string {
  const before: string[] = old.text.match(NUMBER) ?? [];
  const after = now?.text.match(NUMBER) ?? [];
  if (before.length !== after.length) return operand;
  return operand.replace(NUMBER, (figure) => after[before.indexOf(figure)] ?? figure);
}

/** A sentence that cites today's ids. A note that is gone is no longer cited, and an operand of it leads nowhere. */
export function repointed(sentence: Sentence, byId: ReadonlyMap<string, Relocated>): Sentence {
  const inFormula = (formula: string): string =>
    formula.replace(/\b(p[1-9]\d*)(s\d+)?(\('[^']*'\))?/g, (_, passage: string, own = "", operand = "") => {
      const moved = byId.get(passage + own) ?? [...byId.values()].find(({ old }) => old.id.startsWith(`${passage}s`));
      return moved?.now ? moved.now.id + operandNow(operand, moved) : `p0s0${operand}`;
    });
  const notes = [...new Set(sentence.notes.flatMap((id) => byId.get(id)?.now?.id ?? []))];
  return { ...sentence, notes, ...(sentence.formulas && { formulas: sentence.formulas.map(inFormula) }) };
}
