import type { TeamState } from "../../graphs/state.ts";
import { struckOutOf } from "../document/outline.ts";
import { templateAsMarkdown } from "../document/template/parts.ts";
import { type SourceConflict, withoutOutdated } from "../research/conflicts.ts";
import type { ResearchNote } from "../research/notes.ts";
import { allowsFreeText } from "../verify/judging.ts";
import { withoutNumbering } from "../verify/numbering.ts";
import { loadVerdicts, type StoredVerdicts } from "../verify/stored.ts";
import type { CheckBasis } from "../verify/verdicts.ts";
import { fillsTemplate } from "./template/fit.ts";

// The state keeps each note once, and refers to it by id. These put the notes back in.

/** A template's heading may be left over from an earlier text. A chat judge reads each; otherwise one with a figure fails. */
function outlinesHeadings(state: TeamState): string[] {
  const copied = state.plan?.outlined?.copied ?? [];
  if (!state.pattern?.parts.length) return copied;
  return fillsTemplate(state) ? [] : copied.filter((heading) => !/\d/.test(withoutNumbering(heading)));
}

export function checkBasisOf(state: TeamState): CheckBasis {
  const { task, wishes, earlier, research_notes, verdicts, language, plan, pattern, outline } = state;
  const askedEarlier = earlier.map(({ question }) => `Asked earlier: ${question}`);
  // A planner worded these, so their figures must not count as the person's own.
  const leftOut = struckOutOf(outline).map((section) => `Left out on purpose: ${section.replace(/\d+/g, "…")}`);
  return {
    task: [...askedEarlier, task, ...leftOut, ...wishes].join("\n"),
    notes: research_notes,
    verdicts: loadVerdicts(verdicts, research_notes),
    language,
    copiedHeadings: [...outlinesHeadings(state), ...(plan?.followUps ?? []).map(({ heading }) => heading)],
    wording: templateAsMarkdown(pattern?.parts ?? []),
    example: pattern?.example,
  };
}

export const conflictsIn = ({ conflicts, research_notes }: TeamState): SourceConflict[] =>
  conflicts.map(({ summary, sides, outdated }) => ({
    summary,
    sides: sides.flatMap((id) => research_notes.findLast((note) => note.id === id) ?? []),
    outdated,
  }));

/** New text may undo any sentence, so a chat judge hears them all again. No absence stands without one. */
export function verdictsAfterNewSources(state: Pick<TeamState, "run" | "trust" | "verdicts">): StoredVerdicts {
  if (allowsFreeText(state.run, state.trust)) return {};
  return Object.fromEntries(Object.entries(state.verdicts).filter(([, { verdict }]) => verdict !== "not_stated"));
}

/** The notes that code may quote: not a query's result, and not one that a later source has plainly overtaken. */
export const quotableNotes = ({ research_notes, conflicts }: TeamState): ResearchNote[] =>
  withoutOutdated(
    research_notes.filter(({ query }) => !query),
    conflicts,
  );
