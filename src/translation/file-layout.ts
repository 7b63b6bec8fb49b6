import { isProse } from "../document/draft.ts";
import { applySplices, type Splice } from "../document/given/splice.ts";
import type { Article, PublishedSentence } from "../render/article.ts";
import type { CheckedSentence } from "../result.ts";
import { labelsFor } from "../text/labels.ts";
import { KEPT, type Layout, merged, piecesOf, type Wording } from "./layout.ts";
import { type Piece, plainOf, type Segment, segmentsOf } from "./segments.ts";
import { asMarkdown, blocksOfMarkdown, blocksOfText, type FileBlock } from "./stretches.ts";

const textOf = ({ stretches }: FileBlock): string => stretches.map(({ pieces }) => plainOf(pieces)).join(" | ");

/** A Markdown or text file. Only the words change: all other bytes stay where they are. */
export function fileLayout(
  { name, format, text: file }: { name: string; format: "markdown" | "text"; text: string },
  language: string,
): Layout {
  const written = (pieces: Piece[], inCell = false): string =>
    format === "markdown" ? asMarkdown(pieces, inCell) : plainOf(pieces);
  const blocks = (format === "markdown" ? blocksOfMarkdown : blocksOfText)(file).map((block) => ({
    ...block,
    cells: block.stretches.map(({ pieces }) =>
      block.treatment === "translated" ? segmentsOf(pieces, (inside) => written(inside, block.kind === "row")) : [],
    ),
  }));
  type Block = (typeof blocks)[number];

  function sentencesOf(block: Block, wordingOf: (segment: Segment) => Wording): (Wording & { original?: string })[] {
    const { kind, treatment, cells, stretches } = block;
    if (treatment === "references") return [{ ...KEPT, text: labelsFor(language).sources }];
    if (treatment === "kept")
      return [{ ...KEPT, text: kind === "code" ? stretches.flatMap(({ pieces }) => pieces).join("") : textOf(block) }];
    if (treatment === "skipped")
      return [
        {
          text: textOf(block),
          original: textOf(block),
          verdict: "unchecked",
          reason: "HTML is not translated.",
          by: "rules",
        },
      ];
    return (isProse(block) ? cells.flat().map((segment) => [[segment]]) : [cells]).map((each) =>
      merged(each, wordingOf, language),
    );
  }

  return {
    segments: blocks.flatMap(({ cells }) => cells.flat()),
    skipped: blocks.filter(({ treatment }) => treatment === "skipped").map(textOf),
    assemble(wordingOf) {
      const article: Article = [];
      const sentences: CheckedSentence[] = [];
      const splices: Splice[] = [];
      /** Where each sentence's block stands in the translated file. */
      const places: { start: number; end: number }[] = [];
      let line = 1;
      let counted = 0;
      let shift = 0;
      for (const block of blocks) {
        const start = block.stretches[0]?.start ?? counted;
        [line, counted] = [line + file.slice(counted, start).split("\n").length - 1, start];
        const own = sentencesOf(block, wordingOf);
        const published = own.map(
          (each): PublishedSentence => ({
            ...each,
            evidence: [],
            quoted: block.kind === "quotation",
            caveat: null,
            passages: [],
          }),
        );
        const { kind, level, depth, opens, number } = block;
        article.push({ kind, level, depth, opens, number, sentences: published });
        for (const { text, verdict, reason, original = text } of own)
          sentences.push({
            id: `s${sentences.length + 1}`,
            text,
            verdict,
            reason,
            evidence: [{ source: name, location: `line ${line}`, quote: original }],
          });

        const place = { start: start + shift, end: 0 };
        const spliced = splices.length;
        for (const [at, stretch] of block.stretches.entries()) {
          const segments = block.cells[at] ?? [];
          if (block.treatment === "references") splices.push({ ...stretch, text: labelsFor(language).sources });
          if (segments.every((segment) => wordingOf(segment).text === segment.text)) continue;
          const pieces = piecesOf(segments, (segment) => wordingOf(segment).text, language);
          splices.push({ ...stretch, text: written(pieces, block.kind === "row") });
        }
        for (const { start, end, text } of splices.slice(spliced)) shift += text.length - (end - start);
        place.end = (block.stretches.at(-1)?.end ?? start) + shift;
        places.push(...own.map(() => place));
      }
      const text = applySplices(file, splices);
      // A sentence with markup inside it doesn't stand there letter for letter, and gets no offsets.
      const located = sentences.map((sentence, at) => {
        const place = places[at] ?? { start: 0, end: 0 };
        const found = text.slice(place.start, place.end).indexOf(sentence.text);
        if (found < 0) return sentence;
        const start = place.start + found;
        place.start = start + sentence.text.length;
        return { ...sentence, start, end: place.start };
      });
      return { article, output: { final_output: text, sentences: located } };
    },
  };
}
