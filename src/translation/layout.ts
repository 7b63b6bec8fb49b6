import type { Article } from "../render/article.ts";
import type { Result } from "../result.ts";
import { baseOf } from "../text/tags.ts";
import type { Verdict } from "../verify/verdicts.ts";
import { filled, type Piece, plainOf, type Segment } from "./segments.ts";

/** What is published for a segment: its translation, or its own text where none passed. */
export interface Wording extends Verdict {
  text: string;
}

/** An original taken apart into segments, and the way to put their translations together again. */
export interface Layout {
  segments: Segment[];
  /** What has words, but is left as it is. */
  skipped: string[];
  /** `output` is given where the document has a form of its own. */
  assemble(wordingOf: (segment: Segment) => Wording): {
    article: Article;
    output?: Pick<Result, "final_output" | "sentences">;
  };
}

/** A run of segments in one wording each, with all that stood around them. */
export function piecesOf(
  segments: readonly Segment[],
  textOf: (segment: Segment) => string,
  language: string,
): Piece[] {
  const space = ["ja", "zh"].includes(baseOf(language)) ? "" : " ";
  return segments.flatMap((segment, at) => [
    at > 0 ? space : "",
    ...segment.before,
    ...filled(segment, textOf(segment)),
    ...segment.after,
  ]);
}

/** One sentence of an article from its segments, cell by cell if it is a row. It is as good as the worst of them. */
export function merged(
  cells: readonly Segment[][],
  wordingOf: (segment: Segment) => Wording,
  language: string,
): Wording & { original: string } {
  const joined = (textOf: (segment: Segment) => string, tag: string): string =>
    cells.map((cell) => plainOf(piecesOf(cell, textOf, tag)).replaceAll("|", cells.length > 1 ? "¦" : "|")).join(" | ");
  const wordings = cells.flat().map(wordingOf);
  const worst =
    wordings.find(({ verdict }) => verdict === "unchecked") ?? wordings.find(({ by }) => by !== "code") ?? KEPT;
  return {
    ...worst,
    text: joined((segment) => wordingOf(segment).text, language),
    original: joined(({ text }) => text, ""),
  };
}

export const KEPT: Verdict = { verdict: "supported", reason: "Kept as it is in the original.", by: "code" };
