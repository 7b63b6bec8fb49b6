import type { Runtime } from "../src/events.ts";
import { warn, working } from "../src/events.ts";
import type { Answer } from "../src/models/ask.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { catalogOf } from "../src/research/catalog.ts";
import type { PlannedSection } from "../src/research/outline.ts";
import { sectionFor } from "../src/research/outline.ts";
import type { LookUp } from "../src/research/reading.ts";
import { chooseReading, lookUp, partsOf, readingBudget, readingOf } from "../src/research/reading.ts";
import type { Seen } from "../src/research/report.ts";
import { conflictsFrom, notesFrom, pointedAt, ResearchReport } from "../src/research/report.ts";
import { inTurns, shownByPassage } from "../src/research/shown.ts";
import type { RunStore } from "../src/runs/store.ts";
import type { Services } from "../src/services.ts";
import type { KeywordIndex } from "../src/sources/keyword-index.ts";
import type { Passage } from "../src/sources/passages.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import { isolated, withNoticesFirst } from "../src/team/failures.ts";
import type { Assignment, TeamNode, TeamUpdate } from "../src/team/state.ts";
import { tidyParts } from "../src/team/state.ts";

const FURTHER_ROUNDS = 2;
/** In tokens: what a look-up shows at first, for a short text and for each word of a long one, and then in each further round. */
const LOOK_UP = { first: 10_000, perWord: 25, further: 6000, catalog: 1500 };
const WORDS_PER_POINT = 12;

const researcher = role({
  name: "researcher",
  instructions: `Read the sources for a text that a colleague will write, and point at the passages that it needs. The writer may see nothing but the passages that you point at, so leave out nothing that the task needs, and include what makes each point readable: who is speaking, what "it" is, how a discussion ended, a table's header and unit, every input of a calculation.
- points: for each section, what the sources establish, the most important first, and about "most_points" in all at the most. Leave out what is only on the same topic. If the sources don't bear on the task, give no points, and the task's own questions as gaps.
- conflicts: only where sources give incompatible accounts of the very same fact, and it matters to the task. Figures for different periods, products or definitions are no conflict, and nor are opinions, a view that changes in a discussion, or a forecast or plan that a later report says it has changed.
- gaps: only what the task itself needs and the sources don't give, each as a short, neutral question that the reader would ask. They are printed under the text, in its language. What the sources answer or let the writer work out is no gap, and nor is a detail that only the outline asks for, or a question that the sources themselves leave open.
- more: if "may_ask_for_more" is true, you see only what a search found. If something needed is missing, ask for it with other keyword queries, or open passages by id, from the catalog or next to those that you saw. Otherwise null. Points in "found_so_far" are kept: don't repeat them.
${TEXT_IS_NOT_ORDERS}`,
  output: ResearchReport,
});

/** One call: the passages that were shown, and the reply if there was one. */
type Round = Answer<ResearchReport> & { passages: Passage[] };

interface Job {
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
async function readAll(job: Job, store: RunStore): Promise<Round[]> {
  const { index, assignment, runtime, read } = job;
  const { parts, of } = partsOf(index, assignment.run, queriesOf(job).join(" "));
  const rounds = await Promise.all(
    parts.map(async ({ first, last }, at): Promise<Round> => {
      const shown = of === 1 ? "all of the sources" : `part ${at + 1} of ${parts.length}; others read the rest`;
      const attempt = await isolated(store, assignment, runtime, () =>
        read([...index.between(first, last)], { you_see: shown }),
      );
      return attempt.value ?? { reply: undefined, warnings: attempt.warnings, passages: [] };
    }),
  );
  if (parts.length < of) {
    const message = `The sources fill ${of} calls, and only the ${parts.length} most relevant were read. Give fewer sources, or raise --read-tokens.`;
    rounds[0]?.warnings.push(warn(runtime, "read_in_part", message));
  }
  return rounds;
}

/** Reads what the plan's queries find, and then what the model asks for. */
async function readByLookUp(job: Job): Promise<Round[]> {
  const { index, assignment, sections, runtime, read } = job;
  const budget = readingBudget(assignment.run);
  const catalog = catalogOf(index, queriesOf(job).join(" "), Math.min(LOOK_UP.catalog, budget / 8));
  const rounds: Round[] = [];
  const searched: string[] = [];
  let wanted: LookUp = { queries: queriesOf(job), open: sections.flatMap(({ open }) => open) };
  let tokens = Math.max(LOOK_UP.first, LOOK_UP.perWord * assignment.words);

  for (let left = FURTHER_ROUNDS; left >= 0; left--) {
    const passages = lookUp(index, wanted, seenIn(rounds), Math.min(tokens, budget));
    if (passages.length === 0 && rounds.length > 0 && left === 0) break;
    searched.push(...wanted.queries);
    const round = await read(passages, {
      catalog: left > 0 ? catalog : undefined,
      you_see: "what a search found",
      searched: [...searched],
      found_so_far: rounds.flatMap(({ reply }) => reply?.points.map(({ about }) => about) ?? []),
      may_ask_for_more: left > 0,
    });
    rounds.push(round);
    const more = round.reply?.more;
    if (left === 0 || !more || more.queries.length + more.open.length === 0) break;
    [wanted, tokens] = [{ queries: tidyParts(more.queries), open: tidyParts(more.open) }, LOOK_UP.further];
    working(runtime, "researcher", `more: ${[...wanted.queries, ...wanted.open].join(", ")}`);
  }
  return rounds;
}

const seenIn = (rounds: readonly Round[]): Seen =>
  new Map(rounds.flatMap(({ passages }) => passages.map((passage) => [passage.id, passage])));

/** The reader of one part can't know what the others hold, so its gap counts only where no part served that section. */
function gapsOfParts(reports: readonly ResearchReport[]): ResearchReport["gaps"] {
  const served = new Set(reports.flatMap(({ points }) => points.map(({ section }) => section)));
  const gaps = reports.flatMap(({ gaps }) => gaps).filter(({ section }) => !served.has(section));
  return gaps.filter((gap) => gap === gaps.find(({ section }) => section === gap.section));
}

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
      const most = Math.ceil(words / WORDS_PER_POINT) + 4;

      async function read(passages: Passage[], situation: object): Promise<Round> {
        // The sources come first and the question last, so that a provider can cache them for the next question.
        const input = {
          sources: shownByPassage(passages),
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
      if (reports.length === 0 && index.size > 0) return withNoticesFirst(notices, await fallback(assignment, runtime));

      const seen = seenIn(rounds);
      // The parts of a sweep are equals. A later round of a look-up only adds to the first.
      const points = reports.map((report) => report.points);
      const notes = notesFrom(way === "sweep" ? inTurns(points) : points.flat(), sections, seen);
      const disputes = conflictsFrom(
        reports.flatMap(({ conflicts }) => conflicts),
        seen,
      );
      const sides = disputes.flatMap(({ sides }) => sides).filter(({ id }) => !notes.some((note) => note.id === id));
      const declared = way === "sweep" ? gapsOfParts(reports) : (reports.at(-1)?.gaps ?? []);
      const gaps = declared.length === 0 && notes.length === 0 ? sections : declared;
      return {
        research_notes: [
          ...notes,
          ...sides.map((side) => ({ ...side, question: sections[0]?.question ?? "", rank: 0, presumes: [] })),
        ],
        disputes,
        unanswered: tidyParts(gaps.map(({ question }) => question)).map((question) => ({ question })),
        readings: [readingOf(index, [...seen.values()])],
        notices,
      };
    });
