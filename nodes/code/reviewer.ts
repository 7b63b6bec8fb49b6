import { z } from "zod";
import { blockersOf } from "../../src/coding/blockers.ts";
import { handOff, QaReport, ReviewDecision } from "../../src/coding/hand-offs.ts";
import { placeOf } from "../../src/coding/place.ts";
import { shownPatch } from "../../src/coding/shown-files.ts";
import { type CodeState, type CodeUpdate, planOf } from "../../src/coding/state.ts";
import { changesBetween, patchOf } from "../../src/coding/workspace/diff.ts";
import { testScriptsOf } from "../../src/coding/workspace/package-scripts.ts";
import { objectsOf } from "../../src/coding/workspace/tree.ts";
import { type Runtime, working } from "../../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import type { Services } from "../../src/services.ts";
import { oneLine } from "../../src/text/lines.ts";

const reviewer = role({
  name: "reviewer",
  instructions: `Review a diff as the maintainer who must merge it. Its tests have passed, and its constraints were checked. Does it do the whole objective? Does it fix the cause, or only satisfy the tests? Does it add a bug, a risk, or anything that wasn't asked for?
Give short, specific reasons; if you reject it, say what must change. Don't reject for taste, and write no code. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ approved: z.boolean(), reasons: z.array(z.string()) }),
});

const REVISION = "Mend what the review rejected";

/** Computes approval, and leaves review_decision.json. Its model is asked only if code finds nothing, and can only say no. */
export const reviewerNode =
  ({ ask, settings }: Pick<Services, "ask" | "settings">) =>
  async (state: CodeState, runtime: Runtime): Promise<CodeUpdate> => {
    const { objective, run, iteration, allowTestChanges } = state;
    const { task_id, subtasks, constraints } = planOf(state);
    const { project, folder, head } = await placeOf(settings(), state);
    const { root, base, prefix } = project;
    const qa = QaReport.parse(state.qa_report);
    const [manifest] = await objectsOf(root, [`${base}:${prefix}package.json`]);
    const scripts = testScriptsOf(String(manifest ?? "")).join(" ");
    const blockers = blockersOf({
      changes: await changesBetween(root, base, head),
      qa,
      constraints,
      project,
      scripts,
      allowTestChanges,
    });

    const brief = async (): Promise<object> => ({
      objective,
      also_asked: state.wishes,
      subtasks,
      not_done: state.coder_output?.blocker,
      tests_fixed: qa.fixed.slice(0, 20),
      tests_that_already_failed: qa.already_failing.slice(0, 20),
      diff: await shownPatch(await patchOf(root, base, head)),
    });
    const answer =
      blockers.length === 0 ? await ask(reviewer, await brief(), { run, runtime, forTheCheck: true }) : undefined;
    const yes = answer?.reply?.approved ?? null;
    const reasons = answer?.reply?.reasons.map((reason) => oneLine(reason).slice(0, 500)) ?? [];
    const review_decision = await handOff(folder, ReviewDecision, {
      task_id,
      iteration,
      approved: blockers.length === 0 && yes === true,
      blockers,
      reviewer_approved: yes,
      reasons,
    });

    const isRejected = blockers.length > 0 || yes === false;
    working(
      runtime,
      "reviewer",
      `attempt ${iteration}: ${isRejected ? `rejected. ${[...blockers, ...reasons].join(" ")}` : "nothing stands against it"}`,
    );
    const goesOn =
      isRejected && iteration < state.lastIteration && !state.warnings.some(({ code }) => code === "budget_spent");
    return {
      review_decision,
      warnings: answer?.warnings ?? [],
      ...(goesOn && { todo: [REVISION], stuck: [], iteration: iteration + 1 }),
    };
  };
