import { emptyCheckpoint } from "@langchain/langgraph";
import type { Services } from "../services.ts";
import { withNotesApart } from "./old-notes.ts";
import { threadOf } from "./saved-state.ts";
import { isOutdated, type State, upgradeState } from "./upgrade.ts";

/** LangGraph's own channels: one for each node that is due, and one for the parallel tasks that are. */
const due = (node: string): string => `branch:to:${node}`;
const SENDS = "__pregel_tasks";

/** These were nodes of the team's graph until format 6, and are now behind the researcher. */
const MOVED = ["scout", "planner", "replanner"].map(due);

function withResearcherDue(values: State): State {
  const { [SENDS]: sends, ...rest } = values;
  const isInResearch = MOVED.some((key) => key in values) || (Array.isArray(sends) && sends.flat().length > 0);
  const kept = Object.entries(rest).filter(([key]) => !MOVED.includes(key));
  return Object.fromEntries(isInResearch ? [...kept, [due("researcher"), null]] : kept);
}

/** Rewrites the last checkpoint of a run that an earlier release left unfinished, so that today's graph goes on from it. */
export async function upgradeCheckpoint(services: Pick<Services, "database" | "sources">, id: string): Promise<void> {
  const saver = await services.database.checkpointer();
  const { checkpoint, metadata, parentConfig, pendingWrites = [] } = (await saver.getTuple(threadOf(id))) ?? {};
  if (!checkpoint || !metadata || !isOutdated(checkpoint.channel_values)) return;
  const upgraded = await withNotesApart(services, upgradeState(checkpoint.channel_values));
  const values = "drafts" in upgraded ? withResearcherDue(upgraded) : upgraded;
  const newest = Math.max(0, ...Object.values(checkpoint.channel_versions).map(Number));
  const versions = Object.fromEntries(Object.keys(values).map((key) => [key, newest + 1]));
  // A pause belongs to its checkpoint's id. What a step had half written has the old shape, and is left behind with it.
  const isPaused = pendingWrites.some(([, channel]) => channel === "__interrupt__");
  const rewritten = {
    ...checkpoint,
    id: isPaused ? checkpoint.id : emptyCheckpoint().id,
    channel_values: values,
    channel_versions: versions,
  };
  await saver.put(parentConfig ?? threadOf(id), rewritten, metadata, versions);
}
