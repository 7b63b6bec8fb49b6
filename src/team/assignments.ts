import type { ResearchState } from "../../graphs/state.ts";
import type { PlannedSection } from "../research/outline.ts";
import { sharesOf } from "../research/outline.ts";
import { LONGEST_SINGLE_DRAFT, sectionsFor, showBrief, targetWords } from "./plan.ts";

/** What one of the parallel readers is given. */
export interface Assignment extends Pick<ResearchState, "task" | "sources" | "run"> {
  /** It reads once for all of these. */
  sections: PlannedSection[];
  /** What their questions are about, for one that doesn't say. */
  subject: string;
  /** No other reader works beside it. */
  isAlone: boolean;
  /** It must read everything, may only search, or has a table to query. Without any of those, the size of the sources decides. */
  must?: "read all" | "search" | "query" | undefined;
  brief: object;
}

function wayOfReading({ purpose, plan }: ResearchState): Assignment["must"] {
  // A person's later request pays for a search, and a reviewer's question is narrow: neither needs all the reading again.
  if (purpose === "request") return "search";
  if (plan?.reading === "each") return purpose === "review" ? "search" : "query";
  return plan?.needsAll && purpose !== "review" ? "read all" : undefined;
}

/** An assignment for each share of the sections. */
export const assign = (state: ResearchState, shares: readonly PlannedSection[][]): Assignment[] =>
  shares.map((sections) => ({
    task: state.task,
    sources: state.sources,
    run: state.run,
    sections,
    subject: state.plan?.subject ?? "",
    isAlone: shares.length === 1,
    must: wayOfReading(state),
    brief: showBrief(state),
  }));

/** One reader reads for all the sections, except for a long text that is looked up. A summary needs no reading of its own. */
export function assignments(state: ResearchState): Assignment[] {
  // A reviewer's question is about the documents that the plan picked.
  const files =
    state.purpose === "review" ? state.plan?.sections?.flatMap((section) => section.files ?? []) : undefined;
  const all = sectionsFor(state.questions, state).map((section) => ({ files, ...section }));
  const sought = all.some(({ sumsUp }) => !sumsUp) ? all.filter(({ sumsUp }) => !sumsUp) : all;
  const readsApart = state.plan?.reading === "look up" && targetWords(state) > LONGEST_SINGLE_DRAFT;
  return assign(state, readsApart ? sharesOf(sought) : [sought]);
}
