import type { ChainedCommands, Editor } from "@tiptap/core";

/** What a button of the toolbar does. */
export interface Command {
  name: string;
  /** What the button shows, where that is not its name. */
  sign?: string;
  keys?: string;
  /** The mark or node that it switches on and off. */
  toggles?: string;
  run(chain: ChainedCommands): ChainedCommands;
}

export const TEXT_COMMANDS: Command[] = [
  { name: "Bold", sign: "B", keys: "Ctrl+B", toggles: "bold", run: (chain) => chain.toggleBold() },
  { name: "Italic", sign: "I", keys: "Ctrl+I", toggles: "italic", run: (chain) => chain.toggleItalic() },
];

export const BLOCK_COMMANDS: Command[] = [
  { name: "Bullets", sign: "•", keys: "Ctrl+Shift+8", toggles: "bulletList", run: (chain) => chain.toggleBulletList() },
  {
    name: "Numbers",
    sign: "1.",
    keys: "Ctrl+Shift+7",
    toggles: "orderedList",
    run: (chain) => chain.toggleOrderedList(),
  },
  {
    name: "Table",
    // After the paragraph, so that no sentence is split or replaced.
    run: (chain) => chain.selectTextblockEnd().insertTable({ rows: 3, cols: 2 }),
  },
];

export const HISTORY_COMMANDS: Command[] = [
  { name: "Undo", sign: "↶", keys: "Ctrl+Z", run: (chain) => chain.undo() },
  { name: "Redo", sign: "↷", keys: "Ctrl+Y", run: (chain) => chain.redo() },
];

export const TABLE_COMMANDS: Command[] = [
  { name: "Add a row above", run: (chain) => chain.addRowBefore() },
  { name: "Add a row below", run: (chain) => chain.addRowAfter() },
  { name: "Add a column before", run: (chain) => chain.addColumnBefore() },
  { name: "Add a column after", run: (chain) => chain.addColumnAfter() },
  { name: "Delete the row", run: (chain) => chain.deleteRow() },
  { name: "Delete the column", run: (chain) => chain.deleteColumn() },
  { name: "Delete the table", run: (chain) => chain.deleteTable() },
];

/** A line's kinds, by their heading's level. */
export const KINDS = ["Text", "Title", "Heading", "Subheading"] as const;
const LEVELS = [1, 2, 3] as const;

export const kindAtCaret = (editor: Editor): number => Math.min(editor.getAttributes("heading").level ?? 0, 3);

export function setKind(editor: Editor, kind: number): void {
  const level = LEVELS[kind - 1];
  const chain = editor.chain().focus();
  (level ? chain.setHeading({ level }) : chain.setParagraph()).run();
}
