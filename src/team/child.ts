import { Overwrite } from "@langchain/langgraph";
import type { Change, FullChange } from "../change.ts";
import type { Block, Draft } from "../document/draft.ts";
import { bodyOf, wordsIn } from "../document/draft.ts";
import { applyEdits } from "../document/edits.ts";
import { applyTyped } from "../document/typed.ts";
import { InputError } from "../errors.ts";
import type { TeamInput } from "../options.ts";
import type { Services } from "../services.ts";
import { snapshotOf } from "../sources/snapshot.ts";
import type { Claim } from "../verify/claims.ts";
import { allowsFreeText } from "../verify/judging.ts";
import { withEvidenceForEdits, withNeighboursPinned, withoutPins } from "./edited.ts";
import type { KeylessFinishing } from "./finishing.ts";
import { finishingOf } from "./finishing.ts";
import { apartFrom, inheritanceOf } from "./inheritance.ts";
import type { Parent } from "./parent.ts";
import type { TeamState, TeamUpdate } from "./state.ts";
import { openGaps, personsFeedback } from "./state.ts";

/** The instruction of a child run that was given only more sources. */
export const USE_NEW_SOURCES =
  "Bring the text up to date with the new sources: add what they give for the task, and correct what they overtake.";

/** A child asks for what its parent did, from its parent's sources and any more. Those come last, so that passages keep their ids. */
export function inputOfChild({ state }: Parent, given: TeamInput, { instruction }: Change): TeamInput {
  const gainsSources = given.sources.length > 0 || given.web;
  return {
    task: state.task,
    sources: [...state.sources, ...given.sources],
    web: given.web || state.web,
    route: gainsSources ? "researched" : state.route,
    // An instruction may be about the length.
    words: given.words ?? (instruction ? null : state.words),
    audience: given.audience || state.audience,
    style: given.style || state.style,
    language: state.language ?? "",
    outline: state.outline ?? "",
    citations: given.citations ?? state.citations ?? null,
  };
}

/** A parent that gave no text, or one that was never checked and now has sources, is written afresh. */
export const startsAfresh = ({ state, result }: Parent, { route }: TeamInput): boolean =>
  !result.final_output || route !== state.route;

const hasEdits = ({ edits, typed }: FullChange): boolean => edits.length > 0 || typed !== undefined;

const withEdits = (blocks: readonly Block[], { edits, typed }: FullChange): Block[] =>
  typed ? applyTyped(blocks, typed) : applyEdits(blocks, edits);

/** Refuses a change that can't be made, before any model is loaded. */
export function checkChange(parent: Parent, input: TeamInput, change: FullChange, keyless: KeylessFinishing): void {
  if (!hasEdits(change)) return;
  if (startsAfresh(parent, input))
    throw new InputError(
      parent.result.final_output
        ? "A text that had no sources is written afresh from them, so give the sources first and the edits afterwards."
        : `The run "${parent.result.run_id}" has no text to edit.`,
    );
  if (bodyOf(withEdits(inheritanceOf(parent, keyless).blocks, change)).length === 0)
    throw new InputError("These edits would leave no text.");
}

/** What a child starts from: its parent's text, notes and verdicts, with the person's edits made. `opened` is its own state so far. */
export async function childState(
  { sources }: Pick<Services, "sources">,
  parent: Parent,
  opened: Pick<TeamState, "run" | "sources" | "route">,
  change: FullChange,
  keyless: KeylessFinishing,
): Promise<TeamUpdate> {
  const { state: earlier } = parent;
  let inherited = inheritanceOf(parent, keyless);
  let edited = opened.route === "researched" ? [] : withEdits(inherited.blocks, change);
  let firstAdded: number | undefined;
  if (opened.route === "researched") {
    const size = await sources.withIndex(snapshotOf(earlier), async (index) => index.size);
    await sources.withIndex(snapshotOf(opened), async (index) => {
      if (index.size > size) firstAdded = size + 1;
      inherited = apartFrom(index, inherited);
      const texts = { before: inherited.blocks, after: withEdits(inherited.blocks, change) };
      const { blocks, notes } = withEvidenceForEdits(index, texts, inherited.notes, keyless);
      [edited, inherited] = [blocks, { ...inherited, notes: [...inherited.notes, ...notes] }];
    });
  }
  // To select one's own words and ask for a change is to let them be rewritten.
  const blocks = change.only?.length ? withoutPins(inherited.blocks, change.only) : inherited.blocks;
  const { asWritten, notes, disputes } = inherited;
  const request = change.instruction || (firstAdded ? USE_NEW_SOURCES : "");
  const revising = { words: wordsIn(blocks), ...(firstAdded && { firstAdded }) };
  const fellBack = earlier.drafts.some((draft) => draft.fellBack);
  const drafts: Draft[] = [{ by: "writer", round: 0, blocks, asWritten, fellBack }];

  let { verdicts } = earlier;
  if (!request && opened.route === "researched") {
    const state = { ...earlier, ...opened, research_notes: notes, disputes, drafts, revising };
    // The embedded judge reads a sentence alone, unless it leans, and could never pass a chat judge's transitions.
    const keepsVerdict = (now: Claim, old: Claim): boolean =>
      !allowsFreeText(opened.run, earlier.trust) &&
      (now.cell
        ? now.cell.column === old.cell?.column && now.cell.row[0] === old.cell.row[0]
        : !keyless.leans(now.sentence.text));
    const basis = finishingOf(state, keyless).basisOf(state);
    ({ blocks: edited, verdicts } = withNeighboursPinned({ before: blocks, after: edited }, basis, keepsVerdict));
  }
  return {
    revising,
    plan: earlier.plan,
    searched: earlier.searched ?? [],
    verdicts,
    trust: earlier.trust,
    drafts: new Overwrite(
      hasEdits(change) || !request ? [...drafts, { by: "person", round: 0, blocks: edited }] : drafts,
    ),
    feedback: new Overwrite(
      request ? [{ ...personsFeedback(request, 0), ...(change.only?.length && { only: change.only }) }] : [],
    ),
    research_notes: new Overwrite(notes),
    disputes: new Overwrite(disputes),
    readings: new Overwrite(earlier.readings ?? []),
    unanswered: new Overwrite(openGaps(earlier).map((question) => ({ question }))),
  };
}
