import { type Block, isEmptyCell, isHeading, isProse } from "../document/draft.ts";
import { contextOf, evidenceOf, type Note, quoteOf } from "../research/notes.ts";
import type { CheckedBy, CheckedSentence, VerdictName } from "../result.ts";
import { type Claim, claimsIn, isLabel } from "./claims.ts";
import { brokenRule, groundsOf } from "./rules.ts";

export interface Verdict {
  verdict: VerdictName;
  reason: string;
  by: CheckedBy;
  /** The ids of the notes that decided it, where the judge can tell. */
  deciding?: string[];
}

/** Judges' verdicts by claim key. */
export type Verdicts = Record<string, Verdict>;

/** All that a draft is held against. */
export interface CheckBasis {
  task: string;
  notes: readonly Note[];
  verdicts: Verdicts;
  /** The language that was asked for, if one was. */
  language?: string;
  /** The title and headings that code has taken from the task, which need no judge. */
  copiedHeadings?: readonly string[];
}

export interface SentenceVerdict extends Verdict {
  claim: Claim;
}

export const fails = ({ verdict }: Pick<Verdict, "verdict">): boolean =>
  verdict === "unsupported" || verdict === "contradicted";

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
  return notes.find((note) =>
    [note.text, quoteOf(note)].some((own) => [plainMarks(own), `"${plainMarks(own)}"`].includes(text)),
  );
}

/** Whether a sentence put after `before` has what the note leans on there. */
export const followsItsLead = (note: Note, before: readonly Note[]): boolean =>
  before.length === 1 && before[0]?.source === note.source && before[0].text === note.lead.at(-1);

/** Where a label's figures may come from without a citation: the task, and the sources' titles, headings and dates. */
export const namesForLabels = (task: string, notes: readonly Note[]): string =>
  [task, ...new Set(notes.map(contextOf))].join("\n");

/** The verdict that needs no judge: the text was copied, or it breaks a rule. */
export function verdictByCode(
  claim: Claim,
  { task, notes, language, copiedHeadings }: Omit<CheckBasis, "verdicts">,
): Verdict | undefined {
  const { text } = claim.sentence;
  if (claim.unknown.length > 0)
    return unsupported(`It cites ${JSON.stringify(claim.unknown[0])}, which is not a note.`);

  if (claim.kind === "row" && isEmptyCell({ text: text.replaceAll("|", "") }))
    return { verdict: "no_claim", reason: "It is left empty.", by: "code" };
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

  // A walk-through may repeat the figures of its code.
  const ofItsCode = claim.notes.length === 0 ? (claim.code ?? "") : "";
  const extra = isLabel(claim) ? `${namesForLabels(task, notes)}\n${groundsOf(claim.tableNotes ?? [])}` : ofItsCode;
  const broken = brokenRule(text, claim.notes, `${groundsOf(claim.notes)}\n${extra}`, language);
  return broken ? unsupported(broken) : undefined;
}

/** Each sentence's verdict as the draft stands. It fails closed: a sentence with no verdict under its present key fails. */
export function verdictsOf(blocks: readonly Block[], basis: CheckBasis): SentenceVerdict[] {
  return claimsIn(blocks, basis.notes).map((claim) => ({
    claim,
    ...(verdictByCode(claim, basis) ??
      basis.verdicts[claim.key] ??
      unsupported("It was not checked after its last edit.")),
  }));
}

/** What code may cut: whatever fails and is not pinned. */
export const mustGo = (verdict: SentenceVerdict): boolean => fails(verdict) && !verdict.claim.sentence.pinned;

const NEAREST_TO_AN_EDIT = 3;

/** A writer's sentence rests on what it cites. A person's was held against all that a search found, and the judge chose. */
export function notesBehind({ claim: { sentence, notes }, verdict, deciding }: SentenceVerdict): Note[] {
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
});
