import type { Statement } from "../document/given/statements.ts";
import type { Runtime } from "../events.ts";
import type { Ask } from "../models/ask.ts";
import type { Entailment } from "../models/embedded/entailment.ts";
import type { Models } from "../models/models.ts";
import type { SourceConflict } from "../research/conflicts.ts";
import type { Note } from "../research/notes.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import type { RunStore } from "../runs/store.ts";
import type { Claim } from "./claims.ts";
import type { Verdict } from "./verdicts.ts";

/** `lenient` is for a stranger's text. Our `own` drafts can be rewritten, so they meet the `strict` bar and a little more. */
export type Bar = "lenient" | "strict" | "own";

/** The embedded judge's scoring, which src/services.ts supplies. */
export interface LocalJudge {
  canRead(claim: Claim): Promise<boolean>;
  judge(entailment: Entailment, claim: Claim, bar: Bar): Promise<Verdict>;
}

/** What it takes to judge a claim. */
export interface JudgeServices {
  ask: Ask;
  models: Models;
  store: RunStore;
  localJudge: LocalJudge;
}

export interface VerifyOptions {
  /** The path of the document, if it is a file. */
  path: string | undefined;
  snapshot: string;
  strict: boolean;
  run: Run;
  runtime: Runtime;
  trust: Trust;
  onVerdict?: (statement: Statement, verdict: Verdict) => void;
}

export interface Verified {
  /** One for each statement, in order. */
  outcomes: (Verdict & { notes: Note[] })[];
  disputes: SourceConflict[];
  trust: Trust;
  warnings: Warning[];
}

/** Finds the evidence for each sentence of a user's own text, and judges it. */
export type VerifyStatements = (statements: readonly Statement[], options: VerifyOptions) => Promise<Verified>;

/** What the probes have shown of the chat judge. A `harsh` one may fail true sentences; a `disqualified` one's every word is void. */
export type Trust = "good" | "harsh" | "disqualified";
