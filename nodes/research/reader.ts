import type { ResearchNode, ResearchUpdate } from "../../graphs/state.ts";
import { working } from "../../src/events.ts";
import { fitting } from "../../src/models/chat.ts";
import { role } from "../../src/models/role.ts";
import { storedConflict } from "../../src/research/conflicts.ts";
import { notesIn, type ResearchNote, unpicked } from "../../src/research/notes.ts";
import { wordsOfSections } from "../../src/research/outline.ts";
import { chooseReading, readingBudget, readingOf, sourcesLeftOver } from "../../src/research/reading.ts";
import {
  conflictsFrom,
  notesFrom,
  pointedAt,
  ResearchReport,
  shortLine,
  WHAT_CONFLICTS,
} from "../../src/research/report.ts";
import { inTurns } from "../../src/research/shown.ts";
import { HOW_THE_TABLE_READS, hasTableOfDocuments } from "../../src/research/tables/documents.ts";
import { sheetView } from "../../src/research/tables/sheet-view.ts";
import { viewOf } from "../../src/research/view.ts";
import type { Services } from "../../src/services.ts";
import type { Passage } from "../../src/sources/passages.ts";
import { loadSnapshot, snapshotOf } from "../../src/sources/snapshot.ts";
import type { Assignment } from "../../src/team/assignments.ts";
import { isModelFailure, isolated } from "../../src/team/failures.ts";
import { tidyParts } from "../../src/team/plan.ts";
import type { Job, Round } from "../../src/team/reading.ts";
import { gapsOfParts, readAll, readByLookUp, readTheTable, runQueries, seenIn } from "../../src/team/reading.ts";
import { prefixFor } from "../../src/verify/prefix.ts";

const WORDS_PER_POINT = 12;
const HOW_TO_QUERY_IT =
  "Use it to count, list or compare documents. Select the Document of any row that the text will name, count all the rows and those that are not stated or unknown too, and select the remarks that a filter would miss.";
const WAYS = { search: "look up", query: "each", "read all": undefined } as const;

const researcher = role({
  name: "researcher",
  instructions: `Read the sources for a text that a colleague will write, and point at the passages that it needs. The writer may see nothing else, so leave out nothing that the task needs, and include what makes each point readable: who is speaking, what "it" is, how a discussion ended, a table's header and unit, every input of a calculation.

- points: for each section, what the sources establish, the most important first, and about "most_points" in all at the most. Leave out what is only on the same topic. If the sources don't bear on the task, give no points, and the task's own questions as gaps.
- conflicts: those that matter to the task. ${WHAT_CONFLICTS}
- sql: if "tables" is given, never total, count, rank or group their rows yourself. Ask for each such figure with one SQLite SELECT of as few rows as the text needs, and at most 500. Code runs it over all the rows, and the writer gets the result, so it needs no point and is no gap. Give each result column a name with AS, which code will replace. A number may only filter or round: for a share use percent(part, whole). A text must be a date, as YYYY-MM-DD, or match a cell. If "failed_sql" is given, send only those again, mended.
  A table has all its rows: code leaves none out. Decide from the rows shown which are records, and leave out the others (totals, averages, a group's own row, repeated headers, notes) in each query's WHERE. For that, every table has the columns _row (the number before a row), _indent, and _bold, _hidden, _struck, _has_struck_cell, _formula_over_rows and _repeats_header (0 or 1), as in WHERE _row NOT IN (5, 6) or WHERE _bold = 0. A hidden row is a record unless the table or the task suggests otherwise. A row or cell that is marked as struck out (_struck for a whole row, _has_struck_cell for part of one) was crossed out by its author, often as cancelled, yet the sheet's own totals count it: where it changes a figure, ask for that figure with and without it. Where a cell displays something else than it holds, the value that a query gets follows in brackets: prefer a query to such a cell's text. A merged number is only in its first row, so that it adds up once; to filter or group by it, use its column that ends in __in_each_row.
- gaps: only what the task itself needs and the sources don't give, each as a short, neutral question in the text's language. What the sources let the writer work out, or themselves leave open, is no gap. Nor is a detail that only the outline asks for, unless it is in "guidance", which is the user's.
- more: if "may_ask_for_more" is true, you see only what a search found. If something needed is missing, ask for it with other keyword queries, or open passages by id: from the catalog, next to those that you saw, or among those that there was "no_room_for". Otherwise null. Points in "found_so_far" are kept: don't repeat them.`,
  output: ResearchReport,
});

