import type { Edit } from "../change.ts";
import { InputError } from "../errors.ts";
import type { Block, Sentence } from "./draft.ts";
import { cellsOf, leavesIn, rowOf, sentencesIn, unnumbered } from "./draft.ts";
import { withMarks } from "./emphasis.ts";
import { asOne, contentFrom } from "./from-model.ts";
import { inPlaceOf, replaceRows } from "./revision.ts";
import { replaceLeaves, wellFormed } from "./shape.ts";

/** An edit names its sentence by id, or by its whole text where no other has the same. */
function idsOfEdits(blocks: readonly Block[], edits: readonly Edit[]): Map<string, string> {
  const all = [...new Set([...sentencesIn(blocks), ...leavesIn(blocks)])];
  const texts = new Map<string, string>();
  for (const { sentence: name, text } of edits) {
    const byId = all.filter(({ id }) => id === name);
    const [found, ...others] = byId.length > 0 ? byId : all.filter((each) => each.text === name);
    const quoted = JSON.stringify(name.slice(0, 120));
    if (!found)
      throw new InputError(
        `The text has no sentence ${quoted} that can be edited. Give an id from the result's "sentences".`,
      );
    if (others.length > 0) throw new InputError(`Several sentences read ${quoted}. Give the id of the one to edit.`);
    if (texts.has(found.id)) throw new InputError(`There are two edits for the sentence ${found.id}. Give one.`);
    texts.set(found.id, text);
  }
  const both = all.find(({ id, cells }) => texts.has(id) && cells?.some((cell) => texts.has(cell.id)));
  if (both) throw new InputError(`There are edits for the row ${both.id} and for a cell of it. Give one or the other.`);
  return texts;
}

const pinned = (sentence: Sentence): Sentence => ({ ...sentence, pinned: "edit" });

/** A cell whose words stay the same stays as it was. */
function editedRow(row: Sentence, text: string): Sentence[] {
  if (!text.trim()) return [];
  const cells = cellsOf(text).map((cell, column) => {
    const old = row.cells?.[column];
    if (old && [old.text, withMarks(old)].includes(cell)) return old;
    return pinned(asOne("row", [{ text: cell, notes: old?.notes ?? row.notes, typed: true }])[0] ?? unnumbered(""));
  });
  return [rowOf(cells)];
}

/** Puts a person's words in place of sentences, cells or rows, and pins them. An empty text deletes. */
export function applyEdits(blocks: readonly Block[], edits: readonly Edit[]): Block[] {
  const texts = idsOfEdits(blocks, edits);
  const edited = replaceLeaves(blocks, (leaf, { kind, sentences }) => {
    const text = texts.get(leaf.id);
    const isCell = !sentences.includes(leaf);
    if (text === undefined || text === withMarks(leaf) || (kind === "row" && !isCell)) return [leaf];
    const written = [{ text, notes: leaf.notes, typed: true }];
    return inPlaceOf(leaf, isCell ? asOne(kind, written) : contentFrom(kind, written)).map(pinned);
  });
  const withRows = replaceRows(edited, (row) => {
    const text = texts.get(row.id);
    return text === undefined || text === row.text ? undefined : editedRow(row, text);
  });
  return wellFormed(withRows, blocks);
}
