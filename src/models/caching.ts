import { hashOf } from "../hash.ts";
import { type ChatRequest, tokensIn } from "./chat.ts";
import { untilAborted } from "./embedded/loading.ts";
import { type Turn, turnsWithPictures } from "./pictures.ts";

type TextBlock = { type: string; text: string };
type MarkedMessage = Turn | { role: Turn["role"]; content: TextBlock[] };

/** The messages with a provider's cache marker on the sources that the run's calls share. */
export function withCacheMarker(request: ChatRequest, type: string, marker: object): MarkedMessage[] {
  const { messages, shared } = request;
  if (!shared) return turnsWithPictures(request);
  const first = messages.findIndex(({ role }) => role === "user");
  return messages.map(({ role, content }, at) => {
    if (at !== first) return { role, content };
    const sources = { type, text: shared, ...marker };
    return { role, content: [sources, { type, text: content.slice(shared.length) }] };
  });
}

/** Anthropic's marker, which OpenRouter passes on. */
export const CACHE_CONTROL = { cache_control: { type: "ephemeral" } };

/** A shorter prefix costs less to pay for twice than the wait does. */
const WORTH_A_WAIT = 4000;
/** The shortest life that a provider gives its cache. */
const CACHED_FOR_MS = 300_000;

export type CacheWarmer = <T>(
  model: string,
  shared: string,
  call: () => Promise<T>,
  signal?: AbortSignal,
) => Promise<T>;

/** Calls that start together would each pay for their prefix in full. So where none has had it lately, one goes first. */
export function createCacheWarmer(): CacheWarmer {
  const prefixes = new Map<string, { first: Promise<unknown>; used: number }>();
  return async (model, shared, call, signal) => {
    if (tokensIn(shared) < WORTH_A_WAIT) return call();
    for (const [key, { used }] of prefixes) if (Date.now() - used > CACHED_FOR_MS) prefixes.delete(key);
    const key = hashOf(model, shared);
    const warming = prefixes.get(key)?.first;
    // The first may be another run's call, which this one's signal doesn't end.
    const result = warming ? untilAborted(warming, signal).then(call) : call();
    prefixes.set(key, { first: warming ?? result.catch(() => {}), used: Date.now() });
    return result;
  };
}
