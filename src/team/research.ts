import { Overwrite } from "@langchain/langgraph";
import type { ResearchState, ResearchUpdate, TeamState, TeamUpdate } from "../../graphs/state.ts";
import { isHeading, sentencesIn } from "../document/draft.ts";
import { distinctConflicts } from "../research/conflicts.ts";
import { distinct } from "../result.ts";
import { snapshotsIn } from "../sources/snapshot.ts";
import { currentDraft } from "./drafts.ts";
import { verdictsAfterNewSources } from "./evidence.ts";

// What passes between the team's state and that of the research subgraph.

function purposeOfVisit({ route, plan, drafts, feedback, decision }: TeamState): ResearchState["purpose"] {
  if (drafts.length > 0) return feedback.at(-1)?.person && route === "researched" ? "request" : "review";
  // Sources that were handed over come back only if they didn't fit after all.
  const needsPlan = !plan || decision === "revise" || plan.reading === "hand over";
  return needsPlan ? "plan" : "read";
}

export function briefResearchers(state: TeamState): ResearchUpdate {
  const { task, sources, web, route, words, audience, style, language, outline, wishes, run, plan, searched } = state;
  const last = state.feedback.at(-1);
  const headings = sentencesIn(currentDraft(state).filter(isHeading)).map(({ text }) => text);
  const awaitsApproval = run.pause && state.drafts.length === 0 && state.decision !== "approve";
  return {
    task,
    sources,
    web: web && route === "researched",
    route,
    words,
    audience,
    style,
    language,
    outline,
    wishes,
    earlier: state.earlier,
    run,
    plan,
    searched,
    purpose: purposeOfVisit(state),
    mayRead: route === "researched" && !awaitsApproval,
    hasConsent: state.decision === "approve" || state.drafts.length > 0,
    questions: last?.questions ?? plan?.parts ?? [],
    request: last?.person ? { text: last.person, headings, revising: state.revising } : null,
  };
}

export function withFindings(state: TeamState, found: ResearchState): TeamUpdate {
  const { run, plan, words, sources, searched, research_notes, warnings, summary, questions } = found;
  const inherited = state.readings.filter(({ isOfTheTable }) => isOfTheTable);
  const earlier = state.drafts.length > 0 ? state : { readings: inherited, gaps: [], conflicts: [] };
  const hasNewSources = snapshotsIn(sources).join() !== snapshotsIn(state.sources).join();
  const update: TeamUpdate = {
    run,
    plan,
    words,
    sources,
    searched,
    research_notes,
    warnings,
    summary,
    readings: [...earlier.readings, ...found.readings],
    gaps: distinct([...earlier.gaps, ...found.gaps]),
    conflicts: distinctConflicts([...earlier.conflicts, ...found.conflicts]),
    verdicts: hasNewSources ? verdictsAfterNewSources(state) : state.verdicts,
  };
  if (found.purpose !== "request") return update;
  // The writer learns from a person's feedback which notes were found for it.
  const feedback = state.feedback.map((each) => (each === state.feedback.at(-1) ? { ...each, questions } : each));
  return { ...update, feedback: new Overwrite(feedback) };
}
