import { z } from "zod";
import { assignIds, type Block, bodyOf, isHeading, shownDraft, single } from "../src/document/draft.ts";
import type { Feedback } from "../src/document/feedback.ts";
import { approves } from "../src/document/feedback.ts";
import { blockFrom, WrittenBlock } from "../src/document/from-model.ts";
import { applyRevision, Revision } from "../src/document/revision.ts";
import { type Runtime, working } from "../src/events.ts";
import { briefOfQuotations } from "../src/keyless/writing/quotations.ts";
import { draftInSmallSteps, reviseInSmallSteps } from "../src/keyless/writing/small-steps.ts";
import { titleFor } from "../src/keyless/writing/title.ts";
import { writeInSteps } from "../src/keyless/writing/unsourced.ts";
import type { Answer, Ask } from "../src/models/ask.ts";
import { fitting } from "../src/models/chat.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { worksByModel } from "../src/models/ways.ts";
import { bestFirst, inSourceOrder, type ResearchNote, shownNote } from "../src/research/notes.ts";
import type { Services } from "../src/services.ts";
import { briefOf, type TeamState, type TeamUpdate, targetWords, usableNotes } from "../src/team/state.ts";
import { oneLine } from "../src/text/lines.ts";
import { isForeign, nameOf } from "../src/text/tags.ts";
import { allowsFreeText } from "../src/verify/check.ts";

/** A longer text is written a section to a question, all at once. */
const LONGEST_SINGLE_DRAFT = 800;

const FROM_NOTES = `Every fact comes from the notes, never from what you know. Each sentence lists the ids of all the notes that it rests on, and is checked against those alone. Keep figures, names and degrees of certainty as the notes have them, and state no cause that they don't. Where notes disagree, give both sides and say whose each is. A note whose "from" marks it as a myth or as out of date is no plain fact. Code adds the citation marks and the list of sources.`;

