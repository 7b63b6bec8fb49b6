import { cellTextsOf, EMPTY_CELL, rowOf, type Sentence, unnumbered } from "./draft.ts";
import type { Emphasised } from "./emphasis.ts";
import { matchCells, matchRows } from "./same-rows.ts";
import { asLeftOpen, asOwnWords, withEmphasis } from "./typed-words.ts";

const textsIn = (cells: readonly Emphasised[]): string[] => cells.map(({ text }) => text);

/** `forms` are what the row has been: first in the draft, if it is there, and then before a person changed it. */
function rowFrom(cells: readonly Emphasised[], forms: readonly Sentence[], open: ReadonlySet<string>): Sentence {
  const [old] = forms;
  const texts = textsIn(cells);
  // A row of stored formats 1 to 3 has no cells, and stays whole for as long as its words do.
  if (old && !old.cells && cellTextsOf(old).join("|") === texts.join("|")) return old;

  const columns = forms.map((form) => matchCells(texts, cellTextsOf(form)));
  const made = cells.map((words, column) => {
    const same = forms.flatMap((form, at) => form.cells?.[columns[at]?.[column] ?? -1] ?? []);
    const kept = same.find(({ pinned }) => pinned !== "edit") ?? same[0];
    if (kept) return withEmphasis(kept, words);
    if (["", EMPTY_CELL].includes(words.text)) return unnumbered(words.text);
    if (open.has(words.text)) return asLeftOpen(words);
    const replaced = columns[0]?.includes(column) ? undefined : old?.cells?.[column];
    return asOwnWords(words, replaced ?? unnumbered("", old?.notes));
  });
  return rowOf(made, old?.id);
}

/**
 * The rows that a person's typing makes. A cell whose words are the same keeps its id and citations, whatever its column.
 * `open` are the words that code put into a template's unfilled table.
 */
export function typedRows(
  rows: readonly Emphasised[][],
  drafted: readonly Sentence[],
  retired: readonly Sentence[],
  open: ReadonlySet<string>,
): Sentence[] {
  const texts = rows.map(textsIn);
  const earlier = [...drafted, ...retired];
  return matchRows(texts, earlier.map(cellTextsOf)).map((place, at) => {
    const old = earlier[place];
    const forms = old ? [old, ...retired.filter((row) => row !== old && row.id === old.id)] : [];
    return rowFrom(rows[at] ?? [], forms, open);
  });
}
