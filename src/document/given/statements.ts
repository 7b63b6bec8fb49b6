import { unitIn } from "../../sources/readers/tables/units.ts";
import { splitSentences } from "../../text/sentences.ts";
import { chartTitleSpans, isChartTitle } from "./charts.ts";
import { type Located, sliced, without } from "./located.ts";
import { LOCATOR } from "./shapes.ts";
import { numberedReferences } from "./skipping.ts";
import type { Mark, Unit } from "./units.ts";

/** What a sentence points to as its source. A `firm` citation must be among the sources; a mere link needn't. */
export interface Citation {
  target: string;
  firm: boolean;
}

/** One sentence or table cell of a document that is being checked. */
export interface Statement extends Located {
  kind: Unit["kind"];
  /** The index of its unit, and in a row that of its column. */
  position: [unit: number, column: number];
  heading: string;
  /** The sentence before it under the same heading. For a cell, that before its table. */
  before: string;
  /** What a cell is read with: its column's name, and the cells before it in its row. */
  cell?: { column: string; row: string[] };
  /** A cell that names a column or a row that has other cells with words. */
  names?: "column" | "row" | undefined;
  /** Its words as they can be read alone. A cell's have its row and column: "Site: North; Output: 12 MWh". */
  phrase: string;
  citations: Citation[];
  waived: boolean;
}

