import { type Runtime, working } from "../src/events.ts";
import type { Services } from "../src/services.ts";
import type { KeylessFinishing } from "../src/team/finishing.ts";
import { publicationOf, withChangedSources } from "../src/team/publication.ts";
import type { TeamState, TeamUpdate } from "../src/team/state.ts";

/** Code alone: publishes what passed, with its computed status, and stores the result. */
export const publisherNode =
  ({ store, sources }: Pick<Services, "store" | "sources">, keyless: KeylessFinishing) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    working(runtime, "publisher", "the result");
    const noticed = await withChangedSources({ sources }, state, runtime);
    const publication = publicationOf(noticed, await store.usage(state.run.id), runtime, keyless);
    // Studio and a user's own graph keep their checkpoints elsewhere, and a child run starts from this state.
    if ((await store.run(state.run.id))?.request === null) await store.saveState(state.run.id, state);
    await store.finish(state.run.id, publication);
    return publication.result;
  };
