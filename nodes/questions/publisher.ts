import { changesBetweenRows } from "../../src/questions/changes.ts";
import { removeJournals } from "../../src/questions/journal.ts";
import { publishAnswers } from "../../src/questions/publication.ts";
import type { QuestionsNode } from "../../src/questions/state.ts";
import { loadVersion } from "../../src/questions/versions.ts";
import type { Services } from "../../src/services.ts";
import { loadSnapshot, snapshotOf } from "../../src/sources/snapshot.ts";

/** Code alone: sets the checked cells as a table, computes the status and what has changed, and stores the result. */
export const questionsPublisherNode =
  (services: Pick<Services, "database" | "store">): QuestionsNode =>
  async (state) => {
    const { store } = services;
    const { run, parent } = state;
    const publication = publishAnswers(state, await loadSnapshot(store, snapshotOf(state)), await store.usage(run.id));
    const { result } = publication;
    const earlier = parent ? await loadVersion(services, parent) : undefined;
    if (earlier && result.status !== "rejected")
      Object.assign(result, { parent, changes: changesBetweenRows(earlier.rows, result.rows) });
    // Studio and a user's own graph keep their checkpoints elsewhere, and the filled form is made from this state.
    if ((await store.run(run.id))?.request === null) await store.saveState(run.id, state);
    await store.finish(run.id, publication);
    await removeJournals(store, run.id);
    return result;
  };
