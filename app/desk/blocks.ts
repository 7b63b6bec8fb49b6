import { END } from "../../src/document/template/parts.ts";
import { opensTable } from "../../src/document/tree.ts";
import { type Article, isFailed, type PublishedSentence, type Setting } from "../../src/render/article.ts";
import { chartsAt } from "../../src/render/chart/from-table.ts";
import type { Piece, Section, Span } from "../../src/render/layout.ts";
import { layoutOf } from "../../src/render/layout.ts";
import { chartDrawerFor } from "../../src/render/page/charts.ts";
import { referenceText } from "../../src/render/references.ts";
import { plainWorking } from "../../src/render/working.ts";
import type { DeskBlock, DeskSentence, RunView } from "./api.ts";

const flattened = (sections: readonly Section[]): Section[] =>
  sections.flatMap((each) =>
    each.kind === "list" ? [each, ...flattened(each.items.flatMap(({ inside }) => inside))] : each,
  );

function piecesIn(section: Section): Piece[] {
  if (section.kind === "list") return section.items.flatMap(({ pieces }) => pieces);
  if (section.kind === "code") return section.caption ? [section.caption] : [];
  return section.kind === "table" ? section.rows.flat() : section.pieces;
}

const textOf = (spans: readonly Span[] = []): string => spans.map(({ text }) => text).join("");

/**
 * An article for the editor, with the labels and reference numbers that the other outputs give it. `drafted` are the
 * texts that a writer or a person put there, where code may have added others.
 */
export async function blocksOf(
  article: Article,
  { language, writtenIn }: Setting,
  drafted?: ReadonlySet<string>,
): Promise<Pick<RunView, "blocks" | "references" | "legend">> {
  const draw = await chartDrawerFor(article);
  const { sections, references } = layoutOf(article, { language, writtenIn });
  const all = flattened(sections);
  const pieces = new Map(all.flatMap(piecesIn).map((piece) => [piece.sentence, piece]));
  const tables = all.filter((section) => section.kind === "table");
  const ids = new Map<PublishedSentence, string>();

  function shown(sentence: PublishedSentence, piece = pieces.get(sentence)): DeskSentence {
    const { text, emphasis, verdict, reason, evidence, calculation, edited, by, finding } = sentence;
    // The documents of one check number their sentences apart, and what code adds has no number.
    ids.set(sentence, ids.get(sentence) ?? ((!finding && sentence.id) || `n${ids.size}`));
    const failed = isFailed(sentence);
    return {
      id: ids.get(sentence) ?? "",
      text,
      emphasis,
      verdict,
      reason,
      evidence,
      calculation,
      edited,
      by,
      failed,
      // A failure has its badge here, and needs no label too.
      before: failed && !finding ? "" : textOf(piece?.before),
      after: failed ? "" : textOf(piece?.after),
      citation: piece?.citation ?? null,
    };
  }

  let table = -1;
  let row = 0;
  const blocks = article.map((block, at): DeskBlock => {
    const { kind, level, depth, number, label, chart, sentences } = block;
    const place = { kind, level, depth, number, label };
    if (chart) {
      const pictures = chartsAt(article, at, sentences[0]?.text ?? "", language || writtenIn).map(draw);
      return { ...place, chart, pictures, sentences: sentences.map((sentence) => shown(sentence)) };
    }
    if (kind !== "row") {
      const isByCode = drafted !== undefined && sentences.every(({ id, text }) => !id && !drafted.has(text));
      // A template's open field is there to be typed over.
      const fixed = isByCode && (block.place === undefined || block.place.part === END);
      return { ...place, fixed, sentences: sentences.map((sentence) => shown(sentence)) };
    }
    [table, row] = opensTable(article, at) ? [table + 1, 0] : [table, row + 1];
    // A row that was checked whole is the sentence of each of its cells.
    const cells = (tables[table]?.rows[row] ?? []).map((piece) => ({
      ...shown(piece.sentence, piece),
      ...(!sentences[0]?.cells && { text: textOf(piece.own), emphasis: undefined }),
    }));
    return {
      ...place,
      ...(row === 0 && { opens: true }),
      row: sentences[0]?.id,
      figures: tables[table]?.figures,
      sentences: cells,
    };
  });
  return {
    blocks,
    references: references.list.map(
      (each) => `${referenceText(each)}${each.working ? `. ${plainWorking(each.working)}` : ""}`,
    ),
    legend: [...pieces.values()]
      .filter(({ sentence }) => !ids.has(sentence))
      .map(({ before }) => textOf(before))
      .filter(Boolean),
  };
}
