import { type Block, isEmptyCell, isHeading, isProse } from "../document/draft.ts";
import { isBlankLine, LEFT_OPEN } from "../document/template/parts.ts";
import { evidenceOf, type Note, quoteOf } from "../research/notes.ts";
import type { Calculation, CheckedBy, CheckedSentence, VerdictName } from "../result.ts";
import { accountFor } from "./account.ts";
import { type Claim, claimsIn, type Grounds } from "./claims.ts";
import { whyItNeedsEvidence } from "./own-lines.ts";

export interface Verdict {
  verdict: VerdictName;
  reason: string;
  by: CheckedBy;
  /** The ids of the notes that decided it, where the judge can tell. */
  deciding?: string[];
  /** What it rests on, where that is other than what the sentence cites. */
  found?: Note[];
  /** The ids of source sentences that give another account of the same fact. */
  disputedBy?: string[];
  /** For a second look: the judge passed it and code didn't; what the judge would search for; the files that it would read whole. */
  overruled?: true;
  lookFor?: string[];
  speaksOf?: string[];
  calculation?: Calculation;
  /** An example whose names all occur in the sources. */
  grounded?: true;
}

/** By claim key. Each has met the rules already. */
export type Verdicts = Record<string, Verdict>;

/** All that a draft is held against. */
export interface CheckBasis extends Grounds {
  verdicts: Verdicts;
}

export interface SentenceVerdict extends Verdict {
  claim: Claim;
}

export const fails = ({ verdict }: { verdict: VerdictName | "not_found" | "example" }): boolean =>
  verdict === "unsupported" || verdict === "contradicted" || verdict === "misleading";

export const unsupported = (reason: string, by: Verdict["by"] = "rules"): Verdict => ({
  verdict: "unsupported",
  reason,
  by,
});

const plainMarks = (text: string): string => text.replace(/[“”]/g, '"').replace(/[‘’]/g, "'");

/** The cited note that a sentence repeats word for word. */
export function quotedNote({ sentence, notes, kind }: Claim): Note | undefined {
  if (!isProse({ kind })) return undefined;
  const text = plainMarks(sentence.text);
  const wordings = [text, ...(/^".*"$/s.test(text) ? [text.slice(1, -1)] : [])];
  const isRepeated = (own: string): boolean =>
    wordings.some((each) => each.length === own.length && each === plainMarks(own));
  return notes.find((note) => !note.query && (isRepeated(note.text) || isRepeated(quoteOf(note))));
}

/** Whether a sentence put after `before` has what the note leans on there. */
export const followsItsLead = (note: Note, before: readonly Note[]): boolean =>
  before.length === 1 && before[0]?.source === note.source && before[0].text === note.lead.at(-1);

/** The verdict that needs no judge: the text was copied, or cites what is no note. */
export function verdictByCode(claim: Claim, { notes, copiedHeadings, wording }: Grounds): Verdict | undefined {
  const { text } = claim.sentence;
  if (claim.unknown.length > 0)
    return unsupported(`It cites ${JSON.stringify(claim.unknown[0])}, which is not a note.`);

  if (claim.kind === "row" && isEmptyCell({ text: text.replaceAll("|", "") }))
    return { verdict: "no_claim", reason: "It is left empty.", by: "code" };
  if (claim.sentence.template === "open" || (isBlankLine(text) && wording?.includes(text)))
    return { verdict: "no_claim", reason: LEFT_OPEN, by: "code" };
  if (isHeading(claim)) {
    if (copiedHeadings?.includes(text))
      return { verdict: "no_claim", reason: "Copied from the task or a source.", by: "code" };
    if (claim.kind === "heading" && notes.some((note) => note.title === text || note.headings.includes(text))) {
      return { verdict: "no_claim", reason: "Copied from a source.", by: "code" };
    }
  }
  const copied: Verdict = { verdict: "supported", reason: "Quoted word for word.", by: "code" };
  if (claim.kind === "code") {
    return claim.notes.some((note) => note.kind === "code" && note.text.trim() === text.trim()) ? copied : undefined;
  }
  // Word for word is not enough: "It failed" says something else after another sentence.
  const quoted = quotedNote(claim);
  if (quoted && claim.notes.length === 1) {
    if (quoted.standsAlone && text.length >= quoteOf(quoted).length) return copied;
    if (followsItsLead(quoted, claim.before?.notes ?? [])) return copied;
  }
  return undefined;
}

function judgesVerdict(claim: Claim, basis: CheckBasis): Verdict | undefined {
  const verdict = basis.verdicts[claim.key];
  const fault = verdict?.verdict === "no_claim" ? whyItNeedsEvidence(claim, basis) : undefined;
  return fault ? unsupported(fault) : verdict;
}

/** Each sentence's verdict as the draft stands. It fails closed: a sentence with no verdict under its present key fails. */
export function verdictsOf(blocks: readonly Block[], basis: CheckBasis): SentenceVerdict[] {
  return claimsIn(blocks, basis.notes).map((claim) => ({
    claim,
    ...(verdictByCode(claim, basis) ??
      judgesVerdict(claim, basis) ??
      unsupported(accountFor(claim, claim.notes, basis).fault ?? "It was not checked after its last edit.")),
  }));
}

/** What code may cut: whatever fails and is not pinned. */
export const mustGo = (verdict: SentenceVerdict): boolean => fails(verdict) && !verdict.claim.sentence.pinned;

const NEAREST_TO_AN_EDIT = 3;

/** A writer's sentence rests on what it cites. A person's was held against all that a search found, and the judge chose. */
export function notesBehind({ claim: { sentence, notes }, verdict, deciding, found }: SentenceVerdict): Note[] {
  if (found) return found;
  if (sentence.pinned !== "edit") return notes;
  if (verdict === "no_claim") return [];
  if (deciding?.length) return notes.filter(({ id }) => deciding.includes(id));
  return fails({ verdict }) ? notes.slice(0, NEAREST_TO_AN_EDIT) : notes;
}

export const checkedSentence = (checked: SentenceVerdict): Omit<CheckedSentence, "cells"> => ({
  id: checked.claim.sentence.id,
  text: checked.claim.sentence.text,
  verdict: checked.verdict,
  reason: checked.reason,
  evidence: notesBehind(checked).map(evidenceOf),
  ...(checked.calculation && { calculation: checked.calculation }),
});
