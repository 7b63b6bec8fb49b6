import { z } from "zod";
import { CallError, InputError, ModelError, messageOf } from "../src/errors.ts";
import { type Runtime, warn, working } from "../src/events.ts";
import { answerTo, asksForOneFact } from "../src/keyless/answers.ts";
import { bestNotes } from "../src/keyless/best-notes.ts";
import { conflictBetween, findConflicts } from "../src/keyless/conflicts.ts";
import { notesWithLeads } from "../src/keyless/notes.ts";
import { presumedBy } from "../src/keyless/presumed.ts";
import { bestHits, hasRoomFor, readingFor } from "../src/keyless/reading.ts";
import { type Findings, type Query, searchSources, wordingOf } from "../src/keyless/search.ts";
import type { Answer } from "../src/models/ask.ts";
import { loading, rerankerOf } from "../src/models/models.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { worksByModel } from "../src/models/ways.ts";
import type { SourceConflict } from "../src/research/conflicts.ts";
import { type Note, shownPassage } from "../src/research/notes.ts";
import type { Services } from "../src/services.ts";
import { textOf } from "../src/sources/passages.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import type { Assignment, TeamUpdate } from "../src/team/state.ts";
import { oneLine } from "../src/text/lines.ts";

const WORDS_PER_NOTE = 15;
/** A shorter answer comes from the best passage or two, and needs no scoring of the whole document. */
const WORDS_OF_A_BROAD_ANSWER = 60;

const researcher = role({
  name: "researcher",
  instructions: `Find the evidence for one question. You get passages of numbered sentences. Pick the ids of the sentences that answer the question, the most important first, and no more than "most".
Include the sentences that a newcomer needs in order to follow them: who a person is, what an event was. Leave out what is only on the same topic. If sources give different values for one fact, pick both sentences and report them under "conflicts". A passage whose "from" marks it as a myth or as out of date states no plain fact.
If the passages don't answer the question, pick nothing. You write no text: code copies what you pick for the writer. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    ids: z.array(z.string()),
    // A model that leaves this out has found none, which is no reason to pay for a repair.
    conflicts: z.array(z.object({ summary: z.string(), ids: z.array(z.string()) })).catch([]),
  }),
});

/** Answers one question with notes, or reports it as a gap. Several run at once. */
export const researcherNode =
  ({ ask, models, sources, store }: Pick<Services, "ask" | "models" | "sources" | "store">) =>
  async (assignment: Assignment, runtime: Runtime): Promise<TeamUpdate> => {
    const { task, question, subject, words, run } = assignment;
    const gap = [{ question: question || task }];
    working(runtime, "researcher", question || "an overview of the sources");

    async function pick(findings: Findings): Promise<Answer<Note[]> & { disputes: SourceConflict[] }> {
      const reading = readingFor(findings, run.evidenceTokens);
      const notes = new Map(reading.flatMap(notesWithLeads).map((note) => [note.id, note]));
      const most = Math.ceil(words / WORDS_PER_NOTE) + 4;
      const input = { task, question: wordingOf(assignment) || task, most, passages: reading.map(shownPassage) };
      const faultIn = ({ ids }: { ids: string[] }): string | undefined =>
        ids.length > 0 && !ids.some((id) => notes.has(id)) ? "none of its ids is a sentence's" : undefined;
      const { reply, warnings } = await ask(researcher, input, { run, runtime, faultIn, maxTokens: 200 + most * 10 });
      const copied = (ids: string[]): Note[] => [...new Set(ids)].flatMap((id) => notes.get(id) ?? []);
      const disputes = reply?.conflicts.flatMap(({ summary, ids }) =>
        copied(ids).length > 1 ? conflictBetween(copied(ids), oneLine(summary).slice(0, 300)) : [],
      );
      return { reply: reply && copied(reply.ids).slice(0, most), disputes: disputes ?? [], warnings };
    }

    const answered = (await store.usage(run.id)).calls;
    try {
      const reranker = await rerankerOf(models, run, runtime);
      const byModel = worksByModel(run, "researcher");
      const isNarrow = words < WORDS_OF_A_BROAD_ANSWER && question.endsWith("?");
      const look = (how: Pick<Query, "reranker" | "thorough">): Promise<Findings> =>
        searchSources(sources, snapshotOf(assignment), { question, subject, ...how });
      // A model with room for all the keyword hits starts reading while the reranker decides whether they cover the question.
      const byWords = byModel ? await look({ reranker: undefined }) : undefined;
      const startsNow = byWords?.covered && hasRoomFor(byWords, run.evidenceTokens);
      const [early, quick] = await Promise.all([startsNow ? pick(byWords) : undefined, look({ reranker })]);
      // Scoring a whole document takes seconds.
      const findings = quick.covered && (early || isNarrow) ? quick : await look({ reranker, thorough: true });
      if (!findings.covered) return { unanswered: gap };
      const picked = early ?? (byModel ? await pick(findings) : undefined);

      const seeksAFact = (isNarrow || asksForOneFact(question)) && !picked?.reply && findings.hits[0]?.score !== null;
      const answer = seeksAFact && reranker ? await answerTo(question, findings.hits, reranker) : undefined;
      const chosen = picked?.reply ?? [
        ...(answer ? [answer] : []),
        ...(answer && isNarrow ? [] : await bestNotes(findings, wordingOf(assignment), words, reranker)),
      ];
      const judge = run.judge === "local" ? await models.entailment(loading(run, runtime)) : undefined;
      const nearby = bestHits(findings).flatMap(notesWithLeads);
      const disputes = [...(picked?.disputes ?? []), ...(await findConflicts(chosen, [...chosen, ...nearby], judge))];
      const rivals = disputes.flatMap(({ sides }) => sides);
      const notes = [...new Map([...chosen, ...rivals].map((note) => [note.id, note])).values()];
      const document = findings.document.map(textOf).join("\n");
      return {
        research_notes: notes.map((note, rank) => ({
          ...note,
          question,
          rank,
          // The answer to a question is not left out for a name that the text never introduced.
          ...(note.id === answer?.id
            ? { answers: true as const, presumes: [] }
            : { presumes: presumedBy(note, document) }),
        })),
        disputes,
        unanswered: notes.length === 0 ? gap : [],
        notices: picked?.warnings ?? [],
      };
    } catch (error) {
      // A Send that throws cancels its siblings. That is right for an outage, but not if the model answered them meanwhile.
      const isolated = error instanceof CallError && (error.refused || (await store.usage(run.id)).calls > answered);
      const outage = error instanceof ModelError && !isolated;
      if (outage || error instanceof InputError || runtime.signal?.aborted) throw error;
      return {
        unanswered: gap,
        notices: [warn(runtime, "research_failed", `No notes for "${question || task}": ${messageOf(error)}`)],
      };
    }
  };
