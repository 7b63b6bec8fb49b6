import { placeOf } from "../../src/coding/place.ts";
import { codeResultOf } from "../../src/coding/publication.ts";
import { type CodeState, type CodeUpdate, planOf } from "../../src/coding/state.ts";
import { patchOf } from "../../src/coding/workspace/diff.ts";
import { decisionOn } from "../../src/runs/pause.ts";
import type { Services } from "../../src/services.ts";

/** Waits for a person, on the plan and again on the patch. */
export const approvalNode =
  ({ settings, store }: Pick<Services, "settings" | "store">) =>
  async (state: CodeState): Promise<CodeUpdate> => {
    const { run, iteration } = state;
    const { subtasks, constraints } = planOf(state);
    const { project, folder, head } = await placeOf(settings(), state);
    const patch = String(await patchOf(project.root, project.base, head));
    const result = codeResultOf(state, { patch, folder, usage: await store.usage(run.id) });
    const awaiting = state.review_decision ? "draft" : "plan";
    if (awaiting === "draft" && result.status === "rejected") return { decision: "approve" };
    const outline = subtasks.map(({ assignee, description }) => `${assignee}: ${description}`);
    const decision = decisionOn(result, { awaiting, outline });
    await store.wake(run.id);

    if (decision === "approve" || decision === "reject") return { decision };
    if (!("feedback" in decision)) throw new Error("The coding team takes no outline.");
    const again = {
      todo: [decision.feedback],
      stuck: [],
      iteration: iteration + 1,
      lastIteration: iteration + constraints.max_iterations,
    };
    return { decision: "revise", wishes: [...state.wishes, decision.feedback], ...(awaiting === "draft" && again) };
  };
