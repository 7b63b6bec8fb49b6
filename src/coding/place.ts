import { join } from "node:path";
import { InputError } from "../errors.ts";
import { parseOptions, TeamContext } from "../options.ts";
import type { Settings } from "../settings.ts";
import { CodeContext, type Coder, type CodeState } from "./state.ts";
import { Commit, openProject, type Project } from "./workspace/project.ts";

export const folderOf = ({ home }: Settings, run: string): string =>
  join(home, "runs", TeamContext.shape.run.unwrap().parse(run));

/** A run's id may hold what git refuses in a name. */
export const branchOf = (run: string): string => `copydesk/${run.replace(/\.(?=\.|$|lock$)/g, "_")}`;

/** Keeps a run's commits from git's garbage collection until it ends. */
export const workRefOf = (run: string): string => `refs/${branchOf(run)}`;

/** Where to work, what to run and who codes. For a served graph only the server's environment says. */
export async function chooseProject(
  { roots, code }: Settings,
  wishes: Pick<CodeContext, "repo" | "test" | "coder">,
): Promise<{ project: Project; coder: Coder }> {
  if (roots && (wishes.repo || wishes.test || wishes.coder || !code.repo))
    throw new InputError(
      "Here the repository, the test command and the coder come from COPYDESK_REPO, COPYDESK_TEST and AI_CLI in the server's environment.",
    );
  const { coder = "builtin" } = parseOptions(CodeContext.pick({ coder: true }), { coder: wishes.coder ?? code.coder });
  const project = wishes.repo
    ? await openProject(wishes.repo, wishes.test)
    : await openProject(code.repo ?? ".", wishes.test ?? code.test);
  return { project, coder };
}

export interface Place {
  project: Project;
  coder: Coder;
  folder: string;
  head: string;
}

/** The same for a later step. A served graph's caller can write to its state, so there that is not believed. */
export async function placeOf(settings: Settings, { project, tools, run, head }: CodeState): Promise<Place> {
  const chosen = settings.roots ? await chooseProject(settings, {}) : { project, coder: tools.coder };
  return {
    project: { ...chosen.project, base: Commit.parse(project.base) },
    coder: chosen.coder,
    folder: folderOf(settings, run.id),
    head: Commit.parse(head),
  };
}
