import type { TeamNode } from "../graphs/state.ts";
import { working } from "../src/events.ts";
import type { Services } from "../src/services.ts";
import type { ChooseFinishing } from "../src/team/finishing.ts";
import { publicationOf, withChangedSources } from "../src/team/publication.ts";

/** Code alone: publishes what passed, with its computed status, and stores the result. */
export const publisherNode =
  ({ store, sources }: Pick<Services, "store" | "sources">, finishingFor: ChooseFinishing): TeamNode =>
  async (state, runtime) => {
    const { id } = state.run;
    working(runtime, "publisher", "the result");
    const current = await withChangedSources({ sources }, state, runtime);
    const publication = publicationOf(current, await store.usage(id), runtime, finishingFor(state));
    // Studio and a user's own graph keep their checkpoints elsewhere, and a child run starts from this state.
    if ((await store.run(id))?.request === null) await store.saveState(id, state);
    await store.finish(id, publication);
    // The state's conflicts keep the ids of their notes, which a child run needs.
    return { ...publication.result, conflicts: state.conflicts };
  };
