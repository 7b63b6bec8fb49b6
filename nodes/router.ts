import { Overwrite } from "@langchain/langgraph";
import { z } from "zod";
import type { TeamNode, TeamState, TeamUpdate } from "../graphs/state.ts";
import { GraphInput } from "../src/change.ts";
import { storedOutline } from "../src/document/outline.ts";
import { InputError } from "../src/errors.ts";
import { type Runtime, warn, working } from "../src/events.ts";
import { chooseLineup, isKeyless, parallelCallsOf } from "../src/models/lineup.ts";
import { role } from "../src/models/role.ts";
import { MAX_WORDS, parseOptions, Route, TeamContext, TeamInput } from "../src/options.ts";
import { addTableOfDocuments } from "../src/questions/as-source.ts";
import { withPicturesRead } from "../src/research/pictures.ts";
import type { Warning } from "../src/result.ts";
import { openRun, type Run } from "../src/runs/run.ts";
import type { Services } from "../src/services.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import { type Child, childState, openChild, refreshedState } from "../src/team/child.ts";
import type { ChooseFinishing } from "../src/team/finishing.ts";
import { openFollowUp } from "../src/team/follow-up.ts";
import { chooseEditCheckers } from "../src/team/parent.ts";
import type { Mend } from "../src/team/refresh/mending.ts";
import type { ChooseRoute, Opened } from "../src/team/routing.ts";
import { openTemplateAndExample, templateAndExamplePaths } from "../src/team/template/files.ts";
import { hasLabels } from "../src/text/labels.ts";
import { nameOf } from "../src/text/tags.ts";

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

/** Sources settle the route. Only a task without any needs a call. */
export const routeByModel =
  ({ ask }: Pick<Services, "ask">): ChooseRoute =>
  async ({ task, route, run }, runtime) => {
    if (route !== "auto") return { route, warnings: [] };
    const { reply, warnings } = await ask(router, { task }, { run, runtime, required: true, maxTokens: 50 });
    return { route: reply?.route ?? "direct", words: reply?.words_asked, warnings };
  };

type Needs = Pick<Services, "ask" | "database" | "localJudge" | "models" | "settings" | "sources" | "store">;

export interface Routing {
  route: ChooseRoute;
  /** A warning for each thing that was asked for and that this run's models can't do. */
  limits(opened: Opened, runtime: Runtime): Warning[];
  finishingFor: ChooseFinishing;
  mend: Mend;
}

/** A second run on a thread would inherit all this from the first. */
const emptyState = (): TeamUpdate => ({
  research_notes: new Overwrite([]),
  drafts: new Overwrite([]),
  feedback: new Overwrite([]),
  final_output: "",
  status: null,
  summary: "",
  removed: [],
  changes: undefined,
  gaps: [],
  conflicts: [],
  revisions: 0,
  plan: null,
  searched: [],
  readings: [],
  verdicts: {},
  trust: "good",
  revising: null,
  decision: null,
});

/** Snapshots the sources. Having any settles the route, unless the user has named another. */
async function openSources(
  { sources }: Needs,
  input: TeamInput,
  runtime: Runtime,
): Promise<Pick<TeamState, "sources" | "route" | "warnings">> {
  const hasSources = input.sources.length > 0 || input.web;
  if (input.route === "researched" && !hasSources)
    throw new InputError("The researched route needs sources. Add one with --source, or use --web.");
  if (!hasSources) return { sources: [], route: input.route, warnings: [] };
  if (input.route !== "auto" && input.route !== "researched") {
    const unused = warn(runtime, "sources_unused", `The ${input.route} route doesn't read sources.`);
    return { sources: [], route: input.route, warnings: [unused] };
  }
  const snapshot = await sources.snapshot(input.sources, {
    mayBeEmpty: input.web,
    mayBeScans: true,
    except: templateAndExamplePaths(input),
    signal: runtime.signal,
    onEvent: runtime.writer,
  });
  const warnings: Warning[] = [];
  if (input.language && !hasLabels(input.language)) {
    const message = `Copydesk has no labels in ${nameOf(input.language)}, so "Sources" and the like are in English.`;
    warnings.push(warn(runtime, "labels_in_english", message));
  }
  return { sources: [{ snapshot: snapshot.id }], route: "researched", warnings };
}

