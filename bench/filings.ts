import { search } from "../app/index.ts";
import { requestsIn } from "./request-file.ts";

/** Keyless search of long PDFs: for the requests that list their evidence pages, whether one is among ten passages. */
export async function run([file = "", model]: string[]): Promise<void> {
  const requests = requestsIn(file).filter(({ pages }) => pages);
  const rows: Record<string, { rank: number; covered: boolean; seconds: number }> = {};
  for (const { id, task, sources, pages = [] } of requests) {
    const started = performance.now();
    const { passages, covered } = await search({ query: task, sources, limit: 10, model });
    const rank = 1 + passages.findIndex(({ location }) => pages.includes(Number(/page (\d+)$/.exec(location)?.[1])));
    rows[id] = { rank, covered, seconds: Math.round((performance.now() - started) / 100) / 10 };
  }
  console.table(rows);
  console.log(
    `${Object.values(rows).filter(({ rank }) => rank > 0).length} of ${requests.length} have an evidence page`,
  );
}