/** What the readings of one assignment came to. `queried` are the results of their queries. */
function findingsOf(
  { sections, index }: Job,
  rounds: readonly Round[],
  isSweep: boolean,
  queried: { notes: ResearchNote[]; sources: string[] },
): ResearchUpdate {
  const reports = rounds.flatMap(({ reply }) => reply ?? []);
  const seen = seenIn(rounds);
  // The parts of a sweep are equals. A later round of a look-up only adds to the first.
  const points = reports.map((report) => report.points);
  const notes = [...queried.notes, ...notesFrom(isSweep ? inTurns(points) : points.flat(), sections, seen)];
  const shown = new Map([...seen.values()].flatMap(notesIn).map((note) => [note.id, note]));
  const reported = reports.flatMap((report) => report.conflicts);
  const conflicts = conflictsFrom(reported, shown);
  const sides = conflicts.flatMap((each) => each.sides).filter(({ id }) => !notes.some((note) => note.id === id));
  const declared = isSweep ? gapsOfParts(reports) : (reports.at(-1)?.gaps ?? []);
  const gaps = declared.length === 0 && notes.length === 0 ? sections : declared;
  const rows = queried.sources.flatMap((source) => index.passagesOf(source, index.size));
  const reading = readingOf(index, [...seen.values(), ...rows]);
  return {
    research_notes: [...notes, ...sides.map(unpicked)],
    conflicts: conflicts.map(storedConflict),
    gaps: tidyParts(gaps.map(({ question }) => question)).map((question) => ({ question })),
    summary: notes.length === 0 ? shortLine(reports.at(-1)?.instead ?? "") : "",
    readings: [
      {
        ...reading,
        ...(isSweep && { unread: sourcesLeftOver(index, seen).filter((source) => !queried.sources.includes(source)) }),
      },
    ],
  };
}

/** Reads the sources for some sections, and turns what the model points at into notes. */
export const readerNode =
  ({ ask, sources, store }: Pick<Services, "ask" | "sources" | "store">): ResearchNode<Assignment> =>
  (assignment, runtime) =>
    sources.withIndex(snapshotOf(assignment), async (index) => {
      const { run, sections, must, brief } = assignment;
      const outline = sections.map(({ heading, question, guidance }, at) => ({
        number: at + 1,
        heading: heading || undefined,
        question,
        guidance: guidance || undefined,
      }));
      const snapshot = await loadSnapshot(store, snapshotOf(assignment));
      const sheets = await sources.tables(snapshot.id);
      const tables = sheets.length > 0 ? fitting(sheets.map(sheetView), readingBudget(run) / 5) : undefined;
      const the_table_of_the_documents = hasTableOfDocuments(index)
        ? `${HOW_THE_TABLE_READS} ${HOW_TO_QUERY_IT}`
        : undefined;
      const most = Math.ceil(wordsOfSections(sections) / WORDS_PER_POINT) + 4;

      async function read(passages: Passage[], situation: object): Promise<Round> {
        const view = viewOf(index, passages, snapshot.warnings);
        // Only a reading of everything is what the other roles' prompts begin with too.
        const prefix = view.isWhole ? prefixFor(view) : { ...prefixFor(undefined), own: view.text };
        const seen = seenIn([{ passages }]);
        function faultIn({ points }: ResearchReport): string | undefined {
          const pointers = points.flatMap((point) => point.passages);
          const leadNowhere = points.length > 0 && seen.size > 0 && pointedAt(pointers, seen).length === 0;
          return leadNowhere ? "none of its ids is that of a passage shown" : undefined;
        }
        const input = {
          tables,
          the_table_of_the_documents,
          ...situation,
          most_points: most,
          sections: outline,
          ...brief,
        };
        const maxTokens = Math.min(800 + 80 * most, 8000);
        const answer = await ask(researcher, input, { run, runtime, prefix, required: true, faultIn, maxTokens });
        return { ...answer, passages: answer.reply ? passages : [] };
      }

      const job: Job = { index, assignment, sections, runtime, read };
      const way = (must && WAYS[must]) ?? chooseReading(index, run, must === "read all");
      const topics = sections.map(({ heading, question }) => heading || question).join(", ");
      working(runtime, "researcher", `${way}: ${topics}`);
      if (index.size === 0) return findingsOf(job, [], false, { notes: [], sources: [] });
      const attempt = await isolated(store, assignment, runtime, () => {
        if (way === "each") return readTheTable(job);
        return way === "look up" ? readByLookUp(job) : readAll(job, store);
      });
      const rounds = attempt.value ?? [];
      const reports = rounds.flatMap(({ reply }) => reply ?? []);
      const queried = await runQueries(job, sheets, reports);
      const warnings = [...attempt.warnings, ...rounds.flatMap((round) => round.warnings), ...queried.warnings];
      const findings = findingsOf(job, rounds, way === "sweep", queried);
      // What a model failed to read, or had no budget for, is not thereby missing from the sources.
      const isIncomplete = reports.length === 0 || warnings.some(isModelFailure);
      return { ...findings, ...(isIncomplete && { gaps: [] }), ...(way === "each" && { readings: [] }), warnings };
    });
