import type { TeamState } from "../../graphs/state.ts";
import { type Block, bodyOf, isHeading, wordsIn } from "../document/draft.ts";
import { type Runtime, warn } from "../events.ts";
import { StoredFile } from "../options.ts";
import { type Article, type Publication, publishedLeaves, uncheckedArticle } from "../render/article.ts";
import { outputOf } from "../render/output.ts";
import { counted } from "../render/words.ts";
import { publicConflicts } from "../research/conflicts.ts";
import { totalRead } from "../research/reading.ts";
import { type CheckedSentence, distinct, type Result, type Status, type Usage, type Warning } from "../result.ts";
import type { Services } from "../services.ts";
import { snapshotsIn } from "../sources/snapshot.ts";
import { fails, notesBehind, verdictsOf } from "../verify/verdicts.ts";
import { changesBetween } from "./changes.ts";
import { unreadSection, unreadSources, withEmptySectionsMarked } from "./closing.ts";
import { currentDraft } from "./drafts.ts";
import { quotableNotes } from "./evidence.ts";
import { isModelFailure } from "./failures.ts";
import { type Finishing, mendFully } from "./finishing.ts";
import { gapsOfOpenFields, withOpenFields } from "./template/open-fields.ts";

const LENGTH_TOLERANCE = 0.2;
const NOT_COVERED = "The sources don't cover this task, so nothing was written.";

interface Passing {
  blocks: Block[];
  removed: CheckedSentence[];
  /** Nothing was taken out since the reviewer read it. */
  asReviewed: boolean;
}

/** What may be published. Nothing here trusts an earlier node: each sentence must pass under its present key. */
export function passing(state: TeamState, finishing: Finishing): Passing {
  const draft = currentDraft(state);
  if (state.route !== "researched") return { blocks: draft, removed: [], asReviewed: true };
  const basis = finishing.basisOf(state);
  const mended = mendFully(finishing, draft, basis);
  const removed = [...state.removed, ...mended.removed];
  const body = verdictsOf(mended.blocks, basis).filter(({ claim }) => !isHeading(claim));
  if (body.some((verdict) => notesBehind(verdict).length > 0 || state.revising))
    return { blocks: mended.blocks, removed, asReviewed: mended.removed.length === 0 && !state.feedback.at(-1)?.cut };
  return { blocks: mendFully(finishing, finishing.lastResort(state), basis).blocks, removed, asReviewed: false };
}

const spentBudget = ({ warnings }: TeamState): boolean => warnings.some(({ code }) => code === "budget_spent");

function statusOf(state: TeamState, hasText: boolean, asReviewed: boolean): Status {
  const { route, drafts, feedback, trust, decision } = state;
  const review = feedback.at(-1)?.review ?? null;
  if (decision === "reject") return "rejected";
  if (spentBudget(state)) return "needs_review";
  if (!hasText) return "insufficient_evidence";
  if (route !== "researched") return review && !review.approved ? "needs_review" : "unverified";
  // A yes means little from a model that was caught passing a false sentence, or that couldn't write the text.
  const isSound = asReviewed && !drafts.some(({ fellBack }) => fellBack) && trust !== "disqualified";
  const isAllRead = unreadSources(state).length === 0 && !state.warnings.some(isModelFailure);
  return isSound && isAllRead && review?.approved ? "approved" : "needs_review";
}

/** Why there is no text. The state's summary is what a role that found nothing had to say. */
function whyNoText(state: TeamState, removed: number): string {
  const failure = state.warnings.find(isModelFailure);
  if (state.decision === "reject") return "A person rejected it, so nothing was published.";
  if (spentBudget(state))
    return "The run's budget was spent before any sentence had passed the check, so there is no text.";
  if (failure) return `Nothing was written. ${failure.message}`;
  if (state.route !== "researched") return "With no sources and no reply from a model, nothing was written.";
  if (removed > 0) return "No sentence of the draft passed the check, so there is no text.";
  return state.summary || NOT_COVERED;
}

