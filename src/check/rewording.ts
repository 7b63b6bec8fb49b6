import { type GivenText, loadWordFile, readSubject, statementsIn } from "../document/given/given-text.ts";
import { applySplices, asMarkdown, splicesFor } from "../document/given/splice.ts";
import { type StatementChange, trackStatements } from "../office/word/tracked/tracker.ts";
import type { RunStore } from "../runs/store.ts";

/** A document as it reads with new wordings, by the index of their statements. Undefined if it can't take them. */
export type Reword = (wordings: ReadonlyMap<number, string>) => Promise<GivenText | undefined>;

function rewordText(original: Extract<GivenText, { text: string }>): Reword {
  const statements = statementsIn(original);
  const asText = (text: string): string => (original.format === "markdown" ? asMarkdown(text) : text);
  return async (wordings) => {
    const splices = statements.flatMap((statement, at) => {
      const wording = wordings.get(at);
      return wording === undefined ? [] : splicesFor(statement, wording, asText);
    });
    return { ...original, text: applySplices(original.text, splices) };
  };
}

/** The changes are tracked in the file and that is read again, so what is checked is what accepting them gives. */
export async function withChangesAccepted(
  original: GivenText,
  file: Uint8Array,
  changes: readonly StatementChange[],
): Promise<{ subject: GivenText; unplaced: StatementChange[] }> {
  const { bytes, unplaced } = await trackStatements(file, original, changes);
  const { wordFile: _, ...read } = await readSubject(original.file, bytes);
  return { subject: { ...read, path: original.path }, unplaced };
}

function rewordWordFile(original: GivenText, file: Uint8Array): Reword {
  return async (wordings) => {
    const changes = Array.from(wordings, ([at, wording]) => ({ at, wording }));
    const { subject, unplaced } = await withChangesAccepted(original, file, changes);
    return unplaced.length > 0 ? undefined : subject;
  };
}

/** Undefined for a format that can't be fixed. `stored` is the document's key. */
export async function rewordingOf(store: RunStore, stored: string, original: GivenText): Promise<Reword | undefined> {
  if (original.format !== "parts") return rewordText(original);
  const file = await loadWordFile(store, stored);
  return file && rewordWordFile(original, file);
}
