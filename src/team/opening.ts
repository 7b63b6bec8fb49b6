import type { TeamState } from "../../graphs/state.ts";
import { GraphInput } from "../change.ts";
import { storedOutline } from "../document/outline.ts";
import { InputError } from "../errors.ts";
import { type Runtime, warn, working } from "../events.ts";
import { chooseLineup, isKeyless, parallelCallsOf } from "../models/lineup.ts";
import { parseOptions, TeamContext, TeamInput } from "../options.ts";
import { withPicturesRead } from "../research/pictures.ts";
import type { Warning } from "../result.ts";
import { openRun, type Run } from "../runs/run.ts";
import type { Services } from "../services.ts";
import { snapshotOf } from "../sources/snapshot.ts";
import { hasLabels } from "../text/labels.ts";
import { nameOf } from "../text/tags.ts";
import { type Child, openChild } from "./child.ts";
import type { ChooseFinishing } from "./finishing.ts";
import { type FollowUp, openFollowUp } from "./follow-up.ts";
import { chooseEditCheckers } from "./parent.ts";
import type { Opened } from "./routing.ts";
import { openTemplateAndExample, templateAndExamplePaths } from "./template/files.ts";

export type OpeningServices = Pick<Services, "ask" | "database" | "models" | "settings" | "sources" | "store">;

interface Opening {
  opened: Opened;
  /** Set where the request revises or refreshes an earlier run. */
  child: Child | undefined;
  /** Set where it asks a further question after one. */
  followUp: FollowUp | undefined;
  /** About the template and the sources. */
  inputWarnings: Warning[];
  modelWarnings: Warning[];
}

/** Snapshots the sources. Having any settles the route, unless the user has named another. */
async function openSources(
  { sources }: OpeningServices,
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
  services: OpeningServices,
  context: TeamContext,
  researched: boolean,
  child: Child | undefined,
  runtime: Runtime,
) {
  if (!child?.isOnlyEdited) return chooseLineup(services, context, researched, runtime);
  return chooseEditCheckers(services, researched ? context : { ...context, judge: "rules" }, child.namedModel, runtime);
}

/** Settles what a run works with: the run that it follows, its template, its sources and its models. It then stores the run. */
export async function openRequest(
  services: OpeningServices,
  state: TeamState,
  runtime: Runtime,
  finishingFor: ChooseFinishing,
): Promise<Opening> {
  const { store, settings } = services;
  const asked = parseOptions(GraphInput, state);
  const named = parseOptions(TeamContext, runtime.context ?? {});
  const request = { asked, named, lastRun: state.run_id };
  const followUp = await openFollowUp(services, request, finishingFor);
  const child = await openChild(services, request, finishingFor);
  const input = (child ?? followUp)?.input ?? TeamInput.parse(asked);
  const context = (child ?? followUp)?.context ?? named;

  const outline = await storedOutline(input.outline, settings());
  const { warnings: templateWarnings, ...files } = await openTemplateAndExample(
    services,
    { ...input, outline, pattern: child?.parent.pattern },
    runtime,
  );
  if (files.pattern?.parts.length && !files.outline && !child && isKeyless(context, settings()))
    throw new InputError("This template has only fields, and filling those in needs a capable model.");
  const given = await openSources(services, input, runtime);
  const isResearched = given.route === "researched";

  const { lineup, warnings: modelWarnings } = await chooseModels(services, context, isResearched, child, runtime);
  working(runtime, "router", `${lineup.model}${given.sources.length > 0 ? "" : ", no sources"}`);
  const maxParallelCalls = parallelCallsOf(lineup, context.maxParallelCalls);
  const run: Run = await openRun(store, { job: "write", title: asked.task }, lineup, { ...context, maxParallelCalls });
  if (settings().roots) run.served = true;

  if (isResearched) {
    const isRevision = Boolean(followUp || (child?.text && !child.isRefresh));
    const read = await withPicturesRead(services, snapshotOf(given), {
      run,
      runtime,
      mayBeEmpty: input.web,
      isRevision,
    });
    given.sources = read.sources;
    given.warnings.unshift(...read.warnings);
  }
  // Studio and a user's own graph keep their checkpoints elsewhere, and deleting another run must not take these files.
  if ((await store.run(run.id))?.request === null)
    await store.saveState(run.id, { sources: given.sources, template: files.template, like: files.like });

  return {
    opened: { ...input, ...given, ...files, run },
    child,
    followUp,
    inputWarnings: [...templateWarnings, ...given.warnings],
    modelWarnings,
  };
}
