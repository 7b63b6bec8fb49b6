import { type Runtime, warn } from "../../src/events.ts";
import { lengthIn } from "../../src/keyless/topic.ts";
import { isCapable } from "../../src/models/ways.ts";
import { RoleName } from "../../src/options.ts";
import type { Warning } from "../../src/result.ts";
import type { ChooseRoute, Opened } from "../../src/team/routing.ts";
import { isForeign, nameOf } from "../../src/text/tags.ts";

/** Keyless, the router takes no decision. It only reads a length such as "500 words" from the task. */
export const routeByRule: ChooseRoute = async ({ task, route }) => ({
  route: route === "auto" ? "direct" : route,
  words: lengthIn(task),
  warnings: [],
});

/** What was asked for that this run's keyless roles can't do. */
export function keylessLimits({ language, route, run }: Opened, runtime: Runtime): Warning[] {
  const warnings: Warning[] = [];
  if (route === "researched" && isForeign(language) && !isCapable(run, "writer")) {
    const message = `The text is quotations, in the sources' own language: writing ${nameOf(language)} takes a larger model. Name one with --model.`;
    warnings.push(warn(runtime, "language_unsupported", message));
  }
  for (const name of RoleName.options.filter((each) => each in run.instructions)) {
    // A small writer reads its instructions. The other keyless roles are code.
    if (isCapable(run, name) || (name === "writer" && run.model !== "none")) continue;
    const message = `The ${name}'s instructions were not used: in small steps, or with no model, code does its job.`;
    warnings.push(warn(runtime, "instructions_unused", message));
  }
  return warnings;
}