const NUMBER_MARK = /\s*(?<![\p{L}\p{N}_`])\[(\d{1,3}(?:\s*[,;]\s*\d{1,3})*)\]|(?<=[\p{L}%])\[(\d{1,3})\](?=[.,;]|$)/gu;
const FILE_MARK =
  /\s*[([](?:(?:[Ss]ources?:|[Ss]ee) ([^()[\]]+\.[a-z]{2,5}\b[^()[\]]*)|([\w./-]+\.(?:md|txt|pdf|docx|html?|csv|xlsx|pptx|epub|json)(?:, [^()[\]]*)?))[)\]]|\s*\([Ss]ources?: ([^()]+)\)/g;
const MARKS = new RegExp(
  `${NUMBER_MARK.source}|${FILE_MARK.source.replaceAll("\\w./-", "\\w.\\/\\-")}|(?<=\\S)†`,
  "gu",
);
const WAIVER = /^\s*copydesk[-: ]\s*ignore([- ]section)?\b/i;

/** The citations in a unit, each with the position in its text that it follows. */
function citationsIn(unit: Unit, references: Map<number, string>): (Citation & { at: number })[] {
  const position = ({ offset }: Mark): number => unit.offsets.findLastIndex((each) => each >= 0 && each <= offset);
  const typed = [...unit.text.matchAll(MARKS)].flatMap(
    ({ 0: mark, 1: list, 2: one, 3: file, 4: bare, 5: name, index: at }) => {
      if (mark === "†") return [];
      const numbers = (list ?? one)?.split(/[,;]/).flatMap((number) => references.get(Number(number)) ?? []);
      return (numbers ?? [file ?? bare ?? name ?? ""]).map((target) => ({
        target,
        firm: bare === undefined,
        at: at - 1,
      }));
    },
  );
  const marked = unit.marks
    .filter(({ kind }) => kind !== "comment")
    .map((mark) => ({
      target: mark.value.replace(/^\[\^[^\]]+\]:\s*/, ""),
      firm: mark.kind === "footnote" && LOCATOR.test(mark.value),
      at: position(mark),
    }));
  return [...typed, ...marked];
}

/** A sentence or cell without its citation marks. `owns` tells the positions in its unit whose marks are its own. */
interface Piece extends Located {
  owns(position: number): boolean;
}

function piecesOf(unit: Unit, split: (text: string) => { start: number; end: number }[]): Piece[] {
  // Positions in the unit stand in for offsets here, so that marks can be matched to sentences in any kind of file.
  const whole = { text: unit.text, offsets: [...unit.offsets.keys()] };
  const bare = (words: Located): Located => {
    const plain = unit.kind === "code" ? words : without(words, MARKS);
    return sliced(plain, 0, plain.text.trimEnd().length);
  };
  const prose = bare(whole);
  const isOnePiece = unit.kind !== "paragraph" && unit.kind !== "item";
  const pieces =
    unit.cells?.map(({ start, end }) => bare(sliced(whole, start, end))) ??
    (isOnePiece ? [prose] : split(prose.text).map(({ start, end }) => sliced(prose, start, end)));
  const startAt = (at: number): number => unit.cells?.[at]?.start ?? pieces[at]?.offsets[0] ?? Infinity;
  return pieces.map(({ text, offsets }, at) => ({
    text,
    offsets: offsets.map((position) => unit.offsets[position] ?? -1),
    owns: (position) => (at === 0 || position >= startAt(at)) && position < startAt(at + 1),
  }));
}

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

type InItsTable = Pick<Statement, "cell" | "names" | "phrase">;

function inItsTable(cells: readonly string[], at: number, columns: readonly string[], isHeader: boolean): InItsTable {
  const text = cells[at] ?? "";
  if (isHeader) return { cell: { column: "", row: [] }, phrase: text };
  const field = (column: number): string => [columns[column], cells[column]].filter(Boolean).join(": ");
  const namesItsRow = at === 0 && cells.slice(1).some(hasWords);
  return {
    cell: { column: columns[at] ?? "", row: cells.slice(0, at) },
    names: namesItsRow ? "row" : undefined,
    phrase: at > 0 && cells[0] ? `${field(0)}${columns[at] ? "; " : ": "}${field(at)}` : field(at),
  };
}

/** Makes the function that says of each unit in turn whether a comment waives the whole of it, or its first sentence. */
function waiverReader(): (unit: Unit) => "section" | "first" | undefined {
  let level = 0;
  let waivesNext = false;
  /** The level of the waived section. `next` waives the one that the next unit opens or stands in. */
  let waivedLevel: number | "next" | undefined;
  return (unit) => {
    const waivers = unit.marks.flatMap(({ kind, value }) => (kind === "comment" && [WAIVER.exec(value)]) || []);
    if (unit.kind === "heading") {
      level = unit.level ?? 1;
      if (typeof waivedLevel === "number" && level <= waivedLevel) waivedLevel = undefined;
    }
    if (waivers.some((waiver) => waiver?.[1])) waivedLevel ??= "next";
    if (!unit.text.trim()) {
      waivesNext ||= waivers.some((waiver) => waiver && !waiver[1]);
      return undefined;
    }
    if (waivedLevel === "next") waivedLevel = level || 9;
    const first = waivesNext ? "first" : undefined;
    waivesNext &&= unit.skip !== undefined;
    return waivedLevel === undefined ? first : "section";
  };
}

/** The positions in a unit that a comment of waiver follows. */
const waivedIn = ({ marks, offsets }: Unit): number[] =>
  marks
    .filter(({ kind, value }) => kind === "comment" && WAIVER.test(value) && !WAIVER.exec(value)?.[1])
    .map(({ offset }) => offsets.findLastIndex((each) => each >= 0 && each < offset));

/** The sentences and cells of the units that are not skipped. */
export function statementsOf(units: readonly Unit[]): Statement[] {
  const references = numberedReferences(units);
  const waiverOf = waiverReader();
  const statements: Statement[] = [];
  let heading = "";
  let before = "";
  let columns: string[] = [];
  let headers: Statement[] = [];

  for (const [index, unit] of units.entries()) {
    const { kind } = unit;
    const waiver = waiverOf(unit);
    if (unit.skip) continue;
    if (kind === "heading") [heading, before] = ["", ""];
    const titlesAChart = isChartTitle(units, index);
    const pieces = piecesOf(unit, titlesAChart ? chartTitleSpans : splitSentences);
    const texts = pieces.map(({ text }) => text);
    const isHeader = unit.opens === "header";
    if (unit.opens) {
      const scale = unitIn(before);
      headers = [];
      columns = isHeader ? texts.map((name, at) => (scale && at > 0 ? `${name} (${scale})` : name)) : [];
    }
    const citations = kind === "code" ? [] : citationsIn(unit, references);
    const waivedAt = waivedIn(unit);
    for (const [at, { text, offsets, owns }] of pieces.entries()) {
      if (!hasWords(text)) continue;
      // A waiver anywhere in a row is for the whole row.
      const isWaived = unit.cells ? waivedAt.length > 0 : waivedAt.some(owns);
      const statement: Statement = {
        text,
        offsets,
        kind: titlesAChart ? "heading" : kind,
        position: [index, at],
        heading,
        before,
        ...(unit.cells ? inItsTable(texts, at, columns, isHeader) : { phrase: text }),
        citations: citations.filter((citation) => owns(citation.at)).map(({ target, firm }) => ({ target, firm })),
        waived: waiver === "section" || (waiver === "first" && at === 0) || isWaived,
      };
      statements.push(statement);
      // A header only names its column once a cell is read with it. Until then it stands by itself.
      const header = unit.cells && headers[at];
      if (isHeader) headers[at] = statement;
      else if (header) header.names = "column";
      if (kind === "heading") heading = text;
      else if (kind !== "code" && !unit.cells) before = text;
    }
  }
  return statements;
}
