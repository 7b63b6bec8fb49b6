import type { TeamNode, TeamState } from "../../graphs/state.ts";
import type { Block } from "../../src/document/draft.ts";
import { bodyOf, isHeading, sentencesIn, single, withoutIds } from "../../src/document/draft.ts";
import type { Feedback } from "../../src/document/feedback.ts";
import { type Runtime, working } from "../../src/events.ts";
import { withLead } from "../../src/keyless/notes.ts";
import { briefOfQuotations } from "../../src/keyless/writing/quotations.ts";
import { notesForSections } from "../../src/keyless/writing/sections.ts";
import type { SmallStepsJob } from "../../src/keyless/writing/small-steps.ts";
import { draftInSmallSteps, reviseInSmallSteps } from "../../src/keyless/writing/small-steps.ts";
import { titleFor } from "../../src/keyless/writing/title.ts";
import { writeInSteps } from "../../src/keyless/writing/unsourced.ts";
import type { Answer, Ask } from "../../src/models/ask.ts";
import { positionOf, type ResearchNote } from "../../src/research/notes.ts";
import type { PlannedSection } from "../../src/research/outline.ts";
import type { Warning } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { currentDraft, isAsWritten, writersDraft } from "../../src/team/drafts.ts";
import { quotableNotes } from "../../src/team/evidence.ts";
import { underOutline } from "../../src/team/outline-by-rule.ts";
import { sectionsFor, targetWords } from "../../src/team/plan.ts";
import { isForeign, nameOf } from "../../src/text/tags.ts";

interface Written {
  blocks: Block[] | undefined;
  notes?: ResearchNote[];
  warnings: Warning[];
}

async function draftWithoutSources(ask: Ask, state: TeamState, runtime: Runtime): Promise<Written> {
  const { task, audience, style, language, run, plan } = state;
  const write = (words: number | null, section?: PlannedSection): Promise<Answer<Block[]>> => {
    const request = [
      task,
      section && `Write only the part "${section.heading}". ${section.guidance}`,
      audience && `It is for ${audience}.`,
      style && `Style: ${style}`,
      language && `Write in ${nameOf(language)}.`,
      words && `Use about ${words} words.`,
      ...state.wishes,
    ];
    return writeInSteps(ask, request.filter(Boolean).join("\n"), { run, runtime });
  };
  if (!plan?.outlined) return write(state.words).then(({ reply, warnings }) => ({ blocks: reply, warnings }));
  const parts = await Promise.all(
    plan.sections?.map((each) => (each.question ? write(each.words, each) : undefined)) ?? [],
  );
  const bodies = parts.map((part) => part?.reply ?? []);
  return { blocks: underOutline(plan, "", bodies), warnings: parts.flatMap((part) => part?.warnings ?? []) };
}

async function draftFromNotes(
  ask: Ask,
  job: SmallStepsJob,
  { language }: TeamState,
  runtime: Runtime,
): Promise<Written & { blocks: Block[] }> {
  const { notes, task, words, run } = job;
  // Small steps only reword notes, which is wasted where nothing but a quotation can pass, and they do it in English.
  const quotes = notes.length === 0 || run.model === "none" || run.judge === "rules" || isForeign(language);
  const answer = quotes ? undefined : await draftInSmallSteps(ask, job, runtime);
  return { blocks: answer?.reply ?? briefOfQuotations(notes, task, words), warnings: answer?.warnings ?? [] };
}

async function firstDraft(ask: Ask, state: TeamState, runtime: Runtime): Promise<Written> {
  if (state.route !== "researched") return draftWithoutSources(ask, state, runtime);
  const job = jobOf(state);
  const { plan } = state;
  if (!plan?.outlined) return draftFromNotes(ask, job, state, runtime);
  const parts = await Promise.all(
    notesForSections(plan.sections ?? [], job.notes).map((own) =>
      draftFromNotes(ask, { ...job, ...own }, state, runtime),
    ),
  );
  const bodies = parts.map(({ blocks }) => blocks);
  return {
    blocks: underOutline(plan, titleFor(job.task, job.notes), bodies),
    warnings: parts.flatMap(({ warnings }) => warnings),
  };
}

/** A child run leaves its parent's text as it is, and adds quotations for what was asked, each under its question. */
function withQuotationsAdded(state: TeamState, blocks: Block[], { questions }: Feedback): Written {
  const cited = new Set(sentencesIn(blocks).flatMap(({ notes }) => notes));
  const { notes, task } = jobOf(state);
  const added = sectionsFor(questions, state).flatMap(({ heading, question, words }) => {
    // A question of the plan is asked again only of the sources that were added.
    const first = heading ? 0 : (state.revising?.firstAdded ?? 0);
    const own = notes.filter(
      (note) => note.question === question && !cited.has(note.id) && positionOf(note).passage >= first,
    );
    const brief = briefOfQuotations(own, task, words).filter((block) =>
      heading ? !isHeading(block) : block.kind !== "title",
    );
    for (const id of sentencesIn(brief).flatMap((sentence) => sentence.notes)) cited.add(id);
    return withoutIds(heading ? [single("heading", heading), ...brief] : brief);
  });
  // The last note with an id counts, and a parent's verdicts hold only for its own notes.
  const inherited = new Set(sentencesIn(blocks).flatMap((sentence) => sentence.notes));
  return {
    blocks: [...blocks, ...added],
    notes: state.research_notes.filter(({ id }) => inherited.delete(id)),
    warnings: [],
  };
}

const jobOf = (state: TeamState): SmallStepsJob => ({
  task: state.task,
  notes: quotableNotes(state).map(withLead),
  words: targetWords(state),
  run: state.run,
});

const NOTHING_FOUND =
  "No passage was found for this task, so nothing was written. Without a capable model, the sources are only searched for the task's own terms: ask in their words, or name a model with --model.";

/** A small step has only one other wording to try, and code has none. */
export const keylessRevisions = ({ run }: Pick<TeamState, "run">): number =>
  Math.min(run.maxRevisions, run.model === "none" ? 0 : 1);

async function revise(ask: Ask, state: TeamState, feedback: Feedback, runtime: Runtime): Promise<Written> {
  const blocks = currentDraft(state);
  if (feedback.person) return withQuotationsAdded(state, blocks, feedback);
  const { reply, warnings } = await reviseInSmallSteps(ask, jobOf(state), blocks, feedback, runtime);
  return { blocks: reply ?? blocks, warnings };
}

/** Code picks and orders the notes, and a small model rewords them one at a time. With no model they are quoted. */
export const keylessWriterNode =
  ({ ask }: Pick<Services, "ask">): TeamNode =>
  async (state, runtime) => {
    const last = state.feedback.at(-1);
    working(runtime, "writer", last ? `revision ${state.revisions + 1}` : "the first draft");
    // It can't follow a person's feedback, so it starts again from the notes, which now include those found for it.
    // An outline has no section for those, so there they are added to the text, as in a child run.
    const keepsTheText = !last?.person || ((state.revising || state.plan?.outlined) && state.route === "researched");
    if (last && keepsTheText) {
      const { blocks = [], notes = [], warnings } = await revise(ask, state, last, runtime);
      return {
        ...writersDraft(state, { blocks, asWritten: isAsWritten(state) }, runtime),
        research_notes: notes,
        warnings,
      };
    }
    const { blocks = [], warnings } = await firstDraft(ask, state, runtime);
    const summary = state.route === "researched" && bodyOf(blocks).length === 0 ? NOTHING_FOUND : "";
    return { ...writersDraft(state, { blocks, fellBack: warnings.length > 0 }, runtime), summary, warnings };
  };
