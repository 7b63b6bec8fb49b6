import type { Runtime } from "../events.ts";
import { TABLE_OF_DOCUMENTS } from "../research/tables/documents.ts";
import type { Services } from "../services.ts";
import { loadSnapshot, type Snapshot, snapshotOf } from "../sources/snapshot.ts";
import type { JudgeServices } from "../verify/judges.ts";
import { memoryFor } from "./memory.ts";
import type { Reading } from "./reader.ts";
import type { QuestionsState } from "./state.ts";
import type { Workload } from "./workload.ts";

export type QuestionServices = JudgeServices & Pick<Services, "sources">;

/** Opens a run's sources for work on its cells. */
export async function withWorkload<T>(
  services: QuestionServices,
  { run, sources, background, kind }: Pick<QuestionsState, "run" | "sources" | "background"> & Pick<Reading, "kind">,
  runtime: Runtime,
  use: (work: Workload, snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  const all = await loadSnapshot(services.store, snapshotOf({ sources }));
  // An earlier table of these documents is none of them.
  const snapshot = { ...all, documents: all.documents.filter(({ source }) => source !== TABLE_OF_DOCUMENTS) };
  const memory = memoryFor(services.store, run);
  return services.sources.withIndex(
    snapshot.id,
    (index) => use({ kind, background, run, runtime, services, memory, index, snapshot: snapshot.id }, snapshot),
    runtime,
  );
}
