import type { Sheet } from "../../sources/sheets/sheets.ts";
import type { ResearchNote } from "../notes.ts";
import type { PlannedSection } from "../outline.ts";
import type { ResearchReport } from "../report.ts";
import { shortLine } from "../report.ts";
import { notesOfQuery } from "./query.ts";

const MOST_QUERIES = 12;

export interface Answered {
  notes: ResearchNote[];
  failed: { about: string; sql: string; fault: string }[];
  caveats: string[];
}

/** Runs the queries that a researcher asked for, one at a time, and files each result under its section. */
export async function answersTo(
  asked: ResearchReport["sql"],
  sheets: readonly Sheet[],
  sections: readonly PlannedSection[],
  signal: AbortSignal | undefined,
): Promise<Answered> {
  const answered: Answered = { notes: [], failed: [], caveats: [] };
  for (const { section, about, sql } of [...new Map(asked.map((each) => [each.sql, each])).values()].slice(
    0,
    MOST_QUERIES,
  )) {
    const { notes, fault, caveats } = await notesOfQuery(sheets, sql, signal);
    const question = (sections[section - 1] ?? sections[0])?.question ?? "";
    answered.notes.push(
      ...notes.map((note) => ({ ...note, question, rank: 0, point: shortLine(about), presumes: [] })),
    );
    answered.caveats.push(...caveats);
    if (fault) answered.failed.push({ about, sql, fault });
  }
  return answered;
}
