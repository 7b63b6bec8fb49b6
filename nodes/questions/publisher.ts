import { z } from "zod";
import { changesBetweenRows } from "../../src/questions/changes.ts";
import { publishAnswers } from "../../src/questions/publication.ts";
import type { QuestionsNode } from "../../src/questions/state.ts";
import type { Services } from "../../src/services.ts";
import { loadSnapshot, snapshotOf } from "../../src/sources/snapshot.ts";
import { TableResult } from "../../src/table-result.ts";

const Outcome = z.object({ result: TableResult.pick({ rows: true }) });

/** Code alone: sets the checked cells as a table, computes the status and what has changed, and stores the result. */
export const questionsPublisherNode =
  ({ store }: Pick<Services, "store">): QuestionsNode =>
  async (state) => {
    const { run, parent } = state;
    const publication = publishAnswers(state, await loadSnapshot(store, snapshotOf(state)), await store.usage(run.id));
    const { result } = publication;
    const earlier = parent ? Outcome.safeParse((await store.run(parent))?.outcome).data?.result : undefined;
    if (earlier && result.status !== "rejected")
      Object.assign(result, { parent, changes: changesBetweenRows(earlier.rows, result.rows) });
    // Studio and a user's own graph keep their checkpoints elsewhere, and the filled form is made from this state.
    if ((await store.run(run.id))?.request === null) await store.saveState(run.id, state);
    await store.finish(run.id, publication);
    return result;
  };
