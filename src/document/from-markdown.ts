import MarkdownIt from "markdown-it";
import { oneLine } from "../text/lines.ts";
import { isChartLine, readChartLine } from "./chart-line.ts";
import type { Block, Sentence } from "./draft.ts";
import { EMPTY_CELL, rowOf, unnumbered } from "./draft.ts";
import { type Emphasised, readEmphasis, sliceOf } from "./emphasis.ts";
import { liftMarks, locateMarks, type Mark, type PlacedMark, putMarksBack } from "./marks.ts";
import { sentenceSpans, trimCode } from "./sentences.ts";

/**
 * Only these rules are on, so HTML stays text, and is checked as text. Of a link only its words are kept, and of an image,
 * a footnote or a link's definition nothing. Emphasis is read later, by the rule that also writes it back.
 */
const parser = new MarkdownIt("zero").enable([
  ...["heading", "list", "table", "fence", "blockquote", "hr", "reference"],
  ...["newline", "escape", "entity", "backticks", "link", "image"],
]);
type Token = ReturnType<typeof parser.parse>[number];

const FOOTNOTE_MARK = / ?\[\^\w+\]/g;

// This goes first, or a footnote of one word would define a link.
parser.block.ruler.before(
  "reference",
  "footnote",
  (state, line, _, silent) => {
    const isFootnote = /^\s*\[\^\w+\]:/.test(state.getLines(line, line + 1, state.blkIndent, false));
    if (isFootnote && !silent) state.line = line + 1;
    return isFootnote;
  },
  { alt: ["paragraph"] },
);

// This goes before the table's rule, and ends a table too, or the line would be read as one more row.
parser.block.ruler.before(
  "table",
  "chart",
  (state, line, _, silent) => {
    const content = state.getLines(line, line + 1, state.blkIndent, false);
    if (!isChartLine(content)) return false;
    if (silent) return true;
    state.push("chart", "", 0).content = content;
    state.line = line + 1;
    return true;
  },
  { alt: ["paragraph", "blockquote"] },
);

/** A code block's language is published without a check, so only these names pass. */
const LANGUAGES = new Set(
  `bash c c# c++ clojure console cpp csharp css dart diff dockerfile elixir erlang go graphql haskell hcl html ini java javascript
  js json jsx julia kotlin latex lua makefile markdown matlab perl php powershell py python r ruby rust scala sh shell sql swift
  text toml ts tsx typescript xml yaml zig zsh`.split(/\s+/),
);

/** Gives the draft's sentence that `{{s4}}` stands for, if it may be used there. */
export type Reuse = (id: string) => Sentence | undefined;

interface Lifted {
  marks: Mark[];
  reuse: Reuse;
}

/** The words of an inline token, with its line breaks and the backticks round its code. */
function wordsIn({ children }: Token, { marks }: Lifted): string {
  const pieces = (children ?? []).map(({ type, content }) => {
    if (type === "code_inline") return `\`${putMarksBack(content, marks)}\``;
    if (type === "softbreak" || type === "hardbreak") return "\n";
    return type === "text" ? content.replace(/<br ?\/?>/gi, " ").replace(FOOTNOTE_MARK, "") : "";
  });
  return pieces.join("");
}

function cited(words: Emphasised, marks: readonly Mark[]): Sentence {
  const formulas = marks.flatMap(({ formula }) => formula ?? []);
  return {
    ...unnumbered("", [...new Set(marks.flatMap(({ notes }) => notes))]),
    ...(formulas.length > 0 && { formulas }),
    ...words,
  };
}

function readLine(words: string, { marks }: Lifted): { line: Emphasised; placed: PlacedMark[] } {
  const { line, placed } = locateMarks(readEmphasis(oneLine(words)), marks);
  const start = line.text.length - line.text.trimStart().length;
  return {
    line: sliceOf(line, start, line.text.length),
    placed: placed.map((mark) => ({ ...mark, at: mark.at - start })),
  };
}

/** A heading or a cell is one sentence, whatever it holds. */
function readAsOne(words: string, lifted: Lifted): Sentence {
  const { line, placed } = readLine(words, lifted);
  const reused = line.text === "" ? lifted.reuse(placed[0]?.reused ?? "") : undefined;
  return reused ?? cited(line, placed);
}

/** A mark belongs to the sentence that it stands in, or directly follows. */
function readProse(words: string, lifted: Lifted): Sentence[] {
  const { line, placed } = readLine(words, lifted);
  const spans = sentenceSpans(line);
  const placeOf = ({ at }: PlacedMark): number => spans.findLastIndex(({ start }) => start < at);
  const reusedAfter = (place: number): Sentence[] =>
    placed.flatMap((mark) => (mark.reused && placeOf(mark) === place ? (lifted.reuse(mark.reused) ?? []) : []));
  const opening = reusedAfter(-1);
  const sentences = spans.flatMap(({ start, end }, place) => {
    const own = placed.filter((mark) => Math.max(placeOf(mark), 0) === place);
    return [cited(sliceOf(line, start, end), own), ...reusedAfter(place)];
  });
  return [...opening, ...sentences];
}

