import type { Block } from "../document/draft.ts";
import { leavesIn } from "../document/draft.ts";
import { replaceLeaves, wellFormed } from "../document/shape.ts";
import type { SourceConflict } from "../research/conflicts.ts";
import type { Note, ResearchNote } from "../research/notes.ts";
import { notesIn, positionOf } from "../research/notes.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { fails } from "../verify/verdicts.ts";
import type { KeylessFinishing } from "./finishing.ts";
import type { Parent } from "./parent.ts";
import { passing } from "./publication.ts";

/** Beyond the id of any passage that an index has. */
const OUT_OF_THE_WAY = 1e9;

/** A parent's text, and what its citations lead to. */
export interface Inheritance {
  blocks: Block[];
  asWritten: boolean;
  notes: ResearchNote[];
  disputes: SourceConflict[];
}

/** The blocks that a parent published. Today's check may not find an older format's verdicts, so its result has the last word. */
export function inheritanceOf({ state, result }: Parent, keyless: KeylessFinishing): Inheritance {
  const published = result.sentences.flatMap((sentence) => sentence.cells ?? sentence);
  const texts = new Set(published.map(({ text }) => text));
  const flagged = new Set(published.filter(fails).map(({ id }) => id));
  const mended = passing(state, keyless);
  const last = state.drafts.at(-1)?.blocks ?? [];
  const kept = wellFormed(replaceLeaves(last, (leaf) => (texts.has(leaf.text) ? [leaf] : [])));
  const shared = (blocks: Block[]): number => leavesIn(blocks).filter(({ text }) => texts.has(text)).length;
  // A sentence beside an edit is free again once it has passed.
  const blocks = replaceLeaves(shared(kept) > shared(mended.blocks) ? kept : mended.blocks, ({ pinned, ...leaf }) => [
    pinned === "edit" || (pinned && flagged.has(leaf.id)) ? { ...leaf, pinned } : leaf,
  ]);
  return { blocks, asWritten: mended.finishing !== keyless, notes: state.research_notes, disputes: state.disputes };
}

/** An older release cut passages differently. Its notes then get other ids, so that no new citation can lead to one of them. */
export function apartFrom(index: KeywordIndex, inherited: Inheritance): Inheritance {
  const passages = new Set(inherited.notes.map((note) => positionOf(note).passage));
  const now = new Map([...passages].map((id) => [id, [...index.between(id, id)].map(notesIn)]));
  const clashes = inherited.notes.some((note) => {
    const { passage, sentence } = positionOf(note);
    return now.get(passage)?.some((own) => own[sentence - 1]?.text !== note.text);
  });
  if (!clashes) return inherited;
  const moved = (id: string): string =>
    `p${positionOf({ id }).passage + OUT_OF_THE_WAY}s${positionOf({ id }).sentence}`;
  const withId = <T extends Note>(note: T): T => ({ ...note, id: moved(note.id) });
  return {
    ...inherited,
    blocks: replaceLeaves(inherited.blocks, (leaf) => [
      {
        ...leaf,
        notes: leaf.notes.map(moved),
        formulas: leaf.formulas?.map((each) => each.replace(/p\d+s\d+/g, moved)),
      },
    ]),
    notes: inherited.notes.map(withId),
    disputes: inherited.disputes.map((each) => ({
      ...each,
      sides: each.sides.map(withId),
      outdated: each.outdated.map(moved),
    })),
  };
}
