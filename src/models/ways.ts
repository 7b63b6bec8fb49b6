import type { RoleName } from "../options.ts";
import type { Lineup } from "../runs/run.ts";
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

export const worksByModel = isCapable;
