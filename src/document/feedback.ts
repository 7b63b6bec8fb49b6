export interface Review {
  approved: boolean;
  score: number;
  issues: { sentence: string | null; problem: string; missing_evidence: string | null }[];
  suggestions: string[];
}

/** What one round's check and review found. */
export interface Feedback {
  round: number;
  /** Null where the reviewer abstained. */
  review: Review | null;
  failed: { sentence: string; text: string; reason: string }[];
  /** What the researcher should look for before the next revision. */
  questions: string[];
  /** No revision follows: none is needed, none is left, or none could help. */
  final: boolean;
  /** How many sentences were cut after the review, which then no longer describes the text. */
  cut: number;
  /** The gaps that the reviewer found answered by the text, or of no concern to the task. */
  settledGaps?: string[];
  /** Set where this is a person's feedback on the draft. */
  person?: string;
  /** The sentences that the person selected. No other may change for it. */
  only?: string[];
}

export const approves = ({ approved, score }: Review): boolean => approved && score >= 4;
