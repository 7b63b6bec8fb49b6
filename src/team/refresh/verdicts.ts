import type { Block } from "../../document/draft.ts";
import type { Note } from "../../research/notes.ts";
import type { KeywordIndex } from "../../sources/keyword-index.ts";
import { REQUEST_ID } from "../../verify/account.ts";
import { type Claim, claimsIn } from "../../verify/claims.ts";
import { qualifyingPassages, queryFor } from "../../verify/qualifying.ts";
import type { CheckBasis, Verdict, Verdicts } from "../../verify/verdicts.ts";
import { isUntouched, type Relocated } from "./relocation.ts";

export interface Carrying {
  index: KeywordIndex;
  byId: ReadonlyMap<string, Relocated>;
  /** The passages that have new words. */
  passages: ReadonlySet<number>;
}

/** A verdict still holds if all that it rests on is as it was, and no changed passage is among those that could undo it. */
function carried(verdict: Verdict, old: Claim, { index, byId, passages }: Carrying): Verdict | undefined {
  const untouched = (note: Note): Note | undefined => {
    const moved = byId.get(note.id);
    if (note.id === REQUEST_ID) return note;
    return moved && isUntouched(moved) ? moved.now : undefined;
  };
  const { found = [] } = verdict;
  const restsOn = [...old.notes, ...(old.before?.notes ?? []), ...found];
  const isSound = verdict.verdict !== "not_stated" && !old.sentence.pinned && restsOn.every(untouched);
  if (!isSound || qualifyingPassages(index, queryFor(old)).some(({ id }) => passages.has(id))) return undefined;
  const { deciding, disputedBy: _, ...rest } = verdict;
  return {
    ...rest,
    ...(verdict.found && { found: found.flatMap((note) => untouched(note) ?? []) }),
    ...(deciding && { deciding: deciding.flatMap((id) => byId.get(id)?.now?.id ?? []) }),
  };
}

/** The verdicts of a text that outlive a change of its sources, under the keys that its sentences now have. */
export function carryVerdicts(
  before: { blocks: readonly Block[]; basis: CheckBasis },
  now: { blocks: readonly Block[]; notes: readonly Note[] },
  carrying: Carrying,
): Verdicts {
  const claims = claimsIn(now.blocks, now.notes);
  const verdicts: Verdicts = {};
  for (const [at, old] of claimsIn(before.blocks, before.basis.notes).entries()) {
    const key = claims[at]?.key;
    const verdict = before.basis.verdicts[old.key];
    const kept = verdict && carried(verdict, old, carrying);
    if (key && kept) verdicts[key] = kept;
  }
  return verdicts;
}
