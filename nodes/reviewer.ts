import { z } from "zod";
import { type Block, leavesIn, sentencesIn, wordsIn } from "../src/document/draft.ts";
import type { Review } from "../src/document/feedback.ts";
import { approves } from "../src/document/feedback.ts";
import { shownDraft } from "../src/document/from-model.ts";
import { type Runtime, working } from "../src/events.ts";
import type { Answer, Ask } from "../src/models/ask.ts";
import { fitting } from "../src/models/chat.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { ifCapable, revisionsAllowed } from "../src/models/ways.ts";
import { pointsIn, unusedPoints } from "../src/research/points.ts";
import type { CheckedSentence } from "../src/result.ts";
import type { Services } from "../src/services.ts";
import type { KeywordIndex } from "../src/sources/keyword-index.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import type { Finishing, KeylessFinishing } from "../src/team/finishing.ts";
import { finishingOf } from "../src/team/finishing.ts";
import { briefOf, hasPersonsFeedback, type TeamState, type TeamUpdate } from "../src/team/state.ts";
import { shownConflicts } from "../src/team/writers-sources.ts";
import { oneLine } from "../src/text/lines.ts";
import type { Claim } from "../src/verify/claims.ts";
import type { JudgeServices } from "../src/verify/judges.ts";
import type { Checked } from "../src/verify/judging.ts";
import type { CheckBasis } from "../src/verify/verdicts.ts";
import { fails, mustGo, type Verdict, verdictsOf } from "../src/verify/verdicts.ts";
import { checkDraft } from "../src/verify/verify.ts";

const MOST_NEW_QUESTIONS = 3;
/** Each cut can unsettle the sentence after it. Past this many checks, the publisher cuts without asking. */
const MOST_RECHECKS = 3;

