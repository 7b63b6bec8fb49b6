import { Overwrite } from "@langchain/langgraph";
import { z } from "zod";
import { InputError } from "../src/errors.ts";
import { type Runtime, warn, working } from "../src/events.ts";
import { chooseLineup, parallelCallsOf } from "../src/models/lineup.ts";
import { role } from "../src/models/role.ts";
import { chooseWay, ifCapable, takesInstructions } from "../src/models/ways.ts";
import { MAX_WORDS, parseOptions, RoleName, Route, TeamContext, TeamInput } from "../src/options.ts";
import type { Warning } from "../src/result.ts";
import { openRun, type Run } from "../src/runs/run.ts";
import type { Services } from "../src/services.ts";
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

/** Opens a run: snapshots its sources, settles who works, clears what an earlier run left on the thread, and picks the route. */
export const routerNode =
  (
    services: Pick<Services, "ask" | "models" | "settings" | "sources" | "store">,
    keylessLength: (task: string) => number | undefined,
  ) =>
  async (state: TeamState, runtime: Runtime): Promise<TeamUpdate> => {
    const input = parseOptions(TeamInput, state);
    const context = parseOptions(TeamContext, runtime.context ?? {});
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
    const { lineup, warnings } = await chooseLineup(services, context, researched, runtime);
    working(
      runtime,
      "router",
      `${lineup.model}${snapshot ? `, sources: ${snapshot.documents.length}` : ", no sources"}`,
    );
    const maxParallelCalls = parallelCallsOf(lineup, context.maxParallelCalls);
    const run = await openRun(services.store, { job: "write", title: input.task }, lineup, {
      ...context,
      maxParallelCalls,
    });
    notices.push(...limitsOf(input, run, researched, runtime));
    const sources = snapshot ? [{ snapshot: snapshot.id }] : [];

    const choice =
      !researched && input.route === "auto"
        ? await ifCapable(run, "router", () =>
            services.ask(router, { task: input.task }, { run, runtime, maxTokens: 50 }),
          )
        : undefined;
    // With sources, a capable planner reads the length from the task.
    const named = chooseWay(run, "planner", {
      capable: choice?.reply?.words_asked,
      keyless: keylessLength(input.task),
    });
    return {
      ...input,
      route: researched ? "researched" : input.route !== "auto" ? input.route : (choice?.reply?.route ?? "direct"),
      words: input.words ?? (named ? Math.min(Math.max(Math.round(named), 1), MAX_WORDS) : null),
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
      wishes: [],
      decision: null,
      verdicts: {},
      trust: "good",
      revisions: 0,
      status: null,
      final_output: "",
    };
  };
