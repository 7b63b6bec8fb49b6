import type { Runtime } from "../../src/events.ts";
import { withLead } from "../../src/keyless/notes.ts";
import { briefOfQuotations } from "../../src/keyless/writing/quotations.ts";
import type { SmallStepsJob } from "../../src/keyless/writing/small-steps.ts";
import { draftInSmallSteps, reviseInSmallSteps } from "../../src/keyless/writing/small-steps.ts";
import { writeInSteps } from "../../src/keyless/writing/unsourced.ts";
import type { Ask } from "../../src/models/ask.ts";
import type { Services } from "../../src/services.ts";
import type { Written } from "../../src/team/drafts.ts";
import { writersTurn } from "../../src/team/drafts.ts";
import type { TeamState, TeamUpdate } from "../../src/team/state.ts";
import { targetWords, usableNotes } from "../../src/team/state.ts";
import { isForeign, nameOf } from "../../src/text/tags.ts";

async function firstDraft(ask: Ask, state: TeamState, runtime: Runtime): Promise<Written> {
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
    const { reply, warnings } = await writeInSteps(ask, request.filter(Boolean).join("\n"), { run, runtime });
    return { blocks: reply, warnings };
  }
  const job = jobOf(state);
  // Small steps only reword notes, which is wasted where nothing but a quotation can pass, and they do it in English.
  const quotes = job.notes.length === 0 || run.model === "none" || run.judge === "rules" || isForeign(language);
  const answer = quotes ? undefined : await draftInSmallSteps(ask, job, runtime);
  return { blocks: answer?.reply ?? briefOfQuotations(job.notes, task, job.words), warnings: answer?.warnings ?? [] };
}

const jobOf = (state: TeamState): SmallStepsJob => ({
  task: state.task,
  notes: usableNotes(state).map(withLead),
  words: targetWords(state),
  run: state.run,
});

/** Code picks and orders the notes, and a small model rewords them one at a time. With no model they are quoted. */
export const keylessWriterNode =
  ({ ask }: Pick<Services, "ask">) =>
  (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const last = state.feedback.at(-1);
    // It can't follow a person's feedback, so it starts again from the notes, which now include those found for it.
    return writersTurn(state, runtime, last?.person ? undefined : last, {
      draft: () => firstDraft(ask, state, runtime),
      async revise(blocks, feedback) {
        const { reply, warnings } = await reviseInSmallSteps(ask, jobOf(state), blocks, feedback, runtime);
        return { blocks: reply, warnings };
      },
    });
  };
