import { allowsFreeText } from "../verify/judging.ts";
import { FIGURES_RULE } from "../verify/rules.ts";
import type { TeamState } from "./state.ts";
import { briefOf, openGaps } from "./state.ts";
import { shownConflicts, shownQueries } from "./writers-sources.ts";

// What a writer is told, whether it drafts or revises.

export const ON_FORM = `Code numbers the steps, so type no numbers or bullets. A step's code, or a list inside an item, follows it at depth 1. A table is a header block and then a row block for each row, with an entry for each cell. A cell is a figure or a few words, with citations of its own, or "–" where the sources give nothing for it. Use bold only for the few words that a reader scans for.`;

export const FROM_THE_SOURCES = `Every fact comes from "sources", never from what you know. Each sentence lists the ids of the source sentences that it rests on, and a judge checks it against their whole passages (p12s3 brings all of p12) and nothing else. Cite the one or two sentences that carry the fact in each passage that it needs, and no more. Keep names, figures and degrees of certainty as the sources have them: a proposal is no decision, and a myth or a replaced figure is no fact. State no cause that they don't, and put in quotation marks only their exact words. The judge knows a speaker only by their label, so call them by it, or cite the place that gives their name too.
${FIGURES_RULE} A figure from the request may be repeated as the user's own. Write spoken figures in digits, and a table's amounts as people write them: $2.5 million for $2,500 thousand, and $2,537,000 for $2,537 thousand. Headings, a table's header and a cell that only names its row need no citation. Inline code, and every call or flag in a code block, must use the sources' own names. A row of "query_results" is cited like a sentence.
Don't write that the sources lack something, since no citation can show that: the open questions in "gaps" are listed after your text. Where "conflicts" has one that is not settled, give both sides and say whose each is. Code adds the citation marks and the list of sources.`;

/** What this run's judge is able to pass. */
function rulesOf({ route, run, trust }: TeamState): string {
  if (route !== "researched") return "There are no sources. Cite nothing.";
  if (run.judge === "rules") return "Each sentence must copy one source sentence word for word. Write no headings.";
  return allowsFreeText(run, trust)
    ? "A greeting, a transition, advice or a neutral heading needs no citation, if it holds no fact. A lead-in or label that asserts something cites what it leads to. Draw a conclusion of your own where the task calls for one, and cite its premises: it is marked as analysis."
    : "Every sentence must cite a source sentence. Write no transitions, headings, tables or code.";
}

/** Room for the words, their citations and the JSON around them. */
export const tokensFor = (words: number): number => 1500 + words * 8;

/** What follows the sources in a writer's prompt. The task comes last, so that a provider can cache what is before it. */
export const closingOf = (state: TeamState): object => ({
  query_results: shownQueries(state.research_notes),
  conflicts: shownConflicts(state.disputes),
  gaps: openGaps(state),
  rules: rulesOf(state),
  ...briefOf(state),
});
