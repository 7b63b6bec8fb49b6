import type { Warning } from "../../result.ts";
import { redact } from "../../secrets.ts";
import type { Settings } from "../../settings.ts";
import type { WebQuery } from "./engines.ts";
import { engineFor, type SearchHit } from "./engines.ts";
import { createFetcher } from "./fetch.ts";
import { FetchError } from "./guard.ts";
import { type Page, readPages } from "./page.ts";

/** In characters. It may quote a service's own words. */
const LONGEST_CAUSE = 300;

export interface Gathered {
  /** In the order of the queries and their results, whichever came first. */
  pages: Page[];
  warnings: Warning[];
}

/** Searches the web for each query, and reads the pages found. A search or a page that fails costs only itself. */
export async function gather(
  settings: Settings,
  queries: readonly WebQuery[],
  signal: AbortSignal | undefined,
): Promise<Gathered> {
  const engine = engineFor(settings, createFetcher({ ...settings.web, signal }), signal);
  const orWarning = <T>(work: Promise<T>, code: string, what: string): Promise<{ value?: T; warning?: Warning }> =>
    work.then(
      (value) => ({ value }),
      (error: unknown) => {
        if (!(error instanceof FetchError)) throw error;
        const cause = redact(error.message, settings.secrets).slice(0, LONGEST_CAUSE);
        return { warning: { code, message: `${what}: ${cause}.` } };
      },
    );

  const searches = await Promise.all(
    queries.map((query) => orWarning(engine.search(query), "search_failed", `${engine.name} could not be searched`)),
  );
  const leads = new Map<string, SearchHit>(searches.flatMap(({ value = [] }) => value.map((lead) => [lead.id, lead])));
  const ids = [...leads.keys()];
  const outcomes = await readPages([...leads.values()].map(({ read }) => read));
  const reads = await Promise.all(
    outcomes.map((outcome, at) =>
      orWarning(
        outcome.status === "fulfilled" ? Promise.resolve(outcome.value) : Promise.reject(outcome.reason),
        "source_unreadable",
        ids[at] ?? "",
      ),
    ),
  );
  return {
    pages: reads.flatMap(({ value }) => value ?? []),
    warnings: [...searches, ...reads].flatMap(({ warning }) => warning ?? []),
  };
}
