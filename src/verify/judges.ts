import type { Statement } from "../document/given/statements.ts";
import type { Ask } from "../models/ask.ts";
import type { Entailment } from "../models/embedded/entailment.ts";
import type { Models } from "../models/models.ts";
import type { SourceConflict } from "../research/conflicts.ts";
import type { Note } from "../research/notes.ts";
import type { RunStore } from "../runs/store.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";
import type { Claim } from "./claims.ts";
import type { Verdict } from "./verdicts.ts";

/** `lenient` is for a stranger's text. Our `own` drafts can be rewritten, so they meet the `strict` bar and a little more. */
export type Bar = "lenient" | "strict" | "own";

/** The embedded judge's scoring, which src/services.ts supplies. */
export interface LocalJudge {
  canRead(claim: Claim): Promise<boolean>;
  judge(entailment: Entailment, claim: Claim, bar: Bar): Promise<Verdict>;
  /** Whether a sentence seems to need the one before it, with which it is then read. */
  leans(text: string): boolean;
  /** A note with the sentences that it leans on, since this judge reads no whole passage. */
  withLead<T extends Note>(note: T): T;
  /** The claim with other evidence, for a second look, if there is any. */
  widen(index: KeywordIndex, claim: Claim, within: readonly string[] | undefined): Promise<Claim | undefined>;
}

/** What it takes to judge a claim. */
export interface JudgeServices {
  ask: Ask;
  models: Models;
  store: RunStore;
  localJudge: LocalJudge;
}

/** Where a user's own sentence may find its evidence: in some sources, or at the places that it cites. */
export interface Scope {
  within: readonly string[] | undefined;
  places: Passage[];
}

export interface FoundEvidence {
  /** Best first. */
  notes: Note[];
  /** How many of the first notes it takes to cover the claim. */
  needed: number;
  conflicts: SourceConflict[];
  /** A sentence that matches well, but that its own source marks as a myth or as out of date. */
  disowned: Note | undefined;
  /** A sentence of another document that quotes one of the claim's figures, and then other words to stand in its place. */
  amending: Note | undefined;
}

/** The rules of thumb for a user's own text, which src/services.ts supplies. */
export interface KeylessCheck {
  /** The index with each document's opening notice, such as "Superseded", on all its passages. */
  withNotices(index: KeywordIndex): KeywordIndex;
  /** The source sentences that share most words with a statement. */
  findEvidence(index: KeywordIndex, statement: Statement, scope: Scope): Promise<FoundEvidence>;
  /** A quotation, a heading, a question or an instruction. */
  verdictByWording(statement: Statement, found: FoundEvidence): Verdict | undefined;
  /** A failure with the source's other value, or its warning, where there is one. */
  explained(statement: Statement, found: FoundEvidence, failure: Verdict): Verdict;
}

/** What the probes have shown of the chat judge. A `disqualified` one's every word is void. */
export type Trust = "good" | "disqualified";
