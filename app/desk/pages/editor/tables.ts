import { type Editor, Extension, type Extensions } from "@tiptap/core";
import { Table, TableCell, TableHeader, TableRow } from "@tiptap/extension-table";
import type { ResolvedPos } from "@tiptap/pm/model";
import { type EditorState, Plugin, Selection, TextSelection, type Transaction } from "@tiptap/pm/state";
import { CellSelection, cellAround, inSameTable, nextCell, TableMap } from "@tiptap/pm/tables";

/** The first or last cell of a cell's table. */
function cornerCell($cell: ResolvedPos, isLast: boolean): number {
  const { map } = TableMap.get($cell.node(-1));
  return $cell.start(-1) + (map.at(isLast ? -1 : 0) ?? 0);
}

/** Words that are selected across a cell's edge can't be deleted without moving figures into other columns. */
function wholeCellSelection({ selection, doc }: EditorState): Selection | undefined {
  if (!(selection instanceof TextSelection) || selection.empty) return undefined;
  const anchor = cellAround(selection.$anchor);
  const head = cellAround(selection.$head);
  const goesOn = selection.head > selection.anchor;
  if (anchor?.pos === head?.pos) return undefined;
  if (anchor && head && inSameTable(anchor, head)) return new CellSelection(anchor, head);
  if (anchor) return CellSelection.create(doc, anchor.pos, cornerCell(anchor, goesOn));
  const edge = head && doc.resolve(goesOn ? head.before(-1) : head.after(-1));
  const outside = edge && Selection.findFrom(edge, goesOn ? -1 : 1, true);
  return outside ? new TextSelection(selection.$anchor, outside.$head) : undefined;
}

/** Every download takes a table's first row for its header, so the screen does too. */
function markHeaders({ doc, schema }: EditorState, change: Transaction): void {
  doc.descendants((row, position, _, index) => {
    if (row.type.name !== "tableRow") return !row.isTextblock;
    const type = index === 0 ? schema.nodes.tableHeader : schema.nodes.tableCell;
    row.forEach((cell, offset) => {
      if (cell.type !== type) change.setNodeMarkup(position + 1 + offset, type, cell.attrs);
    });
    return false;
  });
}

const SafeTables = Extension.create({
  name: "safeTables",
  priority: 1000,
  addKeyboardShortcuts: () => ({
    // A cell holds one line, so Enter goes down a row, as in a spreadsheet.
    Enter: ({ editor }) => {
      const cell = cellAround(editor.state.selection.$head);
      if (!cell) return false;
      const below = nextCell(cell, "vert", 1);
      if (below) return editor.commands.setTextSelection(below.pos + 2 + (below.nodeAfter?.textContent.length ?? 0));
      const after = cell.after(-1);
      return editor.chain().insertContentAt(after, { type: "paragraph" }).focus().run();
    },
  }),
  addProseMirrorPlugins: () => [
    new Plugin({
      appendTransaction(changes, _, state) {
        const change = state.tr;
        const selection = wholeCellSelection(state);
        if (selection) change.setSelection(selection);
        if (changes.some(({ docChanged }) => docChanged)) markHeaders(state, change);
        return change.docChanged || selection ? change : null;
      },
    }),
  ],
});

/** Tab in the last cell adds a row only after one that has words, and otherwise leaves the text, so it is no trap. */
function tab(editor: Editor, mayGrow: boolean): boolean {
  if (editor.commands.goToNextCell()) return true;
  const row = cellAround(editor.state.selection.$head)?.parent;
  return mayGrow && Boolean(row?.textContent.trim()) && editor.chain().addRowAfter().goToNextCell().run();
}

export const tables = ({ mayGrow }: { mayGrow: boolean }): Extensions => [
  Table.extend({
    renderHTML: () => ["div", { class: "wide" }, ["table", ["tbody", 0]]],
    addKeyboardShortcuts() {
      return { ...this.parent?.(), Tab: ({ editor }) => tab(editor, mayGrow) };
    },
  }).configure({ View: null }),
  TableRow,
  TableHeader.extend({ content: "paragraph" }),
  TableCell.extend({ content: "paragraph" }),
  SafeTables,
];
