import type { TeamNode } from "../../graphs/state.ts";
import { wordsIn } from "../../src/document/draft.ts";
import { wellFormed } from "../../src/document/shape.ts";
import { working } from "../../src/events.ts";
import { tidyDraft } from "../../src/keyless/writing/tidy.ts";
import { currentDraft } from "../../src/team/drafts.ts";

/** Only removes repeats and joins short paragraphs. Code alone. */
export const keylessEditorNode: TeamNode = async (state, runtime) => {
  const draft = currentDraft(state);
  working(runtime, "editor", `${wordsIn(draft)} words`);
  const blocks = wellFormed(tidyDraft(draft, state.task, state.research_notes), draft);
  return { drafts: [{ by: "editor", round: state.revisions, blocks }] };
};