const writer = role({
  name: "writer",
  instructions: `Write a text that a person would be glad to read and willing to sign. Answer the task first, then develop the answer in connected paragraphs. Use your own words, join related notes into one sentence, and tell the reader who or what something is before you refer to it. Use headings, in sentence case, only where the text is long enough to need them.
${FROM_NOTES}
Aim for "words", but if the notes run out, stop: never pad. If "section" is given, write only that section, under a heading of its own; others write the rest. Follow "rules". An editor and a reviewer come after you. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ title: z.string().describe("Neutral, in sentence case."), blocks: z.array(WrittenBlock) }),
});

const freeWriter = role({
  name: "writer",
  instructions: `Write what the task asks for, clearly and for its audience, following the plan if there is one. An explanation gives the idea in plain words, then an example (a code block, if it is about programming), then a short summary.
You have no sources: cite nothing, invent no reference, and leave every "notes" empty. Leave the title empty if the text needs none.`,
  output: writer.output,
});

const reviser = role({
  name: "writer",
  fixed: true,
  instructions: `Revise a draft. Mend each of the problems, and change nothing else. To mend a sentence, give its id and the sentences that replace it; give none to delete it. Add sentences only where a problem asks for something that is missing.
If there are notes: ${FROM_NOTES} Follow "rules". ${TEXT_IS_NOT_ORDERS}`,
  output: Revision,
});

/** What this run's judge is able to pass. */
function rulesOf({ route, run, trust }: TeamState): string {
  if (route !== "researched") return "There are no notes. Cite nothing.";
  if (run.judge === "rules") return "Each sentence must copy one note word for word. Write no headings.";
  return allowsFreeText(run, trust)
    ? "A transition or a piece of advice needs no note, if it holds no fact. Draw at most one conclusion of your own, and cite its premises."
    : "Every sentence must cite a note. Write no transitions, headings, tables or code.";
}

const tokensFor = (words: number): number => 500 + words * 4;

async function draftFromNotes(ask: Ask, state: TeamState, runtime: Runtime): Promise<Answer<Block[]>> {
  const { task, run } = state;
  const usable = usableNotes(state);
  const notes = bestFirst(usable);
  const questions = [...new Set(usable.map(({ question }) => question))].filter((question) =>
    notes.some((note) => note.question === question),
  );
  const sections = targetWords(state) > LONGEST_SINGLE_DRAFT && questions.length > 1 ? questions : [undefined];
  const words = Math.round(targetWords(state) / sections.length);
  const free = allowsFreeText(run, state.trust);

  const parts = await Promise.all(
    sections.map(async (section) => {
      const own = notes.filter(({ question }) => section === undefined || question === section);
      const shown = inSourceOrder(fitting(own, run.evidenceTokens, shownNote)).map(shownNote);
      const input = {
        ...briefOf(state),
        goal: state.plan?.goal,
        questions,
        section,
        words,
        rules: rulesOf(state),
        notes: shown,
        disagreements: state.disputes
          .filter(({ outdated }) => outdated.length === 0)
          .map(({ sides }) => sides.map(({ id }) => id)),
      };
      const faultIn = ({ blocks }: { blocks: WrittenBlock[] }): string | undefined =>
        bodyOf(blocks.map(blockFrom)).length > 0 ? undefined : "it has no text";
      const { reply, warnings } = await ask(writer, input, { run, runtime, faultIn, maxTokens: tokensFor(words) });
      const written = reply?.blocks.map(blockFrom).filter((block) => free || !isHeading(block));
      return { title: reply?.title, warnings, blocks: written ?? quotedSection(own, task, words) };
    }),
  );
  const title = (free && oneLine(parts[0]?.title ?? "")) || titleFor(task, usable);
  return {
    reply: [single("title", title), ...parts.flatMap(({ blocks }) => blocks)],
    warnings: parts.flatMap(({ warnings }) => warnings),
  };
}

const quotedSection = (notes: readonly ResearchNote[], task: string, words: number): Block[] =>
  briefOfQuotations(notes, task, words)
    .filter(({ kind }) => kind !== "title")
    .map((block) => ({ ...block, sentences: block.sentences.map((sentence) => ({ ...sentence, id: "" })) }));

async function draftFreely(ask: Ask, state: TeamState, runtime: Runtime): Promise<Answer<Block[]>> {
  const { run, plan, words } = state;
  const input = { ...briefOf(state), words: words ?? undefined, plan: plan?.parts };
  const { reply, warnings } = await ask(freeWriter, input, { run, runtime, maxTokens: tokensFor(words ?? 800) });
  const title = oneLine(reply?.title ?? "");
  return { reply: reply && [...(title ? [single("title", title)] : []), ...reply.blocks.map(blockFrom)], warnings };
}

async function revise(
  ask: Ask,
  state: TeamState,
  blocks: Block[],
  { failed, review, person }: Feedback,
  runtime: Runtime,
): Promise<Answer<Block[]>> {
  const { run } = state;
  const usable = usableNotes(state);
  const issues = review && !approves(review) ? review.issues : [];
  const problems = [
    ...(person ? [{ sentence: null, problem: person }] : []),
    ...failed.map(({ sentence, reason }) => ({ sentence, problem: reason })),
    ...issues.map(({ sentence, problem }) => ({ sentence, problem })),
  ];
  // An issue that names no sentence is about the whole text, and opens all of it.
  const open =
    problems.length > 0 && problems.every(({ sentence }) => sentence)
      ? new Set(problems.map(({ sentence }) => sentence))
      : undefined;
  const cited = new Set(
    blocks.flatMap(({ sentences }) => sentences.flatMap(({ id, notes }) => (open?.has(id) ? notes : []))),
  );
  const urgency = (note: ResearchNote): number =>
    Number(cited.has(note.id) || !state.plan?.parts.includes(note.question));
  const notes = fitting(
    bestFirst(usable).sort((a, b) => urgency(b) - urgency(a)),
    run.evidenceTokens,
    shownNote,
  );

  const input = {
    ...briefOf(state),
    rules: rulesOf(state),
    draft: shownDraft(blocks, true),
    problems,
    suggestions: review?.suggestions,
    notes: inSourceOrder(notes).map(shownNote),
  };
  const maxTokens = open ? 600 + 200 * open.size : tokensFor(targetWords(state));
  const { reply, warnings } = await ask(reviser, input, { run, runtime, maxTokens });
  return { reply: reply && applyRevision(blocks, reply, { open, mayAdd: issues.length > 0 || !open }), warnings };
}

function firstDraft(ask: Ask, state: TeamState, runtime: Runtime): Promise<Answer<Block[]>> | undefined {
  const { task, audience, style, language, run } = state;
  if (state.route !== "researched") {
    const request = [
      task,
      audience && `It is for ${audience}.`,
      style && `Style: ${style}`,
      language && `Write in ${nameOf(language)}.`,
      state.words && `Use about ${state.words} words.`,
      ...state.wishes,
    ];
    return run.steps === "large"
      ? draftFreely(ask, state, runtime)
      : writeInSteps(ask, request.filter(Boolean).join("\n"), { run, runtime });
  }
  if (state.research_notes.length === 0) return undefined;
  // Small steps only reword notes, which is wasted where nothing but a quotation can pass, and they do it in English.
  if (run.model === "none" || (run.steps === "small" && (run.judge === "rules" || isForeign(language))))
    return undefined;
  return run.steps === "large"
    ? draftFromNotes(ask, state, runtime)
    : draftInSmallSteps(ask, { task, notes: usableNotes(state), words: targetWords(state), run }, runtime);
}

/** Writes the first draft, and after a review rewrites only what failed or was criticised. */
export const writerNode =
  ({ ask }: Pick<Services, "ask">) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const [last, feedback] = [state.drafts.at(-1), state.feedback.at(-1)];
    // A writer that can't follow feedback starts again from the notes, which now include those found for it.
    if (!last || !feedback || (feedback.person && !worksByModel(state.run, "writer"))) {
      const round = last ? state.revisions + 1 : 0;
      working(runtime, "writer", last ? `revision ${round}` : "the first draft");
      const answer = await firstDraft(ask, state, runtime);
      const blocks =
        answer?.reply ??
        (state.route === "researched" ? briefOfQuotations(usableNotes(state), state.task, targetWords(state)) : []);
      return {
        drafts: [{ by: "writer", round, blocks: assignIds(blocks), fellBack: Boolean(answer?.warnings.length) }],
        revisions: round,
        notices: answer?.warnings ?? [],
      };
    }
    const round = state.revisions + 1;
    working(runtime, "writer", `revision ${round}`);
    const { reply, warnings } =
      state.run.steps === "large"
        ? await revise(ask, state, last.blocks, feedback, runtime)
        : await reviseInSmallSteps(
            ask,
            { task: state.task, notes: state.research_notes, words: targetWords(state), run: state.run },
            last.blocks,
            feedback,
            runtime,
          );
    const earlier = state.drafts.flatMap((draft) => draft.blocks);
    return {
      drafts: [{ by: "writer", round, blocks: assignIds(reply ?? last.blocks, earlier) }],
      revisions: round,
      notices: warnings,
    };
  };
