import { Overwrite } from "@langchain/langgraph";
import { branchOf, chooseProject } from "../../src/coding/place.ts";
import { CodeContext, CodeInput, type CodeState, type CodeUpdate } from "../../src/coding/state.ts";
import { checkInstalled } from "../../src/coding/workspace/coding-clis.ts";
import { git } from "../../src/coding/workspace/git.ts";
import { InputError } from "../../src/errors.ts";
import { type Runtime, warn } from "../../src/events.ts";
import { chooseLineup, hasChosenModel } from "../../src/models/lineup.ts";
import { parseOptions } from "../../src/options.ts";
import { openRun } from "../../src/runs/run.ts";
import type { Services } from "../../src/services.ts";

/** Opens a coding run: settles the repository, its commit, the test command and who works, and clears what an earlier run left. */
export const openerNode =
  (services: Pick<Services, "models" | "settings" | "store">) =>
  async (state: CodeState, runtime: Runtime): Promise<CodeUpdate> => {
    const input = parseOptions(CodeInput, state);
    const context = parseOptions(CodeContext, runtime.context ?? {});
    const { project, coder } = await chooseProject(services.settings(), context);
    if (coder !== "builtin") checkInstalled(coder);
    if (context.run && (await git(project.root, "branch", "--list", branchOf(context.run))))
      throw new InputError(`The branch ${branchOf(context.run)} exists. Choose another name for the run.`);

    // Beside a coding CLI the embedded model would do nothing, so it is not worth its download.
    const model =
      coder !== "builtin" && !context.model && !hasChosenModel(services.settings()) ? "none" : context.model;
    const { lineup, warnings } = await chooseLineup(services, { ...context, model }, false, runtime);
    if (coder === "builtin" && lineup.model === "none")
      throw new InputError(
        `The built-in coder needs a model. ${warnings[0]?.message ?? "Name one with --model, or a CLI with --coder."}`,
      );
    if (await git(project.root, "status", "--porcelain", "--untracked-files=no"))
      warnings.push(
        warn(
          runtime,
          "uncommitted_changes",
          "The team works from the last commit, and doesn't see your uncommitted changes.",
        ),
      );
    if (coder === "gemini")
      warnings.push(
        warn(
          runtime,
          "trusts_repository",
          "gemini runs with --skip-trust, so it obeys the repository's own .gemini settings.",
        ),
      );

    const run = await openRun(services.store, { job: "code", title: input.objective }, lineup, context);
    const { testTimeout, coderTimeout, coderModel } = context;
    return {
      ...input,
      run,
      run_id: run.id,
      project,
      head: project.base,
      tools: { coder, testTimeout, coderTimeout, coderModel },
      plan: null,
      findings: null,
      coder_output: null,
      qa_report: null,
      review_decision: null,
      decision: null,
      status: null,
      iteration: 1,
      stuck: [],
      wishes: [],
      warnings: new Overwrite(warnings),
    };
  };
