import { buildIdeas } from "../../graphs/ideas.ts";
import type { Services } from "../../src/services.ts";
import { IdeasContext, IdeasInput, IdeasResult } from "../../src/team/ideas/state.ts";
import type { Observers } from "./options.ts";
import { saveOutputs } from "./outputs.ts";
import { type Job, startRun } from "./run.ts";

export const ideatorJob: Job<IdeasResult> = {
  name: "ideas",
  build: buildIdeas,
  result: IdeasResult,
  deliver: (services, { out }, result) => saveOutputs(services, out, result),
};

/** The ideator's own run. Its callers have parsed the options. */
export async function proposeIdeas(services: Services, options: IdeasInput & Observers): Promise<IdeasResult> {
  const input = IdeasInput.parse(options);
  const context = IdeasContext.parse(options);
  if (input.sources.length > 0)
    input.sources = [{ snapshot: (await services.sources.snapshot(input.sources, options)).id }];
  return startRun(
    services,
    ideatorJob,
    { run: context.run, title: input.theme || "ideas", input, context, out: [] },
    options,
  );
}
