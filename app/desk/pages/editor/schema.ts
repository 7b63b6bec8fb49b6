import { type Attrs, type DOMOutputSpec, Schema, type TagParseRule } from "prosemirror-model";

const depthOf = (element: HTMLElement): number => {
  const above = element.parentElement?.closest("li");
  return above ? 1 + depthOf(above) : 0;
};

function lineOf({ kind, level, depth }: Attrs): DOMOutputSpec {
  const tag =
    kind === "title" ? "h1" : kind === "heading" ? `h${level ?? 2}` : kind === "quotation" ? "blockquote" : "p";
  return [tag, { class: `${kind} depth-${depth}`, dir: "auto", "data-kind": kind, "data-depth": depth }, 0];
}

/** What is pasted: the editor's own lines, or another program's. */
const PASTED: TagParseRule[] = [
  { tag: "h1", attrs: { kind: "title" } },
  ...[2, 3, 4, 5, 6].map((level) => ({ tag: `h${level}`, attrs: { kind: "heading", level } })),
  {
    tag: "p.item, p.step",
    getAttrs: ({ dataset }) => ({
      kind: dataset.kind === "step" ? "step" : "item",
      depth: Math.min(Number(dataset.depth) || 0, 4),
    }),
  },
  {
    tag: "li",
    getAttrs: (item) => ({
      kind: item.parentElement?.tagName === "OL" ? "step" : "item",
      depth: Math.min(depthOf(item), 4),
    }),
  },
  { tag: "p" },
];

const depth = { default: 0 };

/** It is flat, as a draft is: a list's item is a line with a depth. */
export const schema = new Schema({
  nodes: {
    doc: { content: "block+" },
    line: {
      group: "block",
      content: "text*",
      attrs: {
        kind: { default: "paragraph" },
        level: { default: null },
        depth,
        number: { default: null },
        chart: { default: null },
      },
      toDOM: ({ attrs }) => lineOf(attrs),
      parseDOM: PASTED,
    },
    listing: {
      group: "block",
      content: "text*",
      marks: "",
      code: true,
      attrs: { depth },
      toDOM: ({ attrs }) => ["pre", { class: `depth-${attrs.depth}`, dir: "ltr" }, 0],
      parseDOM: [{ tag: "pre", preserveWhitespace: "full" }],
    },
    table: {
      group: "block",
      content: "row+",
      isolating: true,
      attrs: { depth },
      toDOM: ({ attrs }) => ["div", { class: `wide depth-${attrs.depth}` }, ["table", ["tbody", 0]]],
      parseDOM: [{ tag: "table" }],
    },
    row: {
      content: "cell+",
      isolating: true,
      attrs: { id: { default: null } },
      toDOM: () => ["tr", 0],
      parseDOM: [{ tag: "tr" }],
    },
    cell: {
      content: "text*",
      isolating: true,
      attrs: { header: { default: false }, figure: { default: false } },
      toDOM: ({ attrs }) => [attrs.header ? "th" : "td", { class: attrs.figure ? "figure" : null, dir: "auto" }, 0],
      parseDOM: [{ tag: "td" }, { tag: "th", attrs: { header: true } }],
    },
    /** Code's own words among the text. */
    fixed: {
      group: "block",
      atom: true,
      selectable: false,
      attrs: { text: {} },
      toDOM: ({ attrs }) => ["p", { class: "absent" }, attrs.text],
    },
    text: {},
  },
  marks: {
    strong: { excludes: "strong em", toDOM: () => ["strong", 0], parseDOM: [{ tag: "strong" }] },
    em: { excludes: "strong em", toDOM: () => ["em", 0], parseDOM: [{ tag: "em" }] },
    code: { inclusive: false, toDOM: () => ["code", 0], parseDOM: [{ tag: "code" }] },
  },
});
