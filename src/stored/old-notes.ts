import type { TeamState } from "../../graphs/state.ts";
import { replaceLeaves } from "../document/shape.ts";
import { type Note, notesIn, positionOf } from "../research/notes.ts";
import type { Services } from "../services.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { snapshotOf } from "../sources/snapshot.ts";
import type { State } from "./upgrade.ts";

/** Beyond the id of any passage that an index has. */
const OUT_OF_THE_WAY = 1e9;

const hasNotes = (state: State): state is TeamState =>
  Array.isArray(state.research_notes) && state.research_notes.length > 0;

function clashes(index: KeywordIndex, notes: readonly Note[]): boolean {
  const passages = new Set(notes.map((note) => positionOf(note).passage));
  const today = new Map([...passages].map((id) => [id, [...index.between(id, id)].map(notesIn)]));
  return notes.some((note) => {
    const { passage, sentence } = positionOf(note);
    return today.get(passage)?.some((own) => own[sentence - 1]?.text !== note.text);
  });
}

const moved = (id: string): string => `p${positionOf({ id }).passage + OUT_OF_THE_WAY}s${positionOf({ id }).sentence}`;

/** An older release cut passages differently. Its notes then get other ids, so that no new citation can lead to one of them. */
export async function withNotesApart({ sources }: Pick<Services, "sources">, state: State): Promise<State> {
  if (!hasNotes(state)) return state;
  if (!(await sources.withIndex(snapshotOf(state), async (index) => clashes(index, state.research_notes))))
    return state;
  const verdicts = Object.entries(state.verdicts).map(([key, verdict]) => [
    key,
    {
      ...verdict,
      found: verdict.found?.map((each) => (typeof each === "string" ? moved(each) : each)),
      deciding: verdict.deciding?.map(moved),
    },
  ]);
  return {
    ...state,
    research_notes: state.research_notes.map((note) => ({ ...note, id: moved(note.id) })),
    drafts: state.drafts.map((draft) => ({
      ...draft,
      blocks: replaceLeaves(draft.blocks, (leaf) => [
        {
          ...leaf,
          notes: leaf.notes.map(moved),
          formulas: leaf.formulas?.map((each) => each.replace(/p[1-9]\d*s\d+/g, moved)),
        },
      ]),
    })),
    conflicts: state.conflicts.map((each) => ({
      ...each,
      sides: each.sides.map(moved),
      outdated: each.outdated.map(moved),
    })),
    verdicts: Object.fromEntries(verdicts),
  };
}
