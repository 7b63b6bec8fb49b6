import { publishAnswers } from "../../src/questions/publication.ts";
import type { QuestionsNode } from "../../src/questions/state.ts";
import type { Services } from "../../src/services.ts";
import { loadSnapshot, snapshotOf } from "../../src/sources/snapshot.ts";

/** Code alone: sets the checked cells as a table, computes the status, and stores the result. */
export const questionsPublisherNode =
  ({ store }: Pick<Services, "store">): QuestionsNode =>
  async (state) => {
    const { id } = state.run;
    const publication = publishAnswers(state, await loadSnapshot(store, snapshotOf(state)), await store.usage(id));
    // Studio and a user's own graph keep their checkpoints elsewhere, and the filled form is made from this state.
    if ((await store.run(id))?.request === null) await store.saveState(id, state);
    await store.finish(id, publication);
    return publication.result;
  };
