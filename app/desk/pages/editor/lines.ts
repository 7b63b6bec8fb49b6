import type { Node } from "@tiptap/pm/model";
import type { TypedBlock } from "../../../../src/change.ts";

const DEEPEST = 8;

/** A node that holds words, and the place in the editor where they begin. */
export interface Words {
  node: Node;
  start: number;
}

/** A block of a draft, as it stands in the editor. A row has words for each column. */
export interface Line extends Omit<TypedBlock, "texts"> {
  cells: Words[];
}

export const hasWords = ({ cells }: Line): boolean => cells.some((cell) => cell.node.textContent.trim());

function kindOf({ type, attrs }: Node): Omit<Line, "cells"> {
  switch (type.name) {
    case "heading":
      return attrs.level === 1 ? { kind: "title" } : { kind: "heading", level: attrs.level };
    case "codeBlock":
      return { kind: "code" };
    case "quotation":
      return { kind: "quotation" };
    case "chart":
      return { kind: "chart", chart: attrs.chart ?? undefined };
    default:
      return { kind: "paragraph" };
  }
}

function rowsIn(table: Node, start: number, depth: number): Line[] {
  const lines: Line[] = [];
  table.forEach((row, rowOffset, at) => {
    const cells: Words[] = [];
    // The words begin inside the row, the cell and its paragraph.
    row.forEach((cell, offset) => void cells.push({ node: cell.child(0), start: start + rowOffset + offset + 3 }));
    lines.push({ kind: "row", depth, cells, ...(at === 0 && { opens: true }) });
  });
  return lines;
}

function itemsIn(list: Node, start: number, depth: number): Line[] {
  const isOrdered = list.type.name === "orderedList";
  const lines: Line[] = [];
  let isFirst = true;
  list.forEach((item, offset) => {
    const [own, ...inside] = linesIn(item, start + offset + 1, Math.min(depth + 1, DEEPEST));
    if (!own) return;
    const number = isOrdered && isFirst ? Math.max(0, list.attrs.start) : undefined;
    lines.push({ cells: own.cells, kind: isOrdered ? "step" : "item", depth, number }, ...inside);
    isFirst &&= !hasWords(own);
  });
  return lines;
}

/** The editor's nested nodes, flat and in reading order, as a draft has them. */
export function linesIn(parent: Node, start = 0, depth = 0): Line[] {
  const lines: Line[] = [];
  parent.forEach((node, offset) => {
    const inside = start + offset + 1;
    if (node.isTextblock) lines.push({ ...kindOf(node), depth, cells: [{ node, start: inside }] });
    else if (node.type.name === "table") lines.push(...rowsIn(node, inside, depth));
    else lines.push(...itemsIn(node, inside, depth));
  });
  return lines;
}
