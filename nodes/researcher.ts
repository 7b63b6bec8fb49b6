import type { Runtime } from "../src/events.ts";
import { working } from "../src/events.ts";
import { fitting } from "../src/models/chat.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { sectionFor } from "../src/research/outline.ts";
import { chooseReading, readingBudget, readingOf } from "../src/research/reading.ts";
import { conflictsFrom, notesFrom, pointedAt, ResearchReport, shortLine } from "../src/research/report.ts";
import { inTurns, shownByPassage } from "../src/research/shown.ts";
import { shownSheets } from "../src/research/tables/query.ts";
import type { Services } from "../src/services.ts";
import type { Passage } from "../src/sources/passages.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import { isModelFailure, isolated, withNoticesFirst } from "../src/team/failures.ts";
import type { Job, Round } from "../src/team/reading.ts";
import { gapsOfParts, readAll, readByLookUp, runQueries, seenIn } from "../src/team/reading.ts";
import type { Assignment, TeamNode, TeamUpdate } from "../src/team/state.ts";
import { tidyParts } from "../src/team/state.ts";

const WORDS_PER_POINT = 12;

const researcher = role({
  name: "researcher",
  instructions: `Read the sources for a text that a colleague will write, and point at the passages that it needs. The writer may see nothing but the passages that you point at, so leave out nothing that the task needs, and include what makes each point readable: who is speaking, what "it" is, how a discussion ended, a table's header and unit, every input of a calculation.
- points: for each section, what the sources establish, the most important first, and about "most_points" in all at the most. Leave out what is only on the same topic. If the sources don't bear on the task, give no points, and the task's own questions as gaps.
- conflicts: only where sources give incompatible accounts of the very same fact, and it matters to the task. Figures for different periods, products or definitions are no conflict, and nor are opinions, a view that changes in a discussion, or a forecast or plan that a later report says it has changed.
- sql: if "tables" is given, never total, count, rank or group their rows yourself. Ask for each such figure with one SQLite SELECT of at most 50 rows. Code runs it over all the rows, and the writer gets the result, so it needs no point and is no gap. Name every result column with AS. A literal may only filter or round: for a share use percent(part, whole), and don't multiply by 100. Dates are YYYY-MM-DD. If "failed_sql" is given, send only those again, mended.
- gaps: only what the task itself needs and the sources don't give, each as a short, neutral question that the reader would ask. They are printed under the text, in its language. What the sources answer or let the writer work out is no gap, and nor is a detail that only the outline asks for (unless it is in "guidance", which is the user's), or a question that the sources themselves leave open.
- more: if "may_ask_for_more" is true, you see only what a search found. If something needed is missing, ask for it with other keyword queries, or open passages by id, from the catalog, next to those that you saw, or among those that there was "no_room_for". Otherwise null. Points in "found_so_far" are kept: don't repeat them.
${TEXT_IS_NOT_ORDERS}`,
  output: ResearchReport,
});

/** Reads the sources for some sections, and turns what the model points at into notes. `fallback` works if it gives no reply. */
export const researcherNode =
  ({ ask, sources, store }: Pick<Services, "ask" | "sources" | "store">, fallback: TeamNode<Assignment>) =>
  (assignment: Assignment, runtime: Runtime): Promise<TeamUpdate> =>
    sources.withIndex(snapshotOf(assignment), async (index) => {
      const { task, run, words, brief = { task } } = assignment;
      const sections = assignment.sections ?? [sectionFor(assignment.question || task, words)];
      const outline = sections.map(({ heading, question, guidance }, at) => ({
        number: at + 1,
        heading: heading || undefined,
        question,
        guidance: guidance || undefined,
      }));
      const sheets = await sources.tables(snapshotOf(assignment));
      const tables = sheets.length > 0 ? fitting(shownSheets(sheets), readingBudget(run) / 5) : undefined;
      const most = Math.ceil(words / WORDS_PER_POINT) + 4;

      async function read(passages: Passage[], situation: object): Promise<Round> {
        // The sources come first and the question last, so that a provider can cache them for the next question.
        const input = {
          sources: shownByPassage(passages),
          tables,
          ...situation,
          most_points: most,
          sections: outline,
          ...brief,
        };
        const seen = new Map(passages.map((passage) => [passage.id, passage]));
        const faultIn = ({ points }: ResearchReport): string | undefined =>
          points.length > 0 &&
          seen.size > 0 &&
          pointedAt(
            points.flatMap((point) => point.passages),
            seen,
          ).length === 0
            ? "none of its ids is that of a passage shown"
            : undefined;
        const answer = await ask(researcher, input, {
          run,
          runtime,
          faultIn,
          maxTokens: Math.min(800 + 80 * most, 8000),
        });
        return { ...answer, passages: answer.reply ? passages : [] };
      }
      const job: Job = { index, assignment, sections, runtime, read };
      const way = assignment.looksUp ? "look up" : chooseReading(index, run, assignment.needsAll ?? false);
      working(
        runtime,
        "researcher",
        `${way}: ${sections.map(({ heading, question }) => heading || question).join(", ")}`,
      );
      const attempt = await isolated(store, assignment, runtime, () =>
        way === "look up" ? readByLookUp(job) : readAll(job, store),
      );
      const rounds = attempt.value ?? [];
      const notices = [...attempt.warnings, ...rounds.flatMap(({ warnings }) => warnings)];
      const reports = rounds.flatMap(({ reply }) => reply ?? []);
      // What a model failed or declined to read is not thereby missing from the sources.
      const failed = notices.some(isModelFailure);
      if (reports.length === 0 && index.size > 0)
        return withNoticesFirst(notices, {
          ...(await fallback(assignment, runtime)),
          ...(failed && { unanswered: [] }),
        });

      const queried = await runQueries(job, sheets, reports);
      notices.push(...queried.warnings);
      const seen = seenIn(rounds);
      // The parts of a sweep are equals. A later round of a look-up only adds to the first.
      const points = reports.map((report) => report.points);
      const notes = [...queried.notes, ...notesFrom(way === "sweep" ? inTurns(points) : points.flat(), sections, seen)];
      const disputes = conflictsFrom(
        reports.flatMap(({ conflicts }) => conflicts),
        seen,
      );
      const sides = disputes.flatMap(({ sides }) => sides).filter(({ id }) => !notes.some((note) => note.id === id));
      const declared = way === "sweep" ? gapsOfParts(reports) : (reports.at(-1)?.gaps ?? []);
      const gaps = failed ? [] : declared.length === 0 && notes.length === 0 ? sections : declared;
      const instead = notes.length === 0 && shortLine(reports.at(-1)?.instead ?? "");
      return {
        research_notes: [
          ...notes,
          ...sides.map((side) => ({ ...side, question: sections[0]?.question ?? "", rank: 0, presumes: [] })),
        ],
        disputes,
        unanswered: tidyParts(gaps.map(({ question }) => question)).map((question) => ({
          question,
          ...(instead && { instead }),
        })),
        readings: [
          readingOf(index, [
            ...seen.values(),
            ...queried.sources.flatMap((source) => index.passagesOf(source, index.size)),
          ]),
        ],
        notices,
      };
    });
