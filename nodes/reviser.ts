import { z } from "zod";
import type { TeamNode, TeamState } from "../graphs/state.ts";
import { leavesIn, wordsIn } from "../src/document/draft.ts";
import type { Feedback } from "../src/document/feedback.ts";
import { applyModelsEdits, HOW_TO_EDIT, type Scope } from "../src/document/models-edits.ts";
import { draftAsMarkdown } from "../src/document/to-markdown.ts";
import { warn, working } from "../src/events.ts";
import { role } from "../src/models/role.ts";
import { pointsIn, shownPoint } from "../src/research/points.ts";
import { shortLine } from "../src/research/report.ts";
import type { Services } from "../src/services.ts";
import { currentDraft, isAsWritten, writersDraft } from "../src/team/drafts.ts";
import { targetWords } from "../src/team/plan.ts";
import { viewFor } from "../src/team/view.ts";
import {
  Changes,
  FROM_THE_SOURCES,
  ON_FINDINGS,
  prefixForWriting,
  showSituation,
  withEvidence,
  withSentencesCited,
} from "../src/team/writing.ts";

const reviser = role({
  name: "writer",
  fixed: true,
  instructions: `Revise a draft. Mend each of the "problems", and leave all else word for word. If "may_change" is given, a change to any other sentence is ignored.

A true sentence that failed may only need other citations. One that fails again is cut, so keep in it only what can pass, and don't go back to a wording in "failed_before". To shorten a text, delete what matters least before you reword anything. Add only what a problem asks for, and don't repeat what the text says elsewhere: move it.

If there are sources: ${FROM_THE_SOURCES}`,
  format: `${HOW_TO_EDIT}\nFollow "rules". ${ON_FINDINGS}`,
  output: Changes.extend({
    cannot: z
      .string()
      .catch("")
      .describe(
        "Mostly empty. If the person asks for what can't be done, such as changing a fixed sentence: that, and why, in one sentence",
      ),
  }),
});

interface Problem {
  /** Null if it is about the whole text. */
  sentence: string | null;
  problem: string;
}

function problemsIn({ person, only, failed, review }: Feedback): Problem[] {
  const asked = person ? (only ?? [null]).map((sentence) => ({ sentence, problem: person })) : [];
  return [
    ...asked,
    ...failed.map(({ sentence, reason }) => ({ sentence, problem: reason })),
    ...(review?.issues ?? []).map(({ sentence, problem }) => ({ sentence, problem })),
  ];
}

/** A problem that names no sentence opens the whole text. */
function scopeFor(problems: readonly Problem[], { review }: Feedback): Scope {
  const isNarrow = problems.every(({ sentence }) => sentence !== null);
  return {
    open: isNarrow ? new Set(problems.map(({ sentence }) => sentence)) : undefined,
    mayAdd: !isNarrow || Boolean(review?.issues.length),
  };
}

const earlierFailures = ({ feedback }: TeamState): object[] =>
  feedback.slice(0, -1).flatMap(({ failed }) => failed.map(({ text, reason }) => ({ text, reason })));

/** The writer's later turns. It rewrites what failed the check, what the reviewer criticised, or what a person asks for. */
export const reviserNode =
  (services: Pick<Services, "ask" | "sources" | "store">): TeamNode =>
  async (state, runtime) => {
    const { run, revising } = state;
    const draft = currentDraft(state);
    const feedback = state.feedback.at(-1);
    if (!feedback) throw new Error("There is no feedback to revise the draft by.");
    working(runtime, "writer", `revision ${state.revisions + 1}`);
    const view = await viewFor(services, state);
    const problems = problemsIn(feedback);
    const scope = scopeFor(problems, feedback);
    const leads = pointsIn(state.research_notes).filter(({ question }) => feedback.questions.includes(question));
    const input = {
      draft: draftAsMarkdown(draft, { ids: true, citations: true }),
      words_now: scope.open ? undefined : wordsIn(draft),
      new_sources_start_at: feedback.person && revising?.firstAdded ? `p${revising.firstAdded}` : undefined,
      sources_changed: feedback.person ? revising?.update?.shown : undefined,
      leads: leads.length > 0 ? leads.map(shownPoint) : undefined,
      ...showSituation(state, view),
      problems,
      may_change: scope.open && [...scope.open],
      failed_before: earlierFailures(state),
    };
    const room = scope.open && !scope.mayAdd ? 100 * scope.open.size : Math.max(targetWords(state), wordsIn(draft));
    const { reply, warnings } = await services.ask(reviser, input, {
      run,
      runtime,
      prefix: prefixForWriting(state, view),
      required: true,
      maxTokens: 1000 + 4 * room,
    });
    const edits = reply?.edits ?? [];
    const blocks = withSentencesCited(applyModelsEdits(draft, edits, scope), view);
    const kept = leavesIn(draft).filter(
      ({ id, pinned }) =>
        pinned === "edit" && edits.some(({ sentence, place }) => sentence === id && place !== "after"),
    );
    const cannot = feedback.person ? shortLine(reply?.cannot ?? "") : "";
    const isUnchanged = JSON.stringify(blocks) === JSON.stringify(draft);
    // Sources that have changed must be checked, whatever the writer could do.
    const declines =
      isUnchanged &&
      Boolean(feedback.person) &&
      (cannot !== "" || kept.length > 0) &&
      !revising?.update &&
      !revising?.firstAdded;
    return {
      ...writersDraft(state, { blocks, asWritten: isAsWritten(state), ...(declines && { declines }) }, runtime),
      ...(reply && withEvidence(state, view, blocks, reply)),
      warnings: [
        ...warnings,
        ...(cannot ? [warn(runtime, "request_not_met", cannot)] : []),
        ...kept.map(({ text }) =>
          warn(runtime, "edit_kept", `A person wrote this, so it stays until they edit it: ${text}`),
        ),
      ],
    };
  };
