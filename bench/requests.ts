// Whether real requests get to a hosted model with their evidence.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { write } from "../app/index.ts";
import type { ReadPrompt } from "./prompts.ts";
import { requestsIn } from "./request-file.ts";
import { startStandIn } from "./stand-in.ts";

const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The sources' text in a prompt, without the ids of its sentences. */
const sourcesIn = ({ shown }: ReadPrompt): string => bare(shown.map(([, text]) => text).join(" "));

export async function run(args: string[]): Promise<void> {
  const { positionals, values } = parseArgs({ args, allowPositionals: true, options: { set: { type: "string" } } });
  const [file = ""] = positionals;
  const requests = requestsIn(file).filter(({ set }) => set === (values.set ?? set));
  const model = await startStandIn(0);
  const cache = join(process.env.COPYDESK_HOME ?? "", "models");
  Object.assign(process.env, { COPYDESK_COMPATIBLE_URL: model.url, COPYDESK_WINDOW: "128000", COPYDESK_CACHE: cache });
  const sets: Record<string, { requests: number; reached: number; evidence: number; shown: number }> = {};
  try {
    for (const { set, task, sources, evidence = [] } of requests) {
      model.prompts = [];
      await write({ task, sources, model: "compatible:stand-in", maxRevisions: 0 });
      const seen = model.prompts.map(sourcesIn).join("\n");
      const row = sets[set] ?? { requests: 0, reached: 0, evidence: 0, shown: 0 };
      sets[set] = {
        requests: row.requests + 1,
        reached: row.reached + Number(seen.trim() !== ""),
        evidence: row.evidence + evidence.length,
        shown: row.shown + evidence.filter((stretch) => seen.includes(bare(stretch))).length,
      };
    }
  } finally {
    model.close();
  }
  console.table(sets);
  console.log(`Models downloaded: ${existsSync(cache) ? "some" : "none"}`);
}
