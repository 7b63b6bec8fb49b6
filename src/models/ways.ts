import type { RoleName } from "../options.ts";
import type { Lineup, Run } from "../runs/run.ts";
import type { Answer } from "./ask.ts";

/** In small steps, only a role that was given a model of its own has a capable one. The writer then still takes small steps. */
const isCapable = ({ model, steps, models }: Lineup, role: RoleName): boolean =>
  model !== "none" && (steps === "large" || (role !== "writer" && role in models));

/** The one place that chooses between a role's two implementations. No other code asks how capable a model is. */
export const chooseWay = <Way>(lineup: Lineup, role: RoleName, ways: { capable: Way; keyless: Way }): Way =>
  isCapable(lineup, role) ? ways.capable : ways.keyless;

/** For a step that only a capable model can take. Keyless there is no reply, and so the caller takes its plain way. */
export const ifCapable = <Reply>(
  lineup: Lineup,
  role: RoleName,
  step: () => Promise<Answer<Reply>>,
): Promise<Answer<Reply>> =>
  chooseWay(lineup, role, { capable: step, keyless: async () => ({ reply: undefined, warnings: [] }) })();

/** How often a draft may go back to the writer. A small step has only one other wording to try, and code has none. */
export const revisionsAllowed = (run: Run): number =>
  Math.min(run.maxRevisions, chooseWay(run, "writer", { capable: Infinity, keyless: run.model === "none" ? 0 : 1 }));

/** Whether any model reads a user's own instructions for a role. A small writer does; other keyless roles are code. */
export const takesInstructions = (lineup: Lineup, role: RoleName): boolean =>
  isCapable(lineup, role) || (role === "writer" && lineup.model !== "none");
