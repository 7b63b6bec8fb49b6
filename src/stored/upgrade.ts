import type { TeamState } from "../../graphs/state.ts";
import type { Draft } from "../document/draft.ts";
import type { Feedback } from "../document/feedback.ts";
import { distinctConflicts, type SourceConflict, storedConflict } from "../research/conflicts.ts";
import { type ResearchNote, unpicked } from "../research/notes.ts";
import { type CheckedSentence, distinct, type Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import { allowsFreeText } from "../verify/judging.ts";
import { storeVerdicts } from "../verify/stored.ts";
import type { Verdicts } from "../verify/verdicts.ts";

// The one place that knows the shapes of formats 1 to 5. State is brought up to date where it is loaded.

/** The keys of any graph's old state that have changed. */
interface OldState {
  notices: Warning[];
  warnings?: Warning[];
  disputes?: SourceConflict[];
  trust?: "good" | "harsh" | "disqualified";
  run?: Omit<Run, "window" | "instructions"> & Partial<Run>;
  drafts?: Draft[];
}

interface OldTeamState {
  drafts: Draft[];
  feedback: (Feedback & { settledGaps?: string[] })[];
  research_notes: ResearchNote[];
  verdicts: Verdicts;
  cuts: CheckedSentence[];
  unanswered: { question: string; instead?: string }[];
  revising?: unknown;
}

export type State = Record<string, unknown>;

/** Until format 6, every graph kept its warnings under another name. */
export const isOutdated = (state: unknown): state is OldState =>
  typeof state === "object" && state !== null && "notices" in state;

const isTheTeams = (state: object): state is OldTeamState => "drafts" in state && "research_notes" in state;

/** What formats 1 to 3 had no key for. */
const ADDED_SINCE: Partial<TeamState> = {
  language: "",
  outline: "",
  citations: null,
  revising: null,
  searched: [],
  readings: [],
  wishes: [],
  earlier: [],
};

/** Formats 1 and 2 knew only the share of the window that evidence could fill. */
const upgradeRun = (run: NonNullable<OldState["run"]>): Run => ({
  ...run,
  window: run.window ?? Math.ceil(run.evidenceTokens / 0.35),
  instructions: run.instructions ?? {},
});

/** An approval once needed only the reviewer's yes and a score of 4, and its issues were then mere suggestions. */
function upgradeFeedback({ settledGaps: _, ...feedback }: OldTeamState["feedback"][number]): Feedback {
  const { review } = feedback;
  if (!review) return feedback;
  const approved = review.approved && review.score >= 4;
  if (!approved) return { ...feedback, review: { ...review, approved } };
  const suggestions = [...review.suggestions, ...review.issues.map(({ problem }) => problem)];
  return { ...feedback, review: { ...review, issues: [], suggestions } };
}

function upgradeTeam(old: OldTeamState, run: Run | undefined, trust: TeamState["trust"], sides: ResearchNote[]): State {
  const { cuts = [], unanswered = [], ...kept } = old;
  const settled = old.feedback.findLast(({ review }) => review)?.settledGaps ?? [];
  const known = [
    ...sides.filter(({ id }) => !old.research_notes.some((note) => note.id === id)),
    ...old.research_notes,
  ];
  const { verdicts, notes } = storeVerdicts(old.verdicts ?? {}, known);
  // A capable writer's text was finished by quoting too, where it had no chat judge. Its verdicts hold only that way.
  const keptItsWords = run && (allowsFreeText(run, trust) || (Boolean(old.revising) && trust === "good"));
  return {
    ...ADDED_SINCE,
    ...Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined)),
    research_notes: [...known, ...notes.map(unpicked)],
    drafts: old.drafts.map((draft) => (keptItsWords ? draft : { ...draft, asWritten: false })),
    feedback: old.feedback.map(upgradeFeedback),
    verdicts,
    removed: cuts,
    gaps: distinct(unanswered.map(({ question }) => ({ question }))).filter(
      ({ question }) => !settled.includes(question),
    ),
    summary: unanswered.find(({ instead }) => instead)?.instead ?? "",
  };
}

export function upgradeState({ notices, disputes, ...old }: OldState): State {
  const run = old.run && upgradeRun(old.run);
  const trust = old.trust === "disqualified" ? old.trust : "good";
  const sides = (disputes ?? []).flatMap((conflict) => conflict.sides).map(unpicked);
  return {
    ...(isTheTeams(old) ? upgradeTeam(old, run, trust, sides) : old),
    ...(run && { run }),
    ...(old.trust && { trust }),
    ...(disputes && { conflicts: distinctConflicts(disputes.map(storedConflict)) }),
    warnings: distinct([...notices, ...(old.warnings ?? [])]),
  };
}
