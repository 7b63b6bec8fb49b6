import { type Runtime, warn } from "../src/events.ts";
import { chooseWay } from "../src/models/ways.ts";
import { decisionOn } from "../src/runs/pause.ts";
import type { Services } from "../src/services.ts";
import type { KeylessFinishing } from "../src/team/finishing.ts";
import { publicationOf } from "../src/team/publication.ts";
import type { LimitedFeedback, TeamState, TeamUpdate } from "../src/team/state.ts";

/** Waits for a person, on the plan and again on the draft. What they say changes no verdict, and is never evidence. */
export const approvalNode =
  ({ store }: Pick<Services, "store">, keyless: KeylessFinishing, limited: LimitedFeedback) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { run, plan, revisions } = state;
    const awaiting = state.drafts.length > 0 ? "draft" : "plan";
    const { result } = publicationOf(state, await store.usage(run.id), {}, keyless);
    if (awaiting === "draft" && !result.final_output) return { decision: "approve" };
    const isLimited =
      awaiting === "draft" &&
      chooseWay(run, "writer", { capable: false, keyless: true }) &&
      state.route === "researched";
    const others = result.warnings.filter(({ code }) => code !== limited.warning.code);
    const shown = isLimited ? { ...result, warnings: [...others, limited.warning] } : result;
    const decision = decisionOn(shown, awaiting, plan?.parts ?? []);
    await store.wake(run.id);

    if (decision === "approve" || decision === "reject") return { decision };
    const wishes = [...state.wishes, decision.feedback];
    if (awaiting === "plan") return { decision: "revise", wishes };
    const questions = isLimited ? limited.questionsIn(decision.feedback) : [];
    return {
      decision: "revise",
      wishes,
      feedback: [
        { round: revisions, review: null, failed: [], questions, final: false, cut: 0, person: decision.feedback },
      ],
      notices: isLimited ? [warn(runtime, limited.warning.code, limited.warning.message)] : [],
    };
  };
