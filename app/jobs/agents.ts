import { z } from "zod";
import { storeGivenTexts } from "../../src/document/given/given-text.ts";
import { storedOutline } from "../../src/document/outline.ts";
import { parseOptions, type Source, TeamInput } from "../../src/options.ts";
import { type Agent, type Agents, type QueuedAgent, unknownAgent } from "../../src/queue/agent.ts";
import { DraftOptions, ReviewOptions } from "../../src/queue/envelope.ts";
import type { CheckResult, Result } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { IdeasContext, IdeasInput, type IdeasResult } from "../../src/team/ideas/state.ts";
import { templateAndExamplePaths } from "../../src/team/template/files.ts";
import { storeOriginal } from "../../src/translation/original.ts";
import { TranslateContext, TranslateInput } from "../../src/translation/state.ts";
import { check } from "./check.ts";
import { proposeIdeas } from "./ideator.ts";
import type { Observers } from "./options.ts";
import { resume } from "./resume.ts";
import { takeTemplateAndExample } from "./template-files.ts";
import { translate } from "./translate.ts";
import { protectFiles } from "./user-files.ts";
import { unattendedWrite } from "./write.ts";

const INPUTS = {
  ideator: z.strictObject({ ...IdeasInput.shape, ...IdeasContext.shape }).omit({ run: true }),
  team: DraftOptions.extend({ task: TeamInput.shape.task }),
  checker: ReviewOptions,
  translator: z.strictObject({ ...TranslateInput.shape, ...TranslateContext.shape }).omit({ run: true }),
};

export type AgentInputs = { [Name in keyof typeof INPUTS]: z.input<(typeof INPUTS)[Name]> };
export interface AgentOutputs {
  ideator: IdeasResult;
  team: Result;
  checker: CheckResult;
  translator: Result;
}

/** The one table behind `callAgent` and the queue: Copydesk's agents, and then the user's `own`. */
export function agentsOf(services: Services, own: ReadonlyMap<string, Agent>): Agents {
  const stored = async (sources: Source[], mayBeEmpty = false, except: string[] = []): Promise<Source[]> =>
    sources.length === 0 ? [] : [{ snapshot: (await services.sources.snapshot(sources, { mayBeEmpty, except })).id }];

  /** On the queue, a second attempt goes on with the first one's run. */
  const ofJob = <Input extends { model?: string | undefined }>(
    input: z.ZodType<Input>,
    job: (services: Services, options: Input & Observers & { run: string | undefined }) => Promise<unknown>,
    references: (input: Input) => Promise<object>,
  ): QueuedAgent<Input> => ({
    input,
    async handler(given, { key, ...observers }) {
      if (key && (await services.store.run(key))) return resume(services, { run: key, ...observers });
      return job(services, { ...given, run: key, ...observers });
    },
    pack: async (given) => ({
      ...given,
      model: given.model ?? services.settings().model,
      ...(await references(given)),
    }),
  });

  return new Map<string, QueuedAgent>([
    ["ideator", ofJob(INPUTS.ideator, proposeIdeas, async ({ sources }) => ({ sources: await stored(sources) }))],
    [
      "team",
      ofJob(INPUTS.team, unattendedWrite, async ({ sources, web, outline, template, like }) => {
        await protectFiles(services.store, [outline]);
        const files = await takeTemplateAndExample(services, { template, like });
        return {
          ...files,
          sources: await stored(sources, web, templateAndExamplePaths(files)),
          outline: await storedOutline(outline, services.settings()),
        };
      }),
    ],
    [
      "checker",
      ofJob(INPUTS.checker, check, async (input) => ({
        text: "",
        files: await storeGivenTexts(services, input),
        sources: await stored(input.sources),
      })),
    ],
    [
      "translator",
      ofJob(INPUTS.translator, translate, async (input) => ({
        text: "",
        file: "",
        from: "",
        stored: await storeOriginal(services, input),
      })),
    ],
    ...own,
  ]);
}

export async function callAgent(
  agents: Agents,
  name: string,
  input: unknown,
  { signal, onEvent = () => {} }: Observers,
): Promise<unknown> {
  const agent = agents.get(name);
  if (!agent) throw unknownAgent(agents, name);
  return agent.handler(parseOptions(agent.input, input), { signal, onEvent, key: undefined });
}
