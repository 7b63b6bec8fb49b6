import { z } from "zod";
import { type Block, sentencesIn, shownDraft, wordsIn } from "../src/document/draft.ts";
import type { Review } from "../src/document/feedback.ts";
import { approves } from "../src/document/feedback.ts";
import { type Runtime, working } from "../src/events.ts";
import type { Answer } from "../src/models/ask.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { worksByModel } from "../src/models/ways.ts";
import type { CheckedSentence } from "../src/result.ts";
import type { KeylessFinishing } from "../src/team/finishing.ts";
import { briefOf, type TeamState, type TeamUpdate } from "../src/team/state.ts";
import { oneLine } from "../src/text/lines.ts";
import { type Checked, checkDraft } from "../src/verify/check.ts";
import type { Claim } from "../src/verify/claims.ts";
import type { JudgeServices } from "../src/verify/judges.ts";
import { fails, type Verdict, verdictsOf } from "../src/verify/verdicts.ts";

const MOST_NEW_QUESTIONS = 3;
/** Each cut can unsettle the sentence after it. Past this many checks, the publisher cuts without asking. */
const MOST_RECHECKS = 3;

const reviewer = role({
  name: "reviewer",
  instructions: `Review a text as its first reader. Does it do what the task asks, for its audience, in a sensible order, without repeating itself or referring to things that it never introduced? Is it near "words", if that is given? Facts are checked apart from you, and "gaps" are questions that the sources can't answer: don't hold those against it.
Score it from 1 (unusable) to 5 (ready to sign), and approve it only at 4 or 5. List as issues only what must change, each with the id of its sentence, or null if it is about the whole text. If mending an issue needs facts that the text lacks, give a question for the researcher as "missing_evidence". Do not rewrite the text. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    issues: z.array(
      z.object({ sentence: z.string().nullable(), problem: z.string(), missing_evidence: z.string().nullable() }),
    ),
    suggestions: z.array(z.string()),
    score: z.number().int().min(1).max(5),
    approved: z.boolean(),
  }),
});

type Needs = JudgeServices;

async function review({ ask }: Needs, state: TeamState, blocks: Block[], runtime: Runtime): Promise<Answer<Review>> {
  // A small model's yes would mean nothing, so it abstains by design.
  if (!worksByModel(state.run, "reviewer")) return { reply: undefined, warnings: [] };
  const gaps = state.unanswered.map(({ question }) => question);
  const input = {
    ...briefOf(state),
    words: state.words ?? undefined,
    length: wordsIn(blocks),
    gaps,
    text: shownDraft(blocks),
  };
  const { reply, warnings } = await ask(reviewer, input, { run: state.run, runtime });
  const ids = new Set(sentencesIn(blocks).map(({ id }) => id));
  const issues = reply?.issues.map((issue) => ({
    ...issue,
    sentence: issue.sentence !== null && ids.has(issue.sentence) ? issue.sentence : null,
  }));
  return { reply: reply && issues && { ...reply, issues }, warnings };
}

function newQuestions(state: TeamState, review: Review | null): string[] {
  if (state.route !== "researched" || !review || approves(review)) return [];
  const asked = new Set([...(state.plan?.parts ?? []), ...state.feedback.flatMap(({ questions }) => questions)]);
  const wanted = review.issues.map((issue) => oneLine(issue.missing_evidence ?? "").slice(0, 300));
  return [...new Set(wanted)].filter((question) => question && !asked.has(question)).slice(0, MOST_NEW_QUESTIONS);
}

/** Checks every sentence and, beside that, reviews the whole. In the last round it cuts what fails, and checks what follows. */
export const reviewerNode =
  (services: Needs, keyless: KeylessFinishing) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { run, revisions: round } = state;
    const researched = state.route === "researched";
    const draft = state.drafts.at(-1)?.blocks ?? [];
    let blocks = keyless.prepare(draft, state);
    let checked: Checked = { verdicts: state.verdicts, trust: state.trust, warnings: [] };
    const basis = () => keyless.basisOf({ ...state, ...checked });
    const onVerdict = ({ sentence: { text } }: Claim, { verdict, reason }: Verdict): void =>
      runtime.writer?.({ type: "verdict", round, text, verdict, reason });
    async function check(): Promise<void> {
      const { warnings, ...found } = await checkDraft(services, blocks, basis(), {
        run,
        runtime,
        trust: checked.trust,
        bar: "own",
        onVerdict,
      });
      checked = { ...found, warnings: [...checked.warnings, ...warnings] };
    }

    working(runtime, "reviewer", round === 0 ? "the first draft" : `revision ${round}`);
    const [answer] = await Promise.all([review(services, state, blocks, runtime), researched && check()]);
    const opinion = answer.reply ?? null;
    const verdicts = researched ? verdictsOf(blocks, basis()) : [];
    const failed = verdicts
      .filter(fails)
      .map(({ claim: { sentence }, reason }) => ({ sentence: sentence.id, text: sentence.text, reason }));
    const summary = opinion && {
      approved: approves(opinion),
      score: opinion.score,
      issues: opinion.issues.map(({ problem }) => oneLine(problem)),
    };
    runtime.writer?.({
      type: "round",
      round,
      passed: verdicts.length - failed.length,
      failed: failed.length,
      review: summary,
    });

    const content = failed.length === 0 && (opinion === null || approves(opinion));
    const spent = [...state.notices, ...answer.warnings, ...checked.warnings].some(
      ({ code }) => code === "budget_spent",
    );
    // A person's feedback starts the count of revisions afresh.
    const since = (state.feedback.findLast(({ person }) => person)?.round ?? -1) + 1;
    // A small step has only one other wording to try.
    const final =
      content ||
      spent ||
      run.model === "none" ||
      round - since >= Math.min(run.maxRevisions, run.steps === "small" ? 1 : Infinity);

    const cuts: CheckedSentence[] = [];
    for (let pass = 0; final && failed.length > 0 && pass < MOST_RECHECKS; pass++) {
      const mended = keyless.mend(blocks, basis());
      if (mended.removed.length === 0) break;
      cuts.push(...mended.removed);
      blocks = keyless.prepare(mended.blocks, state);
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
