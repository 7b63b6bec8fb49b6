import { z } from "zod";
import type { TeamNode, TeamState } from "../graphs/state.ts";
import { type Block, leavesIn, wordsIn } from "../src/document/draft.ts";
import { holdsSentence } from "../src/document/edits.ts";
import type { Feedback, Review } from "../src/document/feedback.ts";
import { struckOutOf } from "../src/document/outline.ts";
import { draftAsMarkdown } from "../src/document/to-markdown.ts";
import { type Runtime, working } from "../src/events.ts";
import type { Ask } from "../src/models/ask.ts";
import { fitting } from "../src/models/chat.ts";
import { type Role, role } from "../src/models/role.ts";
import { MAX_WORDS } from "../src/options.ts";
import type { SourceView } from "../src/research/view.ts";
import type { Warning } from "../src/result.ts";
import type { Services } from "../src/services.ts";
import { type CheckedDraft, check, cutFailures, withoutStruckOut } from "../src/team/checking.ts";
import { currentDraft, isOnlyEdited, isReviewed } from "../src/team/drafts.ts";
import type { ChooseFinishing } from "../src/team/finishing.ts";
import { showBrief } from "../src/team/plan.ts";
import { IS_STRUCK_OUT, mayCutStruckOut } from "../src/team/struck-out.ts";
import { showTemplateAndExample } from "../src/team/template/prompt.ts";
import { unshownSources, viewFor } from "../src/team/view.ts";
import { prefixForWriting } from "../src/team/writing.ts";
import { oneLine } from "../src/text/lines.ts";
import type { JudgeServices } from "../src/verify/judges.ts";
import { fails, mustGo, verdictsOf } from "../src/verify/verdicts.ts";

const MOST_NEW_QUESTIONS = 3;
const LOWEST_PASSING_SCORE = 4;

const Reply = z.object({
  issues: z.array(
    z.object({
      sentence: z.string().nullable().catch(null).describe("Its id, as s4, or null for the whole text"),
      problem: z.string(),
      missing_evidence: z
        .string()
        .nullable()
        .catch(null)
        .describe("A question to look up in the sources, if it needs facts that you don't see"),
    }),
  ),
  words_asked: z
    .number()
    .nullable()
    .catch(null)
    .describe("The length that the task sets for the text, if any; a page is 400"),
  score: z.number().int().min(1).max(5),
});

const reviewer = role({
  name: "reviewer",
  instructions: `Review a text as the person who asked for it and will hand it on. Does it answer every part of the task that is not among its "gaps", in the form that such a text has, without repeating itself or referring to what it never introduced? Is it within a fifth of any length that was asked for? A complete text may be shorter: never ask for padding.

A judge checks each sentence against the sources, and code adds the citations and lists the "gaps": don't ask for any of that.

Each issue sends the text back to its writer, so list only what must change before it could be sent, and no matter of taste. Score it from 1 (unusable) to 5 (ready to sign). Below 4, say why in an issue.`,
  output: Reply,
});

/** The same reviewer, for a text whose plan a person has shortened. */
const reviewerOfShortened = role({
  ...reviewer,
  output: Reply.extend({
    on_struck_out: z
      .array(z.string())
      .catch([])
      .describe('The id of each sentence or cell on a subject in "struck_out" that is not wanted. It needs no issue'),
  }),
});

type Reply = z.infer<typeof Reply> & { on_struck_out?: string[] };

/** What a reviewer must know of a text that a person has edited, or has asked to have changed. */
function showChange({ revising, drafts, run, warnings }: TeamState, blocks: readonly Block[]): object | undefined {
  if (!revising) return undefined;
  const texts = (draft: readonly Block[]): Set<string> => new Set(leavesIn(draft).map(({ text }) => text));
  const earlier = texts(drafts[0]?.blocks ?? []);
  const now = texts(blocks);
  const gone = [...earlier].filter((text) => !now.has(text));
  return {
    note: 'The person had a text, and has edited it or made the last request in "also_asked", which overrules the task. Judge whether that was done well, and raise nothing about the rest. A "fixed" sentence is their own, and stays.',
    ...(revising.update && {
      note: 'The person had a text, which has been brought up to date with changed sources. Raise only what that change has missed: something new that matters, a word that no longer fits its figures, or stale news. A "fixed" sentence is their own, and stays.',
      sources_changed: revising.update.shown,
    }),
    not_possible_so_do_not_ask: warnings.find(({ code }) => code === "request_not_met" || code === "edit_kept")
      ?.message,
    words_before: revising.words,
    changed: leavesIn(blocks).flatMap(({ id, text }) => (earlier.has(text) ? [] : id)),
    removed: fitting(gone, run.evidenceTokens / 4),
  };
}

interface Opinion {
  /** Null where the reviewer abstains. */
  review: Review | null;
  wordsAsked?: number | null;
  /** The ids of the sentences that bring back a section which the person struck out. */
  onStruckOut?: string[];
  warnings: Warning[];
}

