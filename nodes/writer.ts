import { z } from "zod";
import type { Block, Sentence } from "../src/document/draft.ts";
import { bodyOf, isHeading, sentencesIn, shownDraft, single, unnumbered } from "../src/document/draft.ts";
import type { Feedback } from "../src/document/feedback.ts";
import { approves } from "../src/document/feedback.ts";
import { blocksFrom, WrittenBlock } from "../src/document/from-model.ts";
import { applyRevision, Revision } from "../src/document/revision.ts";
import type { Runtime } from "../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { positionOf } from "../src/research/notes.ts";
import type { PlannedSection } from "../src/research/outline.ts";
import type { Point } from "../src/research/points.ts";
import { pointsIn, shownPoint, unusedPoints } from "../src/research/points.ts";
import { inTurns, shownBySentence } from "../src/research/shown.ts";
import type { Services } from "../src/services.ts";
import type { KeywordIndex } from "../src/sources/keyword-index.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import type { Written } from "../src/team/drafts.ts";
import { isAsWritten, writersTurn } from "../src/team/drafts.ts";
import type { KeylessFinishing } from "../src/team/finishing.ts";
import type { TeamState, TeamUpdate } from "../src/team/state.ts";
import { briefOf, LONGEST_SINGLE_DRAFT, openGaps, sectionsFor, targetWords } from "../src/team/state.ts";
import { newlyCited, passagesOfPoints, passagesToWriteFrom, shownConflicts } from "../src/team/writers-sources.ts";
import { oneLine } from "../src/text/lines.ts";
import { allowsFreeText } from "../src/verify/check.ts";
import { FIGURES_RULE } from "../src/verify/rules.ts";

const FROM_THE_SOURCES = `Every fact comes from "sources", never from what you know. Each sentence lists the ids of the source sentences that it rests on, and a judge checks it against their whole passages (p12s3 brings all of p12) and nothing else. Each id becomes a mark in the text, so cite the one or two sentences that carry the fact in each passage that it needs, and no more. Keep names, figures and degrees of certainty as the sources have them: a proposal is no decision, and a myth or a replaced figure is no fact. State no cause that they don't. The judge knows a speaker only by their label, so call them by it, or cite the place that gives their name too.
${FIGURES_RULE} Write spoken figures in digits.
Don't write that the sources lack something, since no citation can show that: the open questions in "gaps" are listed after your text. Where "conflicts" has one that is not settled, give both sides and say whose each is. Code adds the citation marks and the list of sources.`;

