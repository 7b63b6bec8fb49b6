import type { Node } from "prosemirror-model";
import { evenText, type Stretch, stretchesOf } from "../../../../src/document/stretches.ts";
import type { DeskBlock, DeskSentence } from "../../api.ts";
import { schema } from "./schema.ts";

/** A stretch of the editor's text. It has no sentence where its words were not checked as they now stand. */
export interface Located {
  from: number;
  to: number;
  sentence: DeskSentence | undefined;
  /** False for the earlier cells of a row that was checked whole. */
  isLast: boolean;
}

const { nodes } = schema;

/** Gives the function that finds a version's sentences in whatever has been typed since. */
export function locatorOf(blocks: readonly DeskBlock[]): (doc: Node) => Located[] {
  const prose = blocks.flatMap(({ kind, fixed, sentences }) => (kind === "row" || fixed ? [] : sentences));
  const known = prose.map(({ text }) => evenText(text));
  const rows = blocks.filter(({ kind }) => kind === "row");
  // A keystroke makes a new node of one line only.
  const seen = new WeakMap<Node, Stretch[]>();

  return (doc) => {
    const found: Located[] = [];
    const [unused, unusedRows] = [[...known] as (string | undefined)[], new Set(rows)];

    function addLine(node: Node, start: number): void {
      const stretches = seen.get(node) ?? stretchesOf(node.textContent, known);
      seen.set(node, stretches);
      for (const stretch of stretches) {
        const at = stretch.known === undefined ? -1 : unused.indexOf(stretch.known);
        if (at >= 0) unused[at] = undefined;
        found.push({ from: start + stretch.start, to: start + stretch.end, sentence: prose[at], isLast: true });
      }
    }

    function addRow(node: Node, start: number): void {
      const texts = node.children.map(({ textContent }) => evenText(textContent));
      const isSame = (cell: DeskSentence | undefined, column: number): boolean =>
        cell !== undefined && evenText(cell.text) === texts[column];
      const open = [...unusedRows];
      const row =
        open.find((each) => each.row === node.attrs.id && each.sentences.some(isSame)) ??
        open.find(({ sentences }) => sentences.every(isSame));
      if (row) unusedRows.delete(row);
      node.forEach(({ content: { size } }, offset, column) => {
        const [cell, from] = [row?.sentences[column], start + offset + 1];
        const isLast = row?.sentences[column + 1]?.id !== cell?.id;
        if (size > 0) found.push({ from, to: from + size, sentence: isSame(cell, column) ? cell : undefined, isLast });
      });
    }

    doc.descendants((node, position) => {
      if (node.type === nodes.row) addRow(node, position + 1);
      else if (node.isTextblock) addLine(node, position + 1);
      return node.type === nodes.table;
    });
    return found;
  };
}