async function review(
  ask: Ask,
  state: TeamState,
  blocks: readonly Block[],
  view: SourceView | undefined,
  runtime: Runtime,
): Promise<Opinion> {
  const { run, plan, gaps } = state;
  const input = {
    text: draftAsMarkdown(blocks, { ids: true, citations: false }),
    gaps: gaps.length > 0 ? gaps.map(({ question }) => question) : undefined,
    you_asked_before: state.feedback.at(-1)?.review?.issues.map(({ problem }) => problem),
    change: showChange(state, blocks),
    the_persons_outline: plan?.outlined && plan.sections?.map(({ heading, guidance }) => ({ heading, guidance })),
    words_now: wordsIn(blocks),
    words_asked: state.words ?? undefined,
    ...showTemplateAndExample(state),
    ...showBrief(state),
  };
  const prefix = isOnlyEdited(state) ? undefined : prefixForWriting(state, view);
  const asked: Role<Reply> = struckOutOf(state.outline).length > 0 ? reviewerOfShortened : reviewer;
  const { reply, warnings } = await ask(asked, input, { run, runtime, prefix, maxTokens: 1000 });
  if (!reply) return { review: null, warnings };
  const isInText = (id: string | null): boolean => id !== null && blocks.some((block) => holdsSentence(block, id));
  const onStruckOut = leavesIn(blocks)
    .filter(({ id, pinned }) => !pinned && reply.on_struck_out?.includes(id))
    .map(({ id }) => id);
  const issues = [
    ...reply.issues.map((issue) => ({ ...issue, sentence: isInText(issue.sentence) ? issue.sentence : null })),
    ...onStruckOut.map((sentence) => ({
      sentence,
      problem: `${IS_STRUCK_OUT} Take that out.`,
      missing_evidence: null,
    })),
  ];
  const approved = issues.length === 0 && reply.score >= LOWEST_PASSING_SCORE;
  const wordsAsked = reply.words_asked && Math.min(Math.max(Math.round(reply.words_asked), 1), MAX_WORDS);
  return { review: { approved, score: reply.score, issues, suggestions: [] }, wordsAsked, onStruckOut, warnings };
}

function newQuestions(state: TeamState, opinion: Review | null): string[] {
  if (state.route !== "researched" || !opinion) return [];
  const asked = new Set([...(state.plan?.parts ?? []), ...state.feedback.flatMap(({ questions }) => questions)]);
  const wanted = opinion.issues.map((issue) => oneLine(issue.missing_evidence ?? "").slice(0, 300));
  return [...new Set(wanted)].filter((question) => question && !asked.has(question)).slice(0, MOST_NEW_QUESTIONS);
}

export interface Reviewing {
  askReviewer: Ask;
  finishingFor: ChooseFinishing;
  /** How often a draft may go back to the writer. */
  maxRevisions(state: TeamState): number;
}

function mayRevise(state: TeamState, warnings: readonly Warning[], most: number): boolean {
  // A person's feedback starts the count afresh.
  const since = (state.feedback.findLast(({ person }) => person)?.round ?? -1) + 1;
  const isSpent = [...state.warnings, ...warnings].some(({ code }) => code === "budget_spent");
  return !isSpent && !isOnlyEdited(state) && state.revisions - since < most;
}

/** Reviews the whole while the judge checks each sentence. In the last round it cuts what fails. */
export const reviewerNode =
  (
    services: JudgeServices & Pick<Services, "sources">,
    { askReviewer, finishingFor, maxRevisions }: Reviewing,
  ): TeamNode =>
  async (state, runtime) => {
    const round = state.revisions;
    const nothing: Feedback = { round, review: null, failed: [], questions: [], final: true, cut: 0 };
    if (!isReviewed(state)) return { feedback: [nothing] };
    working(runtime, "reviewer", round === 0 ? "the first draft" : `revision ${round}`);
    const researched = state.route === "researched";
    const finishing = finishingFor(state);
    const job = { services, finishing, view: await viewFor(services, state), runtime };
    const blocks = finishing.prepare(currentDraft(state), state);
    const unchecked: CheckedDraft = { state, blocks, removed: [], warnings: [] };
    const [opinion, checked] = await Promise.all([
      review(askReviewer, state, blocks, job.view, runtime),
      researched ? check(job, unchecked) : unchecked,
    ]);

    const verdicts = researched ? verdictsOf(blocks, finishing.basisOf(checked.state)) : [];
    const failed = verdicts
      .filter(mustGo)
      .map(({ claim: { sentence }, reason }) => ({ sentence: sentence.id, text: sentence.text, reason }));
    const issues = opinion.review?.issues.map(({ problem }) => oneLine(problem)) ?? [];
    runtime.writer?.({
      type: "round",
      round,
      passed: verdicts.filter((each) => !fails(each)).length,
      failed: verdicts.filter(fails).length,
      review: opinion.review && { approved: opinion.review.approved, score: opinion.review.score, issues },
    });

    // No writer may change a template's wording, so what fails of that is only cut.
    const canBeMended = verdicts.some((each) => mustGo(each) && each.claim.sentence.template !== "wording");
    const needsRevising = canBeMended || issues.length > 0;
    const final = !needsRevising || !mayRevise(state, [...opinion.warnings, ...checked.warnings], maxRevisions(state));
    const { onStruckOut = [] } = opinion;
    const cutsStruckOut = final && researched && onStruckOut.length > 0 && mayCutStruckOut(state);
    const wanted = cutsStruckOut ? await withoutStruckOut(job, checked, onStruckOut) : checked;
    const last = final && (failed.length > 0 || cutsStruckOut) ? await cutFailures(job, wanted) : wanted;
    const questions = final ? [] : newQuestions(state, opinion.review);
    const hasChanged = last.removed.length > 0 || last.blocks.length > currentDraft(state).length;
    return {
      feedback: [{ round, review: opinion.review, failed, questions, final, cut: last.removed.length }],
      drafts: hasChanged ? [{ by: "reviewer", round, blocks: last.blocks }] : [],
      research_notes: last.state.research_notes.slice(state.research_notes.length),
      verdicts: last.state.verdicts,
      trust: last.state.trust,
      readings: final ? [...state.readings, ...(await unshownSources(services, state, job.view))] : state.readings,
      removed: [...state.removed, ...last.removed],
      // A length in the task is known only now, unless a person has asked for changes since.
      words: state.words ?? (state.wishes.length === 0 ? opinion.wordsAsked || null : null),
      warnings: [...opinion.warnings, ...last.warnings],
    };
  };
