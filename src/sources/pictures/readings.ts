import { hashOf } from "../../hash.ts";
import type { RunStore } from "../../runs/store.ts";
import { listed } from "../../text/lines.ts";
import type { Document, Part, Pictured } from "../document.ts";
import { isPicture } from "../readers/index.ts";
import { readMarkdown } from "../readers/markdown.ts";
import { type Entry, loadDocument, type Snapshot, saveSnapshot, warningsOn } from "../snapshot.ts";
import { FROM_ITS_PICTURE, storedPageCount } from "./pages.ts";

/** Of one run. Pictures among the text are mostly decoration, so they are read only where there are few. */
const MOST_PAGES = { scans: 100, figures: 12 };

/** The pages of one file that a model should read. */
export interface PictureJob extends Entry {
  pages: { page: number; kind: Pictured["kind"] }[];
  /** How many it has that need reading, where the run has no room for them all. */
  count?: number;
}

const pagesOfKind = (jobs: readonly PictureJob[], kind: Pictured["kind"]): number =>
  jobs.reduce((sum, { pages }) => sum + pages.filter((each) => each.kind === kind).length, 0);

const allScanned = (count: number): PictureJob["pages"] =>
  Array.from({ length: count }, (_, at) => ({ page: at + 1, kind: "scan" }));

/** What no reader could read, in whole or in part, as far as a run's limits go. */
export async function picturesToRead(store: RunStore, snapshot: Snapshot): Promise<PictureJob[]> {
  const incomplete = warningsOn(snapshot);
  const jobs: PictureJob[] = [];
  for (const entry of snapshot.illegible ?? [])
    jobs.push({ ...entry, pages: allScanned(await storedPageCount(store, entry.key)) });
  for (const entry of snapshot.documents) {
    if (!incomplete.has(entry.source) && !isPicture(entry.source)) continue;
    const { pictured = [] } = await loadDocument(store, entry.key);
    const pages = new Map(pictured.flatMap(({ kind, pages }) => pages.map((page) => [page, { page, kind }] as const)));
    jobs.push({ ...entry, pages: [...pages.values()] });
  }
  const readsFigures = pagesOfKind(jobs, "figure") <= MOST_PAGES.figures;
  let room = MOST_PAGES.scans;
  const chosen: PictureJob[] = [];
  for (const job of jobs) {
    const scans = job.pages.filter(({ kind }) => kind === "scan").slice(0, room);
    const figures = job.pages.filter(({ kind }) => readsFigures && kind === "figure");
    room -= scans.length;
    if (scans.length + figures.length > 0)
      chosen.push({ ...job, pages: [...scans, ...figures], count: job.pages.length });
  }
  return chosen;
}

const pageOf = ({ place }: Part): number => Number(/^page (\d+)/.exec(place)?.[1] ?? 1);

function partsOfReading(markdown: string, place: string): Part[] {
  return readMarkdown(markdown).parts.map(({ places: _, ...part }) => ({ ...part, place, unsure: true }));
}

/** A scan's reading takes the place of what OCR made of it, and a figure's follows its page's text. */
function withPagesRead(
  document: Document,
  { source, pages }: PictureJob,
  readings: ReadonlyMap<number, string>,
): Document {
  const isOnePicture = isPicture(source) && pages.length === 1;
  let { parts } = document;
  for (const { page, kind } of pages) {
    const reading = readings.get(page);
    if (reading === undefined) continue;
    const kept = parts.filter((part) => kind === "figure" || part.aside === "comment" || pageOf(part) !== page);
    const at = kept.findLastIndex((part) => !part.aside && pageOf(part) <= page) + 1;
    const place = isOnePicture ? FROM_ITS_PICTURE : `page ${page}, ${FROM_ITS_PICTURE}`;
    parts = kept.toSpliced(at, 0, ...partsOfReading(reading, place));
  }
  const { pictured = [] } = document;
  const settled = pictured.filter((each) => each.pages.every((page) => readings.has(page)));
  return {
    ...document,
    parts,
    warnings: document.warnings.filter((warning) => !settled.some((each) => each.warning === warning)),
    pictured: pictured.filter((each) => !settled.includes(each)),
  };
}

function unreadScan({ count = 0 }: PictureJob, readings: ReadonlyMap<number, string>): Document {
  const unread = allScanned(count)
    .filter(({ page }) => !readings.has(page))
    .map(({ page }) => page);
  return {
    title: null,
    date: null,
    parts: [],
    warnings: unread.length > 0 ? [`pages ${listed(unread)} could not be read`] : [],
  };
}

/** A new snapshot, whose documents hold what a model read on their pages. */
export async function withReadings(
  store: RunStore,
  snapshot: Snapshot,
  read: readonly { job: PictureJob; readings: ReadonlyMap<number, string> }[],
): Promise<Snapshot> {
  let { documents, warnings, illegible = [] } = snapshot;
  for (const { job, readings } of read) {
    const { pages: _, count: __, ...entry } = job;
    const wasIllegible = illegible.some(({ key }) => key === entry.key);
    const before = wasIllegible ? unreadScan(job, readings) : await loadDocument(store, entry.key);
    const document = withPagesRead(before, job, readings);
    if (readings.size === 0 || document.parts.length === 0) continue;
    const own = { ...entry, key: `${entry.key}.read.${hashOf([...readings].sort())}` };
    await store.saveText(own.key, JSON.stringify(document));
    if (wasIllegible) documents = [...documents, own];
    else documents = documents.map((each) => (each.key === entry.key ? own : each));
    illegible = illegible.filter(({ key }) => key !== entry.key);
    warnings = [
      ...warnings.filter(({ message }) => !message.startsWith(`${entry.source}: `)),
      ...document.warnings.map((cause) => ({ code: "source_incomplete", message: `${entry.source}: ${cause}` })),
    ];
  }
  return saveSnapshot(store, { documents, warnings, illegible, origins: snapshot.origins });
}
