import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { InputError } from "../errors.ts";
import type { Runtime } from "../events.ts";
import { type Lineup, modelFor } from "../runs/run.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import type { LoadOptions } from "./embedded/download.ts";
import type { Embedder } from "./embedded/embedder.ts";
import type { Entailment } from "./embedded/entailment.ts";
import type { Reranker } from "./embedded/reranker.ts";

/** Loads models by name. Each throws a ModelError if its model can't be had, and is quick the second time. */
export interface Models {
  chat(name: string, options: LoadOptions): Promise<ChatModel>;
  /** Gives a user's own model a name for `chat`. The same place gives the same name, so a resumed run finds it again. */
  adopt(place: string, model: BaseChatModel): string;
  reranker(options: LoadOptions): Promise<Reranker>;
  /** Without one, keyless search goes by keywords and the reranker. */
  embedder?(options: LoadOptions): Promise<Embedder>;
  entailment(options: LoadOptions): Promise<Entailment>;
}

type Provider = (name: string, settings: Settings, options: LoadOptions) => Promise<ChatModel>;

const PROVIDERS = new Map<string, Provider>([
  ["openai", async (name, settings) => (await import("./openai.ts")).openaiModel(name, settings)],
  ["anthropic", async (name, settings) => (await import("./anthropic.ts")).anthropicModel(name, settings)],
  ["ollama", async (name, settings) => (await import("./ollama.ts")).ollamaModel(name, settings)],
  ...(["gemini", "openrouter", "azure", "compatible"] as const).map((provider): [string, Provider] => [
    provider,
    async (name, settings) => (await import("./completions.ts")).completionsModel(provider, name, settings),
  ]),
  [
    "local",
    async (name, _, options) => {
      const [{ localModel }, { loadWriter }] = await Promise.all([
        import("./local.ts"),
        import("./embedded/writer.ts"),
      ]);
      return localModel(await loadWriter(name, options));
    },
  ],
]);

/** `admitFile` throws for a model's file that may not be read. */
export function createModels(settings: () => Settings, admitFile: (path: string) => Promise<unknown>): Models {
  const adopted = new Map<string, BaseChatModel>();
  return {
    adopt(place, model) {
      // Stored verdicts go by this name, so it tells one provider's models apart.
      const id = "model" in model && typeof model.model === "string" ? `/${model.model}` : "";
      const name = `langchain:${place}/${model._llmType()}${id}`;
      adopted.set(name, model);
      return name;
    },
    async chat(model, options) {
      const own = adopted.get(model);
      if (own) return (await import("./own.ts")).ownModel(model, own, settings());
      if (model.startsWith("langchain:"))
        throw new InputError(`This run began with a model object (${model}). Pass it to resume() again.`);
      const [prefix = "", ...name] = model.split(":");
      const provider = PROVIDERS.get(prefix.toLowerCase());
      if (/^local:.*\.gguf$/is.test(model)) await admitFile(name.join(":"));
      if (provider) return provider(name.join(":"), settings(), options);
      const known = [...PROVIDERS.keys()].map((each) => `${each}:NAME`).join(", ");
      throw new InputError(`Unknown model ${JSON.stringify(model)}. Use ${known} or none.`);
    },
    reranker: async (options) => (await import("./embedded/reranker.ts")).loadReranker(options),
    embedder: async (options) => (await import("./embedded/embedder.ts")).loadEmbedder(options),
    entailment: async (options) => (await import("./embedded/entailment.ts")).loadEntailment(options),
  };
}

/** Load options that report a download as the run's events. */
export const loading = ({ offline }: { offline: boolean }, runtime: Runtime): LoadOptions => ({
  offline,
  signal: runtime.signal,
  onProgress: (progress) => runtime.writer?.({ type: "loading", ...progress }),
});

/** The models that keyless search ranks with. */
export interface Rankers {
  /** Without one, the order is by keyword. */
  reranker: Reranker | undefined;
  embedder?: Embedder | undefined;
}

export const rankersOf = async (
  models: Models,
  run: Pick<Lineup, "reranker" | "embedder" | "offline">,
  runtime: Runtime,
): Promise<Rankers> => ({
  reranker: run.reranker ? await models.reranker(loading(run, runtime)) : undefined,
  embedder: run.embedder ? await models.embedder?.(loading(run, runtime)) : undefined,
});

/** Whether the model of a role can be shown pictures. */
export async function takesPictures(models: Models, run: Lineup, role: string, runtime: Runtime): Promise<boolean> {
  const name = modelFor(run, role);
  if (name === "none" || /^local:/i.test(name)) return false;
  return (await (await models.chat(name, loading(run, runtime))).takesPictures?.()) === true;
}
