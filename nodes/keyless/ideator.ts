import { z } from "zod";
import { caveatOf } from "../../src/keyless/caveats.ts";
import { notesWithLeads } from "../../src/keyless/notes.ts";
import type { Findings } from "../../src/keyless/search.ts";
import { COVERED, searchSources } from "../../src/keyless/search.ts";
import type { Ask } from "../../src/models/ask.ts";
import { rankersOf } from "../../src/models/models.ts";
import { role } from "../../src/models/role.ts";
import type { Note } from "../../src/research/notes.ts";
import { contextOf } from "../../src/research/notes.ts";
import type { Services } from "../../src/services.ts";
import type { Passage } from "../../src/sources/passages.ts";
import { textOf } from "../../src/sources/passages.ts";
import type { IdeasRequest, Proposal, Propose } from "../../src/team/ideas/state.ts";
import { oneLine } from "../../src/text/lines.ts";
import { shareIn, stemsOf } from "../../src/text/words.ts";

const MOST_PASSAGES = 60;

/** The share of a topic's words past which an earlier topic has said it. */
const REPEATS = 0.75;

const smallIdeator = role({
  name: "ideator",
  fixed: true,
  instructions: "Write one short question for an article on the user's text. Name its subject in the question.",
  output: z.object({ question: z.string() }),
});

const evidenceIn = (passage: Passage): Note[] =>
  notesWithLeads(passage).filter(({ standsAlone, kind }) => standsAlone && kind !== "code");

async function* wordTopics(
  ask: Ask,
  passages: readonly Passage[],
  { count, warnings, run, runtime }: IdeasRequest,
): AsyncIterable<Proposal> {
  // A model that has just failed at the whole job is not asked again for each passage.
  const asked = warnings.some(({ code }) => code === "invalid_reply") ? [] : passages.filter(({ english }) => english);
  for (const passage of asked.slice(0, 2 * count)) {
    const answer = await ask(smallIdeator, `${contextOf(passage)}\n\n${textOf(passage)}`, {
      run,
      runtime,
      maxTokens: 60,
    });
    warnings.push(...answer.warnings);
    if (answer.reply?.question.trim().endsWith("?")) yield { topic: answer.reply.question, notes: evidenceIn(passage) };
  }
  for (const passage of passages)
    yield { topic: [passage.title, ...passage.headings.slice(-1)].join(": "), notes: evidenceIn(passage) };
}

/** A small model's question for each passage, then the sources' own headings: those that the keyless search finds covered. */
export const keylessIdeas = ({ ask, models, sources }: Pick<Services, "ask" | "models" | "sources">): Propose =>
  async function* (request) {
    const { theme, snapshot, run, runtime } = request;
    if (!snapshot) return;
    const { reranker, embedder } = await rankersOf(models, run, runtime);
    const look = (question: string, limit = 0): Promise<Findings> =>
      searchSources(sources, snapshot, { question, reranker, embedder, limit }, runtime);
    const found = await look(theme, MOST_PASSAGES / 2);
    const passages = (found.covered ? found.hits : [])
      .filter(
        ({ passage, score }, at) => (at === 0 || (score ?? 0) > 2 * COVERED) && !notesWithLeads(passage).some(caveatOf),
      )
      .map(({ passage }) => passage)
      .slice(0, MOST_PASSAGES);
    const said: Set<string>[] = [];
    for await (const proposal of wordTopics(ask, passages, request)) {
      const stems = stemsOf(proposal.topic);
      if (said.some((earlier) => shareIn(stems, earlier) >= REPEATS) || !(await look(oneLine(proposal.topic))).covered)
        continue;
      if (proposal.notes.length > 0) said.push(stems);
      yield proposal;
    }
  };
