import { z } from "zod";
import { HOW_TO_CHART, isChartLine } from "./chart-line.ts";
import type { Block, Sentence } from "./draft.ts";
import { isHeading, isProse, leavesIn, sentencesIn, unnumbered } from "./draft.ts";
import { applyEdits, type DraftEdit, holdsSentence, type ReadEdit } from "./edits.ts";
import { blocksFromMarkdown, type Reuse, rowsFromMarkdown, sentenceFromMarkdown } from "./from-markdown.ts";
import { trimCode } from "./sentences.ts";
import { replaceLeaves } from "./shape.ts";
import { draftAsMarkdown, ID_LABEL, showSentence } from "./to-markdown.ts";
import { opensTable, tableAround } from "./tree.ts";

export const ModelEdit = z.object({
  sentence: z.string().describe("An id, as s4"),
  place: z.enum(["instead", "after"]).catch("instead"),
  text: z.string(),
});

export const HOW_TO_EDIT = `In the draft, an id such as <s4> stands before each sentence, heading, table row and cell. An edit's text is Markdown with its citations, and has no such ids.
- "instead" replaces what the id names, and an empty text deletes it. A row is written as | a | b |.
- "after" adds paragraphs, items, rows or a table after the block that holds the id. The id "" is the very start.
- {{s4}} stands for that sentence unchanged, and moves it there. So "{{s4}} More [p2s1]." instead of s4 adds to its paragraph.
What is marked "fixed" is a person's own, and stays.
${HOW_TO_CHART}`;

/** What a model may change. */
export interface Scope {
  /** The ids of the sentences that may change. Undefined opens all of them. */
  open: ReadonlySet<string | null> | undefined;
  mayAdd: boolean;
}

export const WHOLE_TEXT: Scope = { open: undefined, mayAdd: true };

const partsOf = (blocks: readonly Block[]): Sentence[] => [...new Set([...sentencesIn(blocks), ...leavesIn(blocks)])];

/** What is wrong with some edits, in words for the model that made them. */
export function faultInEdits(blocks: readonly Block[], edits: readonly DraftEdit[]): string | undefined {
  const ids = new Set(["", ...partsOf(blocks).map(({ id }) => id)]);
  const unknown = edits.find(({ sentence }) => !ids.has(sentence));
  return unknown && `the draft has no sentence ${JSON.stringify(unknown.sentence)}`;
}

const markdownReader =
  (reuse: Reuse): ReadEdit =>
  (edit, old, kind) => {
    const text = edit.text.replace(ID_LABEL, "");
    if (kind === "row") return rowsFromMarkdown(text, reuse) ?? blocksFromMarkdown(text, reuse);
    if (kind === "code" && !text.includes("```"))
      return [{ kind, sentences: [unnumbered(trimCode(text), old?.notes)] }];
    const isTitle = kind === "chart" || (kind !== "cell" && isHeading({ kind }));
    const isOneLine = kind === "cell" || (isTitle && !isChartLine(text) && !text.trim().includes("\n"));
    if (!isOneLine) return blocksFromMarkdown(text, reuse);
    const sentence = sentenceFromMarkdown(text.replace(/^\s*#+ /, ""), reuse);
    return sentence.text ? [{ kind: kind === "cell" ? "paragraph" : kind, sentences: [sentence] }] : [];
  };

/** A header goes only with all of its table. */
function deletesHeaderAlone(blocks: readonly Block[], edit: DraftEdit, edits: readonly DraftEdit[]): boolean {
  const at = blocks.findIndex(({ sentences }) => sentences[0]?.id === edit.sentence);
  if (edit.text.trim() || !opensTable(blocks, at)) return false;
  return sentencesIn(tableAround(blocks, at)).some(({ id }) => !edits.some(({ sentence }) => sentence === id));
}

const REUSED = /\{\{(s\d+)\}\}/g;

/** The Markdown of a heading, code, a chart, a row or a cell. Unlike prose, these would lose their form if moved as a bare sentence. */
function writtenOut(blocks: readonly Block[], id: string): string | undefined {
  const block = blocks.find((each) => holdsSentence(each, id));
  const own = block && partsOf([block]).find((sentence) => sentence.id === id);
  if (!block || !own || isProse(block)) return undefined;
  const detail = { ids: false, citations: true };
  const isInline = block.kind === "row" && !(own.cells && block.opens);
  return isInline ? showSentence(own, detail) : draftAsMarkdown([{ ...block, depth: 0 }], detail);
}

/** Code holds a model's edits to their scope, whatever else it rewrote, and keeps them off what is pinned. */
export function applyModelsEdits(blocks: readonly Block[], edits: readonly DraftEdit[], scope: Scope): Block[] {
  const parts = new Map(partsOf(blocks).map((sentence) => [sentence.id, sentence]));
  const { open, mayAdd } = scope;

  function mayChange(id: string): boolean {
    const sentence = parts.get(id);
    if (!sentence || [sentence, ...(sentence.cells ?? [])].some(({ pinned }) => pinned)) return false;
    if (sentence.template === "wording") return false;
    // A row that is open opens its cells, and a cell its row.
    const row = blocks.find((block) => block.kind === "row" && holdsSentence(block, id));
    return !open || [...open].some((each) => each === id || (row && holdsSentence(row, each ?? "")));
  }
  const allowed = edits.filter((edit) =>
    edit.place === "after" ? mayAdd : mayChange(edit.sentence) && !deletesHeaderAlone(blocks, edit, edits),
  );

  const reused = allowed.flatMap(({ text }) => Array.from(text.matchAll(REUSED), ([, id = ""]) => id));
  const unplaced = new Set(reused.filter(mayChange));
  const removals = Array.from(unplaced, (sentence) => ({ sentence, text: "" }));
  const moves = removals.filter((move) => !deletesHeaderAlone(blocks, move, [...allowed, ...removals]));
  const spelledOut = allowed.map((edit) => ({
    ...edit,
    text: edit.text.replace(REUSED, (mark, id: string) => (unplaced.has(id) ? (writtenOut(blocks, id) ?? mark) : mark)),
  }));
  const reuse: Reuse = (id) => (unplaced.delete(id) ? parts.get(id) : undefined);
  const edited = applyEdits(blocks, [...spelledOut, ...moves], markdownReader(reuse));
  // A sentence that has moved keeps its id, so whatever took its old place needs another.
  const unchanged = new Set(leavesIn(edited).flatMap((leaf) => (parts.get(leaf.id) === leaf ? leaf.id : [])));
  return replaceLeaves(edited, (leaf) => [
    unchanged.has(leaf.id) && parts.get(leaf.id) !== leaf ? { ...leaf, id: "" } : leaf,
  ]);
}