function summaryOf(state: TeamState, status: Status, article: Article, removed: number): string {
  const wasRefused = state.feedback.at(-1)?.review?.approved === false;
  if (state.route !== "researched")
    return `Nothing was checked against a source${wasRefused ? ", and the reviewer did not approve" : ""}.`;
  const judged = article.some(({ sentences }) => sentences.some(({ by }) => by !== "code"));
  const check = judged
    ? "Each sentence is a quotation or was checked against the sources"
    : "Each sentence is quoted from the sources";
  const cut = removed > 0 ? `; ${removed} that failed ${removed === 1 ? "was" : "were"} taken out` : "";
  const flagged = publishedLeaves(article).filter(fails).length;
  if (flagged > 0)
    return `After a person's edit, ${flagged} ${flagged === 1 ? "sentence fails" : "sentences fail"} the check${cut}. What fails is flagged in the text: mend it before you hand the text on.`;
  if (state.drafts.at(-1)?.declines) return "The request could not be met, so the text is as it was.";
  if (status === "approved") return `${check}, and the reviewer approved the text.`;
  const unread = unreadSources(state).length;
  if (unread > 0)
    return `${check}${cut}. But ${counted(unread, "source")} that the task needed ${unread === 1 ? "was" : "were"} not read in full.`;
  const unapproved = wasRefused ? "The reviewer did not approve it" : "No reviewer vouches for the whole";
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
  return quotableNotes(state).flatMap(({ id, answers, question }) =>
    answers && blocks.length > 0 && !cited.has(id) ? { question } : [],
  );
}

/** What couldn't be read of a source doesn't bear on a text whose research never opened that source. */
function isAboutUnusedSource({ code, message }: Warning, { readings, plan }: TeamState): boolean {
  if (code !== "source_incomplete" || plan?.reading !== "look up") return false;
  return !readings.some(({ sources }) => sources.some((source) => message.startsWith(`${source}: `)));
}

/** What the run would publish as it stands. */
export function publicationOf(state: TeamState, usage: Usage, runtime: Runtime, finishing: Finishing): Publication {
  const { blocks: all, removed, asReviewed } = passing(state, finishing);
  const blocks = bodyOf(all).length > 0 && state.decision !== "reject" ? all : [];
  const article =
    state.route === "researched"
      ? [
          ...withEmptySectionsMarked(withOpenFields(finishing.toArticle(blocks, state), state), state),
          ...(blocks.length > 0 ? unreadSection(state) : []),
        ]
      : withOpenFields(uncheckedArticle(blocks), state);
  const flagged = publishedLeaves(article).filter(fails);
  const status = statusOf(state, blocks.length > 0, asReviewed && flagged.length === 0);
  const setting = {
    ...(state.language && { language: state.language }),
    ...(state.citations && { citations: state.citations }),
  };
  const result: Result = {
    run_id: state.run.id,
    ...(state.parent && { parent: state.parent }),
    status,
    summary: blocks.length > 0 ? summaryOf(state, status, article, removed.length) : whyNoText(state, removed.length),
    route: state.route === "auto" ? "direct" : state.route,
    ...outputOf(article, setting),
    revisions: state.revisions,
    removed,
    ...(state.revising &&
      state.decision !== "reject" && {
        changes: changesBetween(state.drafts[0]?.blocks ?? [], blocks, article, state.revising.update),
      }),
    gaps: distinct([...state.gaps, ...lostAnswers(state, all), ...gapsOfOpenFields(article, state)]),
    conflicts: publicConflicts(state.conflicts),
    warnings: distinct([
      ...state.warnings.filter((warning) => !isAboutUnusedSource(warning, state)),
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
    ...((state.readings.length > 0 || state.research_notes.length === 0) && {
      read: { ...totalRead(state.readings), unread: unreadSources(state) },
    }),
  };
  const template = StoredFile.safeParse(state.template).data;
  return { result, article, ...setting, ...(template && { template }) };
}

/** The state with a warning for each source that was edited while the run waited. */
export async function withChangedSources(
  { sources }: Pick<Services, "sources">,
  state: TeamState,
  runtime: Runtime,
): Promise<TeamState> {
  const changed = (await Promise.all(snapshotsIn(state.sources).map((id) => sources.changed(id)))).flat();
  return {
    ...state,
    warnings: [...state.warnings, ...changed.map(({ code, message }) => warn(runtime, code, message))],
  };
}
