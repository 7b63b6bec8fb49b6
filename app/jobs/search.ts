import { z } from "zod";
import { rankPassages } from "../../nodes/keyless/ranking.ts";
import { warn } from "../../src/events.ts";
import { parseOptions, Source, TeamContext, wholeNumber } from "../../src/options.ts";
import type { Warning } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { locationOf, textOf } from "../../src/sources/passages.ts";
import { observers } from "./options.ts";

const SearchOptions = z.strictObject({
  query: z
    .string("is missing")
    .trim()
    .min(1, "is empty: say what to look for")
    .max(2000, "is longer than 2000 characters"),
  sources: z.array(Source, "is missing: add one with --source").min(1, "is empty: add one with --source"),
  limit: wholeNumber(1, 200).default(5),
  ...TeamContext.pick({ model: true, offline: true }).shape,
  ...observers,
});
export type SearchOptions = z.input<typeof SearchOptions>;

export interface SearchResult {
  /** Best first. */
  passages: { source: string; location: string; text: string }[];
  /** Whether the sources seem to answer the query. The passages are the nearest either way. */
  covered: boolean;
  warnings: Warning[];
}

export async function search(services: Services, given: SearchOptions): Promise<SearchResult> {
  const options = parseOptions(SearchOptions, given);
  const runtime = { writer: options.onEvent, signal: options.signal };
  const snapshot = await services.sources.snapshot(options.sources, options);
  const warnings = snapshot.warnings.map(({ code, message }) => warn(runtime, code, message));
  const { hits, covered, warnings: more } = await rankPassages(services, snapshot.id, options, runtime);
  const passages = hits.slice(0, options.limit).map(({ passage, only }) => {
    const sentences = passage.sentences.filter((_, at) => only?.includes(at) ?? true);
    return {
      source: passage.source,
      location: locationOf(passage, sentences[0]),
      text: textOf({ sentences }),
    };
  });
  return { passages, covered, warnings: [...warnings, ...more] };
}
