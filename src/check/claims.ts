import { unnumbered } from "../document/draft.ts";
import type { Statement } from "../document/given/statements.ts";
import { hashOf } from "../hash.ts";
import { contextOf, type Note, notesIn, quoteOf } from "../research/notes.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { type Claim, seen } from "../verify/claims.ts";
import { qualifyingPassages, queryFor } from "../verify/qualifying.ts";
import type { Cited } from "./citations.ts";

// A key holds only what a judge reads, so that an edit elsewhere in the text keeps the verdict.

/** For the embedded judge, which reads a few source sentences, and the sentence before only where this one needs it. */
export function claimForEmbeddedJudge({ phrase, kind, heading }: Statement, previous: string, notes: Note[]): Claim {
  const before = previous ? { text: previous, notes: [] } : null;
  const evidence = notes.map((note) => [contextOf(note), quoteOf(note)]);
  const key = hashOf(kind, phrase, heading, before, evidence);
  return { sentence: unnumbered(phrase), key, kind, heading, before, code: null, notes, unknown: [] };
}

export interface Searching {
  index: KeywordIndex;
  /** The sources that count, where not all do. */
  within: readonly string[] | undefined;
  /** What the sentence's own references lead to, and the rows that their queries give. */
  cited: Cited;
  rows: Note[];
}

/** For a chat judge. It looks first at what the sentence cites, or else at what a search finds, and names what decides. */
export function claimForChatJudge(statement: Statement, { index, within, cited, rows }: Searching): Claim {
  const { text, kind, heading, cell, names } = statement;
  const claim = {
    sentence: unnumbered(text),
    kind,
    heading,
    before: statement.before ? { text: statement.before, notes: [] } : null,
    ...(cell && { cell, isHeader: names === "column" }),
    code: null,
    notes: [],
    unknown: [],
    reference: cited.working,
    request: cited.request,
  };
  const search = (scope: Searching["within"]): Note[] =>
    qualifyingPassages(index, queryFor(claim), scope).flatMap(notesIn);
  const beside = search(within);
  function citedText(): Note[] {
    if (cited.sources.length === 0) return beside;
    if (rows.length > 0 && cited.sources.length === 1) return [];
    return cited.places.length > 0 ? cited.places.flatMap(notesIn) : search(cited.sources);
  }
  const around = [...rows, ...citedText()];
  const key = hashOf(
    claim,
    cited.sources,
    [...around, ...beside].map(({ source }) => source),
    seen(around),
    seen(beside),
  );
  return { ...claim, key, around, beside };
}