const reviewer = role({
  name: "reviewer",
  instructions: `Review a text as the person who asked for it and will hand it on. Does it do what the task asks, in the form that such a text has, for its audience, without repeating itself or referring to things that it never introduced? Is it within a fifth of "words_asked", if that is given? A text that is complete may be shorter: never ask for padding.
A judge checks each sentence against the sources apart from you, and code adds the citations: don't ask for either.
"unused_points" are what the researcher found and the text doesn't cite, and "points" the rest, which it may give only in part: object to an omission only if the reader would miss it. "earlier_issues" are what you asked for last time. "conflicts" are where sources disagree.
"gaps" are questions that the researcher could not answer from the sources. They are printed after the text, so don't hold them against it. List as "settled_gaps" the ids of those that the text does answer, or that the person would not care about.
"also_asked" are the person's later requests, which overrule the task. If "words_before" is given, they had a text of that length, and have edited it or made the last of those requests: judge whether that was done well ("changed" lists the new sentences, and "removed" those that are gone), and raise nothing about the rest, which they have accepted. A "fixed" sentence is their own, and stays. If "outline" is given, the sections and their guidance are the person's own, and code says under an empty one that the sources have nothing for it.
Score it from 1 (unusable) to 5 (ready to sign), and approve it only at 4 or 5. List as issues only what must change, each with the id of its sentence, or null if it is about the whole text. If mending an issue needs facts that neither the text nor the points have, give a question for the researcher as "missing_evidence". Do not rewrite the text. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    issues: z.array(
      z.object({ sentence: z.string().nullable(), problem: z.string(), missing_evidence: z.string().nullable() }),
    ),
    settled_gaps: z.array(z.string()).catch([]),
    suggestions: z.array(z.string()).describe("What would improve it, but needn't change."),
    score: z.number().int().min(1).max(5),
    approved: z.boolean(),
  }),
});

/** The review, and the gaps that it found settled. */
type Opinion = Answer<Review> & { settledGaps?: string[] };

async function review(ask: Ask, state: TeamState, blocks: Block[], runtime: Runtime): Promise<Opinion> {
  const { run } = state;
  const gaps = [...new Set(state.unanswered.map(({ question }) => question))].map((question, at) => ({
    id: `g${at + 1}`,
    question,
  }));
  const unused = unusedPoints(
    state.research_notes,
    sentencesIn(blocks).flatMap(({ notes }) => notes),
  );
  const missed = new Set(unused.map(({ about }) => about));
  const points = fitting(
    [...new Set([...missed, ...pointsIn(state.research_notes).map(({ about }) => about)])],
    run.evidenceTokens / 4,
  );
  const textsIn = (draft: Block[]): Set<string> => new Set(leavesIn(draft).map(({ text }) => text));
  const [earlier, now] = [state.revising ? textsIn(state.drafts[0]?.blocks ?? []) : undefined, textsIn(blocks)];
  const last = state.feedback.at(-1)?.review;
  const input = {
    text: shownDraft(blocks),
    unused_points: points.filter((about) => missed.has(about)),
    points: points.filter((about) => !missed.has(about)),
    earlier_issues: last && !approves(last) ? last.issues.map(({ problem }) => problem) : undefined,
    conflicts: shownConflicts(state.disputes),
    gaps,
    words_before: state.revising?.words,
    changed: earlier && leavesIn(blocks).flatMap(({ id, text }) => (earlier.has(text) ? [] : id)),
    removed:
      earlier &&
      fitting(
        [...earlier].filter((text) => !now.has(text)),
        run.evidenceTokens / 4,
      ),
    words_now: wordsIn(blocks),
    outline: state.plan?.outlined && state.plan.sections?.map(({ heading, guidance }) => ({ heading, guidance })),
    words_asked: state.words ?? undefined,
    ...briefOf(state),
  };
  const { reply, warnings } = await ask(reviewer, input, { run, runtime, maxTokens: 1500 });
  if (!reply) return { reply, warnings };
  const { settled_gaps, ...rest } = reply;
  const ids = new Set([...sentencesIn(blocks), ...leavesIn(blocks)].map(({ id }) => id));
  const issues = reply.issues.map((issue) => ({
    ...issue,
    sentence: issue.sentence !== null && ids.has(issue.sentence) ? issue.sentence : null,
  }));
  const settledGaps = gaps.flatMap(({ id, question }) => (settled_gaps.includes(id) ? question : []));
  return { reply: { ...rest, issues }, settledGaps, warnings };
}

function newQuestions(state: TeamState, review: Review | null): string[] {
  if (state.route !== "researched" || !review || approves(review)) return [];
  const asked = new Set([...(state.plan?.parts ?? []), ...state.feedback.flatMap(({ questions }) => questions)]);
  const wanted = review.issues.map((issue) => oneLine(issue.missing_evidence ?? "").slice(0, 300));
  return [...new Set(wanted)].filter((question) => question && !asked.has(question)).slice(0, MOST_NEW_QUESTIONS);
}

/** Checks every sentence and, beside that, reviews the whole. In the last round it cuts what fails, and checks what follows. */
export const reviewerNode =
  (services: JudgeServices & Pick<Services, "sources">, keyless: KeylessFinishing) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { run, revisions: round } = state;
    const researched = state.route === "researched";
    const draft = state.drafts.at(-1)?.blocks ?? [];

    let checked: Checked = { verdicts: state.verdicts, trust: state.trust, warnings: [] };
    const finishing = (): Finishing => finishingOf({ ...state, ...checked }, keyless);
    const basis = (): CheckBasis => finishing().basisOf({ ...state, ...checked });
    let blocks = finishing().prepare(draft, state);
    const onVerdict = ({ sentence: { id, text } }: Claim, { verdict, reason }: Verdict): void => {
      // A gap has no id: it is no part of the text.
      if (id)
        runtime.writer?.({
          type: "verdict",
          round,
          sentence: id,
          total: leavesIn(blocks).length,
          text,
          verdict,
          reason,
        });
    };
    async function check(): Promise<void> {
      const before = finishing();
      const all = [...blocks, ...before.appendixOf({ ...state, feedback: [] })];
      const against = (index?: KeywordIndex): Promise<Checked> =>
        checkDraft(services, all, basis(), { run, runtime, index, trust: checked.trust, bar: "own", onVerdict });
      const { warnings, ...found } = await (state.sources.length > 0
        ? services.sources.withIndex(snapshotOf(state), against)
        : against());
      checked = { ...found, warnings: [...checked.warnings, ...warnings] };
      // A judge that has just been disqualified leaves the text to the keyless check, which reads its notes differently.
      if (finishing() === before) return;
      blocks = finishing().prepare(blocks, state);
      await check();
    }

    working(runtime, "reviewer", round === 0 ? "the first draft" : `revision ${round}`);
    // A small model's yes would mean nothing, so keyless the reviewer abstains.
    const reviewed: Promise<Opinion> = ifCapable(run, "reviewer", () => review(services.ask, state, blocks, runtime));
    const [answer] = await Promise.all([reviewed, researched && check()]);
    const opinion = answer.reply ?? null;
    const verdicts = researched ? verdictsOf(blocks, basis()) : [];
    const failed = verdicts
      .filter(mustGo)
      .map(({ claim: { sentence }, reason }) => ({ sentence: sentence.id, text: sentence.text, reason }));
    const summary = opinion && {
      approved: approves(opinion),
      score: opinion.score,
      issues: opinion.issues.map(({ problem }) => oneLine(problem)),
    };
    runtime.writer?.({
      type: "round",
      round,
      passed: verdicts.filter((each) => !fails(each)).length,
      failed: verdicts.filter(fails).length,
      review: summary,
    });

    // A no that names nothing to change gives the writer nothing to do.
    const content =
      failed.length === 0 &&
      (opinion === null || approves(opinion) || opinion.issues.length + opinion.suggestions.length === 0);
    const spent = [...state.notices, ...answer.warnings, ...checked.warnings].some(
      ({ code }) => code === "budget_spent",
    );
    // A person's feedback starts the count of revisions afresh.
    const since = (state.feedback.findLast(({ person }) => person)?.round ?? -1) + 1;
    // A person who only edits has asked for no other change.
    const onlyEdits = Boolean(state.revising) && !hasPersonsFeedback(state);
    const final = content || spent || onlyEdits || round - since >= revisionsAllowed(run);

    const cuts: CheckedSentence[] = [];
    for (let pass = 0; final && failed.length > 0 && pass < MOST_RECHECKS; pass++) {
      const mended = finishing().mend(blocks, basis());
      if (mended.removed.length === 0) break;
      cuts.push(...mended.removed);
      blocks = finishing().prepare(mended.blocks, state);
      await check();
    }
    return {
      feedback: [
        {
          round,
          review: opinion,
          failed,
          questions: final ? [] : newQuestions(state, opinion),
          final,
          ...(answer.settledGaps && { settledGaps: answer.settledGaps }),
          cut: cuts.length,
        },
      ],
      drafts: cuts.length > 0 || blocks.length > draft.length ? [{ by: "reviewer", round, blocks }] : [],
      cuts,
      verdicts: checked.verdicts,
      trust: checked.trust,
      notices: [...answer.warnings, ...checked.warnings],
    };
  };
