import type { TeamState } from "../../graphs/state.ts";
import type { FullChange, GraphInput } from "../change.ts";
import type { Block } from "../document/draft.ts";
import { bodyOf, leavesIn } from "../document/draft.ts";
import { applyPersonsEdits } from "../document/persons-edits.ts";
import { replaceLeaves, wellFormed } from "../document/shape.ts";
import { applyTyped } from "../document/typed.ts";
import { InputError } from "../errors.ts";
import type { TeamContext, TeamInput } from "../options.ts";
import { type Article, uncheckedArticle } from "../render/article.ts";
import type { Services } from "../services.ts";
import { loadSnapshot, snapshotOf } from "../sources/snapshot.ts";
import { onlyAdds, withFiles } from "../sources/update.ts";
import { fails } from "../verify/verdicts.ts";
import { withEmptySectionsMarked } from "./closing.ts";
import { currentDraft } from "./drafts.ts";
import type { ChooseFinishing } from "./finishing.ts";
import { contextOfChild, loadParent, type Parent } from "./parent.ts";
import { passing } from "./passing.ts";
import { withOpenFields } from "./template/open-fields.ts";

// A child run revises its parent's text. Its request is read here, and inheritance.ts prepares its state.

/** The parent's text, and the same with the person's edits made. */
export type Texts = Record<"before" | "after", Block[]>;

export interface Child {
  parent: TeamState;
  change: FullChange;
  input: TeamInput;
  context: TeamContext;
  wishes: string[];
  /** The model that was named for the child itself, if one was. */
  namedModel: string | undefined;
  /** Undefined where the text is written afresh: the parent gave none, or had no sources and the child has. */
  text: Texts | undefined;
  /** Nothing was asked for but a person's own edits. */
  isOnlyEdited: boolean;
  /** Some of the parent's sources may be replaced or gone, so its evidence must be found again. */
  isRefresh: boolean;
}

/** The parent's sources and any more. Those come last, so that passages keep their ids, unless one replaces an earlier file. */
async function sourcesOfChild(
  { sources, store }: Pick<Services, "sources" | "store">,
  parent: TeamState,
  given: TeamInput["sources"],
  change: FullChange,
): Promise<Pick<TeamInput, "sources"> & Pick<Child, "isRefresh">> {
  if (change.refresh) return { sources: given, isRefresh: true };
  if (given.length === 0 || parent.sources.length === 0)
    return { sources: [...parent.sources, ...given], isRefresh: false };
  const old = await loadSnapshot(store, snapshotOf(parent));
  const all = await withFiles(store, old, await sources.snapshot(given, { mayBeScans: true }));
  return { sources: [{ snapshot: all.id }], isRefresh: !onlyAdds(old, all) };
}

/** A child asks for what its parent did. */
function inputOfChild(
  parent: TeamState,
  given: TeamInput,
  { instruction }: FullChange,
  sources: TeamInput["sources"],
): TeamInput {
  const gainsSources = given.sources.length > 0 || given.web;
  return {
    task: parent.task,
    sources,
    web: given.web || parent.web,
    route: gainsSources ? "researched" : parent.route,
    // An instruction may be about the length.
    words: given.words ?? (instruction ? null : parent.words),
    audience: given.audience || parent.audience,
    style: given.style || parent.style,
    language: parent.language,
    outline: parent.outline,
    template: parent.template ?? "",
    like: parent.like ?? "",
    citations: given.citations ?? parent.citations,
  };
}

/** The blocks that a parent published. Its result has the last word, since today's check may not find its verdicts. */
function publishedBlocks({ state, result }: Parent, finishingFor: ChooseFinishing): Block[] {
  const published = result.sentences.flatMap((sentence) => sentence.cells ?? sentence);
  const texts = new Set(published.map(({ text }) => text));
  const flagged = new Set(published.filter(fails).map(({ id }) => id));
  const mended = passing(state, finishingFor(state)).blocks;
  const kept = wellFormed(replaceLeaves(currentDraft(state), (leaf) => (texts.has(leaf.text) ? [leaf] : [])));
  const shared = (blocks: Block[]): number => leavesIn(blocks).filter(({ text }) => texts.has(text)).length;
  // A sentence beside an edit is free again once it has passed.
  return replaceLeaves(shared(kept) > shared(mended) ? kept : mended, ({ pinned, ...leaf }) => [
    pinned === "edit" || (pinned && flagged.has(leaf.id)) ? { ...leaf, pinned } : leaf,
  ]);
}

/** A text with what code adds to it, or numbers anew, when it is published. */
const asShown = (blocks: readonly Block[], state: TeamState): Article =>
  withEmptySectionsMarked(withOpenFields(uncheckedArticle(blocks), state), state);

export const hasEdits = ({ edits, typed }: FullChange): boolean => edits.length > 0 || typed !== undefined;

function textsFor(
  parent: Parent,
  input: TeamInput,
  change: FullChange,
  finishingFor: ChooseFinishing,
): Texts | undefined {
  const { result, state } = parent;
  if (!result.final_output || input.route !== state.route) {
    if (!hasEdits(change)) return undefined;
    throw new InputError(
      result.final_output
        ? "A text that had no sources is written afresh from them, so give the sources first and the edits afterwards."
        : `The run "${result.run_id}" has no text to edit.`,
    );
  }
  const before = publishedBlocks(parent, finishingFor);
  const after = change.typed
    ? applyTyped(before, change.typed, { retired: state.drafts[0]?.retired, shown: asShown(before, state) })
    : applyPersonsEdits(before, change.edits);
  if (bodyOf(after).length === 0) throw new InputError("These edits would leave no text.");
  return { before, after };
}

/**
 * Loads the run that a request revises, if it revises one. On a Studio thread that is the last run, and the task says what
 * to change. A change that can't be made is refused here, before any model is loaded.
 */
export async function openChild(
  services: Pick<Services, "database" | "settings" | "sources" | "store">,
  { asked, named, lastRun }: { asked: GraphInput; named: TeamContext; lastRun: string | undefined },
  finishingFor: ChooseFinishing,
): Promise<Child | undefined> {
  if (asked.revise === false) return undefined;
  const change: FullChange =
    asked.revise === true ? { run: lastRun ?? "", instruction: asked.task, edits: [] } : asked.revise;
  if (asked.revise === true && !lastRun)
    throw new InputError('This thread has no result to revise. Turn "revise" off.');
  const parent = await loadParent(services, change.run);
  const { sources, isRefresh } = await sourcesOfChild(services, parent.state, asked.sources, change);
  const input = inputOfChild(parent.state, asked, change, sources);
  const text = textsFor(parent, input, change, finishingFor);
  return {
    parent: parent.state,
    change,
    input,
    context: contextOfChild(parent.state, named, services),
    wishes: [...parent.state.wishes, change.instruction].filter(Boolean),
    namedModel: named.model,
    text,
    isOnlyEdited: text !== undefined && !change.instruction && asked.sources.length === 0,
    isRefresh,
  };
}
