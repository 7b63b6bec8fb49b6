import { isEmptyCell } from "../../document/draft.ts";
import type { CellState } from "../../table-result.ts";
import { type TypedValue, typedValue } from "../../text/typed-values.ts";
import { type Article, hasAnswers, isFailed, type PublishedSentence, type Setting } from "../article.ts";
import { layoutOf, legible, type Piece, type Section, type Span } from "../layout.ts";

export interface SheetCell {
  /** As the other formats show it, with any label that code puts beside it. */
  text: string;
  typed: TypedValue;
  state: CellState;
  /** What holds its verdict and evidence. A cell that only fills a gap has none. */
  sentence?: PublishedSentence;
}

/** A table as a workbook or a CSV file takes it. Each row is as long as the header. */
export interface SheetTable {
  /** The heading above it, or nothing. */
  title: string;
  header: string[];
  rows: SheetCell[][];
}

const asText = (text: string): TypedValue => ({ value: text, kind: "text" });

const BLANK: SheetCell = { text: "", typed: asText(""), state: "answered" };

const joinSpans = (spans: readonly Span[]): string => legible(spans.map(({ text }) => text).join(""));

/** A table's or a form's cell has its value already. A written text's is read from its words. */
function valueIn({ answer, literal }: PublishedSentence, text: string): TypedValue {
  if (!answer) return literal || isEmptyCell({ text }) ? asText(text) : typedValue(text);
  const { value, unit } = answer;
  if (typeof value === "number") return { value, unit, kind: "number" };
  return typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value) ? typedValue(value, "date") : asText(text);
}

function sheetCell({ sentence, own, after }: Piece): SheetCell {
  const text = joinSpans([...own, ...after]);
  const state = sentence.answer?.state ?? (isFailed(sentence) ? "failed" : "answered");
  // As a bare number, it would lose the label that warns of it.
  const isBare = after.length === 0 && state === "answered";
  return { text, typed: isBare ? valueIn(sentence, text) : asText(text), state, sentence };
}

function sheetTable(title: string, pieces: readonly Piece[][]): SheetTable {
  const width = pieces.reduce((most, row) => Math.max(most, row.length), 0);
  const [header = [], ...rows] = pieces.map((row) => [
    ...row.map(sheetCell),
    ...Array.from({ length: width - row.length }, () => BLANK),
  ]);
  return { title, header: header.map(({ text }) => text), rows };
}

const withNested = (section: Section): Section[] =>
  section.kind === "list" ? section.items.flatMap(({ inside }) => inside.flatMap(withNested)) : [section];

/** A form's questions differ in their columns. They make one table, with the columns of all. */
function joinTables(tables: readonly SheetTable[]): SheetTable {
  const keysOf = (header: readonly string[]): string[] =>
    header.map((name, at) => `${header.slice(0, at).filter((other) => other === name).length} ${name}`);
  const keys = [...new Set(tables.flatMap(({ header }) => keysOf(header)))];
  const rows = tables.flatMap((table) => {
    const own = keysOf(table.header);
    return table.rows.map((row) => keys.map((key) => row[own.indexOf(key)] ?? BLANK));
  });
  return { title: tables[0]?.title ?? "", header: keys.map((key) => key.replace(/^\d+ /, "")), rows };
}

export function sheetTables(article: Article, { language }: Setting = {}): SheetTable[] {
  const tables: SheetTable[] = [];
  let title = "";
  // A sheet has no place for marks.
  for (const section of layoutOf(article, { language, citations: "none" }).sections.flatMap(withNested)) {
    if (section.kind === "heading") title = section.pieces.map(({ own }) => joinSpans(own)).join(" ");
    if (section.kind === "table") tables.push(sheetTable(title, section.rows));
  }
  return hasAnswers(article) ? [joinTables(tables)] : tables;
}