const writer = role({
  name: "writer",
  instructions: `Write the text that the task asks for, as a skilled colleague would: one that its reader can use, and that its sender would sign. Give it the form that such a text has, and lead with the answer or with what matters most. Use your own words, join related facts, turn speech into clean prose, and say who or what something is before you refer to it. Use headings (in sentence case), lists and tables where they help the reader. A short answer needs none of them, and no title.
"outline" was planned before anyone had read the sources, and the researcher has put points under it. Follow it where it fits, and drop or add a section where the sources call for that. The points are leads, not evidence.
${FROM_THE_SOURCES}
Keep to "length", and never pad. If "section" is given, write only that one, under its heading; others write the rest. Follow "rules". ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    title: z.string().describe("Neutral, in sentence case. Empty if the text needs none."),
    blocks: z.array(WrittenBlock),
  }),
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
  instructions: `Revise a draft. Mend each of the problems, and change nothing else. If "may_change" is given, a change to any other sentence is ignored. To mend a sentence, give its id and the sentences that replace it; give none to delete it. A true sentence that failed may only need other citations. Add blocks only where a problem asks for something that is missing. A sentence that fails again is cut, so keep in it only what can pass, and don't go back to a wording in "failed_before".
If there are sources: ${FROM_THE_SOURCES} Follow "rules". ${TEXT_IS_NOT_ORDERS}`,
  output: Revision,
});

const HITS_PER_FAULT = 3;

type Needs = Pick<Services, "ask" | "sources">;

/** What this run's judge is able to pass. */
function rulesOf({ route, run, trust }: TeamState): string {
  if (route !== "researched") return "There are no sources. Cite nothing.";
  if (run.judge === "rules") return "Each sentence must copy one source sentence word for word. Write no headings.";
  return allowsFreeText(run, trust)
    ? "A greeting, a transition, advice or a neutral heading needs no citation, if it holds no fact. Draw a conclusion of your own where the task calls for one, and cite its premises: it is marked as analysis."
    : "Every sentence must cite a source sentence. Write no transitions, headings, tables or code.";
}

/** Room for the words, their citations and the JSON around them. */
const tokensFor = (words: number): number => 1500 + words * 6;

/** What follows the sources in a writer's prompt. The task comes last, so that a provider can cache what is before it. */
const closingOf = (state: TeamState): object => ({
  conflicts: shownConflicts(state.disputes),
  gaps: openGaps(state),
  rules: rulesOf(state),
  ...briefOf(state),
});

async function draftFromSources(
  { ask, sources }: Needs,
  keyless: KeylessFinishing,
  state: TeamState,
  runtime: Runtime,
): Promise<Written> {
  const { run, research_notes: notes } = state;
  if (notes.length === 0) return { blocks: undefined, warnings: [] };
  const points = pointsIn(notes);
  const pointsOf = ({ question }: PlannedSection): Point[] => points.filter((point) => point.question === question);
  const planned = sectionsFor(
    [...new Set([...(state.plan?.parts ?? []), ...points.map(({ question }) => question)])],
    state,
  );
  const served = planned.filter((section) => pointsOf(section).length > 0);
  const shares =
    targetWords(state) > LONGEST_SINGLE_DRAFT && served.length > 1 ? served.map((section) => [section]) : [planned];
  const free = allowsFreeText(run, state.trust);

  async function write(own: PlannedSection[], index: KeywordIndex) {
    const alone = shares.length === 1;
    const words = alone ? targetWords(state) : own.reduce((sum, section) => sum + section.words, 0);
    const shown = passagesToWriteFrom(index, run, passagesOfPoints(inTurns(own.map(pointsOf))), words);
    const input = {
      sources: shownBySentence(shown),
      outline: planned.map((section) => {
        const { heading, question, form } = section;
        return {
          heading,
          question,
          form,
          points: own.includes(section) ? pointsOf(section).map(shownPoint) : undefined,
        };
      }),
      section: alone ? undefined : own[0]?.question,
      length: state.words ? `${words} words` : `about ${words} words, or what the content needs`,
      ...closingOf(state),
    };
    const faultIn = ({ blocks }: { blocks: WrittenBlock[] }): string | undefined =>
      bodyOf(blocks.flatMap(blocksFrom)).length > 0 ? undefined : "it has no text";
    const { reply, warnings } = await ask(writer, input, { run, runtime, faultIn, maxTokens: tokensFor(words) });
    if (reply)
      return {
        title: free ? oneLine(reply.title) : "",
        shown,
        warnings,
        blocks: reply.blocks.flatMap(blocksFrom).filter((block) => free || !isHeading(block)),
      };
    const research_notes = notes.filter((note) => own.some(({ question }) => question === note.question));
    const quoted = keyless.quoteNotes({ ...state, research_notes, words }).filter(({ kind }) => kind !== "title");
    return {
      title: "",
      shown,
      warnings,
      blocks: quoted.map((block) => ({
        ...block,
        sentences: block.sentences.map(({ text, notes }) => unnumbered(text, notes)),
      })),
    };
  }

  const parts = await sources.withIndex(snapshotOf(state), (index) =>
    Promise.all(shares.map((own) => write(own, index))),
  );
  const warnings = parts.flatMap((part) => part.warnings);
  const asWritten = free && warnings.length === 0;
  const title = parts[0]?.title || (asWritten ? "" : keyless.titleOf(state));
  const blocks = [...(title ? [single("title", title)] : []), ...parts.flatMap((part) => part.blocks)];
  return {
    blocks,
    notes: newlyCited(
      blocks,
      parts.flatMap(({ shown }) => shown),
      notes,
    ),
    asWritten,
    warnings,
  };
}

async function draftFreely({ ask }: Needs, state: TeamState, runtime: Runtime): Promise<Written> {
  const { run, plan, words } = state;
  const input = { ...briefOf(state), words: words ?? undefined, plan: plan?.parts };
  const { reply, warnings } = await ask(freeWriter, input, { run, runtime, maxTokens: tokensFor(words ?? 1200) });
  const title = oneLine(reply?.title ?? "");
  return {
    blocks: reply && [...(title ? [single("title", title)] : []), ...reply.blocks.flatMap(blocksFrom)],
    warnings,
  };
}

async function revise(
  { ask, sources }: Needs,
  state: TeamState,
  blocks: Block[],
  { failed, review, person, questions }: Feedback,
  runtime: Runtime,
): Promise<Written> {
  const { run, research_notes: notes } = state;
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
  const mayAdd = issues.length > 0 || !open;
  const citedBy = (sentences: Sentence[]): string[] => sentences.flatMap((sentence) => sentence.notes);
  const passagesOf = (ids: string[]): number[] => ids.map((id) => positionOf({ id }).passage).filter(Number.isInteger);
  const cited = citedBy(sentencesIn(blocks));
  const faulty = sentencesIn(blocks).filter(({ id }) => problems.some(({ sentence }) => sentence === id));
  const atFault = passagesOf(citedBy(faulty));
  const unused = unusedPoints(notes, cited).filter(({ question }) => !questions.includes(question));
  const leads = mayAdd ? [...pointsIn(notes).filter(({ question }) => questions.includes(question)), ...unused] : [];
  const wantedIn = (index: KeywordIndex): number[] => [
    ...atFault,
    ...passagesOfPoints(leads),
    // A true sentence may have failed for citing the wrong place.
    ...faulty.flatMap(({ text }) => index.find(text, HITS_PER_FAULT).map(({ id }) => id)),
    ...atFault.flatMap((id) => [id - 1, id + 1]),
    ...(open && atFault.length > 0 ? [] : passagesOf(cited)),
  ];
  const shown =
    state.route === "researched"
      ? await sources.withIndex(snapshotOf(state), async (index) =>
          passagesToWriteFrom(index, run, wantedIn(index), targetWords(state)),
        )
      : [];

  const input = {
    sources: shownBySentence(shown),
    unused_points: leads.map(shownPoint),
    draft: shownDraft(blocks, true),
    ...closingOf(state),
    problems,
    may_change: open && [...open],
    failed_before: state.feedback
      .slice(0, -1)
      .flatMap(({ failed }) => failed.map(({ text, reason }) => ({ text, reason }))),
    suggestions: open ? undefined : review?.suggestions,
  };
  const maxTokens = open && !mayAdd ? 600 + 300 * open.size : tokensFor(targetWords(state));
  const { reply, warnings } = await ask(reviser, input, { run, runtime, maxTokens });
  const revised = reply && applyRevision(blocks, reply, { open, mayAdd });
  return { blocks: revised, notes: newlyCited(revised ?? [], shown, notes), asWritten: isAsWritten(state), warnings };
}

/** Writes the first draft, and after a review rewrites only what failed or was criticised. With no reply, the notes are quoted. */
export const writerNode =
  (services: Needs, keyless: KeylessFinishing) =>
  (state: TeamState, runtime: Runtime): Promise<TeamUpdate> =>
    writersTurn(state, runtime, state.feedback.at(-1), {
      draft: () =>
        state.route === "researched"
          ? draftFromSources(services, keyless, state, runtime)
          : draftFreely(services, state, runtime),
      revise: (blocks, feedback) => revise(services, state, blocks, feedback, runtime),
    });
