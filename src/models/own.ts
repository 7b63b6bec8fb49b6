import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { isSecretName, secretsInAddress } from "../secrets.ts";
import { isWebAddress, type Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import { type Provider, remoteModel } from "./langchain.ts";
import { turnsWithPictures } from "./pictures.ts";

const USUAL_WINDOW = 32_000;
/** Deep enough for a header in the options of a model that another one wraps. */
const DEEPEST_FIELD = 5;
const ADVICE = "Check how the model is set up";

/** The keys that a model object holds, wherever its class keeps them. */
function secretsInFields(object: object, depth: number, seen: Set<object>): string[] {
  if (depth > DEEPEST_FIELD || seen.has(object) || ArrayBuffer.isView(object)) return [];
  const path = new Set([...seen, object]);
  const fields: [string, unknown][] = object instanceof Headers ? [...object] : Object.entries(object);
  return fields.flatMap(([name, value]) => {
    if (typeof value === "object" && value !== null) return secretsInFields(value, depth + 1, path);
    if (typeof value !== "string") return [];
    if (isSecretName(name)) return [value.replace(/^(?:Bearer|Basic) /i, "")];
    return isWebAddress(value) ? secretsInAddress(value) : [];
  });
}

/** A user's own model. Not every one can be held to a schema, so it is only asked to keep to it. */
export function ownModel(name: string, model: BaseChatModel, settings: Settings): ChatModel {
  const { ls_provider = model._llmType(), ls_model_name = name } = model.getLsParams({});
  const provider: Provider = {
    model: name,
    server: name,
    window: model.profile?.maxInputTokens || USUAL_WINDOW,
    labels: { provider: ls_provider, modelName: ls_model_name, tags: model.tags, metadata: model.metadata },
    quirks: { format: "text" },
    effortFor: () => undefined,
    takesPictures: () => model.profile?.imageInputs === true,
    badKey: ADVICE,
    notFound: ADVICE,
    unreachable: ADVICE,
  };
  const secrets = [...new Set([...settings.secrets, ...secretsInFields(model, 1, new Set())])];
  return remoteModel(provider, { ...settings, secrets }, (request, config) =>
    model.invoke(turnsWithPictures(request), { ...config, maxRetries: 0 }),
  );
}
