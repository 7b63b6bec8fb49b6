import { stripVTControlCharacters } from "node:util";
import MarkdownIt, { type Token } from "markdown-it";
import footnotes from "markdown-it-footnote";
import { parseDocument } from "yaml";
import { withTypedBox } from "../../text/boxes.ts";
import type { Document } from "../document.ts";
import { assemble, byLine, type Draft } from "./assemble.ts";
import { parseDate } from "./date.ts";
import { blocksIn, type Node, parseHtml, textIn } from "./html.ts";
import { CellCount, checkNesting, MAX_NESTING } from "./limits.ts";
import { doubtedHeaders } from "./office/headers.ts";
import { Cascade } from "./page/cascade.ts";
import { withoutStyledAway } from "./page/content.ts";
import { plainText } from "./plain.ts";
import { type Row, tableBlocks } from "./tables/index.ts";

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n((?:.*\n)*?)\1[ \t]*(?=\n|$)/;
const MDX_STATEMENT = /^(?:import|export)\s/;
const DATE_KEYS = ["date", "published", "updated", "last_updated", "lastmod", "modified", "created"];
/** In two prices, the second dollar sign has a space before it or a digit after it. */
const TEX = /\$\$[^$]+\$\$|\$(?!\s)[^$\n]+(?<![\s\\])\$(?!\d)/y;
const MARKUP = /[\\`*_~[<&!\n]/;

// A list takes two of the parser's levels. Past its own limit it would drop text without a word, so ours comes first.
const parser = new MarkdownIt({ html: true, maxNesting: 2 * MAX_NESTING + 10 })
  .use(footnotes)
  .disable("footnote_inline");
Object.assign(parser.renderer.rules, { footnote_ref: () => "", hardbreak: () => "\n" });

// TeX between dollar signs is kept as written. Read as Markdown, $2*3*4$ would become 234.
parser.inline.ruler.before("escape", "tex", (state, isSilent) => {
  TEX.lastIndex = state.pos;
  const [formula = ""] = TEX.exec(state.src) ?? [];
  if (!/[\\^]|[\w)}]\*[\w(]/.test(formula) || state.pos + formula.length > state.posMax) return false;
  if (!isSilent) state.pending += formula;
  state.pos += formula.length;
  return true;
});

/** Hands over each token when the next begins, and keeps none: all those of a long table would not fit in memory. */
function eachToken(source: string, env: Record<string, unknown>, take: (token: Token) => void): void {
  let last: Token | undefined;
  class State extends parser.block.State {
    override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
      checkNesting(this.level / 2);
      if (last) take(last);
      last = super.push(type, tag, nesting);
      this.tokens.pop();
      return last;
    }
  }
  parser.block.tokenize(new State(source, parser, env, []), 0, source.split("\n").length);
  if (last) take(last);
}

export function readMarkdown(text: string, { isMdx = false } = {}): Document {
  const whole = stripVTControlCharacters(text)
    .replace(/^\ufeff|\0/g, "")
    .replace(/\r\n?/g, "\n");
  const [matter = "", fence, fields = ""] = FRONT_MATTER.exec(whole) ?? [];
  const source = matter.replace(/.+/g, "") + whole.slice(matter.length);
  const env = {};
  // A link may be used before it is defined.
  if (source.includes("]:")) eachToken(source, env, () => {});
  const drafts: Draft[] = [];
  const cascade = new Cascade();
  const shownNodes = (html: string): Node[] => withoutStyledAway(parseHtml(html, {}, cascade));
  const read = tokenReader(
    drafts,
    (inline) => (MARKUP.test(inline) ? textIn(shownNodes(parser.renderInline(inline, env))) : inline),
    shownNodes,
    isMdx,
  );
  eachToken(source, {}, read);
  const stated = frontMatter(fence === "+++" ? fields.replace(/^(\w+)\s*=/gm, "$1: ") : fields);
  return assemble(drafts, { ...stated, warnings: doubtedHeaders(drafts) });
}

function tokenReader(
  drafts: Draft[],
  inlineText: (inline: string) => string,
  shownNodes: (html: string) => Node[],
  isMdx: boolean,
): (token: Token) => void {
  const count = new CellCount();
  const typed = new CellCount();
  /** The next number of each open list, or null for bullets. */
  const lists: (number | null)[] = [];
  let label: string | undefined;
  let level: number | undefined;
  let rows: Row<{ place: string }>[] | undefined;

  function addProse(content: string, line: number): void {
    const place = `line ${line}`;
    if (level)
      return void drafts.push({ kind: "heading", level, text: inlineText(content).replace(/\{#[\w-]+\}$/, ""), place });
    if (isMdx && lists.length === 0 && MDX_STATEMENT.test(content)) return;
    const shown = inlineText(content).replace(/^\[![A-Za-z]+\]|^:::.*$/gm, "");
    const text = lists.length > 0 ? withTypedBox(shown) : shown;
    const written = content.split("\n");
    const read = text.split("\n");
    const pieces = written.length > 1 && byLine(written.length === read.length ? read : written.map(inlineText), line);
    drafts.push({
      kind: lists.length > 0 ? "item" : "paragraph",
      text,
      place,
      ...(label && { label }),
      ...(pieces && { pieces }),
    });
    label = undefined;
  }

  return (token) => {
    const { type, content } = token;
    const line = (token.map?.[0] ?? 0) + 1;
    if (type === "inline" && rows) {
      typed.add(1);
      rows.at(-1)?.cells.push({ text: inlineText(content) });
    } else if (type === "inline") addProse(content, line);
    else if (type.startsWith("heading_")) level = token.nesting > 0 ? Number(token.tag[1]) : undefined;
    else if (type.endsWith("_list_open")) lists.push(token.tag === "ol" ? Number(token.attrGet("start") ?? 1) : null);
    else if (type.endsWith("_list_close")) lists.pop();
    else if (type === "list_item_open") {
      const number = lists.pop() ?? null;
      lists.push(number === null ? null : number + 1);
      label = number === null ? undefined : `${number}${token.markup}`;
    } else if (type === "list_item_close") label = undefined;
    else if (type === "fence" || type === "code_block") {
      const text = content.replace(/\n$/, "");
      const first = type === "fence" ? line + 1 : line;
      drafts.push({ kind: "code", text, place: `line ${first}`, pieces: byLine(text.split("\n"), first) });
    } else if (type === "html_block")
      for (const draft of htmlDrafts(content, shownNodes(content), line)) drafts.push(draft);
    else if (type === "table_open") rows = [];
    else if (type === "tr_open")
      rows?.push({ cells: [], isHeader: rows.length === 0, origin: { place: `line ${line}` } });
    else if (type === "table_close") {
      for (const row of tableBlocks(rows ?? [], count)) drafts.push(row);
      rows = undefined;
    }
  };
}

function htmlDrafts(html: string, nodes: Node[], firstLine: number): Draft[] {
  let line = firstLine;
  let counted = 0;
  return blocksIn(nodes).map(({ offset, ...block }) => {
    for (; counted < offset; counted++) if (html[counted] === "\n") line += 1;
    return { ...block, place: `line ${line}` };
  });
}

function frontMatter(yaml: string): Pick<Document, "title" | "date"> {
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
