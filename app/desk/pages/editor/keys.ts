import { baseKeymap, splitBlockAs, toggleMark } from "prosemirror-commands";
import { history, redo, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { type Command, Plugin } from "prosemirror-state";
import { schema } from "./schema.ts";

const { nodes, marks } = schema;
const isListed = (kind: unknown): boolean => kind === "item" || kind === "step";

/** After an item comes another, and after a heading a paragraph. Enter in an empty item ends the list. */
const enter: Command = (state, dispatch) => {
  const { $from } = state.selection;
  const { type, attrs, content } = $from.parent;
  if (type === nodes.cell) return true;
  if (type !== nodes.line) return false;
  // A chart has one title, which can't be split.
  if (attrs.kind === "chart" && $from.parentOffset < content.size) return true;
  if (content.size === 0 && isListed(attrs.kind)) {
    dispatch?.(state.tr.setNodeMarkup($from.before(), nodes.line, {}));
    return true;
  }
  const goesOn = (atEnd: boolean): boolean => !atEnd || isListed(attrs.kind);
  return splitBlockAs((_, atEnd) => ({ type, attrs: goesOn(atEnd) ? { ...attrs, number: null } : {} }))(
    state,
    dispatch,
  );
};

/** A cell holds one line, so paragraphs that are pasted into it don't break up its table. */
const pasting = new Plugin({
  props: {
    handlePaste({ state, dispatch }, _, { content }) {
      if (state.selection.$from.parent.type !== nodes.cell) return false;
      dispatch(state.tr.insertText(content.textBetween(0, content.size, " ")));
      return true;
    },
  },
});

export const editing: Plugin[] = [
  history(),
  pasting,
  keymap({
    Enter: enter,
    "Mod-z": undo,
    "Shift-Mod-z": redo,
    "Mod-y": redo,
    "Mod-b": toggleMark(marks.strong),
    "Mod-i": toggleMark(marks.em),
  }),
  keymap(baseKeymap),
];
