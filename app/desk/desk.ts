import type { TeamContext } from "../../src/options.ts";
import type { Services } from "../../src/services.ts";
import { type Collections, collectionsOf } from "./collections.ts";
import { type History, historyOf } from "./history.ts";
import { createWork, type Work } from "./work.ts";

/** What the desk's routes work with. */
export interface Desk {
  services: Services;
  /** Whoever starts the desk chooses the model. A page can't. */
  choices: Partial<Pick<TeamContext, "model" | "effort" | "offline">>;
  collections: Collections;
  work: Work;
  history: History;
}

export function createDesk(services: Services, choices: Desk["choices"]): Desk {
  const work = createWork();
  return {
    services,
    choices,
    collections: collectionsOf(services),
    work,
    history: historyOf(services, work),
  };
}
