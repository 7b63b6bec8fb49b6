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
    // A child starts from this state and the published gaps, so those are stored before the run counts as finished.
    await store.saveState(id, { ...state, gaps: publication.result.gaps });
    await store.finish(id, publication);
    // The state's conflicts keep the ids of their notes, which a child run needs.
    return { ...publication.result, conflicts: state.conflicts };
  };
