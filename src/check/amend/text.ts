import type { GivenText, ParsedText } from "../../document/given/given-text.ts";
import { endOf, startOf } from "../../document/given/located.ts";
import { applySplices, asMarkdown, asMarkdownLine, type Splice, splicesFor } from "../../document/given/splice.ts";
import type { Statement } from "../../document/given/statements.ts";
import type { Addition } from "../../office/word/tracked/tracker.ts";
import { LIST_MARKER } from "../../sources/readers/plain.ts";
import type { Amendment } from "./plan.ts";

type TextFile = Extract<GivenText, { text: string }>;
type Statements = ReadonlySet<Statement | undefined>;
type Range = Omit<Splice, "text">;

/** Emphasis and a link's brackets, which go with the sentence that they are around. */
const OPENING_MARKUP = /(?:[*_[])*$/;
const CLOSING_MARKUP = /^(?:[*_]|\]\([^)\n]*\)|\]\[[^\]\n]*\]|\[\^[^\]\n]+\]| ?\[\d+(?:[,;] ?\d+)*\])*/;
const UNDERLINE = /^\r?\n([-=~])\1+[ \t]*(?=\r?\n|$)/;
const HEADING_MARKER = /^#{1,6} +/;
const NEARBY = 400;

/** The marks in some Markdown of emphasis that began before it, or that `opens` in it and runs on. */
function unmatchedMarks(markdown: string): { text: string; opens: boolean } {
  const open: RegExpExecArray[] = [];
  for (const mark of markdown.matchAll(/(?<![\\\s])[*]+(?=\W|$)|(?<!\\)[*]+(?=\S)|(?<!\\)(?:\b_+|_+\b)/g)) {
    if (open.at(-1)?.[0] === mark[0]) open.pop();
    else open.push(mark);
  }
  const opens = open.some(({ index }) => markdown.charAt(index - 1).trim() === "");
  return { text: open.map(([mark]) => mark).join(""), opens };
}

/** Writes amendments into a Markdown or text file, as the smallest changes to its characters. */
class TextAmender {
  readonly #file: string;
  readonly #isMarkdown: boolean;
  readonly #lineBreak: string;
  readonly #deleted: Statements;
  /** Those that are to start a paragraph, and those in whose row an empty cell is filled. */
  readonly #broken: Statements;
  readonly #filled: Statements;

  constructor(
    { text, format }: TextFile,
    private readonly parsed: ParsedText,
    private readonly amendments: readonly Amendment[],
  ) {
    const statementsWhere = (test: (amendment: Amendment) => boolean): Statements =>
      new Set(amendments.filter(test).map(({ at }) => parsed.statements[at]));
    this.#deleted = statementsWhere(({ wording }) => wording === "");
    this.#broken = statementsWhere(({ addition }) => addition?.as === "break");
    this.#filled = statementsWhere(({ addition }) => addition?.as === "cell");
    this.#file = text;
    this.#isMarkdown = format === "markdown";
    this.#lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  }

  splices(): Splice[] {
    const { statements } = this.parsed;
    const goesWhole = (statement: Statement): boolean =>
      this.#siblings(statement).every((each) => this.#deleted.has(each) && !this.#filled.has(each));
    return this.amendments.flatMap(({ at, wording, addition }) => {
      const statement = statements[at];
      if (!statement) return [];
      if (addition) return this.#addition(statement, addition);
      if (wording === undefined) return [];
      if (wording) return this.#rewording(statement, wording);
      return (goesWhole(statement) && this.#withoutLines(statement)) || this.#withoutSentence(statement);
    });
  }

  #escaped = (text: string): string => (this.#isMarkdown ? asMarkdown(text) : text);

  #siblings({ position: [unit] }: Statement): Statement[] {
    return this.parsed.statements.filter(({ position }) => position[0] === unit);
  }

  #rewording(statement: Statement, wording: string): Splice[] {
    if (statement.kind === "code") return splicesFor(statement, wording, (text) => text);
    const splices = splicesFor(statement, wording, this.#escaped);
    return this.#isMarkdown ? [...splices, ...this.#emptiedMarkup(statement, splices)] : splices;
  }

  /** Emphasis or a link whose words are all gone would be left as bare signs. */
  #emptiedMarkup(statement: Statement, splices: readonly Splice[]): Splice[] {
    const { start, end } = this.#withMarkup(statement);
    const marked = this.#file.slice(start, end).matchAll(/(\*{1,3}|_{1,3})([^*_]+)\1|(\[)([^\]]+)\]\([^)]*\)/g);
    return [...marked].flatMap(({ 0: whole, 1: mark, 2: words, 3: bracket, 4: linked, index }) => {
      const from = start + index + (mark ?? bracket ?? "").length;
      const { length } = words ?? linked ?? "";
      const inside = splices.filter((each) => each.start >= from && each.end <= from + length);
      const isEmptied = inside.length === length && inside.every(({ text }) => !text);
      return isEmptied ? { start: start + index, end: start + index + whole.length, text: "" } : [];
    });
  }

