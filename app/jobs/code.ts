import { readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { z } from "zod";
import { buildCode } from "../../graphs/code.ts";
import { chooseProject, folderOf, workRefOf } from "../../src/coding/place.ts";
import { CodeContext, CodeInput, CodeResult } from "../../src/coding/state.ts";
import { git } from "../../src/coding/workspace/git.ts";
import { Project } from "../../src/coding/workspace/project.ts";
import { removeWorktree } from "../../src/coding/workspace/worktree.ts";
import { InputError } from "../../src/errors.ts";
import { parseOptions } from "../../src/options.ts";
import type { Services } from "../../src/services.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { checkDestination } from "./destinations.ts";
import { modelOptions, namedModels, observers } from "./options.ts";
import { OutputFiles, saveOutputs } from "./outputs.ts";
import { type Job, startRun } from "./run.ts";
import { saveFile } from "./user-files.ts";

const CodeOptions = z.strictObject({
  ...CodeInput.shape,
  ...CodeContext.shape,
  ...modelOptions,
  out: OutputFiles,
  ...observers,
});
export type CodeOptions = z.input<typeof CodeOptions>;

const isPatch = (file: string): boolean => /\.(?:patch|diff)$/i.test(file);

async function checkOutputs(services: Services, { out }: { out: readonly string[] }): Promise<void> {
  for (const file of out) {
    if (!isPatch(file) && !/\.json$/i.test(file))
      throw new InputError(`Can't write ${file}: its name must end in .patch, .diff or .json.`);
    await checkDestination(services, file, []);
  }
}

export const codeJob: Job<CodeResult> = {
  name: "code",
  build: buildCode,
  result: CodeResult,
  checkOutputs,
  async deliver(services, { out }, result) {
    await saveOutputs(
      services,
      out.filter((file) => !isPatch(file)),
      result,
    );
    // From the file, since a patch may have bytes that are no text.
    for (const file of result.final_output ? out.filter(isPatch) : [])
      await saveFile(services.store, file, await readFile(join(result.folder, "changes.patch")));
  },
};

/** Removes a run's folder, and what it has in the repository if it never ended. A delivered branch is the user's. */
export async function removeTraces(services: Services, run: string): Promise<void> {
  const project = z.object({ project: Project }).safeParse(await savedState(services, run)).data?.project;
  const folder = folderOf(services.settings(), run);
  if (project) {
    await removeWorktree(project.root, folder);
    await git(project.root, "update-ref", "-d", workRefOf(run)).catch(() => {});
  }
  await rm(folder, { recursive: true, force: true });
}

export async function code(services: Services, given: CodeOptions): Promise<CodeResult> {
  const options = parseOptions(CodeOptions, given);
  // Settled here, so that the stored request means the same from any folder.
  const { project, coder } = await chooseProject(services.settings(), options);
  const context = CodeContext.parse({
    ...options,
    ...namedModels(services, options),
    coder,
    repo: join(project.root, project.prefix),
    test: project.test,
  });
  await checkOutputs(services, options);
  const out = options.out.map((file) => resolve(file));
  return startRun(
    services,
    codeJob,
    { run: context.run, title: options.objective, input: CodeInput.parse(options), context, out },
    options,
  );
}
