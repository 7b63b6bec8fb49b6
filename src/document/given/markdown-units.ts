import type { Code, Nodes, PhrasingContent, Root } from "mdast";
import type { SkipReason } from "../../result.ts";
import { htmlBlocks } from "../../sources/readers/html.ts";
import { checkNesting } from "../../sources/readers/limits.ts";
import { PICTURE } from "../../sources/readers/plain.ts";
import { added, joined, type Located, locate } from "./located.ts";
import { parseMarkdown } from "./markdown.ts";
import { holdsASentence, isShapedLikeCode } from "./shapes.ts";
import { type Mark, plainUnit, rowUnit, type Unit, unitsOfPart, unitsOfText } from "./units.ts";

const COMMENT = /<!--([\s\S]*?)-->/g;
const FENCE = /^\s*(?:```|~~~|---|\+\+\+)/;
const NO_LANGUAGE = /^(?:|te?xt|plain|plaintext|md|markdown)$/i;

const spanOf = ({ position }: Nodes): [number, number] => [position?.start.offset ?? 0, position?.end.offset ?? 0];

const commentsIn = (html: string, start: number): Mark[] =>
  Array.from(html.matchAll(COMMENT), (comment) => ({
    kind: "comment",
    value: comment[1] ?? "",
    offset: start + comment.index,
  }));

/** Each link's address and each footnote's text, by the name that refers to it. */
function definitionsIn(node: Nodes, file: string): [string, string][] {
  if (node.type === "definition") return [[node.identifier, node.url]];
  if (node.type === "footnoteDefinition") return [[`^${node.identifier}`, file.slice(...spanOf(node))]];
  const holdsBlocks = "children" in node && node.type !== "paragraph";
  return holdsBlocks ? node.children.flatMap((child) => definitionsIn(child, file)) : [];
}

interface Markdown {
  file: string;
  /** The file with spaces for its comments. */
  blanked: string;
  definitions: Map<string, string>;
}

function skipped({ file }: Markdown, node: Nodes, skip: SkipReason): Unit {
  const [start, end] = spanOf(node);
  return { ...plainUnit("paragraph", locate(file.slice(start, end), file, start, end)), skip };
}

/** Reads a paragraph, or the cells of a row. Its pictures and struck-out words follow it, as units that are skipped. */
function inlineUnits(markdown: Markdown, kind: Unit["kind"], cells: readonly PhrasingContent[][]): Unit[] {
  const { file, definitions } = markdown;
  const marks: Mark[] = [];
  const others: Unit[] = [];
  let linked = 0;
  function read(node: PhrasingContent, depth: number): Located {
    checkNesting(depth);
    const [start, end] = spanOf(node);
    if (node.type === "text") return locate(node.value, file, start, end);
    if (node.type === "inlineCode") return locate(`\`${node.value}\``, file, start, end);
    if (node.type === "break") return added(" ");
    if (node.type === "html") marks.push(...commentsIn(node.value, start));
    if (node.type === "footnoteReference")
      marks.push({ kind: "footnote", value: definitions.get(`^${node.identifier}`) ?? "", offset: start });
    if (node.type === "image" || node.type === "imageReference") others.push(skipped(markdown, node, "reference"));
    if (node.type === "delete") others.push(skipped(markdown, node, "waiver"));
    if (!("children" in node) || node.type === "delete")
      return added(node.type === "html" && /^<br/i.test(node.value) ? " " : "");
    const inner = joined(node.children.map((child) => read(child, depth + 1)));
    if (node.type !== "link" && node.type !== "linkReference") return inner;
    const value = node.type === "link" ? node.url : (definitions.get(node.identifier) ?? "");
    linked += inner.text.length;
    if (/^\[?\d+\]?$/.test(inner.text)) {
      marks.push({ kind: "footnote", value, offset: start });
      return added("");
    }
    marks.push({ kind: "link", value, offset: start + 1 });
    return inner;
  }
  const texts = cells.map((cell) => joined(cell.map((node) => read(node, 0))));
  const unit = kind === "row" ? rowUnit(texts) : plainUnit(kind, joined(texts));
  return [{ ...unit, marks, linked }, ...others];
}

/** Code or front matter. Prose that was only indented, fenced or ruled off is read as plain text. */
function literalUnits({ file }: Markdown, node: Nodes & Pick<Code, "value" | "lang">): Unit[] {
  const [start, end] = spanOf(node);
  const isFenced = FENCE.test(file.slice(start, end));
  const words = locate(node.value, file, isFenced ? file.indexOf("\n", start) : start, end);
  const isProse = isFenced
    ? NO_LANGUAGE.test(node.lang ?? "") && holdsASentence(node.value)
    : !isShapedLikeCode(node.value);
  if (!isProse) return [plainUnit("code", words)];
  return unitsOfText(node.value).map((unit) => ({
    ...unit,
    offsets: unit.offsets.map((at) => words.offsets[at] ?? -1),
  }));
}

function htmlUnits(markdown: Markdown, node: Nodes & { value: string }, kind: Unit["kind"]): Unit[] {
  const [start, end] = spanOf(node);
  // A comment at the start of a line makes HTML of the rest of that line, sentences included.
  const comments = { ...plainUnit(kind, added("")), marks: commentsIn(node.value, start) };
  const units = htmlBlocks(node.value).flatMap((block) => {
    const text = block.text.replaceAll(PICTURE, "").trim();
    return unitsOfPart(block, locate(text, markdown.blanked, start + block.offset, end));
  });
  const isOnlyMarkup = units.length === 0 && /\p{L}/u.test(node.value.replace(COMMENT, "").replace(/<\/?\w+>/g, ""));
  return [comments, ...(isOnlyMarkup ? [skipped(markdown, node, "code")] : units)];
}

function blockUnits(markdown: Markdown, node: Nodes, kind: Unit["kind"], depth: number): Unit[] {
  checkNesting(depth);
  const inside = (nodes: readonly Nodes[], own = kind): Unit[] =>
    nodes.flatMap((child) => blockUnits(markdown, child, own, depth + 1));
  switch (node.type) {
    case "heading":
      return inlineUnits(markdown, "heading", [node.children]).map((unit) => ({ ...unit, level: node.depth }));
    case "paragraph":
      return inlineUnits(markdown, kind, [node.children]);
    case "definition":
      return [skipped(markdown, node, "reference")];
    case "footnoteDefinition":
      return inside(node.children).map((unit) => ({ ...unit, isFootnote: true }));
    case "html":
      return htmlUnits(markdown, node, kind);
    case "table":
      return node.children.flatMap((row, at) => {
        const cells = row.children.map((cell) => cell.children);
        return inlineUnits(markdown, "row", cells).map(
          (unit): Unit => (at === 0 ? { ...unit, opens: "header" } : unit),
        );
      });
    case "list":
      return node.children.flatMap((item, at) =>
        inside([item], "item").map((unit, part): Unit => {
          if (part === 0) return { ...unit, depth: 0, number: node.ordered ? (node.start ?? 1) + at : unit.number };
          return { ...unit, depth: (unit.depth ?? 0) + 1, ...(unit.depth === undefined && { continues: true }) };
        }),
      );
    default:
      if ("value" in node) return literalUnits(markdown, node);
      return "children" in node ? inside(node.children) : [];
  }
}

export function unitsOfMarkdown(file: string): Unit[] {
  const root: Root = parseMarkdown(file);
  const blanked = file.replace(COMMENT, (comment) => " ".repeat(comment.length));
  return blockUnits({ file, blanked, definitions: new Map(definitionsIn(root, file)) }, root, "paragraph", 0);
}