  #withMarkup(statement: Statement): Range {
    const start = startOf(statement);
    const end = endOf(statement);
    const opening = OPENING_MARKUP.exec(this.#file.slice(Math.max(0, start - NEARBY), start))?.[0] ?? "";
    const closing = CLOSING_MARKUP.exec(this.#file.slice(end, end + NEARBY))?.[0] ?? "";
    return { start: this.#isMarkdown ? start - opening.length : start, end: end + closing.length };
  }

  /** The lines of a statement's block, without the last line break. */
  #lines({ position: [index] }: Statement): Range {
    const unit = this.parsed.units[index] ?? { text: "", offsets: [], kind: "" };
    const start = Math.max(this.#file.lastIndexOf("\n", startOf(unit)) + 1, Number(this.#file.startsWith("\ufeff")));
    const end = endOf(unit) + this.#file.slice(endOf(unit)).search(/\r?\n|$/);
    const underline = unit.kind === "heading" ? UNDERLINE.exec(this.#file.slice(end, end + NEARBY))?.[0] : "";
    return { start, end: end + (underline?.length ?? 0) };
  }

  /** Undefined where the lines hold more than was shown, such as a picture. */
  #withoutLines(statement: Statement): Splice | undefined {
    const { start, end } = this.#lines(statement);
    if (this.#isMarkdown && /!\[|<|~~/.test(this.#file.slice(start, end))) return undefined;
    const followsBlankLine = /(?:^\ufeff?|\n[ \t]*\r?\n)$/.test(this.#file.slice(Math.max(0, start - NEARBY), start));
    const gap = followsBlankLine ? /^(?:[ \t]*\r?\n)*/ : /^(?:\r?\n)?/;
    return { start, end: end + (gap.exec(this.#file.slice(end))?.[0].length ?? 0), text: "" };
  }

  /** Deleted sentences that follow each other go as one, with the space before them or else the space after. */
  #withoutSentence(statement: Statement): Splice | [] {
    const siblings = statement.cell ? [statement] : this.#siblings(statement);
    const at = siblings.indexOf(statement);
    const previous = siblings[at - 1];
    if (previous && this.#deleted.has(previous)) return [];
    const next = siblings.findIndex((each, index) => index > at && !this.#deleted.has(each));
    const { start } = this.#withMarkup(statement);
    const { end } = this.#withMarkup(siblings.at(next < 0 ? -1 : next - 1) ?? statement);
    const { text, opens } = this.#isMarkdown
      ? unmatchedMarks(this.#file.slice(start, end))
      : { text: "", opens: false };
    if (statement.cell) return { start, end, text };
    const following = siblings[next];
    if (following && this.#broken.has(following)) {
      const gap = this.#gapBefore(following);
      const around = { start: this.#file.slice(0, start).trimEnd().length, end: this.#withMarkup(following).start };
      return { ...around, text: opens ? gap + text : text + gap };
    }
    if (previous && !opens) return { start: this.#file.slice(0, start).trimEnd().length, end, text };
    const space = /^[ \t]*(?:\r?\n[ \t]*(?=\S))?/.exec(this.#file.slice(end))?.[0] ?? "";
    return { start, end: end + (next < 0 ? 0 : space.length), text };
  }

  #gapBefore(statement: Statement): string {
    return this.#lineBreak.repeat(statement.kind === "item" ? 1 : 2) + this.#marker(statement);
  }

  /** After a deleted sentence, the break goes in with that deletion. */
  #break(statement: Statement): Splice | [] {
    const siblings = this.#siblings(statement);
    if (this.#deleted.has(siblings[siblings.indexOf(statement) - 1])) return [];
    const { start } = this.#withMarkup(statement);
    return { start: this.#file.slice(0, start).trimEnd().length, end: start, text: this.#gapBefore(statement) };
  }

  #addition(statement: Statement, addition: Addition): Splice | [] {
    if (addition.as === "block") return this.#block(statement, addition);
    if (addition.as === "break") return this.#break(statement);
    if (addition.as === "cell") return this.#cell(statement, addition);
    if (addition.as === "row") return this.#row(statement, addition.cells);
    const { end } = this.#withMarkup(statement);
    return { start: end, end, text: ` ${this.#escaped(addition.text)}` };
  }

  /** A Markdown table's header has a rule under it. */
  #endOfRow(statement: Statement): number {
    const { end } = this.#lines(statement);
    const rule = /^\r?\n[ \t|:]*-[ \t|:-]*(?=\r?\n|$)/.exec(this.#file.slice(end, end + NEARBY))?.[0] ?? "";
    return this.#isMarkdown && statement.cell ? end + rule.length : end;
  }

  #row(above: Statement, cells: readonly string[]): Splice {
    const end = this.#endOfRow(above);
    const row = this.#isMarkdown ? `| ${cells.map(this.#escaped).join(" | ")} |` : cells.join("\t");
    return { start: end, end, text: `${this.#lineBreak}${row}` };
  }

  #cell(inRow: Statement, { column, text }: { column: number; text: string }): Splice {
    const { start, end } = this.#lines(inRow);
    const line = this.#file.slice(start, end);
    const borders = Array.from(line.matchAll(this.#isMarkdown ? /(?<!\\)\|/g : /\t/g), ({ index }) => index);
    const edges = [...(this.#isMarkdown && /^\s*\|/.test(line) ? [] : [-1]), ...borders, line.length];
    return {
      start: start + (edges[column] ?? line.length) + 1,
      end: start + (edges[column + 1] ?? line.length),
      text: this.#isMarkdown ? ` ${asMarkdown(text)} ` : text,
    };
  }

  /** The bullet, number or hashes of a block, for another of its kind. A number counts on. */
  #marker(model: Statement | undefined): string {
    if (model?.kind !== "item" && model?.kind !== "heading") return "";
    const { start, end } = this.#lines(model);
    const line = this.#file.slice(start, end);
    if (model.kind === "heading") {
      const level = this.parsed.units[model.position[0]]?.level ?? 2;
      return HEADING_MARKER.exec(line)?.[0] ?? (this.#isMarkdown ? `${"#".repeat(level)} ` : "");
    }
    if (this.parsed.units[model.position[0]]?.label) return "";
    const marker = (LIST_MARKER.exec(line) ?? /^\s*[o§]\t/.exec(line))?.[0] ?? "";
    return marker.replace(/\d+/, (number) => String(Number(number) + 1));
  }

  #block(anchor: Statement, { text, like, side }: Extract<Addition, { as: "block" }>): Splice {
    const model = like === undefined ? undefined : this.parsed.statements[like];
    const words = this.#isMarkdown ? asMarkdownLine(text) : text;
    const line = `${this.#marker(model)}${words}`;
    const { start } = this.#lines(anchor);
    const end = this.#endOfRow(anchor);
    const isFollowedClosely = /^\r?\n[ \t]*\S/.test(this.#file.slice(end, end + NEARBY));
    const isInList = model?.kind === "item" && anchor.kind === "item";
    const isTight = isInList || (!this.#isMarkdown && isFollowedClosely);
    const gap = this.#lineBreak.repeat(isTight ? 1 : 2);
    if (side === "before") return { start, end: start, text: `${line}${gap}` };
    return { start: end, end, text: `${gap}${line}${isFollowedClosely && !isTight ? this.#lineBreak : ""}` };
  }
}

export function amendedText(original: TextFile, parsed: ParsedText, amendments: readonly Amendment[]): GivenText {
  return { ...original, text: applySplices(original.text, new TextAmender(original, parsed, amendments).splices()) };
}
