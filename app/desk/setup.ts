import { shippedNames } from "../../src/document/outline.ts";
import { defaultModel, isEmbedded, isNone } from "../../src/models/lineup.ts";
import { MAX_FILE_BYTES } from "../../src/sources/readers/limits.ts";
import type { Setup } from "./api.ts";
import type { Desk } from "./desk.ts";

const PROVIDERS: Record<string, string> = {
  openai: "OpenAI",
  anthropic: "Anthropic",
  gemini: "Google",
  openrouter: "OpenRouter",
  azure: "Azure OpenAI",
};

function whatNamedTheModel(option: string | undefined, variable: string | undefined): Setup["namedBy"] {
  if (option) return "option";
  return variable ? "variable" : null;
}

function modelKind(model: string, address: string | undefined): Setup["kind"] {
  if (isNone(model)) return "none";
  if (isEmbedded(model)) return "embedded";
  return address ? "server" : "hosted";
}

/** Which model will work, and who then gets the sources. Of an address it gives only the host, since the rest may hold a key. */
export async function setupOf({ services, choices }: Desk): Promise<Setup> {
  const settings = services.settings();
  const named = choices.model || settings.model || defaultModel(settings);
  const provider = named.split(":")[0]?.toLowerCase() ?? "";
  const { openai, anthropic, gemini, openrouter, azure, compatible, ollama } = settings;
  const address = new Map(
    Object.entries({ openai, anthropic, gemini, openrouter, azure, compatible, ollama: { url: ollama } }),
  ).get(provider)?.url;
  return {
    model: named.replace(/:$/, " (its default model)"),
    kind: modelKind(named, address),
    namedBy: whatNamedTheModel(choices.model, settings.model),
    host: address && URL.canParse(address) ? new URL(address).host : (PROVIDERS[provider] ?? provider),
    database: settings.databaseUrl !== undefined,
    tracing: ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"].some(
      (name) => process.env[name] === "true",
    ),
    outlines: await shippedNames(),
    mostBytes: MAX_FILE_BYTES,
  };
}
