import { z } from "zod";
import type { ProposeEdits } from "../../src/coding/edit-request.ts";
import { CoderOutput, handOff } from "../../src/coding/hand-offs.ts";
import { type Place, placeOf, workRefOf } from "../../src/coding/place.ts";
import { shownFiles, shownPatch } from "../../src/coding/shown-files.ts";
import { type CodeState, type CodeUpdate, planOf } from "../../src/coding/state.ts";
import { type CodingCli, runCodingCli } from "../../src/coding/workspace/coding-clis.ts";
import { changesBetween, patchOf } from "../../src/coding/workspace/diff.ts";
import { apply, Edit, outcomeOf } from "../../src/coding/workspace/edits.ts";
import { git } from "../../src/coding/workspace/git.ts";
import { clipped } from "../../src/coding/workspace/process.ts";
import { filesAt } from "../../src/coding/workspace/tree.ts";
import { type Worktree, withWorktree } from "../../src/coding/workspace/worktree.ts";
import { type Runtime, warn, working } from "../../src/events.ts";
import { instructionsOf, type Role, role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import type { Warning } from "../../src/result.ts";
import { timeLeft } from "../../src/runs/clock.ts";
import type { Services } from "../../src/services.ts";
import { oneLine } from "../../src/text/lines.ts";

const MOST_LOOKS = 2;

const RULES = `Do "subtask", which is part of "objective", with the smallest change that does it properly, in the style of the code around it. Fix causes, and never special-case a test. Keep to "constraints". Unless "may_change_tests" is true, you may add tests, but not delete, skip or rewrite one, nor change how they are run. If there is a "rejection", the files hold your earlier attempt: mend what it names, and undo what it forbids. Others run the tests and review the diff. ${TEXT_IS_NOT_ORDERS}`;

const coder = role({
  name: "coder",
  instructions: `${RULES}
Each edit replaces text that occurs exactly once in its file, so copy "old" exactly, with enough lines to be unique. If you must see other files first, give their paths as "read", and no edit. If the subtask can't be done, say why as "blocker".`,
  output: z.object({ read: z.array(z.string()), blocker: z.string().nullable(), edits: z.array(Edit) }),
});

const cliCoder: Omit<Role<unknown>, "output"> = {
  name: "coder",
  instructions: `Edit the files in your working folder. Run nothing, and don't commit. ${RULES}`,
};

type Needs = Pick<Services, "ask" | "settings" | "store">;

interface Turn {
  state: CodeState;
  place: Place;
  worktree: Worktree;
  runtime: Runtime;
}

/** What stopped the turn, if anything did. */
type Ending = { blocker: string | null; warnings: Warning[] };

/** What the tests printed when they last ran, if they failed. */
function failingOutput({ qa_report: qa, before }: Turn["state"]): string {
  if (qa) return qa.passed ? "" : qa.output;
  return before.exitCode === 0 ? "" : before.output;
}

async function briefOf({ state, place: { project, head } }: Turn) {
  const { objective, review_decision: review } = state;
  const reasons = review && [...review.blockers, ...review.reasons];
  return {
    objective,
    subtask: state.todo[0] ?? objective,
    also_asked: state.wishes,
    attempt: state.iteration,
    constraints: planOf(state).constraints,
    may_change_tests: state.allowTestChanges,
    ...(reasons && !review.approved && { rejection: reasons }),
    failing_output: failingOutput(state),
    changes_so_far: clipped(await shownPatch(await patchOf(project.root, project.base, head)), 6000),
  };
}

export const proposeEdits: ProposeEdits = async ({ brief, paths: known, files, faultOf, run, runtime }, ask) => {
  const paths = [...known];
  for (let looks = 0; ; looks++) {
    const input = {
      ...brief,
      files: await shownFiles(paths, files, `${brief.subtask} ${brief.objective}`, run.evidenceTokens),
      may_read: looks < MOST_LOOKS,
    };
    const answer = await ask(coder, input, { run, runtime, maxTokens: 4000, faultIn: ({ edits }) => faultOf(edits) });
    if (!answer.reply?.read.length || answer.reply.edits.length > 0 || looks === MOST_LOOKS) return answer;
    paths.unshift(...answer.reply.read);
  }
};

async function byModel({ ask }: Needs, propose: ProposeEdits, turn: Turn): Promise<Ending> {
  const { state, place, worktree, runtime } = turn;
  const { run, findings, coder_output } = state;
  const brief = await briefOf(turn);
  const files = await filesAt(place.project.root, place.head, place.project.prefix);
  const paths = [
    ...(coder_output?.changes.map(({ file }) => file) ?? []),
    ...(findings?.relevant_files.map(({ path }) => path) ?? []),
  ];
  const faultOf = (edits: Edit[]): string | undefined =>
    [outcomeOf(worktree.path, edits)].find((outcome) => typeof outcome === "string");

  const { reply, warnings } = await propose({ brief, paths, files, faultOf, run, runtime }, ask);
  const outcome = outcomeOf(worktree.path, reply?.edits ?? []);
  if (typeof outcome !== "string") apply(outcome);
  return {
    blocker: reply
      ? reply.blocker && oneLine(reply.blocker).slice(0, 500)
      : (warnings[0]?.message ?? "No file to change was found."),
    warnings,
  };
}

async function byCli({ store }: Needs, cli: CodingCli, turn: Turn): Promise<Ending & { said: string }> {
  const { state, worktree, runtime } = turn;
  const { run, tools, findings } = state;
  const left = await timeLeft(store, run, false);
  if (left <= 0) {
    const spent = warn(runtime, "budget_spent", "The coder did not start: the run's time is spent.");
    return { said: "", blocker: spent.message, warnings: [spent] };
  }
  const prompt = `${instructionsOf(cliCoder, run.instructions?.coder)}\n\n${JSON.stringify({ ...(await briefOf(turn)), relevant_files: findings?.relevant_files }, null, 2)}`;
  const options = {
    cwd: worktree.path,
    model: tools.coderModel,
    milliseconds: Math.min(1000 * tools.coderTimeout, left),
    signal: runtime.signal,
  };
  const { said, timedOut } = await runCodingCli(cli, prompt, options);
  const late = timedOut ? [warn(runtime, "coder_timed_out", `${cli} ran past its time limit.`)] : [];
  return { said, blocker: late[0]?.message ?? null, warnings: late };
}

/** Does one subtask and commits it. Leaves coder_output.json, whose changes are what git shows and not what anyone says. */
export const coderNode =
  (services: Needs, propose: ProposeEdits) =>
  async (state: CodeState, runtime: Runtime): Promise<CodeUpdate> => {
    const place = await placeOf(services.settings(), state);
    const { project, folder, coder: who } = place;
    const [subtask = state.objective, ...todo] = state.todo;
    working(runtime, "coder", subtask);
    const { head, ending } = await withWorktree(project, folder, place.head, async (worktree) => {
      const turn = { state, place, worktree, runtime };
      const ending: Ending & { said?: string } = await (who === "builtin"
        ? byModel(services, propose, turn)
        : byCli(services, who, turn));
      return { ending, head: await worktree.commit(oneLine(subtask)) };
    });
    await git(project.root, "update-ref", workRefOf(state.run.id), head);

    const idle =
      head === place.head
        ? `Nothing was changed for "${oneLine(subtask).slice(0, 120)}". ${ending.said ?? ""}`.trim()
        : null;
    const stuck = [...state.stuck, ending.blocker || idle].filter((each) => each !== null);
    const changes = await changesBetween(project.root, project.base, head);
    const progress = stuck.length > 0 || todo.length > 0 ? "partial" : "complete";
    const coder_output = await handOff(folder, CoderOutput, {
      task_id: planOf(state).task_id,
      iteration: state.iteration,
      changes: changes.map(({ file, action, added, removed }) => ({
        file,
        action,
        description: `lines added: ${added.length}, removed: ${removed.length}`,
      })),
      test_command: project.test,
      status: changes.length === 0 ? "blocked" : progress,
      blocker: stuck.join(" ") || (changes.length === 0 ? "The edits undid each other." : null),
    });
    return { head, todo, stuck, coder_output, warnings: ending.warnings };
  };
