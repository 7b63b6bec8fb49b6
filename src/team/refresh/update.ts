import type { TeamState } from "../../../graphs/state.ts";
import { type Block, leavesIn } from "../../document/draft.ts";
import type { Feedback } from "../../document/feedback.ts";
import { replaceLeaves } from "../../document/shape.ts";
import type { Runtime } from "../../events.ts";
import { fitsIn } from "../../research/catalog.ts";
import { type Note, positionOf, type ResearchNote, unpicked } from "../../research/notes.ts";
import type { Services } from "../../services.ts";
import type { KeywordIndex } from "../../sources/keyword-index.ts";
import { shortName } from "../../sources/names.ts";
import { isSpreadsheet } from "../../sources/sheets/sheets.ts";
import { loadSnapshot, snapshotOf } from "../../sources/snapshot.ts";
import { workOut } from "../../verify/calculations.ts";
import { claimsIn } from "../../verify/claims.ts";
import { allowsFreeText } from "../../verify/judging.ts";
import { storeVerdicts } from "../../verify/stored.ts";
import type { CheckBasis } from "../../verify/verdicts.ts";
import { withEvidenceForEdits } from "../edited.ts";
import type { Opened } from "../routing.ts";
import { type Difference, differencesBetween } from "./differences.ts";
import { hasChanged, isUntouched, type Relocated, relocate, repointed } from "./relocation.ts";
import { carryVerdicts } from "./verdicts.ts";

/** In tokens. Shorter sources cost no more to show whole than in part. */
const SHOWN_WHOLE = 6000;
/** Of one source, in sentences. Past this the writer is told only how many there are. */
const MOST_LISTED = 30;

/** How the sources of a refreshed text have changed. */
export interface SourceUpdate {
  /** For the writer and the reviewer. */
  shown: object[];
  /** Today's names of the sources that are new or changed. */
  sources: string[];
  /** By the id of each sentence whose evidence changed or went: the sources that moved it. */
  moved: Record<string, string[]>;
  /** The passages that have new words, and those that the moved sentences cite. */
  passages: number[];
  /** The text's queries. */
  queries: string[];
  /** Only figures have changed, so nothing need be looked for. */
  isInFigures: boolean;
  /** The team is shown only `passages`. */
  isNarrow: boolean;
}

/** A text on today's sources, before anybody has mended it. */
export interface Updated extends Pick<TeamState, "research_notes" | "verdicts" | "conflicts" | "readings"> {
  blocks: Block[];
  /** By the id of each of its sentences, those of its notes that changed or went. */
  stale: Map<string, Relocated[]>;
  /** The same, in words for the writer. */
  touched: Feedback["failed"];
  /** Today's words for each title or heading over its evidence that has changed. A file's name may be its title. */
  retitled: Map<string, string>;
  update: SourceUpdate;
}

function changedTitles(relocated: readonly Relocated[]): Map<string, string> {
  const pairs = relocated.flatMap(({ old, now }) => {
    if (!now) return [];
    const title = { before: old.title, now: now.title };
    return [title, { before: old.headings.at(-1) ?? old.title, now: now.headings.at(-1) ?? now.title }];
  });
  const standing = new Set(pairs.map(({ now }) => now));
  return new Map(pairs.filter(({ before }) => !standing.has(before)).map(({ before, now }) => [before, now]));
}

function showDifference({ before, now, removed, added }: Difference): object {
  const file = shortName(now ?? before ?? "");
  if (!before || !now) return { file, is: now ? "new" : "dropped" };
  const some = (sentences: string[]): string[] | string =>
    sentences.length > MOST_LISTED ? `${sentences.length} lines` : sentences;
  return { file, no_longer_has: some(removed), now_has: some(added) };
}

/** A sheet's many new rows are queried, and not read. */
function passagesWithNewWords(index: KeywordIndex, changed: readonly Difference[]): number[] {
  return changed.flatMap(({ now, added }) => {
    if (!now || (isSpreadsheet(now) && added.length > MOST_LISTED)) return [];
    const words = new Set(added);
    const isNew = (texts: readonly string[]): boolean => texts.some((text) => words.has(text));
    const passages = index.passagesOf(now, index.size);
    return passages.flatMap(({ id, headings, sentences }) =>
      isNew([...headings, ...sentences.map(({ text }) => text)]) ? id : [],
    );
  });
}

/** A note as today's sources have it. One whose passage is as it was keeps its lead, which keyless quoting needs. */
function todaysNote(moved: Relocated, { localJudge }: Pick<Services, "localJudge">): ResearchNote[] {
  const { old, now } = moved;
  if (!now) return [];
  if (old.setting !== undefined) return [unpicked(now)];
  const { lead, standsAlone } = old;
  return [unpicked(isUntouched(moved) ? { ...now, setting: undefined, lead, standsAlone } : localJudge.withLead(now))];
}

const whatBecameOf = ({ old, now }: Relocated): string =>
  now ? `“${old.text}” is now [${now.id}] “${now.text}”.` : `“${old.text}” is no longer in the sources.`;

