import type { ChatRequest } from "./chat.ts";

/** What a server has turned out not to take. No list of models stays right, so this is learned from its own refusals. */
export interface Quirks {
  noEffort?: true;
  /** It wants the other of `max_tokens` and `max_completion_tokens`. */
  otherCapName?: true;
  /** What it takes in place of a JSON schema. */
  format?: "json_object" | "text";
  noRoomToThink?: true;
  /** The most tokens that the account may send in a minute, and so in one request. */
  requestLimit?: number;
}

const known = new Map<string, Quirks>();

/** They hold for as long as the process lives. */
export const quirksOf = (server: string): Quirks => known.get(server) ?? known.set(server, {}).get(server) ?? {};

/** What to change about a request that a server refused with these words, if anything would help. `sent` is how it was made. */
export function remedyFor(said: string, sent: Quirks, { thinkingTokens }: ChatRequest): Quirks | undefined {
  if (!sent.noEffort && /reasoning|effort|thinking/i.test(said)) return { noEffort: true };
  if (
    !sent.otherCapName &&
    /max_completion_tokens/.test(said) &&
    /unsupported|not (?:supported|permitted)|unknown|unrecogni[sz]ed|instead/i.test(said)
  )
    return { otherCapName: true };
  if (
    sent.format !== "text" &&
    /response_format|json.schema|structured output|output_config\.format|output format|text\.format|grammar|'type' must be/i.test(
      said,
    )
  )
    return { format: sent.format ? "text" : "json_object" };
  if (!sent.noRoomToThink && thinkingTokens && /max_(?:\w+_)?tokens|context.(?:length|window|size)/i.test(said))
    return { noRoomToThink: true };
  return undefined;
}

/** A type such as ["string", "null"] as `anyOf`, which every server takes. */
export const portable = (schema: object): Record<string, unknown> =>
  JSON.parse(
    JSON.stringify(schema, (_, value) => {
      if (!Array.isArray(value?.type)) return value;
      const { type, description, ...rest } = value;
      return { description, anyOf: type.map((each: string) => ({ type: each, ...(each !== "null" && rest) })) };
    }),
  );
