import { z } from "zod";
import { buildTeam } from "../../graphs/team.ts";
import { parseOptions, TeamContext, TeamInput } from "../../src/options.ts";
import { Result } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { observers } from "./options.ts";
import { checkOutputs, OutputFiles, saveOutputs } from "./outputs.ts";
import { runGraph } from "./run.ts";

const WriteOptions = z.strictObject({ ...TeamInput.shape, ...TeamContext.shape, out: OutputFiles, ...observers });
export type WriteOptions = z.input<typeof WriteOptions>;

export async function write(services: Services, given: WriteOptions): Promise<Result> {
  const options = parseOptions(WriteOptions, given);
  const input = TeamInput.parse(options);
  await checkOutputs(options.out, input.sources);
  // Taken here rather than by the router, so that no document's text enters a checkpoint or a trace.
  if (input.sources.length > 0)
    input.sources = [
      {
        snapshot: (await services.sources.snapshot(input.sources, { mayBeEmpty: input.web, signal: options.signal }))
          .id,
      },
    ];
  const result = Result.parse(
    await runGraph(services, buildTeam(services), { input, context: TeamContext.parse(options) }, options),
  );
  await saveOutputs(options.out, result);
  return result;
}