/** Follows each piece of a text's evidence into today's sources, runs its queries again, and recomputes its figures. */
export async function updateText(
  services: Pick<Services, "localJudge" | "sources" | "store">,
  parent: TeamState,
  { blocks: before, basis }: { blocks: readonly Block[]; basis: CheckBasis },
  opened: Opened,
  runtime: Runtime,
): Promise<Updated> {
  const { store, sources } = services;
  const old = await loadSnapshot(store, snapshotOf(parent));
  const today = await loadSnapshot(store, snapshotOf(opened));
  const differences = await differencesBetween(store, old, today);
  const claims = claimsIn(before, basis.notes);
  const evidenceOf = (claim: (typeof claims)[number]): Note[] => {
    const found = basis.verdicts[claim.key]?.found ?? [];
    return [...(claim.sentence.pinned === "edit" ? [] : claim.notes), ...found].filter(
      (note) => positionOf(note).sentence > 0 && positionOf(note).passage > 0,
    );
  };
  const sides = new Set(parent.conflicts.flatMap((conflict) => conflict.sides));
  const used = new Set([...claims.flatMap(evidenceOf), ...basis.notes.filter(({ id }) => sides.has(id))]);
  const sheets = await sources.tables(today.id);

  return sources.withIndex(
    today.id,
    async (index) => {
      const { byId, results } = await relocate({ index, sheets, signal: runtime.signal }, differences, [...used]);
      const found = [...results.map(unpicked), ...[...byId.values()].flatMap((moved) => todaysNote(moved, services))];
      const known = [...new Map(found.map((note) => [note.id, note])).values()];
      const moved = replaceLeaves(before, (leaf) => [repointed(leaf, byId)]);
      const edits = withEvidenceForEdits(index, { before: [], after: moved }, known, services.localJudge);
      const notes = [...known, ...edits.notes];
      const stale = new Map(
        claims.flatMap((claim) => {
          const own = [...new Set(evidenceOf(claim))].flatMap(({ id }) => byId.get(id) ?? []).filter(hasChanged);
          return own.length > 0 ? [[claim.sentence.id, own] as const] : [];
        }),
      );
      const leaves = leavesIn(edits.blocks).filter(({ id }) => stale.has(id));
      const touched = leaves.flatMap(({ id, text, pinned, formulas = [] }) => {
        const workings = workOut(formulas, notes).worked.map(({ working }) => `Its formula now gives ${working}.`);
        const reason = ["Its evidence has changed.", ...(stale.get(id) ?? []).map(whatBecameOf), ...workings].join(" ");
        return pinned ? [] : { sentence: id, text, reason };
      });

      const passages = passagesWithNewWords(index, differences.changed);
      const isInFigures = differences.changed.every(({ figures }) => figures);
      // New words may undo any sentence, so a chat judge then hears them all again.
      const keepsSome = isInFigures || !allowsFreeText(opened.run, parent.trust);
      const carried = keepsSome
        ? carryVerdicts(
            { blocks: before, basis },
            { blocks: edits.blocks, notes },
            { index, byId, passages: new Set(passages) },
          )
        : {};
      const stored = storeVerdicts(carried, notes);
      const hasAbsence = claims.some(({ key }) => basis.verdicts[key]?.verdict === "not_stated");
      const cited = leaves.flatMap((leaf) => leaf.notes.map((id) => positionOf({ id }).passage));
      const standing = (id: string): string[] => {
        const side = byId.get(id);
        return side?.now && !hasChanged(side) ? [side.now.id] : [];
      };
      const names = new Set(today.documents.map(({ source }) => source));
      return {
        blocks: edits.blocks,
        stale,
        touched,
        retitled: changedTitles([...byId.values()]),
        research_notes: [...notes, ...stored.notes.map(unpicked)],
        verdicts: stored.verdicts,
        conflicts: parent.conflicts
          .filter((conflict) => conflict.sides.every((id) => standing(id).length > 0))
          .map((conflict) => ({
            ...conflict,
            sides: conflict.sides.flatMap(standing),
            outdated: conflict.outdated.flatMap(standing),
          })),
        readings: parent.readings.map((reading) => ({
          passages: reading.passages.filter((id) => id <= index.size),
          sources: reading.sources.flatMap((source) => differences.names.get(source) ?? []),
          of: { passages: index.size, sources: names.size },
          unread: reading.unread?.filter((source) => names.has(source)),
        })),
        update: {
          shown: differences.changed.map(showDifference),
          sources: differences.changed.flatMap(({ now }) => now ?? []),
          moved: Object.fromEntries(
            [...stale].map(([id, own]) => [id, [...new Set(own.map((each) => (each.now ?? each.old).source))]]),
          ),
          passages: [...new Set([...passages, ...cited])],
          queries: [...new Set([...used].flatMap(({ query }) => query ?? []))],
          isInFigures,
          isNarrow: isInFigures && !hasAbsence && !fitsIn(index, SHOWN_WHOLE),
        },
      };
    },
    runtime,
  );
}