function readCode({ content, info }: Token, { marks }: Lifted, depth: number): Block[] {
  const text = trimCode(putMarksBack(content, marks));
  const { line, placed } = locateMarks({ text: info }, marks);
  const language = line.text.trim().toLowerCase();
  if (!text) return [];
  return [{ kind: "code", depth, sentences: [cited({ text }, placed)], ...(LANGUAGES.has(language) && { language }) }];
}

function readChart({ content }: Token, lifted: Lifted, depth: number): Block[] {
  const { chart, title } = readChartLine(content);
  const sentence = readInline(title, lifted);
  return sentence.text ? [{ kind: "chart", depth, chart, sentences: [sentence] }] : [];
}

function readTokens(tokens: readonly Token[], lifted: Lifted): Block[] {
  const blocks: Block[] = [];
  const lists: ("item" | "step")[] = [];
  let cells: Sentence[] = [];
  /** The item that has begun, and has no words yet. */
  let item: Block | undefined;

  function addWords(words: string, { type, tag }: Token): void {
    if (type === "th_open" || type === "td_open") {
      cells.push(readAsOne(type === "td_open" ? words || EMPTY_CELL : words, lifted));
    } else if (type === "heading_open") {
      const sentence = readAsOne(words, lifted);
      const level = Math.max(Number(tag.slice(1)), 2);
      const place =
        tag === "h1" && blocks.length === 0 ? { kind: "title" as const } : { kind: "heading" as const, level };
      if (sentence.text) blocks.push({ ...place, sentences: [sentence] });
    } else if (item) {
      item.sentences = readProse(words, lifted);
    } else {
      // The lines of an address or a sign-off stay apart. One that goes on in lower case was only wrapped.
      for (const line of words.split(/\n(?!\p{Ll}| ?\ue000)/u))
        blocks.push({ kind: "paragraph", depth: lists.length, sentences: readProse(line, lifted) });
    }
    item = undefined;
  }

  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1] ?? token;
    switch (token.type) {
      case "bullet_list_open":
      case "ordered_list_open":
        lists.push(token.type === "bullet_list_open" ? "item" : "step");
        break;
      case "bullet_list_close":
      case "ordered_list_close":
        lists.pop();
        item = undefined;
        break;
      case "list_item_open": {
        // Code numbers the steps, since a model's own number could be a figure. A list may only start again.
        const restarts = before.type === "ordered_list_open" && token.info === "1";
        item = { kind: lists.at(-1) ?? "item", depth: lists.length - 1, sentences: [], ...(restarts && { number: 1 }) };
        blocks.push(item);
        break;
      }
      case "tr_close": {
        const isHeader = before.type === "th_close";
        blocks.push({ kind: "row", depth: lists.length, sentences: [rowOf(cells)], ...(isHeader && { opens: true }) });
        cells = [];
        break;
      }
      case "fence":
        blocks.push(...readCode(token, lifted, lists.length));
        item = undefined;
        break;
      case "chart":
        blocks.push(...readChart(token, lifted, lists.length));
        item = undefined;
        break;
      case "inline":
        addWords(wordsIn(token, lifted), before);
    }
  }
  return blocks;
}

const nothing: Reuse = () => undefined;

/** A model's Markdown as blocks. The string itself is never published. `wellFormed` then tidies and numbers them. */
export function blocksFromMarkdown(markdown: string, reuse = nothing): Block[] {
  const { text, marks } = liftMarks(markdown);
  return readTokens(parser.parse(text, {}), { marks, reuse });
}

function readInline(text: string, lifted: Lifted): Sentence {
  const words = parser.parseInline(text, {}).map((token) => wordsIn(token, lifted));
  return readAsOne(words.join(""), lifted);
}

/** For a place that holds one sentence, such as a heading or a cell. */
export function sentenceFromMarkdown(markdown: string, reuse = nothing): Sentence {
  const { text, marks } = liftMarks(markdown);
  return readInline(text, { marks, reuse });
}

/** Rows that go into a table which is already there, and so have no header. Undefined if the text is anything else. */
export function rowsFromMarkdown(markdown: string, reuse = nothing): Block[] | undefined {
  const { text, marks } = liftMarks(markdown);
  const lines = text.trim().split("\n");
  if (lines.some(isChartLine)) return undefined;
  if (lines.some((line) => !line.includes("|") || /^[\s|:]*---[\s|:-]*$/.test(line))) return undefined;
  return lines.map((line) => {
    const cells = line.replace(/^\s*\||(?<!\\)\|\s*$/g, "").split(/(?<!\\)\|/);
    const sentences = cells.map((cell) => readInline(cell.replaceAll("\\|", "|"), { marks, reuse }));
    return { kind: "row", sentences: [rowOf(sentences)] };
  });
}
