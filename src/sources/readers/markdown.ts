import { stripVTControlCharacters } from "node:util";
import type { Nodes, PhrasingContent, Root, Table } from "mdast";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { parseDocument } from "yaml";
import type { Document, Part } from "../document.ts";
import { assemble } from "./assemble.ts";
import { parseDate } from "./date.ts";
import { htmlBlocks, htmlText } from "./html.ts";
import { checkNesting } from "./limits.ts";
import { plainText } from "./plain.ts";
import { rowText } from "./table.ts";

// One tilde means "about" far more often than it strikes text out.
const parser = unified()
  .use(remarkParse)
  .use(remarkFrontmatter, ["yaml", "toml"])
  .use(remarkGfm, { singleTilde: false });

const CONTAINER_MARKERS = /^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])[ \t])){20,1000}/gm;
const MDX_STATEMENT = /^(?:import\s[^"']*from\s+["']|import\s+["']|export\s+(?:const|default|function)\s)/;
const DATE_KEYS = ["date", "published", "updated", "last_updated", "lastmod", "modified", "created"];

export function parseMarkdown(source: string): Root {
  // Before parsing, whose time grows with the square of the depth.
  for (const [markers] of source.matchAll(CONTAINER_MARKERS)) checkNesting(markers.match(/[-*+>.)]/g)?.length ?? 0);
  return parser.parse(source);
}

export function readMarkdown(text: string): Document {
  const source = stripVTControlCharacters(text)
    .replace(/^\ufeff|\0/g, "")
    .replace(/\r\n?/g, "\n");
  const root = parseMarkdown(source);
  return assemble(partsOf(root, "paragraph", 0), frontMatter(root, source));
}

function partsOf(node: Nodes, kind: Part["kind"], depth: number): Part[] {
  checkNesting(depth);
  const place = `line ${lineOf(node)}`;
  switch (node.type) {
    case "heading":
      return [
        { kind: "heading", level: node.depth, text: inlineText(node.children).replace(/\{#[\w-]+\}$/, ""), place },
      ];
    case "paragraph": {
      const text = inlineText(node.children).replace(/^\[![A-Za-z]+\]|^:::.*$/gm, "");
      return MDX_STATEMENT.test(text) ? [] : [{ kind, text, place }];
    }
    case "code":
      return [{ kind: "code", text: node.value, place }];
    case "table":
      return rowsOf(node);
    case "html":
      return htmlParts(node.value, lineOf(node));
    case "list":
      return node.children.flatMap((item) => item.children.flatMap((child) => partsOf(child, "item", depth + 1)));
    default:
      return "children" in node ? node.children.flatMap((child) => partsOf(child, kind, depth + 1)) : [];
  }
}

function rowsOf(table: Table): Part[] {
  const rows = table.children.map((row) => ({ row, cells: row.children.map((cell) => inlineText(cell.children)) }));
  const columns = rows.length > 1 ? rows.shift()?.cells : [];
  return rows.map(({ row, cells }) => ({ kind: "row", text: rowText(cells, columns), place: `line ${lineOf(row)}` }));
}

function htmlParts(html: string, firstLine: number): Part[] {
  let line = firstLine;
  let counted = 0;
  return htmlBlocks(html).map(({ offset, ...block }) => {
    for (; counted < offset; counted++) if (html[counted] === "\n") line += 1;
    return { ...block, place: `line ${line}` };
  });
}

/** By way of HTML, since an inline tag and its closing tag are separate nodes, with ordinary text between them. */
function inlineText(nodes: PhrasingContent[]): string {
  return htmlText(inlineHtml(nodes, 0));
}

function inlineHtml(nodes: PhrasingContent[], depth: number): string {
  checkNesting(depth);
  const pieces = nodes.map((node) => {
    if (node.type === "html") return node.value;
    if (node.type === "break") return "\n";
    if (node.type === "delete") return "";
    if ("value" in node) return node.value.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    return "children" in node ? inlineHtml(node.children, depth + 1) : "";
  });
  return pieces.join("");
}

function frontMatter({ children: [first] }: Root, source: string): Pick<Document, "title" | "date"> {
  const isToml = source.startsWith("+++") && first !== undefined && "value" in first;
  const yaml = isToml ? first.value.replace(/^(\w+)\s*=/gm, "$1: ") : first?.type === "yaml" ? first.value : "";
  // This parser keeps the fields that it can read when another is malformed, and leaves 2025-03-03 as text.
  const fields = parseDocument(
    yaml.replace(/^\w+(?=:)/gm, (key) => key.toLowerCase()),
    { schema: "failsafe" },
  );
  const field = (key: string): string => {
    const value = fields.get(key);
    return typeof value === "string" ? plainText(value) : "";
  };
  return {
    title: field("title") || null,
    date: DATE_KEYS.map((key) => parseDate(field(key))).find((date) => date !== null) ?? null,
  };
}

const lineOf = (node: Nodes): number => node.position?.start.line ?? 1;
