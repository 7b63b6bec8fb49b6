import type { TeamState } from "../../graphs/state.ts";
import type { Block } from "../document/draft.ts";
import { sentencesIn } from "../document/draft.ts";
import { fitsIn } from "../research/catalog.ts";
import { positionOf } from "../research/notes.ts";
import { pointsIn } from "../research/points.ts";
import { prefixBudget, type Reading, readingOf, SHORT_SOURCES } from "../research/reading.ts";
import { inTurns, passagesWithin } from "../research/shown.ts";
import { type SourceView, viewOf } from "../research/view.ts";
import type { Services } from "../services.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";
import { loadSnapshot, snapshotOf } from "../sources/snapshot.ts";
import { currentDraft, isOnlyEdited } from "./drafts.ts";
import { targetWords } from "./plan.ts";

/** In tokens: how much is shown of sources that don't fit, for a short text and for each word of a long one. */
const SELECTION = { least: 30_000, perWord: 25 };
/** In passages. */
const CONTEXT = { between: 6, opening: 2 };

/**
 * What a reader of the whole would have had in mind beside some passages: the short stretches between them, and the
 * opening of a source that stands alone, which says who is who.
 */
function contextFor(index: KeywordIndex, picked: readonly number[]): number[] {
  const between = [...new Set(picked)]
    .sort((a, b) => a - b)
    .flatMap((id, at, sorted) => {
      const length = (sorted[at + 1] ?? id) - id - 1;
      const stretch = length > 0 && length <= CONTEXT.between ? [...index.between(id, id + length + 1)] : [];
      return stretch[0]?.source === stretch.at(-1)?.source ? stretch : [];
    });
  const opening = index.sources().length === 1 ? [...index.between(1, CONTEXT.opening)] : [];
  return [...opening, ...between].map(({ id }) => id);
}

const citedPassages = (blocks: readonly Block[]): number[] =>
  sentencesIn(blocks).flatMap(({ notes }) => notes.map((id) => positionOf({ id }).passage));

/** The passages that the research picked, the most needed first. It changes only with new research, so a cache holds. */
function selection(index: KeywordIndex, state: TeamState): Passage[] {
  const points = pointsIn(state.research_notes);
  const later = new Set(state.feedback.flatMap(({ questions }) => questions));
  // Every point's first passage comes before any point's second, so that a long point can't crowd out the others.
  const passagesFor = (isLater: boolean): number[] =>
    inTurns(points.filter(({ question }) => later.has(question) === isLater).map(({ passages }) => passages));
  const update = state.revising?.update;
  if (update?.isNarrow) {
    const touched = [...update.passages, ...passagesFor(true)].flatMap((id) => [...index.between(id, id)]);
    return passagesWithin(touched, prefixBudget(state.run));
  }
  const inherited = state.revising ? citedPassages(state.drafts[0]?.blocks ?? []) : [];
  const citedEarlier = state.earlier.toReversed().flatMap(({ notes }) => notes.map((id) => positionOf({ id }).passage));
  const picked = [
    ...passagesFor(true),
    ...inherited,
    ...(update?.passages ?? []),
    ...passagesFor(false),
    ...citedEarlier,
  ].filter(Number.isInteger);
  const sides = state.conflicts.flatMap((conflict) => conflict.sides.map((id) => positionOf({ id }).passage));
  const wanted = [...picked, ...sides, ...contextFor(index, picked), ...citedPassages(currentDraft(state))];
  const usual = Math.max(SELECTION.least, SELECTION.perWord * targetWords(state));
  const tokens = Math.min(prefixBudget(state.run), state.plan?.needsAll ? Infinity : usual);
  const passages = [...new Set(wanted)].filter(Number.isInteger).flatMap((id) => [...index.between(id, id)]);
  return passagesWithin(passages, tokens);
}

/**
 * The sources that the writer, the editor, the reviewer and the judge all read: the whole of them where they fit, and
 * otherwise what the research picked. A person's edit is worth that only where they are short.
 */
export async function viewFor(
  { sources, store }: Pick<Services, "sources" | "store">,
  state: TeamState,
): Promise<SourceView | undefined> {
  if (state.route !== "researched") return undefined;
  const { warnings } = await loadSnapshot(store, snapshotOf(state));
  return sources.withIndex(snapshotOf(state), async (index) => {
    const onlyEdited = isOnlyEdited(state);
    if (
      !state.revising?.update?.isNarrow &&
      fitsIn(index, Math.min(prefixBudget(state.run), onlyEdited ? SHORT_SOURCES : Infinity))
    )
      return viewOf(index, [...index.between(1, index.size)], warnings);
    return onlyEdited ? undefined : viewOf(index, selection(index, state), warnings);
  });
}

/**
 * For a task that needs every source, a record of those that the writer was not shown: any that the research picked and
 * that found no room, and any added since that were only searched.
 */
export async function unshownSources(
  { sources }: Pick<Services, "sources">,
  state: TeamState,
  view: SourceView | undefined,
): Promise<Reading[]> {
  if (!state.plan?.needsAll || !view || view.isWhole) return [];
  const shown = new Set([...view.notes.values()].map(({ source }) => source));
  const picked = state.research_notes.filter(({ point, query }) => point && !query);
  return sources.withIndex(snapshotOf(state), async (index) => {
    const added = [...index.between(state.revising?.firstAdded ?? index.size + 1, index.size)];
    const unshown = (state.revising?.update?.passages ?? []).filter((id) => !view.notes.has(`p${id}s1`));
    const missing = [
      ...picked.filter(({ source }) => !shown.has(source)),
      ...unshown.flatMap((id) => [...index.between(id, id)]),
      ...added.filter(({ source }) => !view.whole.has(source)),
    ];
    const unread = [...new Set(missing.map(({ source }) => source))];
    return unread.length > 0 ? [{ ...readingOf(index, []), unread }] : [];
  });
}
