export interface Review {
  /** It has no issue, and a score of 4 or 5. */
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
  /** Set where this is a person's feedback on the draft. */
  person?: string;
  /** The sentences that the person selected. No other may change for it. */
  only?: string[];
}

export const personsFeedback = (person: string, round: number): Feedback => ({
  round,
  review: null,
  failed: [],
  questions: [],
  final: false,
  cut: 0,
  person,
});

/** Whether a person has asked for a change to the draft. From then on their word counts for more than the outline. */
export const hasPersonsFeedback = (feedback: readonly Feedback[]): boolean => feedback.some(({ person }) => person);
