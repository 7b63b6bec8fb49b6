import { wordsIn } from "../../src/document/draft.ts";
import { wellFormed } from "../../src/document/shape.ts";
import type { Runtime } from "../../src/events.ts";
import { working } from "../../src/events.ts";
import { tidyDraft } from "../../src/keyless/writing/tidy.ts";
import type { TeamState, TeamUpdate } from "../../src/team/state.ts";

/** Only removes repeats and joins short paragraphs. Code alone. */
export async function keylessEditorNode(state: TeamState, runtime: Runtime): Promise<TeamUpdate> {
  const draft = state.drafts.at(-1)?.blocks ?? [];
  working(runtime, "editor", `${wordsIn(draft)} words`);
  const blocks = wellFormed(tidyDraft(draft, state.task, state.research_notes), draft);
  return { drafts: [{ by: "editor", round: state.revisions, blocks }], notices: [] };
}
