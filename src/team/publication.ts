import { type Block, bodyOf, wordsIn } from "../document/draft.ts";
import { approves } from "../document/feedback.ts";
import { type Runtime, warn } from "../events.ts";
import { chooseWay } from "../models/ways.ts";
import { type Article, type Publication, publishedLeaves, uncheckedArticle } from "../render/article.ts";
import { outputOf } from "../render/output.ts";
import { conflictsOf } from "../research/conflicts.ts";
import { totalRead } from "../research/reading.ts";
import { type CheckedSentence, distinct, type Result, type Status, type Usage, type Warning } from "../result.ts";
import type { Services } from "../services.ts";
import { snapshotsIn } from "../sources/snapshot.ts";
import { fails } from "../verify/verdicts.ts";
import { withEmptySectionsMarked } from "./closing.ts";
import { isModelFailure } from "./failures.ts";
import type { Finishing, KeylessFinishing } from "./finishing.ts";
import { finishingOf, mendFully } from "./finishing.ts";
import { openGaps, type TeamState, usableNotes } from "./state.ts";

const LENGTH_TOLERANCE = 0.2;
const NOT_COVERED = "The sources don't cover this task, so nothing was written.";

/** What may be published. Nothing here trusts an earlier node: each sentence must pass under its present key. */
export function passing(
  state: TeamState,
  keyless: KeylessFinishing,
): { blocks: Block[]; removed: CheckedSentence[]; asReviewed: boolean; finishing: Finishing } {
  const draft = state.drafts.at(-1)?.blocks ?? [];
  const finishing = finishingOf(state, keyless);
  if (state.route !== "researched") return { blocks: draft, removed: [], asReviewed: true, finishing };
  const { blocks, removed } = mendFully(finishing, draft, finishing.basisOf(state));
  const all = [...state.cuts, ...removed];
  if (bodyOf(blocks).some(({ notes, pinned }) => notes.length > 0 || pinned || state.revising))
    return { blocks, removed: all, asReviewed: removed.length === 0 && !state.feedback.at(-1)?.cut, finishing };
  // Nothing that rests on a source survived, but the notes are sound.
  const brief = mendFully(keyless, keyless.quoteNotes(state), keyless.basisOf(state));
  return { blocks: brief.blocks, removed: all, asReviewed: false, finishing: keyless };
}

function statusOf(
  { route, drafts, feedback, trust, notices }: TeamState,
  hasText: boolean,
  asReviewed: boolean,
): Status {
  const review = feedback.at(-1)?.review ?? null;
  if (!hasText) return "insufficient_evidence";
  const ranOut = notices.some(({ code }) => code === "budget_spent");
  if (route !== "researched") return ranOut || (review && !approves(review)) ? "needs_review" : "unverified";
  // A yes means little from a model that was caught passing a false sentence, or that couldn't write the text.
  const sound = asReviewed && !drafts.some(({ fellBack }) => fellBack) && trust !== "disqualified" && !ranOut;
  return sound && review && approves(review) ? "approved" : "needs_review";
}

function summaryOf(state: TeamState, status: Status, article: Article, removed: number): string {
  const review = state.feedback.at(-1)?.review;
  if (status === "rejected") return "A person rejected it, so nothing was published.";
  if (status === "insufficient_evidence") {
    const failure = state.notices.find(isModelFailure);
    if (failure) return `Nothing was written. ${failure.message}`;
    if (state.route !== "researched") return "With no sources and no reply from a model, nothing was written.";
    return chooseWay(state.run, "researcher", {
      capable: state.unanswered.find(({ instead }) => instead)?.instead ?? NOT_COVERED,
      keyless: `${NOT_COVERED} Without a capable model they are only searched for the task's own terms: ask a question about what they say, or name a model with --model.`,
    });
  }
  if (state.route !== "researched")
    return `Nothing was checked against a source${review && !approves(review) ? ", and the reviewer did not approve" : ""}.`;
  const judged = article.some(({ sentences }) => sentences.some(({ by }) => by !== "code"));
  const check = judged
    ? "Each sentence is a quotation or was checked against the sources"
    : "Each sentence is quoted from the sources";
  const cut = removed > 0 ? `; ${removed} that failed ${removed === 1 ? "was" : "were"} taken out` : "";
  const flagged = publishedLeaves(article).filter(fails).length;
  if (flagged > 0)
    return `After a person's edit, ${flagged} ${flagged === 1 ? "sentence fails" : "sentences fail"} the check${cut}. What fails is flagged in the text: mend it before you hand the text on.`;
  if (status === "approved") return `${check}, and the reviewer approved the text.`;
  const unapproved =
    review && !approves(review) ? "The reviewer did not approve it" : "No reviewer vouches for the whole";
  return `${check}${cut}. ${unapproved}: read it for relevance, order, omissions${judged ? " and shifts of meaning" : ""}.`;
}

