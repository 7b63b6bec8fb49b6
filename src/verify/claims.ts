import { isDeepStrictEqual } from "node:util";
import { chartedTable } from "../document/charted-table.ts";
import type { Block, BlockKind, Sentence } from "../document/draft.ts";
import { cellTextsOf, isHeading, isListed, sentencesIn } from "../document/draft.ts";
import { opensTable, tableAround } from "../document/tree.ts";
import { hashOf } from "../hash.ts";
import { contextOf, type Note, quoteOf } from "../research/notes.ts";
import type { SourceView } from "../research/view.ts";

/** A sentence, with all that a judge sees beside it. */
export interface Claim {
  sentence: Sentence;
  /** A hash of all the fields below and the sentence's text. Verdicts are kept under it. */
  key: string;
  kind: BlockKind;
  heading: string;
  /** The sentence before it under the same heading. A cell has none, and a row without cells has its table's header. */
  before: { text: string; notes: Note[] } | null;
  /** It is the first row of a table, or a cell of that. */
  isHeader?: boolean;
  /** What a cell is read with: its column's header, and the cells before it in its row. */
  cell?: { column: string; row: string[] };
  /** For a cell that names a column or a row, and for a chart's title: the notes that its table cites. */
  tableNotes?: Note[];
  /** The code that it may walk through: that inside it, or else that directly above it. */
  code: string | null;
  notes: Note[];
  /** Cited ids that no note has. */
  unknown: string[];
  /** More evidence, which the sentence doesn't cite. The judge names what decides. */
  around?: Note[];
  /** What could undo it, for a judge that can't read all the sources. */
  beside?: Note[];
  /** What a checked text's own reference says of how a figure was worked out. */
  reference?: string;
  /** The figures that a checked text's own reference gives as its request's. */
  request?: string | undefined;
  /** At a second look, what code found wrong with the judge's pass. */
  fault?: string | undefined;
  /** For code: its calls and flags that no source has. */
  strangers?: string[];
}

/** All that some claims are held against, but for the verdicts that they have. */
export interface Grounds {
  task: string;
  notes: readonly Note[];
  /** The sources that a chat judge reads with every claim. */
  view?: SourceView | undefined;
  /** Where that is not all of them: the evidence of all the claims that it hears together. */
  shown?: readonly Note[];
  /** Each claim is the answer in a cell of a table of documents, or of a form. */
  areAnswers?: true;
  /** The language that was asked for, if one was. */
  language?: string;
  /** The title and headings that code has taken from the task, which need no judge. */
  copiedHeadings?: readonly string[];
  /** All the words of the user's template, and the text of their example of style. Neither is evidence. */
  wording?: string;
  example?: string | undefined;
}

/** Whether the judge has to find a claim's evidence among more than it cites. A person's edit cites nothing. */
export const isOpen = ({ sentence, around }: Claim): boolean => around !== undefined || sentence.pinned === "edit";

export const poolOf = ({ notes, around = [], beside = [] }: Pick<Claim, "notes" | "around" | "beside">): Note[] => [
  ...new Map([...beside, ...around, ...notes].map((note) => [note.id, note])).values(),
];

export const seen = (notes: readonly Note[]): string[][] =>
  notes.map((note) => [
    contextOf(note),
    quoteOf(note),
    note.passage,
    ...(note.setting ? [note.setting] : []),
    ...(note.query ? [note.query] : []),
    ...(note.sheetViews ?? []),
  ]);

/** By a sentence's list of citations, which its copies share. */
const lastKeys = new WeakMap<Sentence["notes"], { values: unknown[]; key: string }>();

/** A run asks for each key a dozen times, and to compare whole passages with themselves costs far less than to hash them. */
function keyFor({ notes }: Sentence, values: unknown[]): string {
  const last = lastKeys.get(notes);
  if (last && isDeepStrictEqual(last.values, values)) return last.key;
  const key = hashOf(...values);
  lastKeys.set(notes, { values, key });
  return key;
}

function codeBeside(blocks: readonly Block[], at: number): string | null {
  const above = blocks[at - 1];
  const block = blocks[at];
  const below = blocks[at + 1];
  if (!block || isHeading(block)) return null;
  const depth = block.depth ?? 0;
  const inside = isListed(block) && below?.kind === "code" && (below.depth ?? 0) > depth;
  // Code inside the step before is that step's alone.
  const code = inside ? below : above?.kind === "code" && (above.depth ?? 0) <= depth ? above : undefined;
  return code?.sentences[0]?.text ?? null;
}

/** A claim for each sentence and each cell, in reading order. */
export function claimsIn(blocks: readonly Block[], allNotes: readonly Note[]): Claim[] {
  const byId = new Map(allNotes.map((note) => [note.id, note]));
  const notesOf = ({ notes }: Sentence): Note[] => notes.flatMap((id) => byId.get(id) ?? []);
  const claims: Claim[] = [];
  let heading = "";
  let before: Claim["before"] = null;
  let table: { columns: string[]; notes: Note[] } = { columns: [], notes: [] };

  function add(sentence: Sentence, context: Omit<Claim, "sentence" | "key" | "heading" | "notes" | "unknown">): void {
    const { kind, before, code, cell } = context;
    const notes = notesOf(sentence);
    const unknown = sentence.notes.filter((id) => !byId.has(id));
    const after = cell ?? (before && [before.text, seen(before.notes)]);
    const values = [kind, sentence.text, heading, after, code, seen(notes), unknown, ...(sentence.formulas ?? [])];
    const key = keyFor(sentence, values);
    claims.push({ ...context, sentence, key, heading, notes, unknown });
  }

  for (const [at, block] of blocks.entries()) {
    const { kind } = block;
    const isHeader = opensTable(blocks, at);
    if (isHeading(block)) [heading, before] = ["", null];
    for (const sentence of block.sentences) {
      if (isHeader)
        table = { columns: cellTextsOf(sentence), notes: sentencesIn(tableAround(blocks, at)).flatMap(notesOf) };
      for (const [column, each] of sentence.cells?.entries() ?? []) {
        const row = isHeader ? [] : cellTextsOf(sentence).slice(0, column);
        const cell = { column: isHeader ? "" : (table.columns[column] ?? ""), row };
        add(each, {
          kind,
          isHeader,
          before: null,
          code: null,
          cell,
          ...(row.length === 0 && { tableNotes: table.notes }),
        });
      }
      if (sentence.cells) continue;
      if (kind === "chart") {
        // Its title is judged as a heading is, but nothing stands under it.
        const tableNotes = chartedTable(blocks, at)?.rows.flat().flatMap(notesOf) ?? [];
        add(sentence, { kind: "heading", isHeader, before: null, code: null, tableNotes });
        continue;
      }
      add(sentence, { kind, isHeader, before, code: codeBeside(blocks, at) });
      if (isHeading(block)) heading = sentence.text;
      else if (kind !== "code" && (kind !== "row" || isHeader))
        before = { text: sentence.text, notes: notesOf(sentence) };
    }
  }
  return claims;
}

/** A heading, or a cell that names its column or row. It may repeat a period or a product that has a figure in it. */
export const isLabel = (claim: Claim): boolean =>
  isHeading(claim) || claim.isHeader === true || claim.cell?.row.length === 0;
