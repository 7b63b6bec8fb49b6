import { showChartLine } from "./chart-line.ts";
import type { Block, Sentence } from "./draft.ts";
import { isHeading, isListed } from "./draft.ts";
import { withMarks } from "./emphasis.ts";
import { levelOf, opensTable, stepNumbers } from "./tree.ts";

/** How much a view of a draft shows beside its words. */
export interface Detail {
  ids: boolean;
  citations: boolean;
}

/** An id as it stands before its sentence. A model may copy one into an edit. */
export const ID_LABEL = /<s\d+(?: fixed)?> ?/g;

const labelFor = ({ id, pinned, template }: Sentence, { ids }: Detail): string =>
  ids ? `<${id}${pinned || template === "wording" ? " fixed" : ""}> ` : "";

function marksFor({ notes, formulas = [], pinned }: Sentence, { citations }: Detail): string {
  if (!citations || pinned) return "";
  const marks = [notes.join(", "), ...formulas.map((formula) => `= ${formula}`)];
  return marks.map((mark) => mark && ` [${mark}]`).join("");
}

export function showSentence(sentence: Sentence, detail: Detail): string {
  const words = sentence.cells
    ? `| ${sentence.cells.map((cell) => showSentence(cell, detail).replaceAll("|", "\\|")).join(" | ")} |`
    : withMarks(sentence) + marksFor(sentence, detail);
  return labelFor(sentence, detail) + words;
}

/** What stands before an item of a list: a dash, or a step's number. */
function listMarker(block: Block, numbers: ReadonlyMap<Block, number>): string | undefined {
  if (block.kind === "step") return `${numbers.get(block)}.`;
  return block.kind === "item" ? "-" : undefined;
}

function showBlock(block: Block, isHeader: boolean, marker: string | undefined, detail: Detail): string {
  const [first] = block.sentences;
  const words = block.sentences.map((sentence) => showSentence(sentence, detail)).join(" ");
  if (isHeading(block)) return `${"#".repeat(levelOf(block))} ${words}`;
  if (block.chart && first)
    return labelFor(first, detail) + showChartLine(block.chart, showSentence(first, { ...detail, ids: false }));
  if (marker) return `${marker} ${words}`;
  if (block.kind === "code" && first)
    return `${labelFor(first, detail)}\`\`\`${block.language ?? ""}${marksFor(first, detail)}\n${first.text}\n\`\`\``;
  return isHeader ? `${words}\n${"|---".repeat(first?.cells?.length ?? 1)}|` : words;
}

/** A draft in the Markdown that its writer writes, for a model or a progress view to show. Only a cell's bars are escaped. */
export function draftAsMarkdown(blocks: readonly Block[], detail: Detail): string {
  const numbers = stepNumbers(blocks);
  const lines = blocks.map((block, at) => {
    const isHeader = opensTable(blocks, at);
    const followsOn = block.kind === "row" ? !isHeader : isListed(block) && isListed(blocks[at - 1] ?? block);
    const text = showBlock(block, isHeader, listMarker(block, numbers), detail).replace(
      /^/gm,
      "    ".repeat(block.depth ?? 0),
    );
    return followsOn ? text : `\n${text}`;
  });
  return lines.join("\n").trim();
}
