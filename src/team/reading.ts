import pLimit from "p-limit";
import type { Runtime } from "../events.ts";
import { warn, working } from "../events.ts";
import type { Answer } from "../models/ask.ts";
import { catalogOf, tokensOfSources } from "../research/catalog.ts";
import { sourcesNamed } from "../research/library.ts";
import type { ResearchNote } from "../research/notes.ts";
import type { PlannedSection } from "../research/outline.ts";
import { wordsOfSections } from "../research/outline.ts";
import type { LookUp } from "../research/reading.ts";
import { inEvenParts, lookUp, readingBudget, unseenOf } from "../research/reading.ts";
import type { ResearchReport, Seen } from "../research/report.ts";
import { inTurns } from "../research/shown.ts";
import { answersTo } from "../research/tables/asked.ts";
import type { Warning } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { shortName } from "../sources/names.ts";
import type { Passage } from "../sources/passages.ts";
import type { Sheet } from "../sources/sheets/sheets.ts";
import { isSpreadsheet } from "../sources/sheets/sheets.ts";
import type { Assignment } from "./assignments.ts";
import { isolated } from "./failures.ts";
import { tidyParts } from "./plan.ts";

const FURTHER_ROUNDS = 2;
/** In tokens: what a look-up shows at first, for a short text and for each word of a long one, and then in each further round. */
const LOOK_UP = { first: 11_000, perWord: 25, further: 11_000, ofRows: 2500, catalog: 1500 };

/** The query and its fault are a model's words, and a warning is handed on with the text. */
const QUERY_FAILED =
  "A query over the spreadsheets failed, so the text may lack a figure. `copydesk runs <run> --calls` shows why.";

/** One call: the passages that were shown, and the reply if there was one. */
export type Round = Answer<ResearchReport> & { passages: Passage[] };

export interface Job {
  index: KeywordIndex;
  assignment: Assignment;
  sections: PlannedSection[];
  runtime: Runtime;
  read(passages: Passage[], situation: object): Promise<Round>;
}

const queriesOf = ({ sections, assignment }: Job): string[] => [
  ...inTurns(sections.map(({ queries, question }) => [...queries, question])),
  assignment.task,
];

/** Reads all of the sources: in one call where they fit, and otherwise in parts at once. */
export async function readAll(job: Job, store: RunStore): Promise<Round[]> {
  const { index, assignment, runtime, read } = job;
  const parts = inEvenParts([...index.between(1, index.size)], readingBudget(assignment.run));
  return pLimit(assignment.run.maxParallelCalls).map(parts, async (passages, at): Promise<Round> => {
    const shown = parts.length === 1 ? "all of the sources" : `part ${at + 1} of ${parts.length}; others read the rest`;
    const attempt = await isolated(store, { ...assignment, isAlone: parts.length === 1 }, runtime, () =>
      read(passages, { you_see: shown }),
    );
    return attempt.value ?? { reply: undefined, warnings: attempt.warnings, passages: [] };
  });
}

/** Has the table that every document was read into queried. No passage is shown. */
export async function readTheTable({ read }: Job): Promise<Round[]> {
  const situation = 'only the table of the documents, so answer by "sql" alone';
  return [await read([], { you_see: situation })];
}

/** Reads what the plan's queries find, and then what the model asks for. */
export async function readByLookUp(job: Job): Promise<Round[]> {
  const { index, assignment, sections, runtime, read } = job;
  const budget = readingBudget(assignment.run);
  const within = sections.every(({ files }) => files?.length)
    ? sourcesNamed(
        index,
        sections.flatMap(({ files = [] }) => files),
      )
    : undefined;
  const catalog = catalogOf(index, queriesOf(job).join(" "), Math.min(LOOK_UP.catalog, budget / 8), within);
  const rounds: Round[] = [];
  const searched: string[] = [];
  let wanted: LookUp = { queries: queriesOf(job), open: sections.flatMap(({ open }) => open), within };
  // Rows are queried, so a few show enough.
  const isQueried = tokensOfSources(index, isSpreadsheet) === tokensOfSources(index);
  let tokens = isQueried ? LOOK_UP.ofRows : Math.max(LOOK_UP.first, LOOK_UP.perWord * wordsOfSections(sections));

  for (let left = FURTHER_ROUNDS; left >= 0; left--) {
    const passages = lookUp(index, wanted, seenIn(rounds), Math.min(tokens, budget));
    if (passages.length === 0 && rounds.length > 0 && left === 0) break;
    searched.push(...wanted.queries);
    const round = await read(passages, {
      catalog: left > 0 ? catalog : undefined,
      you_see: "what a search found",
      searched: [...searched],
      searched_only_in: wanted.within?.map((source) => shortName(source)),
      no_room_for: left > 0 ? unseenOf(index, wanted.open, seenIn([...rounds, { passages }])) : undefined,
      found_so_far: rounds.flatMap(({ reply }) => reply?.points.map(({ about }) => about) ?? []),
      may_ask_for_more: left > 0,
    });
    rounds.push(round);
    const more = round.reply?.more;
    if (left === 0 || !more || more.queries.length + more.open.length === 0) break;
    wanted = { queries: tidyParts(more.queries), open: tidyParts(more.open), within: sourcesNamed(index, more.files) };
    tokens = LOOK_UP.further;
    working(runtime, "researcher", `more look-ups: ${wanted.queries.length + wanted.open.length}`);
  }
  return rounds;
}

/** Runs the queries that the reports ask for. Those that fail go back to the model once. */
export async function runQueries(
  { sections, runtime, read }: Job,
  sheets: readonly Sheet[],
  reports: readonly ResearchReport[],
): Promise<{ notes: ResearchNote[]; sources: string[]; warnings: Warning[] }> {
  const asked = sheets.length > 0 ? reports.flatMap(({ sql }) => sql) : [];
  if (asked.length > 0) working(runtime, "researcher", `queries: ${asked.length}`);
  const first = await answersTo(asked, sheets, sections, runtime.signal);
  const round = first.failed.length > 0 ? await read([], { failed_sql: first.failed }) : undefined;
  const second = await answersTo(round?.reply?.sql ?? [], sheets, sections, runtime.signal);
  const notes = [...first.notes, ...second.notes];
  const failed = round?.reply?.sql.length ? second.failed : first.failed;
  return {
    notes,
    sources: [...new Set(notes.map(({ source }) => source))],
    warnings: [
      ...(round?.warnings ?? []),
      ...[...new Set([...first.caveats, ...second.caveats])].map((caveat) => warn(runtime, "cells_left_out", caveat)),
      ...(failed.length > 0 ? [warn(runtime, "query_failed", QUERY_FAILED)] : []),
    ],
  };
}

export const seenIn = (rounds: readonly Pick<Round, "passages">[]): Seen =>
  new Map(rounds.flatMap(({ passages }) => passages.map((passage) => [passage.id, passage])));

/** The reader of one part can't know what the others hold, so its gap counts only where no part served that section. */
export function gapsOfParts(reports: readonly ResearchReport[]): ResearchReport["gaps"] {
  const served = new Set(reports.flatMap(({ points }) => points.map(({ section }) => section)));
  const gaps = reports.flatMap(({ gaps }) => gaps).filter(({ section }) => !served.has(section));
  return gaps.filter((gap) => gap === gaps.find(({ section }) => section === gap.section));
}
