import { asMarkdownLine } from "../../../src/document/given/splice.ts";
import type { DeskBlock, DeskSentence } from "../api.ts";

const WAIVER = " <!-- copydesk-ignore -->";

/** A failed sentence or cell, with what a judge reads it by. */
export interface Failure {
  sentence: DeskSentence;
  kind: DeskBlock["kind"];
  heading: string;
  /** The sentence before it, or before its table. */
  before: string;
  /** For a cell: the names of the columns, and the cells before it. A header has no names. */
  cell?: { columns: string[]; row: string[] } | undefined;
}

/** The failures that a new wording could mend. That leaves out code, and a row that was checked whole. */
export function failuresIn(blocks: readonly DeskBlock[]): Failure[] {
  const failures: Failure[] = [];
  let heading = "";
  let before = "";
  let columns: string[] = [];
  for (const { kind, opens, sentences } of blocks) {
    const texts = sentences.map(({ text }) => text);
    const isHeading = kind === "title" || kind === "heading";
    if (isHeading) [heading, before] = ["", ""];
    if (opens) columns = [];
    for (const [at, sentence] of sentences.entries()) {
      const cell = kind === "row" ? { columns: columns.slice(0, at + 1), row: texts.slice(0, at) } : undefined;
      const isAlone = sentences.filter(({ id }) => id === sentence.id).length === 1;
      if (sentence.failed && isAlone && kind !== "code") failures.push({ sentence, kind, heading, before, cell });
      if (isHeading) heading = sentence.text;
      else if (!cell && kind !== "code") before = sentence.text;
    }
    if (opens) columns = texts;
  }
  return failures;
}

/** The Markdown that goes before a failure's own words, and after them. */
function surroundings({ kind, heading, before, cell }: Failure): [string, string] {
  if (kind === "title" || kind === "heading") return ["## ", ""];
  const lead = `## ${asMarkdownLine(heading)}${WAIVER}\n\n${before && `${asMarkdownLine(before)}${WAIVER}\n\n`}`;
  if (!cell) return [kind === "item" || kind === "step" ? `${lead}- ` : lead, ""];
  const opening = (cells: string[]): string => cells.map((text) => `| ${asMarkdownLine(text)} `).join("");
  const names = [...cell.row, ""].map((_, at) => cell.columns[at] ?? "");
  const header = `${opening(names)}${WAIVER} |\n${"| --- ".repeat(names.length)}|\n`;
  return [`${lead}${header}${opening(cell.row)}| `, " |"];
}

/**
 * A short document of some failures, each in its context, so that fixing them costs nothing for the rest of their text.
 * `spans` say where each one's own words stand.
 */
export function excerptOf(failures: readonly Failure[]): { text: string; spans: { start: number; end: number }[] } {
  let text = "";
  const spans = failures.map((failure) => {
    const [opening, closing] = surroundings(failure);
    const start = text.length + opening.length;
    const words = asMarkdownLine(failure.sentence.text);
    text += `${opening}${words}${closing}\n\n`;
    return { start, end: start + words.length };
  });
  return { text, spans };
}
