import { castTeam } from "../../graphs/roles.ts";
import { BRIDGE } from "./bridge.ts";
import { NOTES, setUp, snapshotted, stateOf, textsOf } from "./team.ts";

/**
 * Runs one node of the team or of its researchers, in the way that the state's run chooses. Beside the node's update
 * come its calls and events, and the blocks and texts of any draft that it made.
 */
export async function runNode(name, script, { sources = [BRIDGE], ...state } = {}, options = {}) {
  const { services, calls, events, runtime } = setUp(script, options);
  const { research, ...team } = castTeam(services);
  const node = team[name] ?? research[name];
  const update = await node(stateOf({ sources: await snapshotted(services, ...sources), ...state }), runtime);
  const blocks = update.drafts?.[0]?.blocks ?? [];
  return { ...update, calls, events, blocks, texts: textsOf(blocks) };
}

export const notesWith = (...ids) => NOTES.filter(({ id }) => ids.includes(id));

/** A round's feedback that sends the draft back. */
export const sentBack = (fields) => ({
  round: 0,
  review: null,
  failed: [],
  questions: [],
  final: false,
  cut: 0,
  ...fields,
});

/** A second source, and a run in which the two don't fit one prompt. */
export const LONG = {
  sources: [BRIDGE, { name: "more.md", text: "Ferries sail hourly from the quay.\n\n".repeat(400) }],
  run: { readTokens: 1000 },
};

/** Each entry is a passage of about 100 tokens. */
export function logOf(entries, end = "") {
  const entry = (_, n) => `Entry ${n} of the log records calm weather and light traffic. `.repeat(5);
  return { name: "log.md", text: [...Array.from({ length: entries }, entry), end].join("\n\n") };
}

/** The ids of the passages that a call was shown. */
export const passagesShown = ({ input }) => [...new Set(Object.keys(input.sources).map((id) => id.split("s")[0]))];
