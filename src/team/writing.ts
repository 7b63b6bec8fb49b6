import { z } from "zod";
import type { TeamState, TeamUpdate } from "../../graphs/state.ts";
import type { Block } from "../document/draft.ts";
import { sentencesIn } from "../document/draft.ts";
import { ModelEdit } from "../document/models-edits.ts";
import { replaceLeaves } from "../document/shape.ts";
import type { Prefix } from "../models/prompt.ts";
import { distinctConflicts, storedConflict } from "../research/conflicts.ts";
import { unpicked } from "../research/notes.ts";
import { conflictsFrom, ReportedConflicts, WHAT_CONFLICTS } from "../research/report.ts";
import { HOW_THE_TABLE_READS, TABLE_OF_DOCUMENTS } from "../research/tables/documents.ts";
import type { SourceView } from "../research/view.ts";
import { allowsFreeText } from "../verify/judging.ts";
import { prefixFor } from "../verify/prefix.ts";
import { showBrief, tidyParts } from "./plan.ts";
import { showTemplateAndExample } from "./template/prompt.ts";

// What the writer and the editor have in common.

export const FROM_THE_SOURCES = `Every fact comes from the sources and is cited, in each sentence and table cell that states one; a judge checks them all. Explain a term only as far as they do: otherwise use a plainer word for it. Keep names, figures and degrees of certainty as the sources have them: a proposal is no decision, and a replaced figure is no fact. State no cause that they don't, and put only their exact words in quotation marks. Write spoken figures in digits, and a table's amounts as people do: $2.5 million for $2,500 thousand. If a table only implies its unit, give the figure as it stands, and then the likely unit as your own conclusion. In code, use only the sources' own names. Where sources conflict and none replaces the other, give both sides and say whose each is.`;

/** What a writer or an editor reports beside the text. */
export const Findings = z.object({
  gaps: z.array(z.string()).nullable().catch(null),
  conflicts: ReportedConflicts,
});
export type Findings = z.infer<typeof Findings>;

export const ON_FINDINGS = `"gaps" are the parts of the task that the sources don't answer, each as a short, neutral question. What they let you work out, or themselves leave open, is no gap. ${WHAT_CONFLICTS}`;

/** What this run's judge is able to pass. */
function rulesFor({ route, run, trust, research_notes }: TeamState, view: SourceView | undefined): string {
  if (route !== "researched") return "There are no sources. Cite nothing.";
  if (run.judge === "rules") return "Each sentence must copy one source sentence word for word. Write no headings.";
  if (!allowsFreeText(run, trust))
    return "Every sentence must cite a source. Write no transitions, headings, tables or code.";
  const table = research_notes.some(({ source }) => source === TABLE_OF_DOCUMENTS)
    ? ` The queries are over a table of the documents. ${HOW_THE_TABLE_READS} Cite their results for what documents say or don't say, and for every count. Say how many documents there are, and how many could not be placed, and why.`
    : "";
  const absences = view?.isWhole
    ? "You see all of the sources, so you may say that something is absent where the reader needs to know: no method was chosen, the story breaks off here. That needs no citation."
    : "You see only part of the sources, so never say that they lack something, but only that it wasn't found in the parts that were read.";
  return `A heading, greeting, transition or piece of advice that holds no fact needs no citation. Draw a conclusion of your own where the task calls for one, and cite its premises. ${absences}${table}`;
}

/** The sources for a writer or an editor, with the results of any queries. */
export const prefixForWriting = ({ research_notes }: TeamState, view: SourceView | undefined): Prefix | undefined =>
  view &&
  prefixFor(
    view,
    research_notes.filter(({ query }) => query),
  );

/** The end of a writer's or an editor's input: what is known so far, and what was asked. */
export function showSituation(state: TeamState, view: SourceView | undefined): object {
  const { gaps, conflicts } = state;
  const shown = conflicts.map(({ summary, sides, outdated }) => ({ summary, sides, replaced: outdated }));
  return {
    gaps: gaps.length > 0 ? gaps.map(({ question }) => question) : undefined,
    conflicts: shown.length > 0 ? shown : undefined,
    rules: rulesFor(state, view),
    ...showTemplateAndExample(state),
    ...showBrief(state),
  };
}

/** A model may cite a whole passage, which then stands for its sentences. */
export function withSentencesCited(blocks: readonly Block[], view: SourceView | undefined): Block[] {
  const ids = [...(view?.notes.keys() ?? [])];
  function sentencesOf(id: string): string[] {
    const own = id.includes("s") ? [] : ids.filter((each) => each.startsWith(`${id}s`));
    return own.length > 0 ? own : [id];
  }
  return replaceLeaves(blocks, (leaf) => [{ ...leaf, notes: [...new Set(leaf.notes.flatMap(sentencesOf))] }]);
}

/** The state's update for what a text cites and its writer reports. An id that it wasn't shown gets no note, and so fails. */
export function withEvidence(
  state: TeamState,
  view: SourceView | undefined,
  blocks: readonly Block[],
  { gaps, conflicts: reported = [] }: Partial<Findings> = {},
): TeamUpdate {
  if (!view) return {};
  const conflicts = conflictsFrom(reported, view.notes).map(storedConflict);
  const used = new Set([
    ...sentencesIn(blocks).flatMap(({ notes }) => notes),
    ...conflicts.flatMap(({ sides }) => sides),
  ]);
  for (const { id } of state.research_notes) used.delete(id);
  return {
    research_notes: [...used].flatMap((id) => view.notes.get(id) ?? []).map(unpicked),
    conflicts: distinctConflicts([...state.conflicts, ...conflicts]),
    gaps: gaps ? tidyParts(gaps).map((question) => ({ question })) : state.gaps,
  };
}

/** A reply that changes a draft: the editor's, and the writer's in a revision. */
export const Changes = z.object({
  edits: z.array(ModelEdit),
  gaps: Findings.shape.gaps.describe("Null keeps them. A list, even an empty one, replaces them all"),
  conflicts: Findings.shape.conflicts.describe("Only those that are not known yet"),
});
