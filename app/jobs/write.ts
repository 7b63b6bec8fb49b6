import { resolve } from "node:path";
import { z } from "zod";
import { buildTeam } from "../../graphs/team.ts";
import { storedOutline } from "../../src/document/outline.ts";
import { isKeyless } from "../../src/models/lineup.ts";
import { parseOptions, TeamContext, TeamInput } from "../../src/options.ts";
import { WriteResult } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { loadFinished } from "../../src/team/parent.ts";
import { templateAndExamplePaths } from "../../src/team/template/files.ts";
import { modelOptions, namedModels, observers } from "./options.ts";
import { checkOutputs, OutputFiles, saveOutputs } from "./outputs.ts";
import { type Job, startRun } from "./run.ts";
import { takeTemplateAndExample } from "./template-files.ts";
import { protectFiles } from "./user-files.ts";

const WriteOptions = z.strictObject({
  ...TeamInput.shape,
  ...TeamContext.shape,
  /** The run that this is a follow-up to. */
  after: z.string().trim().min(1, "is empty: name a run").optional(),
  ...modelOptions,
  out: OutputFiles,
  ...observers,
});
export type WriteOptions = z.input<typeof WriteOptions>;

/** A person's edits are only checked. */
const OnlyEdits = z.object({
  input: z.object({
    revise: z.object({ instruction: z.literal(""), refresh: z.undefined().optional() }),
    sources: z.tuple([]),
    web: z.literal(false),
  }),
  context: z.object({ pause: z.literal(false) }),
});

export const writeJob: Job<WriteResult> = {
  name: "write",
  build: buildTeam,
  // A paused result's `outline` is its plan. A finished run's state has the option of the same name.
  result: z
    .record(z.string(), z.unknown())
    .transform(({ outline, ...rest }): unknown => (Array.isArray(outline) ? { ...rest, outline } : rest))
    .pipe(WriteResult),
  isOnePass: (request) => OnlyEdits.safeParse(request).success,
  deliver: (services, { out }, result) => saveOutputs(services, out, result),
};

export async function write(services: Services, given: WriteOptions): Promise<WriteResult> {
  const options = parseOptions(WriteOptions, given);
  const input = TeamInput.parse(options);
  const context = TeamContext.parse({ ...options, ...namedModels(services, options) });
  await protectFiles(services.store, [input.outline]);
  const { after } = options;
  const followed = after ? await loadFinished(services, after, ["write", "table"]) : undefined;
  Object.assign(input, await takeTemplateAndExample(services, input));
  await checkOutputs(services, options.out, [...(followed?.state.sources ?? []), ...input.sources]);
  input.outline = await storedOutline(input.outline, services.settings());
  // Taken here rather than by the router, so that no document's text enters a checkpoint or a trace.
  if (input.sources.length > 0) {
    const { id } = await services.sources.snapshot(input.sources, {
      mayBeEmpty: input.web,
      mayBeScans: !isKeyless(context, services.settings()),
      except: [input, followed?.job === "write" ? followed.state : {}].flatMap(templateAndExamplePaths),
      signal: options.signal,
      onEvent: options.onEvent,
    });
    input.sources = [{ snapshot: id }];
  }
  return startRun(
    services,
    writeJob,
    {
      run: context.run,
      title: input.task,
      input: { ...input, after },
      context,
      out: options.out.map((file) => resolve(file)),
    },
    options,
  );
}

/** For a caller that can't answer a pause: the queue, a batch or an MCP client. */
export const unattendedWrite: typeof write = (services, options) => write(services, { ...options, unattended: true });
