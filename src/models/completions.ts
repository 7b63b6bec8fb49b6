import { InputError } from "../errors.ts";
import { type Address, parseAddress } from "../network.ts";
import type { Effort } from "../options.ts";
import { isWebAddress, type Settings } from "../settings.ts";
import { CACHE_CONTROL, withCacheMarker } from "./caching.ts";
import type { ChatModel } from "./chat.ts";
import { effortFor } from "./chat.ts";
import { type Provider, remoteModel } from "./langchain.ts";
import { clientFields, RawCompletions, responseFormat } from "./openai-clients.ts";
import { turnsWithPictures } from "./pictures.ts";
import type { Quirks } from "./quirks.ts";

/** A service that speaks Chat Completions. */
interface Service {
  /** The variables that hold its key and its address. */
  variables: [key: string, url: string];
  /** Its usual address, or else an example of the one that the user must give. */
  url: string | { example: string };
  /** Its default model, or else an example of a name. */
  model: { name: string; window: number } | { example: string };
  /** The window that is assumed for any other model. */
  window: number;
  /** What LangChain calls it in a trace, if not what Copydesk does. */
  tracedAs?: string;
  quirks?: Quirks;
  /** What tells it to cache the sources, if it must be told. */
  cacheMarker?: object;
  cap: "max_tokens" | "max_completion_tokens";
  /** The fields that it takes beside the usual ones. */
  fields(effort: Effort | undefined): object;
}

const withEffort = (effort: Effort | undefined): object => (effort ? { reasoning_effort: effort } : {});

const SERVICES = {
  compatible: {
    variables: ["COPYDESK_COMPATIBLE_KEY", "COPYDESK_COMPATIBLE_URL"],
    url: { example: "http://127.0.0.1:8080/v1" },
    model: { example: "llama3.1" },
    window: 32_000,
    cap: "max_tokens",
    fields: withEffort,
  },
  gemini: {
    variables: ["GEMINI_API_KEY", "COPYDESK_GEMINI_URL"],
    url: "https://generativelanguage.googleapis.com/v1beta/openai",
    model: { name: "gemini-3.8-flash", window: 1_048_576 },
    window: 200_000,
    tracedAs: "google_genai",
    cap: "max_tokens",
    fields: withEffort,
  },
  openrouter: {
    variables: ["OPENROUTER_API_KEY", "COPYDESK_OPENROUTER_URL"],
    url: "https://openrouter.ai/api/v1",
    model: { name: "anthropic/claude-sonnet-5.5", window: 1_000_000 },
    window: 128_000,
    // It passes a schema on as it is, and Claude refuses one with bounds.
    quirks: { noBounds: true },
    cacheMarker: CACHE_CONTROL,
    cap: "max_tokens",
    fields: (effort) => ({
      provider: { data_collection: "deny" },
      ...(effort && { reasoning: { effort, exclude: true } }),
    }),
  },
  azure: {
    variables: ["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT"],
    url: { example: "https://NAME.openai.azure.com" },
    model: { example: "my-deployment" },
    window: 128_000,
    cap: "max_completion_tokens",
    fields: withEffort,
  },
} satisfies Record<string, Service>;

/** Azure's portal shows the endpoint bare, or with a deployment's path and a version that the v1 API doesn't have. */
function azureAddress({ url, query, headers }: Address, key = ""): Address {
  return {
    url: `${url.replace(/\/*(?:\/openai(?:\/.*)?)?$/, "")}/openai/v1`,
    query: query.filter((parameter) => !parameter.startsWith("api-version=")),
    headers: { ...headers, "api-key": key },
  };
}

function defaultName(provider: string, { model }: Service): string {
  if ("name" in model) return model.name;
  throw new InputError(`${provider}: needs the model's name, as in ${provider}:${model.example}.`);
}

export function completionsModel(provider: keyof typeof SERVICES, name: string, settings: Settings): ChatModel {
  const service: Service = SERVICES[provider];
  const [keyVariable, urlVariable] = service.variables;
  const { key, url: given = service.url } = settings[provider];
  if (!key && provider !== "compatible") throw new InputError(`${provider}: needs a key. Set ${keyVariable}.`);
  if (typeof given === "string" && given.includes("://") && !isWebAddress(given))
    throw new InputError(`${urlVariable} is no valid address. In a password, write # as %23, / as %2F and ? as %3F.`);
  if (typeof given !== "string" || !isWebAddress(given))
    throw new InputError(
      `${provider}: needs a server. Set ${urlVariable}, such as ${typeof service.url === "string" ? service.url : service.url.example}.`,
    );
  const model = name || defaultName(provider, service);
  const address = provider === "azure" ? azureAddress(parseAddress(given), key) : parseAddress(given);
  const described: Provider = {
    model: `${provider}:${model}`,
    server: address.url,
    window: "name" in service.model && model === service.model.name ? service.model.window : service.window,
    labels: { provider: service.tracedAs ?? provider, modelName: model },
    // Nothing is known of a compatible server's models, so it gets only an effort that the user asked for.
    effortFor: provider === "compatible" ? ({ effort }) => effort : effortFor,
    schemas: provider === "compatible" ? undefined : "shown",
    quirks: service.quirks,
    takesPictures: () => provider !== "compatible",
    badKey: `Check ${keyVariable}`,
    notFound: `Check its name and ${urlVariable}`,
    unreachable: `Check ${urlVariable}, and that the server is running`,
  };
  // Left unset, the organisation and the project would come from the OpenAI variables, and go to another party's server.
  const more = { organization: null, project: null };

  return remoteModel(described, settings, async (request, config, quirks) => {
    const cap = (service.cap === "max_tokens") === !quirks.otherCapName ? "max_tokens" : "max_completion_tokens";
    const client = new RawCompletions(clientFields(model, key ?? "none", address, more));
    client.fields = {
      [cap]: request.maxTokens,
      ...service.fields(request.effort),
      ...(service.cacheMarker && { messages: withCacheMarker(request, "text", service.cacheMarker) }),
    };
    const reply = await client.invoke(turnsWithPictures(request), { ...config, ...responseFormat(request, quirks) });
    reply.additional_kwargs.refusal = client.refusal;
    return reply;
  });
}
