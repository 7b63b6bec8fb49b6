import { z } from "zod";
import { InputError } from "../src/errors.ts";
import { type Runtime, warn, working } from "../src/events.ts";
import { chooseLineup } from "../src/models/lineup.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { parseOptions } from "../src/options.ts";
import { evidenceOf, notesIn } from "../src/research/notes.ts";
import { passagesWithin } from "../src/research/shown.ts";
import { openRun } from "../src/runs/run.ts";
import type { Services } from "../src/services.ts";
import type { KeywordIndex } from "../src/sources/keyword-index.ts";
import type { Passage } from "../src/sources/passages.ts";
import { publicationOfIdeas } from "../src/team/ideas/publication.ts";
import type { IdeasRequest, Proposal, Propose } from "../src/team/ideas/state.ts";
import { type Idea, IdeasContext, IdeasInput, type IdeasResult, type IdeasState } from "../src/team/ideas/state.ts";
import { oneLine } from "../src/text/lines.ts";
import { prefixFor } from "../src/verify/prefix.ts";
import { brokenRule } from "../src/verify/rules.ts";

const MOST_EVIDENCE = 3;
const ideator = role({
  name: "ideator",
  instructions: `Propose up to "count" topics for short articles, on the theme if there is one. Each is one specific question that a reader would want answered, names its subject so that it stands alone, and differs from the others. Do not answer them.
If there are sources, propose only what they can answer, which may be nothing, and give for each topic the ids of the sentences that best show that. Without sources, leave "ids" empty. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ topics: z.array(z.object({ topic: z.string(), ids: z.array(z.string()) })) }),
});

const MOST_PASSAGES = 100;

export const proposeByModel = ({ ask, sources }: Pick<Services, "ask" | "sources">): Propose =>
  async function* (request: IdeasRequest): AsyncIterable<Proposal> {
    const { theme, count, snapshot, run, runtime } = request;
    const choose = async (index: KeywordIndex): Promise<Passage[]> =>
      passagesWithin([...index.find(theme, MOST_PASSAGES), ...index.openings(MOST_PASSAGES)], run.evidenceTokens);
    const passages = snapshot ? await sources.withIndex(snapshot, choose, runtime) : [];
    const notes = new Map(passages.flatMap(notesIn).map((note) => [note.id, note]));
    const prefix = snapshot ? prefixFor(undefined, [...notes.values()]) : undefined;
    // A few spare, since code drops those that point at nothing.
    const input = { theme, count: snapshot ? count + 2 : count };
    const maxTokens = 100 + 80 * input.count;
    const { reply, warnings } = await ask(ideator, input, { run, runtime, prefix, required: true, maxTokens });
    request.warnings.push(...warnings);
    for (const { topic, ids } of reply?.topics ?? [])
      yield { topic, notes: [...new Set(ids)].flatMap((id) => notes.get(id) ?? []) };
  };

/** Proposes topics. With sources, code keeps only those that point at real evidence and keep the rules on figures. */
export const ideatorNode =
  (services: Pick<Services, "models" | "settings" | "sources" | "store">, propose: Propose) =>
  async (state: IdeasState, runtime: Runtime): Promise<IdeasResult> => {
    const { sources, store } = services;
    const input = parseOptions(IdeasInput, state);
    const context = parseOptions(IdeasContext, runtime.context ?? {});
    const { theme, count } = input;
    const snapshot =
      input.sources.length > 0
        ? await sources.snapshot(input.sources, { signal: runtime.signal, onEvent: runtime.writer })
        : undefined;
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

    const ideas: Idea[] = [];
    for await (const { topic: worded, notes } of propose({
      theme,
      count,
      snapshot: snapshot?.id,
      warnings,
      run,
      runtime,
    })) {
      const topic = oneLine(worded);
      if (!topic || topic.length > 300 || ideas.some((idea) => idea.topic.toLowerCase() === topic.toLowerCase()))
        continue;
      if (snapshot && (notes.length === 0 || brokenRule(topic, notes))) continue;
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
