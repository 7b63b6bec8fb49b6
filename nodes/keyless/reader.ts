import type { ResearchNode, ResearchState } from "../../graphs/state.ts";
import type { Runtime } from "../../src/events.ts";
import { working } from "../../src/events.ts";
import { answerTo, asksForOneFact } from "../../src/keyless/answers.ts";
import { bestNotes } from "../../src/keyless/best-notes.ts";
import { withNotices } from "../../src/keyless/caveats.ts";
import { findConflicts } from "../../src/keyless/conflicts.ts";
import { digestOf } from "../../src/keyless/digest.ts";
import { notesWithLeads } from "../../src/keyless/notes.ts";
import { presumedBy } from "../../src/keyless/presumed.ts";
import type { Findings } from "../../src/keyless/search.ts";
import { searchSources, wordingOf } from "../../src/keyless/search.ts";
import { loading, rankersOf } from "../../src/models/models.ts";
import { type SourceConflict, storedConflict } from "../../src/research/conflicts.ts";
import type { Note, ResearchNote } from "../../src/research/notes.ts";
import { readingOf } from "../../src/research/reading.ts";
import type { Services } from "../../src/services.ts";
import type { Passage } from "../../src/sources/passages.ts";
import { textOf } from "../../src/sources/passages.ts";
import { snapshotOf } from "../../src/sources/snapshot.ts";
import { type Assignment, assign } from "../../src/team/assignments.ts";
import { isolated } from "../../src/team/failures.ts";
import { sectionsFor } from "../../src/team/plan.ts";

/** A shorter answer comes from the best passage or two, and needs no scoring of the whole document. */
const WORDS_OF_A_BROAD_ANSWER = 60;
/** How many of the best hits are searched for sentences that disagree with the notes. */
const HITS_COMPARED = 12;

type Needs = Pick<Services, "models" | "sources" | "store">;

interface Researched {
  notes: ResearchNote[];
  conflicts: SourceConflict[];
  /** The passages that were ranked. */
  passages: Passage[];
}

async function research(
  { models, sources }: Needs,
  assignment: Assignment & { question: string; words: number },
  runtime: Runtime,
): Promise<Researched> {
  const { question, subject, words, run } = assignment;
  const loadJudge = async () => (run.judge === "local" ? models.entailment(loading(run, runtime)) : undefined);
  if (!wordingOf(assignment)) {
    const { notes, passages } = await sources.withIndex(snapshotOf(assignment), async (index) =>
      digestOf(withNotices(index), words),
    );
    const conflicts = await findConflicts(
      notes,
      [...notes, ...passages.slice(0, HITS_COMPARED).flatMap(notesWithLeads)],
      await loadJudge(),
    );
    return {
      notes: withRivals(notes, conflicts).map((note, rank) => ({ ...note, question, rank, presumes: [] })),
      conflicts,
      passages,
    };
  }

  const { reranker, embedder } = await rankersOf(models, run, runtime);
  const isNarrow = words < WORDS_OF_A_BROAD_ANSWER && question.endsWith("?");
  const look = (thorough: boolean): Promise<Findings> =>
    searchSources(sources, snapshotOf(assignment), { question, subject, reranker, embedder, thorough });
  // Scoring a whole document takes seconds.
  const quick = isNarrow ? await look(false) : undefined;
  const findings = quick?.covered ? quick : await look(true);
  const passages = findings.hits.map(({ passage }) => passage);
  if (!findings.covered) return { notes: [], conflicts: [], passages };

  const seeksAFact = (isNarrow || asksForOneFact(question)) && findings.hits[0]?.score !== null;
  const answer = seeksAFact && reranker ? await answerTo(question, findings.hits, reranker) : undefined;
  const chosen = [
    ...(answer ? [answer] : []),
    ...(answer && isNarrow ? [] : await bestNotes(findings, wordingOf(assignment), words, reranker)),
  ];
  const nearby = passages.slice(0, HITS_COMPARED).flatMap(notesWithLeads);
  const conflicts = await findConflicts(chosen, [...chosen, ...nearby], await loadJudge());
  const document = findings.document.map(textOf).join("\n");
  const notes = withRivals(chosen, conflicts).map((note, rank) => ({
    ...note,
    question,
    rank,
    // The answer to a question is not left out for a name that the text never introduced.
    ...(note.id === answer?.id || findings.hits[0]?.only
      ? { answers: true as const, presumes: [] }
      : { presumes: presumedBy(note, document) }),
  }));
  return { notes, conflicts, passages };
}

const withRivals = (notes: readonly Note[], conflicts: readonly SourceConflict[]): Note[] => [
  ...new Map([...notes, ...conflicts.flatMap(({ sides }) => sides)].map((note) => [note.id, note])).values(),
];

/** Keyless, each question has a reader of its own. */
export const keylessAssignments = (state: ResearchState): Assignment[] =>
  assign(
    state,
    sectionsFor(state.questions, state).map((section) => [section]),
  );

/** Answers a question with the best-ranked sentences, or reports it as a gap. */
export const keylessReaderNode =
  (services: Needs): ResearchNode<Assignment> =>
  async (assignment, runtime) => {
    const { question = "", words = 0 } = assignment.sections[0] ?? {};
    working(runtime, "researcher", question || "a digest of the sources");
    const { value, warnings } = await isolated(services.store, assignment, runtime, () =>
      research(services, { ...assignment, question, words }, runtime),
    );
    const { notes = [], conflicts = [], passages = [] } = value ?? {};
    return {
      research_notes: notes,
      conflicts: conflicts.map(storedConflict),
      readings: [await services.sources.withIndex(snapshotOf(assignment), async (index) => readingOf(index, passages))],
      gaps: notes.length > 0 ? [] : [{ question: question || assignment.task }],
      warnings,
    };
  };
