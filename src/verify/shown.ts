import type { Note } from "../research/notes.ts";
import { contextOf, inSourceOrder, positionOf, quoteOf } from "../research/notes.ts";
import { labelsOf } from "../research/shown.ts";
import { accountFor } from "./account.ts";
import type { Claim, Grounds } from "./claims.ts";
import { isOpen, poolOf } from "./claims.ts";

// What a chat judge sees. A passage stands once in a prompt, however many of its sentences rest on it.

const passageOf = (note: Note): number => positionOf(note).passage;

/** The notes whose whole passages count as evidence. A keyless note, and a probe's, counts by itself alone. */
const readInPassages = (claim: Claim): Note[] =>
  isOpen(claim) ? poolOf(claim) : claim.notes.filter(({ setting }) => setting !== undefined);

export function shownPassages(claims: readonly Claim[]): object {
  const open = new Set(claims.filter(isOpen).flatMap(poolOf).map(passageOf));
  const byPassage = new Map<number, Map<string, Note>>();
  for (const note of inSourceOrder([...new Set(claims.flatMap(readInPassages))]))
    byPassage.set(passageOf(note), (byPassage.get(passageOf(note)) ?? new Map()).set(note.id, note));
  const entries = [...byPassage].map(([id, own]) => {
    const notes = [...own.values()];
    const [first] = notes;
    const [previous] = byPassage.get(id - 1)?.values() ?? [];
    const follows = first && previous && contextOf(previous) === contextOf(first);
    // The judge needs the sentences' ids only where it has to choose among them.
    const hasAll = notes.reduce((sum, { text }) => sum + text.length + 1, 0) >= (first?.passage.length ?? 0);
    const text = open.has(id) ? Object.fromEntries(notes.map((note) => [note.id, note.text])) : first?.passage;
    return [
      `p${id}`,
      {
        from: first && contextOf(first),
        query: first?.query,
        after: (!follows && first?.setting) || undefined,
        text,
        whole: open.has(id) && !hasAll ? first?.passage : undefined,
      },
    ];
  });
  return { passages: Object.fromEntries(entries) };
}

const some = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);

export function shownClaim(claim: Claim, basis: Grounds): object {
  const { sentence, kind, isHeader, heading, before, cell, code, notes, reference, strangers } = claim;
  const account =
    kind === "code"
      ? undefined
      : accountFor(claim, isOpen(claim) ? poolOf(claim) : notes, basis, sentence.formulas ?? []);
  const cited = sentence.pinned === "edit" ? [] : notes;
  return {
    kind: cell ? (isHeader ? "header" : "cell") : kind,
    heading: heading || undefined,
    ...(cell ? !isHeader && { row: cell.row.join(" | "), column: cell.column } : { before: before?.text ?? "" }),
    code: code ?? undefined,
    sentence: sentence.text,
    evidence: cited.map((note) => ({
      id: note.id,
      from: note.setting === undefined ? contextOf(note) : undefined,
      text: quoteOf(note),
    })),
    search_in: isOpen(claim) ? labelsOf(poolOf(claim).map(passageOf)).join(", ") : undefined,
    working: sentence.formulas && account?.calculation?.working,
    formulas: sentence.formulas && account?.calculation && sentence.formulas,
    its_footnote_says: reference,
    its_request_set: claim.request,
    unaccounted: some(account?.unaccounted),
    not_in_sources: some(strangers),
  };
}
