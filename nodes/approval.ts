import { storedOutline } from "../src/document/outline.ts";
import { InputError } from "../src/errors.ts";
import type { Runtime } from "../src/events.ts";
import { chooseWay } from "../src/models/ways.ts";
import type { Warning } from "../src/result.ts";
import { decisionOn } from "../src/runs/pause.ts";
import type { Services } from "../src/services.ts";
import type { KeylessFinishing } from "../src/team/finishing.ts";
import { planAsOutline } from "../src/team/outlined.ts";
import { publicationOf, withChangedSources } from "../src/team/publication.ts";
import type { TeamState, TeamUpdate } from "../src/team/state.ts";
import { personsFeedback } from "../src/team/state.ts";

/**
 * Waits for a person, on the plan and again on the draft. What they say changes no verdict, and is never evidence.
 * `limited` tells them beforehand what a keyless writer can do with feedback.
 */
export const approvalNode =
  (
    { settings, store, sources }: Pick<Services, "settings" | "store" | "sources">,
    keyless: KeylessFinishing,
    limited: Warning,
  ) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const { run, plan, revisions } = state;
    const awaiting = state.drafts.length > 0 ? "draft" : "plan";
    const noticed = await withChangedSources({ sources }, state, runtime);
    const { result } = publicationOf(noticed, await store.usage(run.id), {}, keyless);
    if (awaiting === "draft" && !result.final_output) return { decision: "approve" };
    const isLimited =
      awaiting === "draft" &&
      chooseWay(run, "writer", { capable: false, keyless: true }) &&
      state.route === "researched";
    const others = result.warnings.filter(({ code }) => code !== limited.code);
    const shown = isLimited ? { ...result, warnings: [...others, limited] } : result;
    const editable = awaiting === "plan" && plan && { outline_text: planAsOutline(plan) };

    async function decide(fault?: string): Promise<TeamUpdate> {
      const decision = decisionOn(shown, { awaiting, outline: plan?.parts ?? [], ...editable }, fault);
      if (decision === "approve" || decision === "reject") return { decision };
      if ("outline" in decision)
        // Handing back an edited plan approves it.
        return storedOutline(decision.outline, settings()).then(
          (outline) => ({ decision: "approve", outline, plan: null }),
          (error: unknown) => (error instanceof InputError ? decide(error.message) : Promise.reject(error)),
        );
      const wishes = [...state.wishes, decision.feedback];
      return {
        decision: "revise",
        wishes,
        feedback: awaiting === "plan" ? [] : [personsFeedback(decision.feedback, revisions)],
      };
    }
    const update = await decide();
    await store.wake(run.id);
    return update;
  };
