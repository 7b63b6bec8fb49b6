import { Extension, type Extensions, getSchema, type Mark, markInputRule, Node } from "@tiptap/core";
import { Bold } from "@tiptap/extension-bold";
import { Code } from "@tiptap/extension-code";
import { CodeBlock } from "@tiptap/extension-code-block";
import { Heading } from "@tiptap/extension-heading";
import { Italic } from "@tiptap/extension-italic";
import { BulletList, ListItem, OrderedList } from "@tiptap/extension-list";
import type { Schema } from "@tiptap/pm/model";
import { StarterKit } from "@tiptap/starter-kit";
import { PASTING } from "./pasting.ts";
import { PlainTextPaste } from "./plain-text.ts";
import { tables } from "./tables.ts";

// The editor holds only what every download can show.

const STARTER = StarterKit.configure({
  blockquote: false,
  bold: false,
  bulletList: false,
  code: false,
  codeBlock: false,
  dropcursor: false,
  hardBreak: false,
  heading: false,
  horizontalRule: false,
  italic: false,
  link: false,
  listItem: false,
  orderedList: false,
  strike: false,
  trailingNode: false,
  underline: false,
});

/** Tiptap's own rules would take the asterisks out of "5 * 3 * 2", whether it is typed or pasted. */
const StrictBold = Bold.extend({
  addInputRules() {
    return [markInputRule({ find: /(?:^|\s)(\*\*([^*\s](?:[^*]*[^*\s])?)\*\*)$/, type: this.type })];
  },
  addPasteRules: () => [],
});
const StrictItalic = Italic.extend({
  addInputRules() {
    return [markInputRule({ find: /(?:^|\s)(\*([^*\s](?:[^*]*[^*\s])?)\*)$/, type: this.type })];
  },
  addPasteRules: () => [],
});

/** A source's own words, which only the writer sets apart. Another program's quotation is pasted as a paragraph. */
const Quotation = Node.create({
  name: "quotation",
  group: "block",
  content: "inline*",
  parseHTML: () => [{ tag: "blockquote.quotation" }],
  renderHTML: () => ["blockquote", { class: "quotation" }, 0],
});

function readJson(text: string | null): unknown {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return null;
  }
}

/** The picture under it is drawn from its table. */
const ChartTitle = Node.create({
  name: "chart",
  group: "block",
  content: "inline*",
  defining: true,
  addAttributes: () => ({
    chart: {
      parseHTML: (element) => readJson(element.getAttribute("data-chart")),
      renderHTML: ({ chart }) => ({ "data-chart": JSON.stringify(chart) }),
    },
  }),
  parseHTML: () => [{ tag: "p[data-chart]", priority: 60 }],
  renderHTML: ({ HTMLAttributes }) => ["p", { ...HTMLAttributes, class: "chart" }, 0],
  addKeyboardShortcuts() {
    return {
      // A chart has one title, which can't be split.
      Enter: ({ editor }) => {
        const { parent, parentOffset } = editor.state.selection.$from;
        return parent.type === this.type && parentOffset < parent.content.size;
      },
    };
  },
});

const MARKS: Mark[] = [StrictBold, StrictItalic, Code.extend({ excludes: "" })];
const KINDS: Node[] = [Heading, BulletList, OrderedList, CodeBlock];

/** No download has a break within a paragraph. */
const ShiftEnter = Extension.create({
  name: "shiftEnter",
  addKeyboardShortcuts: () => ({ "Shift-Enter": ({ editor }) => editor.commands.enter() }),
});

const ALWAYS: Extensions = [
  STARTER,
  ListItem.extend({ content: "paragraph (paragraph | list | codeBlock | table | quotation | chart)*" }),
  Quotation,
  ChartTitle,
  ShiftEnter,
  ...PASTING,
];

export const EXTENSIONS: Extensions = [...ALWAYS, ...tables({ mayGrow: true }), ...MARKS, ...KINDS, PlainTextPaste];

const NO_WAY_IN = { addKeyboardShortcuts: () => ({}), addInputRules: () => [], addPasteRules: () => [] };

/** For someone's own file, in which only words can change. */
export const WORDS_ONLY: Extensions = [
  ...ALWAYS,
  ...tables({ mayGrow: false }),
  ...MARKS.map((mark) => mark.extend(NO_WAY_IN)),
  ...KINDS.map((kind) => kind.extend(NO_WAY_IN)),
];

export const schema: Schema = getSchema(EXTENSIONS);
