import type { Node } from "@tiptap/pm/model";
import type { EditorState, Transaction } from "@tiptap/pm/state";
import { diffArrays } from "diff";
import { hasWords, type Line, linesIn } from "./lines.ts";
import { reword } from "./reword.ts";

const bare = (text = ""): string => text.replace(/[\s`\p{Cc}\p{Cf}]/gu, "");

const wordsIn = ({ cells }: Line): string => cells.map((cell) => bare(cell.node.textContent)).join("|");

function rewordLine(change: Transaction, line: Line, wanted: Line): void {
  for (const [column, cell] of line.cells.entries()) {
    const text = wanted.cells[column]?.node.textContent ?? "";
    if (bare(cell.node.textContent) === bare(text)) continue;
    const from = change.mapping.map(cell.start);
    const to = from + cell.node.content.size;
    // An empty cell that holds the caret is about to be typed in.
    if (from === to && change.selection.from === from) continue;
    reword(change, { from, to }, text);
  }
}

function removeLine(change: Transaction, { kind, cells: [words] }: Line): void {
  if (kind === "row" || !words) return;
  const from = change.mapping.map(words.start);
  change.deleteRange(from - 1, from + words.node.content.size + 1);
}

/** Where a new line goes that follows one: after its whole list or table. */
function placeAfter(doc: Node, line: Line | undefined): number {
  const start = line?.cells[0]?.start;
  return start === undefined ? 0 : doc.resolve(start).after(1);
}

function addLine(change: Transaction, { kind, opens, cells: [words] }: Line, place: number, stored: Node): void {
  if (!words || (kind === "row" && !opens)) return;
  const node = kind === "row" ? stored.resolve(words.start).node(1) : words.node;
  change.insert(change.mapping.map(place), change.doc.type.schema.nodeFromJSON(node.toJSON()));
}

/**
 * Brings the editor's words into line with a stored version. They differ only where code has had the last word: it numbers
 * a template's paragraphs, opens a field that was emptied, and drops its note from a section that is no longer empty.
 */
export function reconciled({ doc, tr: change }: EditorState, stored: Node): Transaction {
  const parts = diffArrays(linesIn(doc).filter(hasWords), linesIn(stored).filter(hasWords), {
    comparator: (own, other) => wordsIn(own) === wordsIn(other),
  });
  const own = linesIn(doc).filter(hasWords);
  let passed = 0;
  for (const [at, { value, added, removed }] of parts.entries()) {
    const replacements = removed && parts[at + 1]?.added ? (parts[at + 1]?.value ?? []) : [];
    for (const line of removed ? value : []) {
      const [next] = replacements;
      if (next?.kind === line.kind) rewordLine(change, line, replacements.shift() ?? next);
      else removeLine(change, line);
    }
    if (added) for (const line of value) addLine(change, line, placeAfter(doc, own[passed - 1]), stored);
    else passed += value.length;
  }
  return change.setMeta("addToHistory", false);
}
