import type { TeamNode, TeamUpdate } from "../graphs/state.ts";
import { personsFeedback } from "../src/document/feedback.ts";
import { outlineOf, outlineText, storedOutline } from "../src/document/outline.ts";
import { InputError } from "../src/errors.ts";
import type { OutlineSource } from "../src/options.ts";
import { needsConsent } from "../src/research/cost.ts";
import { distinct, type Warning } from "../src/result.ts";
import { decisionOn } from "../src/runs/pause.ts";
import type { Services } from "../src/services.ts";
import type { ChooseFinishing } from "../src/team/finishing.ts";
import { planAsOutline, sectionsStruckOut } from "../src/team/outlined.ts";
import { publicationOf, withChangedSources } from "../src/team/publication.ts";

/**
 * Waits for a person, on the plan and again on the draft. What they say changes no verdict, and is never evidence.
 * `onFeedback` is what they must know before they comment on a checked draft.
 */
export const approvalNode =
  (
    { settings, store, sources }: Pick<Services, "settings" | "store" | "sources">,
    finishingFor: ChooseFinishing,
    onFeedback: readonly Warning[],
  ): TeamNode =>
  async (state, runtime) => {
    const { run, plan, revisions } = state;
    const beforeTheDraft = !run.pause && needsConsent(run, plan?.estimate) ? "cost" : "plan";
    const awaiting = state.drafts.length > 0 ? "draft" : beforeTheDraft;
    const current = await withChangedSources({ sources }, state, runtime);
    const { result } = publicationOf(current, await store.usage(run.id), {}, finishingFor(state));
    if (awaiting === "draft" && !result.final_output) return { decision: "approve" };
    if (awaiting === "draft" && state.route === "researched")
      result.warnings = distinct([...result.warnings, ...onFeedback]);
    const editable = awaiting === "plan" && plan && { outline_text: planAsOutline(plan) };
    const cost = awaiting !== "draft" && plan?.estimate ? { estimated_tokens: plan.estimate } : {};

    /** Handing back an edited plan approves it. The outline says only what is wanted, so what it dropped is kept with it. */
    async function approveEdited(edited: OutlineSource): Promise<TeamUpdate> {
      const outline = await outlineOf(await storedOutline(edited, settings()));
      const struckOut = plan ? sectionsStruckOut(plan, outline) : [];
      return { decision: "approve", outline: { text: outlineText(outline), struckOut }, plan: null };
    }

    async function decide(fault?: string): Promise<TeamUpdate> {
      const decision = decisionOn(result, { awaiting, outline: plan?.parts ?? [], ...editable, ...cost }, fault);
      if (decision === "approve" || decision === "reject") return { decision };
      if ("outline" in decision)
        return approveEdited(decision.outline).catch((error: unknown) =>
          error instanceof InputError ? decide(error.message) : Promise.reject(error),
        );
      return {
        decision: "revise",
        wishes: [...state.wishes, decision.feedback],
        feedback: awaiting === "draft" ? [personsFeedback(decision.feedback, revisions)] : [],
      };
    }
    const update = await decide();
    await store.wake(run.id);
    return update;
  };
