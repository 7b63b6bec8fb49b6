import { type Runtime, warn } from "../src/events.ts";
import { questionsIn } from "../src/keyless/topic.ts";
import { worksByModel } from "../src/models/ways.ts";
import { decisionOn } from "../src/runs/pause.ts";
import type { Services } from "../src/services.ts";
import type { KeylessFinishing } from "../src/team/finishing.ts";
import { publicationOf } from "../src/team/publication.ts";
import type { TeamState, TeamUpdate } from "../src/team/state.ts";

const LIMITED = {
  code: "feedback_limited",
  message:
    "In small steps, or with no model, feedback is researched as one more question. It can't change the wording.",
};

/** Waits for a person, on the plan and again on the draft. What they say changes no verdict, and is never evidence. */
export const approvalNode =
  ({ store }: Pick<Services, "store">, keyless: KeylessFinishing) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { run, plan, revisions } = state;
    const awaiting = state.drafts.length > 0 ? "draft" : "plan";
    const { result } = publicationOf(state, await store.usage(run.id), {}, keyless);
    if (awaiting === "draft" && !result.final_output) return { decision: "approve" };
    // Without a model that can follow instructions, all that feedback can do is ask for more.
    const isLimited = awaiting === "draft" && !worksByModel(run, "writer") && state.route === "researched";
    const others = result.warnings.filter(({ code }) => code !== LIMITED.code);
    const shown = isLimited ? { ...result, warnings: [...others, LIMITED] } : result;
    const decision = decisionOn(shown, awaiting, plan?.parts ?? []);
    await store.wake(run.id);

    if (decision === "approve" || decision === "reject") return { decision };
    const wishes = [...state.wishes, decision.feedback];
    if (awaiting === "plan") return { decision: "revise", wishes };
    const questions = isLimited ? questionsIn(decision.feedback) : [];
    return {
      decision: "revise",
      wishes,
      feedback: [
        { round: revisions, review: null, failed: [], questions, final: false, cut: 0, person: decision.feedback },
      ],
      notices: isLimited ? [warn(runtime, LIMITED.code, LIMITED.message)] : [],
    };
  };
