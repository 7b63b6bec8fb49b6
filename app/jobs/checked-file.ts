import { z } from "zod";
import { commentedChanges } from "../../src/check/amend/comments.ts";
import type { Amendment } from "../../src/check/amend/plan.ts";
import { type CheckRevision, revisionOf } from "../../src/check/amend/version.ts";
import { changesFor } from "../../src/check/comments.ts";
import { itselfAmongSources } from "../../src/check/own-source.ts";
import type { CheckState, Report } from "../../src/check/state.ts";
import { type GivenText, loadGivenText, loadWordFile, statementsIn } from "../../src/document/given/given-text.ts";
import { type StatementChange, trackStatements } from "../../src/office/word/tracked/tracker.ts";
import type { Finding } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { snapshotOf } from "../../src/sources/snapshot.ts";
import { savedState } from "../../src/stored/saved-state.ts";

const Documents = z.object({
  files: z.array(z.object({ stored: z.string() })),
  reports: z.array(z.custom<Report>()),
});

const Restored = z.object({ result: z.object({ parent: z.string() }) });

/** A document of a finished check. */
export interface CheckedFile {
  /** The key of the document as it came. */
  original: string;
  report: Report;
  /** Where a person has typed in it. */
  amendments: Amendment[] | undefined;
}

/** How a version came from the first check. One that only brings an earlier version back has that one's history. */
export async function lineageOf(
  { store }: Services,
  id: string,
): Promise<Pick<CheckRevision, "first"> & Partial<CheckRevision>> {
  let run = await store.run(id);
  while (run) {
    const revision = revisionOf(run);
    const parent = Restored.safeParse(run.outcome).data?.result.parent;
    if (revision || !parent) return revision ?? { first: run.id };
    run = await store.run(parent);
  }
  return { first: id };
}

export async function checkedFiles(services: Services, id: string): Promise<CheckedFile[]> {
  const { files = [], reports = [] } = Documents.safeParse(await savedState(services, id)).data ?? {};
  const { typed } = await lineageOf(services, id);
  return reports.map((report, at) => ({
    original: (typed ?? files)[at]?.stored ?? report.stored,
    report,
    amendments: typed?.[at]?.amendments,
  }));
}

/** For a text that is made from a checked document: the sources that are that document, however little is left of it. */
export async function copiesAmongSources(
  { sources }: Services,
  state: Pick<CheckState, "sources">,
  original: GivenText,
): Promise<string[]> {
  return sources.withIndex(snapshotOf(state), async (index) =>
    itselfAmongSources(original, statementsIn(original), index),
  );
}

/** The findings on a document before anyone changed it. There are none if that check has been deleted. */
async function firstFindings(services: Services, id: string, position: number): Promise<Finding[]> {
  const { first } = await lineageOf(services, id);
  const { findings = [], mended = [] } = (await checkedFiles(services, first))[position]?.report ?? {};
  return findings.map((finding, at) => mended.find((each) => each.at === at)?.fault ?? finding);
}

export interface CheckedWordFile {
  /** Nothing failed or changed, so the file is given back as it came. */
  isUnchanged: boolean;
  /** The file with the run's comments and corrections. */
  marked(): Promise<Buffer>;
}

/** A Word file that a run checked: the one at a position, or else its only document. Undefined for any other. */
export async function checkedWordFile(
  services: Services,
  run: string,
  position?: number,
): Promise<CheckedWordFile | undefined> {
  const { store } = services;
  const files = await checkedFiles(services, run);
  const at = position ?? 0;
  const file = position === undefined && files.length > 1 ? undefined : files[at];
  const original = file && (await loadWordFile(store, file.original));
  if (!file || !original) return undefined;
  const changes: StatementChange[] = file.amendments
    ? commentedChanges(file.amendments, await firstFindings(services, run, at), file.report.findings)
    : changesFor(file.report);
  return {
    isUnchanged: changes.length === 0,
    async marked() {
      const subject = await loadGivenText(store, file.original);
      const { bytes } = await trackStatements(original, subject, changes, (await store.run(run))?.createdAt);
      return Buffer.from(bytes);
    },
  };
}
