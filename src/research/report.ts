import { z } from "zod";
import type { Passage } from "../sources/passages.ts";
import { oneLine } from "../text/lines.ts";
import type { SourceConflict } from "./conflicts.ts";
import type { Note, ResearchNote } from "./notes.ts";
import { notesIn } from "./notes.ts";
import type { PlannedSection } from "./outline.ts";
import { rangeOf } from "./shown.ts";

const LONGEST_LINE = 400;

export const ReportedConflicts = z
  .array(
    z.object({
      summary: z.string(),
      sides: z.array(z.string()).describe("One sentence's id for each side"),
      replaced: z.array(z.string()).catch([]).describe("Those that a later source plainly replaces"),
    }),
  )
  .catch([]);
export type ReportedConflicts = z.infer<typeof ReportedConflicts>;

export const WHAT_CONFLICTS =
  "Sources conflict only where they give incompatible accounts of the very same fact. Figures of different parties, periods or definitions don't, and nor do opinions, or a view or plan that changes.";

/** A researcher's reply. A model that leaves out a list has found nothing for it, which is no reason to pay for a repair. */
export const ResearchReport = z.object({
  points: z.array(
    z.object({
      section: z.number().int().describe("The number of the section that it serves."),
      about: z.string().describe("What these passages establish, in one line."),
      passages: z.array(z.string()).describe('Ids, as "p12" or "p12-p14".'),
    }),
  ),
  conflicts: ReportedConflicts,
  sql: z
    .array(
      z.object({
        section: z.number().int(),
        about: z.string().describe("What its result gives, in one line."),
        sql: z.string(),
      }),
    )
    .catch([])
    .describe('Empty unless "tables" is given.'),
  gaps: z.array(z.object({ section: z.number().int(), question: z.string() })).catch([]),
  instead: z
    .string()
    .catch("")
    .describe(
      "Empty if you give points. Otherwise your reply to the person, in up to 50 words: what they asked that the sources don't say, what the sources are instead, and what would answer it.",
    ),
  more: z
    .object({
      queries: z.array(z.string()),
      open: z.array(z.string()),
      files: z.array(z.string()).catch([]).describe("The names of the files to search in, or none for all"),
    })
    .nullable()
    .catch(null),
});
export type ResearchReport = z.infer<typeof ResearchReport>;

/** The passages that a researcher was shown, by id. It can point at no others. */
export type Seen = ReadonlyMap<number, Passage>;

export const pointedAt = (labels: readonly string[], seen: Seen): Passage[] =>
  labels
    .flatMap((label) => rangeOf(label) ?? [])
    .flatMap(({ first, last }) => [...seen.values()].filter(({ id }) => id >= first && id <= last));

export const shortLine = (text: string): string => oneLine(text).slice(0, LONGEST_LINE);

/** Copies what the points lead to. A point filed under no known section goes to the first. */
export function notesFrom(
  points: ResearchReport["points"],
  sections: readonly PlannedSection[],
  seen: Seen,
): ResearchNote[] {
  const filed = (number: number): string => (sections[number - 1] ?? sections[0])?.question ?? "";
  return sections.flatMap(({ question }) =>
    points
      .filter(({ section }) => filed(section) === question)
      .flatMap(({ about, passages }, rank) =>
        [...new Set(pointedAt(passages, seen))]
          .flatMap(notesIn)
          .map((note) => ({ ...note, question, rank, point: shortLine(about), presumes: [] })),
      ),
  );
}

/** Keeps a conflict only if at least two of its sides are sentences that the model was shown. */
export function conflictsFrom(reported: ReportedConflicts, shown: ReadonlyMap<string, Note>): SourceConflict[] {
  return reported.flatMap(({ summary, sides: ids, replaced }) => {
    const sides = [...new Set(ids)].flatMap((id) => shown.get(id) ?? []);
    const outdated = sides.flatMap(({ id }) => (replaced.includes(id) ? id : []));
    if (sides.length < 2) return [];
    return { summary: shortLine(summary), sides, outdated: outdated.length < sides.length ? outdated : [] };
  });
}
