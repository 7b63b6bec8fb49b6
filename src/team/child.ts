import { Overwrite } from "@langchain/langgraph";
import type { TeamState, TeamUpdate } from "../../graphs/state.ts";
import type { FullChange, GraphInput } from "../change.ts";
import type { Block, Draft } from "../document/draft.ts";
import { bodyOf, leavesIn, wordsIn } from "../document/draft.ts";
import { personsFeedback } from "../document/feedback.ts";
import { applyPersonsEdits } from "../document/persons-edits.ts";
import { replaceLeaves, wellFormed } from "../document/shape.ts";
import { applyTyped, retiredBy } from "../document/typed.ts";
import { InputError } from "../errors.ts";
import { type Runtime, warn } from "../events.ts";
import type { TeamContext, TeamInput } from "../options.ts";
import { type PublishedSentence, publishedLeaves, uncheckedArticle } from "../render/article.ts";
import type { Warning } from "../result.ts";
import type { Services } from "../services.ts";
import { loadSnapshot, snapshotOf } from "../sources/snapshot.ts";
import { onlyAdds, withFiles } from "../sources/update.ts";
import type { Claim } from "../verify/claims.ts";
import { allowsFreeText } from "../verify/judging.ts";
import { storeVerdicts } from "../verify/stored.ts";
import { fails } from "../verify/verdicts.ts";
import { withEmptySectionsMarked } from "./closing.ts";
import { currentDraft, isAsWritten } from "./drafts.ts";
import { withEvidenceForEdits, withNeighboursPinned, withoutPins } from "./edited.ts";
import { verdictsAfterNewSources } from "./evidence.ts";
import type { ChooseFinishing } from "./finishing.ts";
import { withoutCitations } from "./follow-up.ts";
import { contextOfChild, loadParent, type Parent } from "./parent.ts";
import { passing } from "./publication.ts";
import type { Mend } from "./refresh/mending.ts";
import { updateText } from "./refresh/update.ts";
import type { Opened } from "./routing.ts";
import { withOpenFields } from "./template/open-fields.ts";

// A child run revises its parent's text. Its state is prepared here, and it then joins the same nodes as any run.

/** The instruction of a child run that was given only more sources. */
export const USE_NEW_SOURCES =
  "Bring the text up to date with the new sources: add what they give for the task, and correct what they overtake.";

/** The parent's text, and the same with the person's edits made. */
type Texts = Record<"before" | "after", Block[]>;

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
const asShown = (blocks: readonly Block[], state: TeamState): PublishedSentence[] =>
  publishedLeaves(withEmptySectionsMarked(withOpenFields(uncheckedArticle(blocks), state), state));

const hasEdits = ({ edits, typed }: FullChange): boolean => edits.length > 0 || typed !== undefined;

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

type Needs = Pick<Services, "localJudge" | "sources">;

/** Finds evidence for the person's edits, and where any added sources begin. */
async function researchEdits({ sources, localJudge }: Needs, parent: TeamState, texts: Texts, opened: Opened) {
  const size = await sources.withIndex(snapshotOf(parent), async (index) => index.size);
  return sources.withIndex(snapshotOf(opened), async (index) => ({
    ...withEvidenceForEdits(index, texts, parent.research_notes, localJudge),
    firstAdded: index.size > size ? size + 1 : undefined,
  }));
}

/** What a child starts from: its parent's text, notes and verdicts, with the person's edits made. */
export async function childState(
  services: Needs,
  { parent, change }: Child,
  texts: Texts,
  opened: Opened,
  finishingFor: ChooseFinishing,
): Promise<TeamUpdate> {
  const researched = opened.route === "researched";
  const found = researched ? await researchEdits(services, parent, texts, opened) : undefined;
  const firstAdded = found?.firstAdded;
  const request = change.instruction || (firstAdded ? USE_NEW_SOURCES : "");
  // To select one's own words and ask for a change is to let them be rewritten.
  const before = withoutPins(texts.before, change.only ?? []);
  const fellBack = parent.drafts.some((draft) => draft.fellBack);
  const retired = retiredBy(texts, parent.drafts[0]?.retired);
  const inherited: Draft = {
    by: "writer",
    round: 0,
    blocks: before,
    asWritten: isAsWritten(parent),
    fellBack,
    retired,
  };
  const notes = [...parent.research_notes, ...(found?.notes ?? [])];
  let after = found?.blocks ?? texts.after;
  let verdicts = firstAdded ? verdictsAfterNewSources({ ...parent, run: opened.run }) : parent.verdicts;

  if (researched && !request) {
    // The embedded judge reads a sentence alone, unless it leans, and could never pass a chat judge's transitions.
    const readsTheSame = (now: Claim, old: Claim): boolean =>
      now.cell
        ? now.cell.column === old.cell?.column && now.cell.row[0] === old.cell.row[0]
        : !services.localJudge.leans(now.sentence.text);
    const keepsVerdict = allowsFreeText(opened.run, parent.trust) ? () => false : readsTheSame;
    const basis = finishingFor(parent).basisOf({ ...parent, research_notes: notes });
    const pinned = withNeighboursPinned({ before, after }, basis, keepsVerdict);
    after = pinned.blocks;
    verdicts = storeVerdicts(pinned.verdicts, notes).verdicts;
  }
  const edited: Draft[] = hasEdits(change) || !request ? [{ by: "person", round: 0, blocks: after }] : [];
  const feedback = { ...personsFeedback(request, 0), ...(change.only?.length && { only: change.only }) };
  return {
    research_notes: new Overwrite(notes),
    drafts: new Overwrite([inherited, ...edited]),
    feedback: new Overwrite(request ? [feedback] : []),
    gaps: parent.gaps,
    conflicts: parent.conflicts,
    revising: { words: wordsIn(before), ...(firstAdded && { firstAdded }) },
    plan: parent.plan,
    searched: parent.searched,
    readings: parent.readings,
    verdicts,
    trust: parent.trust,
  };
}

/** What a child starts from where its sources have changed: its parent's text, with the evidence that today's sources still give. */
export async function refreshedState(
  services: Needs & Pick<Services, "store">,
  { parent, change }: Child,
  { after }: Texts,
  { opened, runtime }: { opened: Opened; runtime: Runtime },
  { finishingFor, mend }: { finishingFor: ChooseFinishing; mend: Mend },
): Promise<Omit<TeamUpdate, "warnings"> & { warnings: Warning[] }> {
  const updated = await updateText(
    services,
    parent,
    { blocks: after, basis: finishingFor(parent).basisOf(parent) },
    opened,
    runtime,
  );
  const { blocks, research_notes, verdicts, conflicts, readings } = updated;
  // An instruction may touch any sentence.
  const update = { ...updated.update, ...(change.instruction && { isNarrow: false, isInFigures: false }) };
  const fellBack = parent.drafts.some((draft) => draft.fellBack);
  const inherited: Draft = { by: "writer", round: 0, blocks, asWritten: isAsWritten(parent), fellBack };
  const { drafts, feedback, warnings = [] } = mend({ ...updated, run: opened.run, instruction: change.instruction });
  return {
    research_notes: new Overwrite(research_notes),
    drafts: new Overwrite([inherited, ...drafts]),
    feedback: new Overwrite(feedback),
    earlier: withoutCitations(parent.earlier),
    warnings: warnings.map(({ code, message }) => warn(runtime, code, message)),
    gaps: parent.gaps,
    conflicts,
    revising: { words: wordsIn(blocks), update },
    plan: parent.plan,
    searched: parent.searched,
    readings,
    verdicts: change.instruction ? {} : verdicts,
    trust: parent.trust,
  };
}
