import { z } from "zod";
import type { StoredRun } from "../../runs/store.ts";
import type { Amendment } from "./plan.ts";

/** What the request of a check holds under `revise`, where its text is another check's with a person's typing. */
export const CheckRevision = z.object({
  run: z.string(),
  // Every revision's request has these two.
  instruction: z.literal(""),
  edits: z.tuple([]),
  /** The check of the documents as they came. */
  first: z.string(),
  /** For each document, the key of the original and what became of it. */
  typed: z.array(z.object({ stored: z.string(), amendments: z.array(z.custom<Amendment>()) })),
  /** The versions that it descends from, by a hash of their texts. */
  earlier: z.record(z.string(), z.string()),
});
export type CheckRevision = z.infer<typeof CheckRevision>;

export const revisionOf = ({ request }: StoredRun): CheckRevision | undefined =>
  z.object({ input: z.object({ revise: CheckRevision }) }).safeParse(request).data?.input.revise;
