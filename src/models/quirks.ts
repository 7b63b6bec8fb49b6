import type { Effort } from "../options.ts";
import type { ChatRequest } from "./chat.ts";

/** What a server has turned out not to take. No list of models stays right, so this is learned from its own refusals. */
export interface Quirks {
  noEffort?: true;
  /** It takes an effort, but not these. */
  refusedEfforts?: readonly Effort[];
  /** It wants the other of `max_tokens` and `max_completion_tokens`. */
  otherCapName?: true;
  /** It takes a schema, but not one with bounds. */
  noBounds?: true;
  /** What it takes in place of a JSON schema. */
  format?: "json_object" | "text";
  noRoomToThink?: true;
  noPictures?: true;
  /** It is one of OpenAI's older models, which cache unasked. */
  noBreakpoints?: true;
  /** The most tokens that the account may send in a minute, and so in one request. */
  requestLimit?: number;
}

const known = new Map<string, Quirks>();

/** They hold for as long as the process lives. */
export function quirksOf(server: string, atFirst: Quirks = {}): Quirks {
  const quirks = known.get(server) ?? { ...atFirst };
  known.set(server, quirks);
  return quirks;
}

/** The efforts at both ends are the ones that models lack. With none at all, a model might think far more than was asked. */
const NEXT_BEST: Partial<Record<Effort, Effort>> = { none: "minimal", minimal: "low", max: "xhigh", xhigh: "high" };

/** The effort nearest to the wanted one that the server has not refused. */
export function acceptedEffort(wanted: Effort | undefined, quirks: Quirks): Effort | undefined {
  if (!wanted || quirks.noEffort) return undefined;
  return quirks.refusedEfforts?.includes(wanted) ? acceptedEffort(NEXT_BEST[wanted], quirks) : wanted;
}

export interface Remedy {
  quirks: Quirks;
  /** How the next request differs, in words that follow "It is sent again". */
  change: string;
}

function remedyForEffort(said: string, sent: Quirks, effort: Effort): Remedy | undefined {
  const quotesIt = new RegExp(`['"\`]${effort}['"\`]`, "i").test(said);
  if (!quotesIt && !/reasoning|effort|thinking/i.test(said)) return undefined;
  const othersMayDo = effort in NEXT_BEST || new RegExp(`\\b${effort}\\b`, "i").test(said);
  const quirks: Quirks = othersMayDo
    ? { refusedEfforts: [...(sent.refusedEfforts ?? []), effort] }
    : { noEffort: true };
  const next = acceptedEffort(effort, quirks);
  return { quirks, change: next ? `with the effort ${next}` : "with no effort" };
}

const BOUND = /\b(?:(?:min|max)(?:imum|Items|Length)|exclusiveM(?:in|ax)imum|multipleOf)\b/;
const ABOUT_THE_SCHEMA =
  /response_format|json.schema|structured output|output_config\.format|output format|text\.format|grammar|'type' must be/i;

/** What to change about a request that a server refused with these words, if anything would help. `sent` is how it was made. */
export function remedyFor(
  said: string,
  sent: Quirks,
  { effort, schema, thinkingTokens }: ChatRequest,
): Remedy | undefined {
  if (!sent.noBreakpoints && /prompt_cache_(?:options|breakpoint)/.test(said))
    return { quirks: { noBreakpoints: true }, change: "with no cache marker" };
  if (!sent.noBounds && !sent.format && BOUND.test(said) && /schema|propert|keyword/i.test(said))
    return { quirks: { noBounds: true }, change: "with no bounds in its schema" };
  const forEffort = effort && remedyForEffort(said, sent, effort);
  if (forEffort) return forEffort;
  if (
    !sent.otherCapName &&
    /max_completion_tokens/.test(said) &&
    /unsupported|not (?:supported|permitted)|unknown|unrecogni[sz]ed|instead/i.test(said)
  )
    return { quirks: { otherCapName: true }, change: "with the other name for its token limit" };
  if (schema && sent.format !== "text" && ABOUT_THE_SCHEMA.test(said))
    return { quirks: { format: sent.format ? "text" : "json_object" }, change: "with its schema only in the prompt" };
  if (!sent.noRoomToThink && thinkingTokens && /max_(?:\w+_)?tokens|context.(?:length|window|size)/i.test(said))
    return { quirks: { noRoomToThink: true }, change: "with no room to think" };
  return undefined;
}

/** A part of a schema, with its bounds in its description. Those that every integer has are not worth a word. */
function withBoundsInWords(part: Record<string, unknown>): Record<string, unknown> {
  const bounds = Object.entries(part).filter(([key, value]) => BOUND.test(key) && typeof value === "number");
  const rest = Object.fromEntries(Object.entries(part).filter(([key]) => !bounds.some(([bound]) => bound === key)));
  const words = bounds
    .filter(([, value]) => Math.abs(Number(value)) < Number.MAX_SAFE_INTEGER)
    .map(([key, value]) => `${key} ${value}`);
  if (words.length === 0) return rest;
  return { ...rest, description: `${part.description ?? ""} (${words.join(", ")})`.trim() };
}

/**
 * A schema as the server takes it. A type such as ["string", "null"] becomes `anyOf`, which every server does. Where it
 * takes no bounds, the model is still told them, and `ask` still checks them.
 */
export const acceptedSchema = (schema: object, { noBounds }: Quirks): Record<string, unknown> =>
  JSON.parse(
    JSON.stringify(schema, (_, given) => {
      const value = noBounds && given?.type ? withBoundsInWords(given) : given;
      if (!Array.isArray(value?.type)) return value;
      const { type, description, ...rest } = value;
      return { description, anyOf: type.map((each: string) => ({ type: each, ...(each !== "null" && rest) })) };
    }),
  );
