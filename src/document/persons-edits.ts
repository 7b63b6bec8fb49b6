import type { Edit } from "../change.ts";
import { InputError } from "../errors.ts";
import { oneLine } from "../text/lines.ts";
import type { Block, Sentence } from "./draft.ts";
import { cellsOf, isProse, leavesIn, rowOf, sentencesIn, unnumbered } from "./draft.ts";
import { applyEdits, type ReadEdit } from "./edits.ts";
import { type Emphasised, readEmphasis, sliceOf, withMarks } from "./emphasis.ts";
import { sentenceSpans, trimCode } from "./sentences.ts";
import { wellFormed } from "./shape.ts";

/** A person names a sentence by its id, or by its whole text where no other has the same. */
function byId(blocks: readonly Block[], edits: readonly Edit[]): Edit[] {
  const all = [...new Set([...sentencesIn(blocks), ...leavesIn(blocks)])];
  const texts = new Map<string, string>();
  for (const { sentence: name, text } of edits) {
    const withId = all.filter(({ id }) => id === name);
    const [found, ...others] = withId.length > 0 ? withId : all.filter((each) => each.text === name);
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
  return Array.from(texts, ([sentence, text]) => ({ sentence, text }));
}

const pinned = (words: Emphasised, old: Sentence): Sentence => ({
  ...unnumbered("", old.notes),
  ...words,
  pinned: "edit",
});

/** A cell whose words stay the same stays as it was. */
function editedRow(text: string, row: Sentence): Sentence {
  const cells = cellsOf(text).map((cell, column) => {
    const old = row.cells?.[column];
    if (old && [old.text, withMarks(old)].includes(cell)) return old;
    return pinned(readEmphasis(oneLine(cell)), old ?? row);
  });
  return rowOf(cells);
}

function typedSentences(text: string, old: Sentence, kind: Block["kind"] | "cell"): Sentence[] {
  if (text === withMarks(old)) return [old];
  if (kind === "row") return [editedRow(text, old)];
  if (kind === "code") return [pinned({ text: trimCode(text) }, old)];
  const line = readEmphasis(oneLine(text));
  if (kind === "cell" || !isProse({ kind })) return [pinned(line, old)];
  return sentenceSpans(line).map(({ start, end }) => pinned(sliceOf(line, start, end), old));
}

/** A person's words are taken as typed: but for emphasis, nothing in them is markup or a citation. */
const readAsTyped: ReadEdit = ({ text }, old = unnumbered(""), kind) => [
  { kind: kind === "cell" ? "paragraph" : kind, sentences: typedSentences(text, old, kind) },
];

/** Puts a person's words in place of sentences, cells or rows, and pins them. */
export const applyPersonsEdits = (blocks: readonly Block[], edits: readonly Edit[]): Block[] =>
  wellFormed(applyEdits(blocks, byId(blocks, edits), readAsTyped), blocks);
