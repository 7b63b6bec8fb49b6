import { resolve } from "node:path";
import { z } from "zod";
import { Change, type EditorsChange } from "../../src/change.ts";
import { InputError } from "../../src/errors.ts";
import { parseOptions, TeamContext, TeamInput } from "../../src/options.ts";
import type { WriteResult } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { loadParent } from "../../src/team/parent.ts";
import { templateAndExamplePaths } from "../../src/team/template/files.ts";
import { modelOptions, namedModels, observers } from "./options.ts";
import { checkOutputs, OutputFiles } from "./outputs.ts";
import { startRun } from "./run.ts";
import { checkTrackedFile, saveTrackedChanges, TrackedFile } from "./tracked-changes.ts";
import { writeJob } from "./write.ts";

const Additions = TeamInput.pick({ sources: true, web: true, citations: true });

const ReviseOptions = z.strictObject({
  ...TeamContext.shape,
  ...Change.shape,
  ...Additions.shape,
  /** `run` is the parent's name, so this is the child's. */
  name: TeamContext.shape.run,
  ...modelOptions,
  out: OutputFiles,
  trackChanges: TrackedFile,
  ...observers,
});
export type ReviseOptions = z.input<typeof ReviseOptions>;

export async function revise(
  services: Services,
  given: ReviseOptions,
  fromEditor: EditorsChange = {},
): Promise<WriteResult> {
  const options = parseOptions(ReviseOptions, given);
  const change = Change.parse(options);
  const additions = Additions.parse(options);
  if (!fromEditor.typed && !change.instruction && change.edits.length + additions.sources.length === 0)
    throw new InputError("Say what to change: give an instruction, an edit or more sources.");
  const context = TeamContext.parse({ ...options, ...namedModels(services, options), run: options.name });
  const { state } = await loadParent(services, change.run);
  await checkOutputs(services, options.out, [...state.sources, ...additions.sources]);
  await checkTrackedFile(services, options.trackChanges, [...state.sources, ...additions.sources]);
  const except = templateAndExamplePaths(state);
  if (additions.sources.length > 0)
    additions.sources = [{ snapshot: (await services.sources.snapshot(additions.sources, { ...options, except })).id }];
  const title = change.instruction || state.task;
  const input = { task: title, ...additions, revise: { ...change, ...fromEditor } };
  const out = options.out.map((file) => resolve(file));
  const result = await startRun(services, writeJob, { run: context.run, title, input, context, out }, options);
  await saveTrackedChanges(services, options.trackChanges, result);
  return result;
}
