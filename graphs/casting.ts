import type { Runtime } from "../src/events.ts";
import type { Ask } from "../src/models/ask.ts";
import { withinTheAccount } from "../src/models/shrinking.ts";
import { isCapable } from "../src/models/ways.ts";
import type { RoleName } from "../src/options.ts";
import type { Run } from "../src/runs/run.ts";

// How any graph picks and wraps the implementation of a role.

/** A function that works in whichever way the run's line-up gives its role. */
export const eitherWay =
  <State extends { run: Run }, Rest extends unknown[], Outcome>(
    role: RoleName,
    capable: (state: State, ...rest: Rest) => Outcome,
    keyless: NoInfer<(state: State, ...rest: Rest) => Outcome>,
  ) =>
  (state: State, ...rest: Rest): Outcome =>
    (isCapable(state.run, role) ? capable : keyless)(state, ...rest);

/** For a role that only a capable model can fill. A small model's opinion would mean nothing, so there is then no reply. */
export const askIfCapable =
  (role: RoleName, ask: Ask): Ask =>
  async (asked, input, options) =>
    isCapable(options.run, role) ? ask(asked, input, options) : { reply: undefined, warnings: [] };

/** A node that reads less at a time, for the rest of the run, if the account refuses a request as too large. */
export const shrinking =
  <State extends { run: Run }, Update extends { warnings?: unknown }>(
    node: (state: State, runtime: Runtime) => Promise<Update>,
  ) =>
  (state: State, runtime: Runtime): Promise<Update> =>
    withinTheAccount(state.run, runtime, (run) => node({ ...state, run }, runtime));
