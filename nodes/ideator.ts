import { z } from "zod";
import { InputError } from "../src/errors.ts";
import { type Runtime, warn, working } from "../src/events.ts";
import { caveatOf } from "../src/keyless/caveats.ts";
import { notesWithLeads } from "../src/keyless/notes.ts";
import { COVERED, searchSources } from "../src/keyless/search.ts";
import type { Ask } from "../src/models/ask.ts";
import { fitting } from "../src/models/chat.ts";
import { chooseLineup } from "../src/models/lineup.ts";
import { rerankerOf } from "../src/models/models.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { worksByModel } from "../src/models/ways.ts";
import { parseOptions } from "../src/options.ts";
import { contextOf, evidenceOf, type Note, shownPassage } from "../src/research/notes.ts";
import type { Warning } from "../src/result.ts";
import { openRun, type Run } from "../src/runs/run.ts";
import type { Services } from "../src/services.ts";
import { type Passage, textOf } from "../src/sources/passages.ts";
import { publicationOfIdeas } from "../src/team/ideas/publication.ts";
import { type Idea, IdeasContext, IdeasInput, type IdeasResult, type IdeasState } from "../src/team/ideas/state.ts";
import { oneLine } from "../src/text/lines.ts";
import { shareIn, stemsOf } from "../src/text/words.ts";
import { brokenRule } from "../src/verify/rules.ts";

const MOST_PASSAGES = 60;
const MOST_EVIDENCE = 3;
/** The share of a topic's words past which an earlier topic has said it. */
const REPEATS = 0.75;

const ideator = role({
  name: "ideator",
  instructions: `Propose up to "count" topics for short articles, on the theme if there is one. Each is one specific question that a reader would want answered, names its subject so that it stands alone, and differs from the others. Do not answer them.
If there are passages, propose only what they can answer, and give for each topic the ids of the sentences that best show that. Without passages, leave "ids" empty. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ topics: z.array(z.object({ topic: z.string(), ids: z.array(z.string()) })) }),
});

const smallIdeator = role({
  name: "ideator",
  fixed: true,
  instructions: "Write one short question for an article on the user's text. Name its subject in the question.",
  output: z.object({ question: z.string() }),
});

interface Proposal {
  topic: string;
  notes: Note[];
}

interface IdeasRequest extends IdeasInput {
  passages: Passage[];
  warnings: Warning[];
  run: Run;
  runtime: Runtime;
}

const evidenceIn = (passage: Passage): Note[] =>
  notesWithLeads(passage).filter(({ standsAlone, kind }) => standsAlone && kind !== "code");

/** Proposals, made only as they are needed: the model's first, and then the plain way, the sources' own titles and headings. */
async function* proposals(
  ask: Ask,
  { theme, count, passages, warnings, run, runtime }: IdeasRequest,
): AsyncIterable<Proposal> {
  if (worksByModel(run, "ideator") || (run.model !== "none" && passages.length === 0)) {
    const reading = fitting(passages, run.evidenceTokens, shownPassage);
    const notes = new Map(reading.flatMap(notesWithLeads).map((note) => [note.id, note]));
    // A few spare, since code drops those that the sources can't support.
    const input = {
      theme,
      count: count + (notes.size > 0 ? 2 : 0),
      ...(notes.size > 0 && { passages: reading.map(shownPassage) }),
    };
    const answer = await ask(ideator, input, { run, runtime, maxTokens: 100 + 80 * input.count });
    warnings.push(...answer.warnings);
    for (const { topic, ids } of answer.reply?.topics ?? [])
      yield { topic, notes: [...new Set(ids)].flatMap((id) => notes.get(id) ?? []) };
    if (answer.reply) return;
  } else if (run.model !== "none") {
    for (const passage of passages.filter(({ english }) => english).slice(0, 2 * count)) {
      const answer = await ask(smallIdeator, `${contextOf(passage)}\n\n${textOf(passage)}`, {
        run,
        runtime,
        maxTokens: 60,
      });
      warnings.push(...answer.warnings);
      if (answer.reply?.question.trim().endsWith("?"))
        yield { topic: answer.reply.question, notes: evidenceIn(passage) };
    }
  }
  for (const passage of passages)
    yield { topic: [passage.title, ...passage.headings.slice(-1)].join(": "), notes: evidenceIn(passage) };
}

/** Proposes topics. With sources, code keeps only those with evidence that the team's own search finds covered. */
export const ideatorNode =
  (services: Pick<Services, "ask" | "models" | "settings" | "sources" | "store">) =>
  async (state: IdeasState, runtime: Runtime): Promise<IdeasResult> => {
    const { ask, models, sources, store } = services;
    const input = parseOptions(IdeasInput, state);
    const context = parseOptions(IdeasContext, runtime.context ?? {});
    const { theme, count } = input;
    const snapshot =
      input.sources.length > 0 ? await sources.snapshot(input.sources, { signal: runtime.signal }) : undefined;
    const { lineup, warnings } = await chooseLineup(
      services,
      { ...context, judge: "rules" },
      snapshot !== undefined,
      runtime,
    );
    if (!snapshot && lineup.model === "none")
      throw new InputError("With no model, ideas need sources. Add one with --source.");
    warnings.push(...(snapshot?.warnings.map(({ code, message }) => warn(runtime, code, message)) ?? []));
    const run = await openRun(store, { job: "ideas", title: theme || "ideas" }, lineup, context);
    working(runtime, "ideator", theme || "topics");

    const reranker = await rerankerOf(models, run, runtime);
    const look = async (question: string, limit = 0) =>
      snapshot && searchSources(sources, snapshot.id, { question, reranker, limit });
    const found = await look(theme, MOST_PASSAGES / 2);
    const passages = (found?.covered ? found.hits : [])
      .filter(
        ({ passage, score }, at) => (at === 0 || (score ?? 0) > 2 * COVERED) && !notesWithLeads(passage).some(caveatOf),
      )
      .map(({ passage }) => passage)
      .slice(0, MOST_PASSAGES);

    const ideas: Idea[] = [];
    for await (const { topic: worded, notes } of snapshot && passages.length === 0
      ? []
      : proposals(ask, { ...input, passages, warnings, run, runtime })) {
      const topic = oneLine(worded);
      if (!topic || topic.length > 300 || ideas.some((idea) => shareIn(stemsOf(topic), stemsOf(idea.topic)) >= REPEATS))
        continue;
      if (snapshot && (notes.length === 0 || brokenRule(topic, notes) || !(await look(topic))?.covered)) continue;
      if (ideas.push({ topic, evidence: notes.slice(0, MOST_EVIDENCE).map(evidenceOf) }) === count) break;
    }
    const publication = publicationOfIdeas(ideas, snapshot !== undefined, {
      run_id: run.id,
      warnings,
      usage: await store.usage(run.id),
    });
    await store.finish(run.id, publication);
    return publication.result;
  };
