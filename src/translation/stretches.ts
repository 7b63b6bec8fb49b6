import type { Nodes, PhrasingContent } from "mdast";
import { toMarkdown } from "mdast-util-to-markdown";
import type { BlockKind, Placed } from "../document/draft.ts";
import { endOf, startOf } from "../document/given/located.ts";
import { parseMarkdown } from "../document/given/markdown.ts";
import { unitsOfText } from "../document/given/units.ts";
import { checkNesting } from "../sources/readers/limits.ts";
import { headsSources } from "../text/labels.ts";
import { countWords } from "../text/words.ts";
import { type Kept, type Piece, plainOf } from "./segments.ts";

/** A paragraph, heading or table cell, and where its words stand in the file. */
export interface Stretch {
  start: number;
  end: number;
  pieces: Piece[];
}

export interface FileBlock extends Placed {
  /** One, or in a row one for each cell. */
  stretches: Stretch[];
  /** `kept` is a quotation, code or a reference. `references` is the heading of a list of those. */
  treatment: "translated" | "kept" | "references" | "skipped";
}

/** Spells pieces as Markdown. All but what was kept is text, whatever markup a model wrote. */
export function asMarkdown(pieces: readonly Piece[], inCell = false): string {
  const children: PhrasingContent[] = [];
  for (const piece of pieces) {
    const last = children.at(-1);
    if (typeof piece !== "string") children.push({ type: "html", value: piece.raw });
    else if (last?.type === "text") last.value += piece;
    else if (piece) children.push({ type: "text", value: piece });
  }
  const raw = ({ value }: { value: string }): string => value;
  const unsafe = [..."~", ...(inCell ? "|" : "")].map((character) => ({ character, inConstruct: "phrasing" as const }));
  return toMarkdown(
    { type: "paragraph", children },
    { handlers: { html: Object.assign(raw, { peek: raw }) }, unsafe },
  ).trimEnd();
}

const span = ({ position }: Nodes): [number, number] => [position?.start.offset ?? 0, position?.end.offset ?? 0];

function piecesIn(node: PhrasingContent, file: string, depth: number): Piece[] {
  checkNesting(depth);
  const [start, end] = span(node);
  const whole = (kind: Kept["kind"], plain: string): Piece[] => [{ kind, raw: file.slice(start, end), plain }];
  if (node.type === "text") return [node.value];
  if (node.type === "inlineCode") return whole("literal", `\`${node.value}\``);
  if (node.type === "footnoteReference") return whole("citation", `[${node.label ?? node.identifier}]`);
  if (!("children" in node)) return whole("literal", node.type === "break" ? " " : "");
  const inner = node.children.flatMap((child) => piecesIn(child, file, depth + 1));
  const first = node.children[0];
  const last = node.children.at(-1);
  const isLink = node.type === "link" || node.type === "linkReference";
  if (isLink && /^\[?\d+\]?$/.test(plainOf(inner))) return whole("citation", plainOf(inner));
  if (!first || !last || (isLink && file[start] !== "[")) return whole("literal", plainOf(inner));
  // A short reference link is found by its text, which is about to change.
  const closing =
    node.type === "linkReference" ? `][${node.label ?? node.identifier}]` : file.slice(span(last)[1], end);
  return [
    { kind: "open", raw: file.slice(start, span(first)[0]), plain: "", pair: start },
    ...inner,
    { kind: "close", raw: closing, plain: "", pair: start },
  ];
}

/** A footnote is a citation, unless it reads as a sentence and has no link, file name or year. */
const isCitation = (text: string): boolean => countWords(text) < 5 || /\w\.[a-z]{2,4}\b|\d{4}|\bpp?\./.test(text);

/** Marks the list of references: a citation is looked up in its own language. */
function withReferences(blocks: FileBlock[]): FileBlock[] {
  let under = Infinity;
  return blocks.map((block) => {
    const { level } = block;
    if (level !== undefined && level <= under) under = Infinity;
    const text = plainOf(block.stretches.flatMap(({ pieces }) => pieces));
    if (level !== undefined && headsSources(text)) {
      under = level;
      return { ...block, treatment: "references" };
    }
    return under < Infinity && level === undefined && block.kind !== "paragraph"
      ? { ...block, treatment: "kept" }
      : block;
  });
}

export function blocksOfMarkdown(file: string): FileBlock[] {
  function stretchOf(node: Nodes & { children: PhrasingContent[] }): Stretch {
    const start = span(node.children[0] ?? node)[0];
    const end = span(node.children.at(-1) ?? node)[1];
    return { start, end, pieces: node.children.flatMap((child) => piecesIn(child, file, 0)) };
  }
  function blocksIn(node: Nodes, kind: BlockKind, depth: number): FileBlock[] {
    checkNesting(depth);
    const [start, end] = span(node);
    const treatment = kind === "quotation" ? "kept" : "translated";
    if (node.type === "heading")
      return [
        { kind: node.depth === 1 ? "title" : "heading", level: node.depth, stretches: [stretchOf(node)], treatment },
      ];
    if (node.type === "paragraph") return [{ kind, stretches: [stretchOf(node)], treatment }];
    if (node.type === "tableRow") return [{ kind: "row", stretches: node.children.map(stretchOf), treatment }];
    if (node.type === "code")
      return [{ kind: "code", stretches: [{ start, end, pieces: [node.value] }], treatment: "kept" }];
    if (node.type === "html") {
      const words = node.value.replace(/<!--[\s\S]*?-->|<[^<>]*>/g, " ");
      return /\p{L}/u.test(words) ? [{ kind, stretches: [{ start, end, pieces: [words] }], treatment: "skipped" }] : [];
    }
    if (node.type === "table")
      return node.children.flatMap((row, at) =>
        blocksIn(row, kind, depth + 1).map((block): FileBlock => (at === 0 ? { ...block, opens: true } : block)),
      );
    if (!("children" in node)) return [];
    const within =
      kind === "quotation" || node.type === "blockquote"
        ? "quotation"
        : node.type === "list"
          ? node.ordered
            ? "step"
            : "item"
          : kind;
    const blocks = node.children.flatMap((child) => blocksIn(child, within, depth + 1));
    if (node.type === "list" && node.ordered && blocks[0]) blocks[0].number = node.start ?? 1;
    if (node.type === "listItem")
      return blocks.map((block, at) => {
        if (at === 0) return { ...block, depth: 0 };
        // A later paragraph of an item is no item of its own.
        const continues = block.depth === undefined && block.kind === kind && kind !== "quotation";
        return { ...block, depth: (block.depth ?? 0) + 1, ...(continues && { kind: "paragraph" }) };
      });
    if (node.type !== "footnoteDefinition") return blocks;
    const label: Kept = { kind: "citation", raw: "", plain: `[${node.label ?? node.identifier}] ` };
    blocks[0]?.stretches[0]?.pieces.unshift(label);
    const cites = isCitation(file.slice(start, end).replace(/^\S+/, ""));
    return blocks.map((block) => ({ ...block, kind: "item", treatment: cites ? "kept" : block.treatment }));
  }
  return withReferences(blocksIn(parseMarkdown(file), "paragraph", 0));
}

export const blocksOfText = (file: string): FileBlock[] =>
  withReferences(
    unitsOfText(file).map((unit) => {
      const start = startOf(unit);
      const end = endOf(unit);
      const kind = unit.kind === "row" ? "item" : unit.kind;
      const stretches = [{ start, end, pieces: [file.slice(start, end)] }];
      return { kind, stretches, treatment: "translated", ...(kind === "heading" && { level: unit.level ?? 1 }) };
    }),
  );
