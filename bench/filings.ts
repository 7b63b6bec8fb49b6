import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { search } from "../app/index.ts";

const Request = z.object({
  id: z.string(),
  task: z.string(),
  sources: z.array(z.string()),
  pages: z.array(z.number()),
});

/** Keyless search of long PDFs: for the requests that list their evidence pages, whether one is among ten passages. */
export async function run([file = "", model]: string[]): Promise<void> {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  const requests = lines.flatMap((line) => Request.safeParse(JSON.parse(line)).data ?? []);
  const rows: Record<string, { rank: number; covered: boolean; seconds: number }> = {};
  for (const { id, task, sources, pages } of requests) {
    const started = performance.now();
    const { passages, covered } = await search({
      query: task,
      sources: sources.map((source) => join(dirname(file), source)),
      limit: 10,
      model,
    });
    const rank = 1 + passages.findIndex(({ location }) => pages.includes(Number(/page (\d+)$/.exec(location)?.[1])));
    rows[id] = { rank, covered, seconds: Math.round((performance.now() - started) / 100) / 10 };
  }
  console.table(rows);
  console.log(
    `${Object.values(rows).filter(({ rank }) => rank > 0).length} of ${requests.length} have an evidence page`,
  );
}
