import type { Runtime } from "../events.ts";
import type { Route, TeamInput } from "../options.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";

/** A request whose sources and models are settled. Its route is "auto" only if it has no sources. */
export type Opened = TeamInput & { run: Run };

/** Picks a route, and may read a length from the task. */
export type ChooseRoute = (
  opened: Opened,
  runtime: Runtime,
) => Promise<{ route: Route; words?: number | null | undefined; warnings: Warning[] }>;
