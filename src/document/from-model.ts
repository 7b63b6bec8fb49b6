import { z } from "zod";
import { oneLine, printable } from "../text/lines.ts";
import { splitSentences } from "../text/sentences.ts";
import { countWords } from "../text/words.ts";
import type { Block, Sentence } from "./draft.ts";
import { BlockKind, cellsOf, isProse, rowOf, unnumbered } from "./draft.ts";
import { readEmphasis, sliceOf, withMarks } from "./emphasis.ts";
import { opensTable } from "./tree.ts";

export const WrittenSentence = z.object({
  text: z.string().describe("One sentence, with no citation mark and no Markdown but `code`, **bold** and *italics*."),
  notes: z.array(z.string()).describe("The ids of the source sentences that it rests on."),
  formulas: z
    .array(z.string())
    .catch([])
    .describe("One for each figure or date in it that is worked out. Mostly empty."),
});
export type WrittenSentence = Pick<Sentence, "text" | "notes" | "formulas"> & {
  /** A person typed it, so nothing in it is a citation. */
  typed?: boolean;
};

export const WrittenKind = z
  .enum([...BlockKind.exclude(["title", "quotation"]).options, "header"])
  .describe(
    "item: one bullet. step: one entry of a list that code numbers. header: a table's first row. row: each other.",
  );
type WrittenKind = z.infer<typeof WrittenKind>;

export const WrittenDepth = z
  .number()
  .int()
  .catch(0)
  .describe("0, or 1 for a subheading and for what stands inside the item or step before it. And so on.");

export const WrittenBlock = z.object({
  kind: WrittenKind,
  depth: WrittenDepth,
  language: z.string().nullable().describe("For code, its language."),
  sentences: z
    .array(WrittenSentence)
    .describe("For a heading or code, one entry. For a header or row, one for each cell."),
});
export type WrittenBlock = Omit<z.infer<typeof WrittenBlock>, "sentences"> & { sentences: WrittenSentence[] };

/** A code block's language is published without a check, so only these names pass. */
const LANGUAGES = new Set(
  `bash c c# c++ clojure console cpp csharp css dart diff dockerfile elixir erlang go graphql haskell hcl html ini java javascript
  js json jsx julia kotlin latex lua makefile markdown matlab perl php powershell py python r ruby rust scala sh shell sql swift
  text toml ts tsx typescript xml yaml zig zsh`.split(/\s+/),
);

const NOTE_MARK = /\s*[[(]\s*p\d+s\d+(?:\s*[,;]\s*p\d+s\d+)*\s*[\])]/g;

/** What a model calls a sentence may be several, and each needs its own verdict. Ids in the text or a formula count as cited. */
export function sentencesFrom(
  kind: BlockKind,
  { text, notes, formulas = [], typed: isTyped }: WrittenSentence,
): Sentence[] {
  if (kind === "code") return text.trim() ? [unnumbered(printable(text).replace(/^\n+|\s+$/g, ""), notes)] : [];
  const typed = [...((!isTyped && text.match(NOTE_MARK)) || []), ...formulas].flatMap(
    (mark) => mark.match(/p[1-9]\d*s\d+/g) ?? [],
  );
  const line = readEmphasis(oneLine(isTyped ? text : text.replace(NOTE_MARK, "")));
  const spans = isProse({ kind }) ? splitSentences(line.text) : [{ start: 0, end: line.text.length }];
  // A bold lead-in, such as "**Costs.**", stays with the sentence that it leads to.
  const [first, second] = spans;
  const isLeadIn =
    first &&
    line.emphasis?.[0]?.end === first.end &&
    line.emphasis[0].start === 0 &&
    countWords(line.text.slice(0, first.end)) <= 3;
  return (isLeadIn && second ? [{ start: 0, end: second.end }, ...spans.slice(2)] : spans)
    .filter(({ start, end }) => start < end)
    .map(({ start, end }) => ({
      ...unnumbered("", [...new Set([...notes, ...typed])]),
      ...(formulas.length > 0 && { formulas }),
      ...sliceOf(line, start, end),
    }));
}

/** For a place that holds one sentence, such as a heading or a cell. */
export const asOne = (kind: BlockKind, written: readonly WrittenSentence[]): Sentence[] =>
  sentencesFrom(kind, {
    text: written.map(({ text }) => text).join(kind === "code" ? "\n" : " "),
    notes: [...new Set(written.flatMap(({ notes }) => notes))],
    formulas: written.flatMap(({ formulas = [] }) => formulas),
    typed: written.every(({ typed }) => typed),
  });

/** A model may also give a row as one text with bars in it, and a whole table as one block of such texts. */
function rowsFrom(written: readonly WrittenSentence[]): Sentence[] {
  const hasBars = written.every(({ text }) => text.replace(/`[^`]*`/g, "").includes("|"));
  const rows = hasBars ? written.map((row) => cellsOf(row.text).map((text) => ({ ...row, text }))) : [written];
  return rows.map((cells) => rowOf(cells.map((cell) => asOne("row", [cell])[0] ?? unnumbered(""))));
}

/** The sentences that a model's entries make in a block of some kind. A row's may be several rows. */
export function contentFrom(kind: BlockKind, written: readonly WrittenSentence[]): Sentence[] {
  if (kind === "row") return rowsFrom(written);
  return isProse({ kind }) ? written.flatMap((each) => sentencesFrom(kind, each)) : asOne(kind, written);
}

/** Where a model's block stands. */
export function placeFrom(written: WrittenKind, depth = 0): Omit<Block, "sentences"> {
  if (written === "heading") return { kind: written, ...(depth > 0 && { level: 2 + depth }) };
  const kind = written === "header" ? "row" : written;
  return { kind, ...(depth > 0 && { depth }), ...(written === "header" && { opens: true }) };
}

export function blocksFrom(written: WrittenBlock): Block[] {
  const { opens, ...place } = placeFrom(written.kind, written.depth);
  const sentences = contentFrom(place.kind, written.sentences);
  if (place.kind === "row")
    return sentences.map((row, at) => ({ ...place, ...(opens && at === 0 && { opens }), sentences: [row] }));
  const language = written.language?.toLowerCase() ?? "";
  return [{ ...place, sentences, ...(place.kind === "code" && LANGUAGES.has(language) && { language }) }];
}

/** A draft as a model sees it, in the terms that it writes in. Only the writer needs the citations. */
export function shownDraft(blocks: readonly Block[], withNotes = false): object[] {
  const shown = (sentence: Sentence): object =>
    sentence.cells
      ? { id: sentence.id, cells: sentence.cells.map(shown) }
      : {
          id: sentence.id,
          text: withMarks(sentence),
          ...(sentence.pinned
            ? { fixed: true }
            : withNotes && sentence.notes.length > 0 && { notes: sentence.notes, formulas: sentence.formulas }),
        };
  return blocks.map(({ kind, level = 2, depth, sentences }, at) => ({
    kind: opensTable(blocks, at) ? "header" : kind,
    depth: (kind === "heading" ? level - 2 : depth) || undefined,
    sentences: sentences.map(shown),
  }));
}
