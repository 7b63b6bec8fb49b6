import { Overwrite } from "@langchain/langgraph";
import { z } from "zod";
import type { FullChange } from "../src/change.ts";
import { GraphInput } from "../src/change.ts";
import { storedOutline } from "../src/document/outline.ts";
import { InputError } from "../src/errors.ts";
import { type Runtime, warn, working } from "../src/events.ts";
import { chooseLineup, parallelCallsOf } from "../src/models/lineup.ts";
import { role } from "../src/models/role.ts";
import { chooseWay, ifCapable, takesInstructions } from "../src/models/ways.ts";
import { MAX_WORDS, parseOptions, RoleName, Route, TeamContext, TeamInput } from "../src/options.ts";
import type { Warning } from "../src/result.ts";
import { openRun, type Run } from "../src/runs/run.ts";
import type { Services } from "../src/services.ts";
import { checkChange, childState, inputOfChild, startsAfresh } from "../src/team/child.ts";
import type { KeylessFinishing } from "../src/team/finishing.ts";
import type { Parent } from "../src/team/parent.ts";
import { chooseEditCheckers, contextOfChild, loadParent } from "../src/team/parent.ts";
import type { TeamState, TeamUpdate } from "../src/team/state.ts";
import { hasLabels } from "../src/text/labels.ts";
import { isForeign, nameOf } from "../src/text/tags.ts";

const router = role({
  name: "router",
  instructions: `Decide how much of the team a writing task needs. Do not do the task.
- direct: a short or simple text, which the writer can do at once.
- planned: a text in several parts, such as an explanation or a guide. The planner lays out its steps first.
- reviewed: a text where mistakes are costly, or that has many requirements. A reviewer reads it too.`,
  output: z.object({
    words_asked: z.number().nullable().catch(null).describe("The length in words that the task sets, or null."),
    route: Route.exclude(["researched"]),
  }),
});

type Needs = Pick<Services, "ask" | "database" | "models" | "settings" | "sources" | "store">;

/** What was asked for that this run's models can't do. */
function limitsOf({ language }: TeamInput, run: Run, researched: boolean, runtime: Runtime): Warning[] {
  const limits: [boolean, string, string][] = [
    [
      researched && isForeign(language) && chooseWay(run, "writer", { capable: false, keyless: true }),
      "language_unsupported",
      `The text is quotations, in the sources' own language: writing ${language && nameOf(language)} takes a larger model. Name one with --model.`,
    ],
    [
      researched && language !== "" && !hasLabels(language),
      "labels_in_english",
      `Copydesk has no labels in ${language && nameOf(language)}, so "Sources" and the like are in English.`,
    ],
    ...RoleName.options.map((name): [boolean, string, string] => [
      name in (run.instructions ?? {}) && !takesInstructions(run, name),
      "instructions_unused",
      `The ${name}'s instructions were not used: in small steps, or with no model, code does its job.`,
    ]),
  ];
  return limits.filter(([holds]) => holds).map(([, code, message]) => warn(runtime, code, message));
}

/** The run that this one revises, and what to change in it. On a Studio thread that is the last, and the task says what. */
async function changeAsked(
  services: Needs,
  { run_id: last }: TeamState,
  { revise, task }: GraphInput,
): Promise<{ parent: Parent; change: FullChange } | undefined> {
  if (revise === false) return undefined;
  if (revise === true && !last) throw new InputError('This thread has no result to revise. Turn "revise" off.');
  const change = revise === true ? { run: last, instruction: task, edits: [] } : revise;
  return { parent: await loadParent(services, change.run), change };
}

/** Opens a run: snapshots its sources, settles who works, clears what an earlier run left on the thread, and picks the route. A child run gets its parent's text. */
export const routerNode =
  (services: Needs, keylessLength: (task: string) => number | undefined, keyless: KeylessFinishing) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const asked = parseOptions(GraphInput, state);
    const named = parseOptions(TeamContext, runtime.context ?? {});
    const child = await changeAsked(services, state, asked);
    const input = child ? inputOfChild(child.parent, asked, child.change) : TeamInput.parse(asked);
    const context = child ? contextOfChild(child.parent.state, named, services) : named;
    if (child) checkChange(child.parent, input, child.change, keyless);
    const outline = await storedOutline(input.outline, services.settings());
    const given = input.sources.length > 0 || input.web;
    if (input.route === "researched" && !given)
      throw new InputError("The researched route needs sources. Add one with --source, or use --web.");
    const researched = given && (input.route === "auto" || input.route === "researched");

    const snapshot = researched
      ? await services.sources.snapshot(input.sources, { mayBeEmpty: input.web, signal: runtime.signal })
      : undefined;
    const notices = snapshot?.warnings.map(({ code, message }) => warn(runtime, code, message)) ?? [];
    if (given && !researched)
      notices.push(warn(runtime, "sources_unused", `The ${input.route} route doesn't read sources.`));
    const keepsText = child && !startsAfresh(child.parent, input);
    const onlyChecks = keepsText && !child.change.instruction && asked.sources.length === 0;
    const { lineup, warnings } = onlyChecks
      ? await chooseEditCheckers(services, { ...context, ...(!researched && { judge: "rules" }) }, named.model, runtime)
      : await chooseLineup(services, context, researched, runtime);
    working(
      runtime,
      "router",
      `${lineup.model}${snapshot ? `, sources: ${snapshot.documents.length}` : ", no sources"}`,
    );
    const maxParallelCalls = parallelCallsOf(lineup, context.maxParallelCalls);
    const run: Run = {
      ...(await openRun(services.store, { job: "write", title: asked.task }, lineup, { ...context, maxParallelCalls })),
      ...(services.settings().roots && { served: true }),
    };
    if (!onlyChecks) notices.push(...limitsOf(input, run, researched, runtime));
    const sources = snapshot ? [{ snapshot: snapshot.id }] : [];
    // Its checkpoints are kept elsewhere, and deleting another run must not take these sources from it.
    if ((await services.store.run(run.id))?.request === null) await services.store.saveState(run.id, { sources });

    const choice =
      !researched && input.route === "auto"
        ? await ifCapable(run, "router", () =>
            services.ask(router, { task: input.task }, { run, runtime, maxTokens: 50 }),
          )
        : undefined;
    // With sources, a capable planner reads the length from the task.
    const length = chooseWay(run, "planner", {
      capable: choice?.reply?.words_asked,
      keyless: keylessLength(input.task),
    });
    const route = researched ? "researched" : input.route !== "auto" ? input.route : (choice?.reply?.route ?? "direct");
    return {
      ...input,
      route,
      outline,
      words: input.words ?? (length && !keepsText ? Math.min(Math.max(Math.round(length), 1), MAX_WORDS) : null),
      parent: child?.change.run,
      revising: null,
      sources,
      run,
      run_id: run.id,
      notices: new Overwrite([...notices, ...warnings, ...(choice?.warnings ?? [])]),
      research_notes: new Overwrite([]),
      readings: new Overwrite([]),
      disputes: new Overwrite([]),
      drafts: new Overwrite([]),
      feedback: new Overwrite([]),
      cuts: new Overwrite([]),
      unanswered: new Overwrite([]),
      plan: null,
      searched: [],
      wishes: child ? [...(child.parent.state.wishes ?? []), child.change.instruction].filter(Boolean) : [],
      decision: null,
      verdicts: {},
      trust: "good",
      revisions: 0,
      status: null,
      final_output: "",
      ...(keepsText && (await childState(services, child.parent, { run, sources, route }, child.change, keyless))),
    };
  };
