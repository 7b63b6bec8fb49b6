import type { TypedBlock } from "../change.ts";
import { printable } from "../text/lines.ts";
import { splitSentences } from "../text/sentences.ts";
import { wordsOf } from "../text/words.ts";
import { chartedTable } from "./charted-table.ts";
import type { Block, Emphasis, Sentence } from "./draft.ts";
import { cellTextsOf, isHeading, isProse, rowOf, sentencesIn, unnumbered } from "./draft.ts";
import type { Emphasised } from "./emphasis.ts";
import { sliceOf } from "./emphasis.ts";
import { trimCode } from "./sentences.ts";
import { wellFormed } from "./shape.ts";
import { evenText, stretchesOf } from "./stretches.ts";
import { levelOf } from "./tree.ts";

type Runs = TypedBlock["texts"][number];

/** The share of its words that a changed sentence must keep, to keep its id and its evidence. */
const STILL_THE_SAME = 0.4;

function lineOf(runs: Runs): Emphasised {
  let text = "";
  const emphasis: Emphasis[] = [];
  for (const { text: words, strong } of runs) {
    const start = text.length;
    text = `${text}${printable(words)}`.replace(/\s+/g, " ").trimStart();
    const [first, end] = [start + Number(text[start] === " "), text.trimEnd().length];
    if (strong !== undefined && first < end) emphasis.push({ start: first, end, strong });
  }
  return sliceOf({ text, emphasis }, 0, text.trimEnd().length);
}

/** A sentence that is left as it was is not split again, even where its writer gave two as one. */
function sentencesOf({ kind, texts: [runs = []] }: TypedBlock, known: readonly string[]): Emphasised[] {
  if (kind === "code") {
    const text = trimCode(runs.map((run) => run.text).join(""));
    return text ? [{ text }] : [];
  }
  const line = lineOf(runs);
  if (!isProse({ kind })) return line.text ? [line] : [];
  return stretchesOf(line.text, known).flatMap(({ start, end, known: isKnown }) => {
    const part = sliceOf(line, start, end);
    return isKnown ? part : splitSentences(part.text).map((each) => sliceOf(part, each.start, each.end));
  });
}

const kept = (old: Sentence, { emphasis }: Emphasised): Sentence =>
  JSON.stringify(old.emphasis) === JSON.stringify(emphasis) ? old : { ...old, emphasis };

const edited = (words: Emphasised, old: Sentence = unnumbered("")): Sentence => ({
  id: old.id,
  notes: old.notes,
  ...words,
  pinned: "edit",
});

/** A row of stored formats 1 to 3 was published with no id, so only its words tell it. */
const isSameRow = ({ texts }: TypedBlock, old: Sentence): boolean =>
  cellTextsOf(old).join("|") === texts.map((runs) => lineOf(runs).text).join("|");

function rowFrom(block: TypedBlock, old: Sentence | undefined): Sentence {
  if (old && !old.cells && isSameRow(block, old)) return old;
  const cells = block.texts.map(lineOf).map((line, column) => {
    const cell = old?.cells?.[column];
    return cell?.text === line.text ? kept(cell, line) : edited(line, cell ?? unnumbered("", old?.notes));
  });
  return rowOf(cells, old?.id);
}

function likeness(a: string, b: string): number {
  const [own, other] = [new Set(wordsOf(a.toLowerCase())), new Set(wordsOf(b.toLowerCase()))];
  return [...own].filter((word) => other.has(word)).length / Math.max(own.size, other.size, 1);
}

/** A heading with nothing under it would be tidied away, but this one is a person's. */
const withBareHeadingsPinned = (blocks: readonly Block[]): Block[] =>
  blocks.map((block, at) => {
    const next = blocks[at + 1];
    const isBare =
      block.kind === "heading" && !block.outlined && (!next || (isHeading(next) && levelOf(next) <= levelOf(block)));
    return isBare ? { ...block, sentences: block.sentences.map((each) => ({ ...each, pinned: "edit" })) } : block;
  });

/** A person who deletes a chart's table still sees the chart's title, so that stays, as a paragraph. */
const withStrayTitlesKept = (blocks: readonly Block[]): Block[] =>
  blocks.map((block, at) => {
    const { chart: _, ...place } = block;
    if (block.kind !== "chart") return place;
    return chartedTable(blocks, at) ? block : { ...place, kind: "paragraph" };
  });

/**
 * The draft that a person's whole text makes of an earlier one. A sentence whose words are the same keeps its id and its
 * citations, wherever it has moved. Any other is their own edit.
 */
export function applyTyped(blocks: readonly Block[], typed: readonly TypedBlock[]): Block[] {
  const rows = new Set(sentencesIn(blocks.filter(({ kind }) => kind === "row")));
  const unused = new Set(sentencesIn(blocks).filter((each) => !rows.has(each)));
  const known = [...unused].map(({ text }) => evenText(text));
  const take = (from: Set<Sentence>, old: Sentence | undefined): Sentence | undefined =>
    old && from.delete(old) ? old : undefined;

  const found = typed.map((block) =>
    (block.kind === "row" ? [] : sentencesOf(block, known)).map((words) => ({
      words,
      same: take(
        unused,
        [...unused].find(({ text }) => text === words.text),
      ),
    })),
  );
  function nearest({ text }: Emphasised): Sentence | undefined {
    const [best] = [...unused]
      .map((old) => ({ old, score: likeness(old.text, text) }))
      .sort((a, b) => b.score - a.score);
    return best && best.score >= STILL_THE_SAME ? take(unused, best.old) : undefined;
  }

  const made = typed.map((block, at): Block => {
    const { texts: _, row, ...place } = block;
    const sentences =
      block.kind === "row"
        ? [
            rowFrom(
              block,
              take(
                rows,
                [...rows].find((old) => (row ? old.id === row : isSameRow(block, old))),
              ),
            ),
          ]
        : (found[at] ?? []).map(({ words, same }) => (same ? kept(same, words) : edited(words, nearest(words))));
    const { language, outlined } =
      blocks.find((old) => old.kind === block.kind && old.sentences[0]?.id === sentences[0]?.id) ?? {};
    return { ...place, sentences, ...(language && { language }), ...(outlined && { outlined }) };
  });
  const filled = made.filter(({ sentences }) => sentences.length > 0);
  return wellFormed(withBareHeadingsPinned(withStrayTitlesKept(filled)), blocks);
}
