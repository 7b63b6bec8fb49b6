import type { TeamState } from "../../graphs/state.ts";
import { type Article, publishedLeaves } from "../render/article.ts";
import { counted } from "../render/words.ts";
import type { Status } from "../result.ts";
import { fails } from "../verify/verdicts.ts";
import { unreadSources } from "./closing.ts";
import { isModelFailure } from "./failures.ts";

const NOT_COVERED = "The sources don't cover this task, so nothing was written.";

const spentBudget = ({ warnings }: TeamState): boolean => warnings.some(({ code }) => code === "budget_spent");

export function textStatus(state: TeamState, hasText: boolean, asReviewed: boolean): Status {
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
export function whyNoText(state: TeamState, removed: number): string {
  const failure = state.warnings.find(isModelFailure);
  if (state.decision === "reject") return "A person rejected it, so nothing was published.";
  if (spentBudget(state))
    return "The run's budget was spent before any sentence had passed the check, so there is no text.";
  if (failure) return `Nothing was written. ${failure.message}`;
  if (state.route !== "researched") return "With no sources and no reply from a model, nothing was written.";
  if (removed > 0) return "No sentence of the draft passed the check, so there is no text.";
  return state.summary || NOT_COVERED;
}

/** What a reader should know before they hand the text on. */
export function textSummary(state: TeamState, status: Status, article: Article, removed: number): string {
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
