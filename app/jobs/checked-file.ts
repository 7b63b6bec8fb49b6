import { z } from "zod";
import { changesFor } from "../../src/check/comments.ts";
import type { Report } from "../../src/check/state.ts";
import { loadGivenText, loadWordFile } from "../../src/document/given/given-text.ts";
import { trackStatements } from "../../src/office/word/tracked/tracker.ts";
import type { Services } from "../../src/services.ts";
import { savedState } from "../../src/stored/saved-state.ts";

const OneDocument = z.object({
  files: z.tuple([z.object({ stored: z.string() })]),
  reports: z.tuple([z.custom<Report>()]),
});

export interface CheckedWordFile {
  /** Nothing failed, so the file is given back as it came. */
  isUnchanged: boolean;
  /** The file with the run's comments and corrections. */
  marked(): Promise<Buffer>;
}

/** The one Word file that a run checked. Undefined for any other check. */
export async function checkedWordFile(services: Services, run: string): Promise<CheckedWordFile | undefined> {
  const { store } = services;
  const state = OneDocument.safeParse(await savedState(services, run)).data;
  if (!state) return undefined;
  const [{ stored }] = state.files;
  const original = await loadWordFile(store, stored);
  if (!original) return undefined;
  const changes = changesFor(state.reports[0]);
  return {
    isUnchanged: changes.length === 0,
    async marked() {
      const subject = await loadGivenText(store, stored);
      const { bytes } = await trackStatements(original, subject, changes, (await store.run(run))?.createdAt);
      return Buffer.from(bytes);
    },
  };
}
