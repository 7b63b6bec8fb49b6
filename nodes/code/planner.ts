import { join, posix } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import {
  CodePlan,
  Constraints,
  handOff,
  inDependencyOrder,
  MOST_SUBTASKS,
  Subtask,
} from "../../src/coding/hand-offs.ts";
import { asWords, definitionsIn } from "../../src/coding/outline.ts";
import { placeOf } from "../../src/coding/place.ts";
import type { CodeState, CodeUpdate } from "../../src/coding/state.ts";
import { filesAt } from "../../src/coding/workspace/tree.ts";
import { type Runtime, working } from "../../src/events.ts";
import { hashOf } from "../../src/hash.ts";
import { fitting } from "../../src/models/chat.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import { PRIVATE } from "../../src/private-files.ts";
import { escapedText } from "../../src/render/markdown.ts";
import type { Services } from "../../src/services.ts";
import { shareIn, stemsOf } from "../../src/text/words.ts";

const DEFAULT_ITERATIONS = 3;

const planner = role({
  name: "planner",
  instructions: `Plan a change to a repository. Write no code. Break the objective into the fewest subtasks that can each be done alone; a small fix is one. At least one is for the coder. A subtask for the researcher says what to find, and one for the reviewer what to look for. The tests are run anyway, with a command that you don't choose.
"depends_on" lists ids of your own subtasks, with no cycle. "max_iterations" is how many attempts the change deserves, usually 3. Any change outside "target_files" is refused, so list every file or folder that may need to change, tests included, or leave it empty if you are unsure. Forbid a package only if the objective does. The user's own constraints replace yours. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ subtasks: z.array(Subtask).min(1).max(MOST_SUBTASKS), constraints: Constraints }),
});

/** Each file with what it defines, those nearest to the objective first. */
function summaryOf(files: ReadonlyMap<string, string>, objective: string, tokens: number): string[] {
  const wanted = stemsOf(asWords(objective));
  const lines = [...files].map(([path, text]) => {
    const line = [path, ...definitionsIn(text).slice(0, 8)].join(" ");
    return { line, nearness: shareIn(wanted, stemsOf(asWords(line))) };
  });
  return fitting(
    lines.sort((a, b) => b.nearness - a.nearness).map(({ line }) => line),
    tokens,
  ).sort();
}

function specOf({ task_id, objective, subtasks, constraints }: CodePlan, test: string): string {
  const list = (names: string[], none: string): string => escapedText(names.join(", ") || none);
  const steps = subtasks.map(
    ({ id, description, assignee, depends_on }) =>
      `- ${escapedText(`${id} (${assignee}${depends_on.length > 0 ? `, after ${depends_on.join(", ")}` : ""}): ${description}`)}`,
  );
  return `# ${task_id}

${escapedText(objective)}

## Subtasks

${steps.join("\n")}

## Done when

- This passes: ${escapedText(test)}
- Only these have changed: ${list(constraints.target_files, "any files")}
- None of these is brought in: ${list(constraints.forbidden_packages, "no package is forbidden")}
- The reviewer approves within ${constraints.max_iterations} attempts.
`;
}

/** Leaves plan.json and spec.md. Its plain way is one subtask for the coder. */
export const plannerNode =
  ({ ask, settings }: Pick<Services, "ask" | "settings">) =>
  async (state: CodeState, runtime: Runtime): Promise<CodeUpdate> => {
    const { objective, run, before } = state;
    const { project, folder } = await placeOf(settings(), state);
    working(runtime, "planner", objective);
    const own: Partial<Constraints> = {
      ...(state.maxIterations && { max_iterations: state.maxIterations }),
      ...(state.forbiddenPackages.length > 0 && { forbidden_packages: state.forbiddenPackages }),
      ...(state.targetFiles.length > 0 && {
        target_files: state.targetFiles.map((target) => posix.join(project.prefix, target)),
      }),
    };
    const faultIn = ({ subtasks }: z.infer<typeof planner.output>): string | undefined => {
      const order = inDependencyOrder(subtasks);
      if (typeof order === "string") return order;
      return order.some(({ assignee }) => assignee === "coder") ? undefined : "no subtask is for the coder";
    };
    const brief = {
      objective,
      also_asked: state.wishes,
      user_constraints: own,
      earlier_plan: state.plan?.subtasks,
      files: summaryOf(await filesAt(project.root, project.base, project.prefix), objective, run.evidenceTokens / 2),
      failing_tests: before.cases.flatMap(({ name, outcome }) => (outcome === "failed" ? name : [])).slice(0, 20),
    };
    const answer = await ask(planner, brief, { run, runtime, faultIn });

    const order = answer.reply && inDependencyOrder(answer.reply.subtasks);
    const plan = await handOff(folder, CodePlan, {
      task_id: `task-${String(Number.parseInt(hashOf(run.id).slice(0, 8), 16) % 10_000).padStart(4, "0")}`,
      objective,
      subtasks: Array.isArray(order) ? order : [{ id: "1", description: objective, assignee: "coder", depends_on: [] }],
      constraints: {
        max_iterations: DEFAULT_ITERATIONS,
        forbidden_packages: [],
        target_files: [],
        ...answer.reply?.constraints,
        ...own,
      },
    });
    await writeFileAtomic(join(folder, "spec.md"), specOf(plan, project.test), PRIVATE);
    const todo = plan.subtasks.filter(({ assignee }) => assignee === "coder").map(({ description }) => description);
    return { plan, todo, lastIteration: plan.constraints.max_iterations, warnings: answer.warnings ?? [] };
  };
