import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { z } from "zod";
import type { RunEvent } from "../../src/events.ts";
import { perRole } from "../../src/options.ts";
import type { Services } from "../../src/services.ts";

export interface Observers {
  /** Called with each event as it happens. */
  onEvent?: ((event: RunEvent) => void) | undefined;
  /** Stops the job. The promise then rejects. */
  signal?: AbortSignal | undefined;
}

/** For a job's schema, which refuses options that it doesn't know. */
export const observers = {
  onEvent: z.custom<(event: RunEvent) => void>((value) => typeof value === "function", "must be a function").optional(),
  signal: z.instanceof(AbortSignal).optional(),
};

const LangChainModel = z.custom<BaseChatModel>(
  (value) => typeof value === "object" && value !== null && "invoke" in value && "_llmType" in value,
);
const Model = z.union([z.string().trim(), LangChainModel], "must be provider:name, or a LangChain chat model");

/** In the library a model may be an object as well as a name. */
export const modelOptions = { model: Model.optional(), models: perRole(Model).optional() };

/** A run's state can hold only names, so each object gets one. */
export function namedModels(
  { models }: Pick<Services, "models">,
  options: {
    model?: z.infer<typeof Model> | undefined;
    models?: Partial<Record<string, z.infer<typeof Model>>> | undefined;
  },
): { model: string | undefined; models: Partial<Record<string, string>> } {
  const named = (place: string, model: z.infer<typeof Model> | undefined): string | undefined =>
    typeof model === "object" ? models.adopt(place, model) : model;
  return {
    model: named("model", options.model),
    models: Object.fromEntries(Object.entries(options.models ?? {}).map(([role, model]) => [role, named(role, model)])),
  };
}