function closingWarnings({ route, words }: TeamState, blocks: Block[], runtime: Runtime): Warning[] {
  const length = wordsIn(blocks);
  if (length === 0) return [];
  const warnings: Warning[] = [];
  if (route !== "researched") {
    warnings.push(
      warn(
        runtime,
        "unverified",
        "This text comes from the model's memory. For a checked and cited text, add sources with --source, or use --web.",
      ),
    );
  }
  if (words && length < words * (1 - LENGTH_TOLERANCE)) {
    const why = route === "researched" ? ": the evidence that passed the check ran out" : "";
    warnings.push(warn(runtime, "too_short", `The text has ${length} of the ${words} words asked for${why}.`));
  }
  if (words && length > words * (1 + LENGTH_TOLERANCE))
    warnings.push(warn(runtime, "too_long", `The text has ${length} words, where ${words} were asked for.`));
  return warnings;
}

/** The narrow questions whose one answering sentence did not make it into the text. */
function lostAnswers(state: TeamState, blocks: Block[]): Result["gaps"] {
  const cited = new Set(bodyOf(blocks).flatMap(({ notes }) => notes));
  return usableNotes(state).flatMap(({ id, answers, question }) =>
    answers && blocks.length > 0 && !cited.has(id) ? { question } : [],
  );
}

/** What the run would publish as it stands. */
export function publicationOf(
  state: TeamState,
  usage: Usage,
  runtime: Runtime,
  keyless: KeylessFinishing,
): Publication {
  const { blocks: all, removed, asReviewed, finishing } = passing(state, keyless);
  const blocks = bodyOf(all).length > 0 && state.decision !== "reject" ? all : [];
  const article =
    state.route === "researched"
      ? withEmptySectionsMarked(finishing.toArticle(blocks, state), state)
      : uncheckedArticle(blocks);
  const flagged = publishedLeaves(article).filter(fails);
  const status =
    state.decision === "reject" ? "rejected" : statusOf(state, blocks.length > 0, asReviewed && flagged.length === 0);
  const setting = {
    ...(state.language && { language: state.language }),
    ...(state.citations && { citations: state.citations }),
  };
  const result: Result = {
    run_id: state.run.id,
    ...(state.parent && { parent: state.parent }),
    status,
    summary: summaryOf(state, status, article, removed.length),
    route: state.route === "auto" ? "direct" : state.route,
    ...outputOf(article, setting),
    revisions: state.revisions,
    removed,
    gaps: distinct([...openGaps(state).map((question) => ({ question })), ...lostAnswers(state, all)]),
    conflicts: conflictsOf(state.disputes),
    warnings: distinct([
      ...state.notices,
      ...closingWarnings(state, blocks, runtime),
      ...flagged.map(({ id, text, reason, edited }) =>
        warn(
          runtime,
          "edit_failed",
          `${edited ? "An edit" : "A sentence that is read with an edit"} failed the check, and stays in the text, flagged (${id}): ${text} ${reason}`,
        ),
      ),
    ]),
    usage,
    // A run that format 2 researched has no record of its reading.
    ...((state.readings?.length > 0 || state.research_notes.length === 0) && { read: totalRead(state.readings ?? []) }),
  };
  return { result, article, ...setting };
}

/** The state with a notice for each source that was edited while the run waited. */
export async function withChangedSources(
  { sources }: Pick<Services, "sources">,
  state: TeamState,
  runtime: Runtime,
): Promise<TeamState> {
  const changed = (await Promise.all(snapshotsIn(state.sources).map((id) => sources.changed(id)))).flat();
  return { ...state, notices: [...state.notices, ...changed.map(({ code, message }) => warn(runtime, code, message))] };
}
