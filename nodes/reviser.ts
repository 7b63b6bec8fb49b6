import { z } from "zod";
import type { Block, Sentence } from "../src/document/draft.ts";
import { leavesIn, sentencesIn, wordsIn } from "../src/document/draft.ts";
import type { Feedback } from "../src/document/feedback.ts";
import { approves } from "../src/document/feedback.ts";
import { shownDraft } from "../src/document/from-model.ts";
import { applyRevision, Revision } from "../src/document/revision.ts";
import type { Runtime } from "../src/events.ts";
import { warn } from "../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { positionOf } from "../src/research/notes.ts";
import { pointsIn, shownPoint, unusedPoints } from "../src/research/points.ts";
import { shownBySentence } from "../src/research/shown.ts";
import type { Services } from "../src/services.ts";
import type { KeywordIndex } from "../src/sources/keyword-index.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import type { Revise, Written } from "../src/team/drafts.ts";
import { isAsWritten } from "../src/team/drafts.ts";
import type { TeamState } from "../src/team/state.ts";
import { targetWords, tidyParts } from "../src/team/state.ts";
import { closingOf, FROM_THE_SOURCES, ON_FORM, tokensFor } from "../src/team/writers-brief.ts";
import { newlyCited, passagesOfPoints, passagesToWriteFrom } from "../src/team/writers-sources.ts";

const HITS_PER_FAULT = 3;

const reviser = role({
  name: "writer",
  fixed: true,
  instructions: `Revise a draft. Mend each of the problems, and leave all else word for word. If "may_change" is given, a change to any other sentence is ignored, and so is one to a sentence that is "fixed", which a person wrote. To mend a sentence, give its id and the sentences that replace it; give none to delete it. A true sentence that failed may only need other citations. To shorten a text, delete what matters least before you reword anything. A sentence that you shorten or move keeps its notes and formulas, even if their passages aren't shown. Add blocks only where a problem asks for something that is missing ("unused_points" are leads to it), and don't repeat what the text says elsewhere: move it. A sentence that fails again is cut, so keep in it only what can pass, and don't go back to a wording in "failed_before". ${ON_FORM}
If there are sources: ${FROM_THE_SOURCES} Follow "rules". ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    gaps: z
      .array(z.string())
      .catch([])
      .describe("What a person has just asked for and the sources don't give, each as a short question. Mostly empty."),
    ...Revision.shape,
  }),
});

async function revise(
  { ask, sources }: Pick<Services, "ask" | "sources">,
  state: TeamState,
  blocks: Block[],
  { failed, review, person, only, questions }: Feedback,
  runtime: Runtime,
): Promise<Written> {
  const { run, research_notes: notes } = state;
  const issues = review && !approves(review) ? review.issues : [];
  const problems = [
    ...(person ? (only ?? [null]).map((sentence) => ({ sentence, problem: person })) : []),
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
  const faulty = [...new Set([...sentencesIn(blocks), ...leavesIn(blocks)])].filter(({ id }) =>
    problems.some(({ sentence }) => sentence === id),
  );
  const atFault = passagesOf(citedBy(faulty));
  const unused = unusedPoints(notes, cited).filter(({ question }) => !questions.includes(question));
  const fresh = pointsIn(notes).filter(({ question }) => questions.includes(question));
  // A person's request that was researched needs what was found for it. The draft itself says what the rest rests on.
  const isAddition = person !== undefined && fresh.length > 0;
  const leads = isAddition ? fresh : mayAdd ? [...fresh, ...unused] : [];
  const wantedIn = (index: KeywordIndex): number[] => [
    ...atFault,
    ...passagesOfPoints(leads),
    // A true sentence may have failed for citing the wrong place.
    ...faulty.flatMap(({ text }) => index.find(text, HITS_PER_FAULT).map(({ id }) => id)),
    // What the reviewer misses may be part of a point that the text already cites.
    ...issues.flatMap(({ problem }) => index.find(problem, HITS_PER_FAULT).map(({ id }) => id)),
    ...atFault.flatMap((id) => [id - 1, id + 1]),
    ...(isAddition || (open && atFault.length > 0) ? [] : passagesOf(cited)),
  ];
  const shown =
    state.route === "researched"
      ? await sources.withIndex(snapshotOf(state), async (index) =>
          passagesToWriteFrom(index, run, wantedIn(index), targetWords(state), "revision"),
        )
      : [];

  const input = {
    sources: shownBySentence(shown),
    new_sources_start_at: person && state.revising?.firstAdded ? `p${state.revising.firstAdded}` : undefined,
    unused_points: leads.map(shownPoint),
    draft: shownDraft(blocks, true),
    ...closingOf(state),
    words_now: open ? undefined : wordsIn(blocks),
    problems,
    may_change: open && [...open],
    failed_before: state.feedback
      .slice(0, -1)
      .flatMap(({ failed }) => failed.map(({ text, reason }) => ({ text, reason }))),
    suggestions: open ? undefined : review?.suggestions,
  };
  const maxTokens = open && !mayAdd ? 600 + 300 * open.size : tokensFor(Math.max(targetWords(state), wordsIn(blocks)));
  const { reply, warnings } = await ask(reviser, input, { run, runtime, maxTokens });
  const revised = reply && applyRevision(blocks, reply, { open, mayAdd });
  const kept = leavesIn(blocks).filter(
    ({ id, pinned }) => pinned === "edit" && reply?.changes.some((each) => each.id === id),
  );
  return {
    blocks: revised,
    notes: newlyCited(revised ?? [], shown, notes),
    gaps: person && state.route === "researched" ? tidyParts(reply?.gaps ?? []) : [],
    asWritten: isAsWritten(state),
    warnings: [
      ...warnings,
      ...kept.map(({ text }) =>
        warn(runtime, "edit_kept", `A person wrote this, so it stays until they edit it: ${text}`),
      ),
    ],
  };
}

/** The writer's later turns. It rewrites what failed the check, what the reviewer criticised, or what a person asks for. */
export const reviserOf =
  (services: Pick<Services, "ask" | "sources">): Revise =>
  (...turn) =>
    revise(services, ...turn);
