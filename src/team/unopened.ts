import type { TeamState } from "../../graphs/state.ts";
import type { Warning } from "../result.ts";
import { withoutFolders } from "../sources/names.ts";
import { listed } from "../text/lines.ts";

/**
 * The run's warnings. A look-up may have passed over a source just because the answer is in a part that couldn't be read,
 * so the warnings on the sources that it never opened stay. There may be hundreds, and so they become one.
 */
export function withUnopenedSourcesTogether({ warnings, readings, plan }: TeamState): Warning[] {
  if (plan?.reading !== "look up") return warnings;
  const opened = [...new Set(readings.flatMap(({ sources }) => sources))];
  const isOnUnopened = ({ code, message }: Warning): boolean =>
    code === "source_incomplete" && !opened.some((source) => message.startsWith(`${source}: `));
  const causes = [...new Set(warnings.filter(isOnUnopened).map(({ message }) => withoutFolders(message)))];
  if (causes.length === 0) return warnings;
  const message = `Research did not open these sources, and what wasn't read of them couldn't be searched. ${listed(causes, ". ")}.`;
  return [...warnings.filter((warning) => !isOnUnopened(warning)), { code: "source_incomplete", message }];
}
