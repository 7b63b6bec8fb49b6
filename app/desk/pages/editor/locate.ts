import type { Node } from "@tiptap/pm/model";
import { isProse } from "../../../../src/document/draft.ts";
import { matchCells, matchRows } from "../../../../src/document/same-rows.ts";
import { evenText, type Stretch, stretchesOf } from "../../../../src/document/stretches.ts";
import type { DeskBlock, DeskSentence } from "../../api.ts";
import { hasWords, type Line, linesIn } from "./lines.ts";

/** A stretch of the editor's text. It has no sentence where its words were not checked as they now stand. */
export interface Located {
  from: number;
  to: number;
  sentence: DeskSentence | undefined;
  /** False for the earlier cells of a row that was checked whole. */
  isLast: boolean;
  /** It is a cell in a column of figures. */
  isFigure?: boolean | undefined;
}

const isRow = ({ kind }: Pick<Line, "kind">): boolean => kind === "row";

const cellTexts = ({ cells }: Line): string[] => cells.map((cell) => evenText(cell.node.textContent));

function locateCells(line: Line, row: DeskBlock | undefined): Located[] {
  const checked = row?.sentences ?? [];
  const columns = matchCells(
    cellTexts(line),
    checked.map(({ text }) => evenText(text)),
  );
  return line.cells.flatMap((cell, at) => {
    if (!cell.node.textContent.trim()) return [];
    const column = columns[at] ?? -1;
    const sentence = checked[column];
    return {
      from: cell.start,
      to: cell.start + cell.node.content.size,
      sentence,
      isLast: checked[column + 1]?.id !== sentence?.id,
      isFigure: row?.figures?.[sentence ? column : at],
    };
  });
}

/** Gives the function that finds a version's sentences in whatever has been typed since. */
export function locatorOf(blocks: readonly DeskBlock[]): (doc: Node) => Located[] {
  const prose = blocks.flatMap((block) => (isRow(block) ? [] : block.sentences));
  const known = prose.map(({ text }) => evenText(text));
  const rows = blocks.filter(isRow);
  const rowTexts = rows.map(({ sentences }) => sentences.map(({ text }) => evenText(text)));
  // A keystroke makes a new node of one line only, and a move of the caret makes none.
  const stretchesByNode = new WeakMap<Node, Stretch[]>();
  const foundByDoc = new WeakMap<Node, Located[]>();

  function stretchesIn(node: Node, line: Line): Stretch[] {
    const { textContent } = node;
    if (!isProse(line)) return [{ start: 0, end: textContent.trimEnd().length, known: evenText(textContent) }];
    const stretches = stretchesByNode.get(node) ?? stretchesOf(textContent, known);
    stretchesByNode.set(node, stretches);
    return stretches;
  }

  function locate(doc: Node): Located[] {
    const lines = linesIn(doc).filter(hasWords);
    const rowPlaces = matchRows(lines.filter(isRow).map(cellTexts), rowTexts);
    const unused = [...known];
    return lines.flatMap((line) => {
      const [words] = line.cells;
      if (isRow(line) || !words) return locateCells(line, rows[rowPlaces.shift() ?? -1]);
      return stretchesIn(words.node, line).map((stretch) => {
        const at = stretch.known ? unused.indexOf(stretch.known) : -1;
        if (at >= 0) unused[at] = "";
        return { from: words.start + stretch.start, to: words.start + stretch.end, sentence: prose[at], isLast: true };
      });
    });
  }

  return (doc) => {
    const found = foundByDoc.get(doc) ?? locate(doc);
    foundByDoc.set(doc, found);
    return found;
  };
}
