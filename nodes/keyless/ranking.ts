import type { Runtime } from "../../src/events.ts";
import type { Findings } from "../../src/keyless/search.ts";
import { searchSources } from "../../src/keyless/search.ts";
import { isNone, loadRankers } from "../../src/models/lineup.ts";
import type { Warning } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";

/** The `search` command's work. It calls no chat model, so it is keyless whatever the user's model is. */
export async function rankPassages(
  { models, settings, sources }: Pick<Services, "models" | "settings" | "sources">,
  snapshot: string,
  options: { query: string; limit: number; model?: string | undefined; offline: boolean },
  runtime: Runtime,
): Promise<Findings & { warnings: Warning[] }> {
  const { warnings, ...rankers } = isNone(options.model ?? settings().model)
    ? { reranker: undefined, warnings: [] }
    : await loadRankers(models, options, runtime);
  const query = { question: options.query, ...rankers, limit: options.limit, varied: true };
  return { ...(await searchSources(sources, snapshot, query, runtime)), warnings };
}
