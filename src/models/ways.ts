import type { RoleName } from "../options.ts";
import type { Lineup } from "../runs/run.ts";

/**
 * Whether a role has a capable model. In small steps, only one that was given a model of its own has, and the writer still
 * takes small steps. graphs/roles.ts chooses each role's implementation by it.
 */
export const isCapable = ({ model, steps, models }: Lineup, role: RoleName): boolean =>
  model !== "none" && (steps === "large" || (role !== "writer" && role in models));
