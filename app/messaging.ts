import { InputError } from "../src/errors.ts";
import type { Agent } from "../src/queue/agent.ts";
import type { Queue } from "../src/queue/queue.ts";
import type { AgentInputs, AgentOutputs } from "./jobs/agents.ts";
import type { Observers } from "./jobs/options.ts";
import type { QueueOptions, WorkerOptions } from "./jobs/queue.ts";
import { openServices, withServices } from "./services.ts";

const BUILT_IN: (keyof AgentInputs)[] = ["ideator", "team", "checker", "translator"];
const own = new Map<string, Agent>();

/** Adds an agent of your own, for `callAgent`, and for queues and workers that are opened afterwards. */
export function registerAgent<Input, Output>(name: string, agent: Agent<Input, Output>): void {
  if (!/^\w[\w.-]{0,99}$/.test(name))
    throw new InputError("An agent's name takes up to 100 letters, digits, dots, dashes and underscores.");
  if ([...BUILT_IN, ...own.keys()].includes(name)) throw new InputError(`There is an agent named "${name}" already.`);
  if (typeof agent?.handler !== "function" || typeof agent.input?.safeParse !== "function")
    throw new InputError(`The agent "${name}" needs a zod schema as "input" and a function as "handler".`);
  own.set(name, agent);
}

/** Validates the input against the agent's schema, and calls the agent in this process. */
export function callAgent<Name extends string>(
  name: Name,
  input: Name extends keyof AgentInputs ? AgentInputs[Name] : unknown,
  observers?: Observers,
): Promise<Name extends keyof AgentOutputs ? AgentOutputs[Name] : unknown>;
export function callAgent(name: string, input: unknown, observers: Observers = {}): Promise<unknown> {
  return withServices(async (services) => {
    const jobs = await import("./jobs/agents.ts");
    return jobs.callAgent(jobs.agentsOf(services, own), name, input, observers);
  });
}

/** Opens the queue: in this process, or with COPYDESK_DATABASE_URL the one that workers answer. Close it when done. */
export async function openQueue(options?: QueueOptions): Promise<Queue> {
  const services = await openServices();
  try {
    const queue = await (await import("./jobs/queue.ts")).openQueue(services, own, options);
    return { ...queue, close: () => queue.close().finally(services.close) };
  } catch (error) {
    await services.close();
    throw error;
  }
}

/** Answers the queue at COPYDESK_DATABASE_URL until `signal` is aborted. */
export const worker = (options: WorkerOptions): Promise<void> =>
  withServices(async (services) => (await import("./jobs/queue.ts")).worker(services, own, options), { served: true });
