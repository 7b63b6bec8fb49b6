import type { Block } from "../document/draft.ts";
import { isEmptyCell, leavesIn } from "../document/draft.ts";
import { replaceLeaves } from "../document/shape.ts";
import type { ResearchNote } from "../research/notes.ts";
import { notesIn, positionOf, unpicked } from "../research/notes.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Claim } from "../verify/claims.ts";
import { claimsIn } from "../verify/claims.ts";
import type { LocalJudge } from "../verify/judges.ts";
import type { CheckBasis, Verdicts } from "../verify/verdicts.ts";
import { fails, verdictByCode } from "../verify/verdicts.ts";

const PASSAGES_FOR_AN_EDIT = 4;

/** A person cites nothing. So an edit is held against the passages of the sentence that it replaces, and those that a search finds. */
export function withEvidenceForEdits(
  index: KeywordIndex,
  { before, after }: Record<"before" | "after", readonly Block[]>,
  known: readonly ResearchNote[],
  { withLead }: Pick<LocalJudge, "withLead">,
): { blocks: Block[]; notes: ResearchNote[] } {
  const untouched = new Set(leavesIn(before));
  const byId = new Map(known.map((note) => [note.id, note]));
  const added: ResearchNote[] = [];
  const found = new Map<string, string[]>();
  for (const { sentence, cell, notes } of claimsIn(after, known)) {
    if (untouched.has(sentence) || sentence.pinned !== "edit" || isEmptyCell(sentence)) continue;
    const query = [sentence.text, cell?.column, cell?.row[0]].filter(Boolean).join(" ");
    const own = [...new Set(notes.map((note) => positionOf(note).passage))].slice(0, PASSAGES_FOR_AN_EDIT);
    const passages = [...own.flatMap((id) => [...index.between(id, id)]), ...index.find(query, PASSAGES_FOR_AN_EDIT)];
    const near = [...notes.filter((note) => own.includes(positionOf(note).passage)), ...passages.flatMap(notesIn)];
    const quoted = near.find(({ text }) => text === sentence.text);
    for (const note of quoted ? [quoted] : near) {
      if (byId.has(note.id)) continue;
      const candidate = withLead(unpicked(note));
      byId.set(note.id, candidate);
      added.push(candidate);
    }
    found.set(sentence.id, [...new Set((quoted ? [quoted] : near).map(({ id }) => id))]);
  }
  const blocks = replaceLeaves(after, (leaf) => [{ ...leaf, notes: found.get(leaf.id) ?? leaf.notes }]);
  return { blocks, notes: added };
}

/**
 * A sentence is judged with its heading and the sentence before it, so an edit unsettles others. Those are pinned: a
 * person who changes one sentence must not lose another. One that `keepsVerdict` is not judged again.
 */
export function withNeighboursPinned(
  { before, after }: Record<"before" | "after", readonly Block[]>,
  basis: CheckBasis,
  keepsVerdict: (now: Claim, earlier: Claim) => boolean,
): { blocks: Block[]; verdicts: Verdicts } {
  const earlier = new Map(claimsIn(before, basis.notes).map((claim) => [claim.sentence.id, claim]));
  const verdicts = { ...basis.verdicts };
  const unsettled = new Set<string>();
  for (const claim of claimsIn(after, basis.notes)) {
    const old = earlier.get(claim.sentence.id);
    const byCode = verdictByCode(claim, basis);
    const standing = byCode ?? verdicts[claim.key];
    if (standing && !fails(standing)) continue;
    const verdict = old?.sentence.text === claim.sentence.text && verdicts[old.key];
    if (old && verdict && !standing && keepsVerdict(claim, old)) verdicts[claim.key] = verdict;
    else unsettled.add(claim.sentence.id);
  }
  const blocks = replaceLeaves(after, (leaf) => [
    unsettled.has(leaf.id) ? { pinned: "beside an edit", ...leaf } : leaf,
  ]);
  return { blocks, verdicts };
}

export const withoutPins = (blocks: readonly Block[], ids: readonly string[]): Block[] =>
  replaceLeaves(blocks, (leaf) => [ids.includes(leaf.id) ? { ...leaf, pinned: undefined } : leaf]);