/** Settles who works. A person's edits need only a judge. */
function chooseModels(
  services: Needs,
  context: TeamContext,
  researched: boolean,
  child: Child | undefined,
  runtime: Runtime,
) {
  if (!child?.isOnlyEdited) return chooseLineup(services, context, researched, runtime);
  return chooseEditCheckers(services, researched ? context : { ...context, judge: "rules" }, child.namedModel, runtime);
}

/** A child that has its parent's text starts from that. Where its text rests on a table of the documents, that is made again first. */
async function inheritedState(
  services: Needs,
  child: Child,
  { opened, runtime }: { opened: Opened; runtime: Runtime },
  routing: Routing,
): Promise<Omit<TeamUpdate, "warnings"> & { warnings?: Warning[] }> {
  if (!child.text) return {};
  if (!child.isRefresh)
    return { ...(await childState(services, child, child.text, opened, routing.finishingFor)), warnings: [] };
  const columns = child.parent.plan?.columns;
  const table = columns && (await addTableOfDocuments(services, { ...opened, columns }, runtime));
  const today = { ...opened, sources: table?.sources ?? opened.sources };
  const refreshed = await refreshedState(services, child, child.text, { opened: today, runtime }, routing);
  return { ...refreshed, ...table, warnings: [...refreshed.warnings, ...(table?.warnings ?? [])] };
}

/** Opens a run: its sources, its models and its route. A run that revises another starts from that one's text. */
export const routerNode =
  (services: Needs, routing: Routing): TeamNode =>
  async (state, runtime) => {
    const { route: chooseRoute, limits, finishingFor } = routing;
    const { store, settings } = services;
    const asked = parseOptions(GraphInput, state);
    const named = parseOptions(TeamContext, runtime.context ?? {});
    const request = { asked, named, lastRun: state.run_id };
    const followUp = await openFollowUp(services, request, finishingFor);
    const child = await openChild(services, request, finishingFor);
    const input = (child ?? followUp)?.input ?? TeamInput.parse(asked);
    const context = (child ?? followUp)?.context ?? named;
    const outline = await storedOutline(input.outline, settings());
    const { warnings: ofTemplate, ...files } = await openTemplateAndExample(
      services,
      { ...input, outline, pattern: child?.parent.pattern },
      runtime,
    );
    if (files.pattern?.parts.length && !files.outline && !child && isKeyless(context, settings()))
      throw new InputError("This template has only fields, and filling those in needs a capable model.");
    const given = await openSources(services, input, runtime);

    const { lineup, warnings } = await chooseModels(services, context, given.route === "researched", child, runtime);
    working(runtime, "router", `${lineup.model}${given.sources.length > 0 ? "" : ", no sources"}`);
    const maxParallelCalls = parallelCallsOf(lineup, context.maxParallelCalls);
    const run: Run = await openRun(store, { job: "write", title: asked.task }, lineup, {
      ...context,
      maxParallelCalls,
    });
    if (settings().roots) run.served = true;
    if (given.route === "researched") {
      const reading = {
        run,
        runtime,
        mayBeEmpty: input.web,
        isRevision: Boolean(followUp || (child?.text && !child.isRefresh)),
      };
      const read = await withPicturesRead(services, snapshotOf(given), reading);
      given.sources = read.sources;
      given.warnings.unshift(...read.warnings);
    }
    // Its checkpoints are kept elsewhere, and deleting another run must not take these sources from it.
    if ((await store.run(run.id))?.request === null)
      await store.saveState(run.id, { sources: given.sources, template: files.template, like: files.like });

    const opened = { ...input, ...given, ...files, run };
    const beyondTheModels = child?.isOnlyEdited ? [] : limits(opened, runtime);
    const choice = await chooseRoute(opened, runtime);
    const wordsInTask =
      choice.words && !child?.text ? Math.min(Math.max(Math.round(choice.words), 1), MAX_WORDS) : null;
    const { warnings: ofTheTable = [], ...inherited } = child
      ? await inheritedState(services, child, { opened, runtime }, routing)
      : {};
    return {
      ...emptyState(),
      ...opened,
      route: choice.route,
      words: input.words ?? wordsInTask,
      run_id: run.id,
      parent: child?.change.run ?? followUp?.parent,
      earlier: child?.parent.earlier ?? [],
      wishes: child?.wishes ?? [],
      ...followUp?.state,
      ...inherited,
      warnings: new Overwrite([
        ...ofTemplate,
        ...given.warnings,
        ...beyondTheModels,
        ...warnings,
        ...choice.warnings,
        ...ofTheTable,
      ]),
    };
  };
