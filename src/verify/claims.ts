import { type Block, type BlockKind, isHeading, type Sentence } from "../document/draft.ts";
import { hashOf } from "../hash.ts";
import { contextOf, type Note, quoteOf } from "../research/notes.ts";

/** A sentence, with all that a judge sees beside it. */
export interface Claim {
  sentence: Sentence;
  /** A hash of all the fields below and the sentence's text. Verdicts are kept under it. */
  key: string;
  kind: BlockKind;
  heading: string;
  /** The sentence before it under the same heading, or for a row, its table's header. */
  before: { text: string; notes: Note[] } | null;
  /** It is the first row of a table. */
  isHeader?: boolean;
  /** The code directly above it, which it may walk through. */
  code: string | null;
  notes: Note[];
  /** Cited ids that no note has. */
  unknown: string[];
}

export function claimsIn(blocks: readonly Block[], allNotes: readonly Note[]): Claim[] {
  const byId = new Map(allNotes.map((note) => [note.id, note]));
  const seen = (notes: readonly Note[]): string[][] =>
    notes.map((note) => [contextOf(note), quoteOf(note), note.passage, ...(note.setting ? [note.setting] : [])]);
  const claims: Claim[] = [];
  let heading = "";
  let before: Claim["before"] = null;

  for (const [at, block] of blocks.entries()) {
    const { kind } = block;
    const above = blocks[at - 1];
    const code = above?.kind === "code" && !isHeading(block) ? (above.sentences[0]?.text ?? null) : null;
    if (isHeading(block)) [heading, before] = ["", null];
    for (const sentence of block.sentences) {
      const notes = sentence.notes.flatMap((id) => byId.get(id) ?? []);
      const unknown = sentence.notes.filter((id) => !byId.has(id));
      const key = hashOf(
        kind,
        sentence.text,
        heading,
        before && [before.text, seen(before.notes)],
        code,
        seen(notes),
        unknown,
      );
      claims.push({
        sentence,
        key,
        kind,
        isHeader: kind === "row" && above?.kind !== "row",
        heading,
        before,
        code,
        notes,
        unknown,
      });
      if (isHeading(block)) heading = sentence.text;
      else if (kind !== "code" && !(kind === "row" && above?.kind === "row")) before = { text: sentence.text, notes };
    }
  }
  return claims;
}

/** A heading or a table's header: it names what follows, and so may repeat a period or a product that has a figure in it. */
export const isLabel = (claim: Claim): boolean => isHeading(claim) || claim.isHeader === true;
