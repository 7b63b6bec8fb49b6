import { Overwrite } from "@langchain/langgraph";
import { z } from "zod";
import type { TeamNode, TeamUpdate } from "../graphs/state.ts";
import type { Runtime } from "../src/events.ts";
import { role } from "../src/models/role.ts";
import { MAX_WORDS, Route } from "../src/options.ts";
import type { Warning } from "../src/result.ts";
import type { Services } from "../src/services.ts";
import type { ChooseFinishing } from "../src/team/finishing.ts";
import { inheritedState } from "../src/team/inheritance.ts";
import { type OpeningServices, openRequest } from "../src/team/opening.ts";
import type { Mend } from "../src/team/refresh/mending.ts";
import type { ChooseRoute, Opened } from "../src/team/routing.ts";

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

const wordsWithinLimits = (words: number): number => Math.min(Math.max(Math.round(words), 1), MAX_WORDS);

/** Opens the run, picks its route, and gives the state that it starts from. A run that revises another starts from that one's text. */
export const routerNode =
  (services: OpeningServices & Pick<Services, "localJudge">, routing: Routing): TeamNode =>
  async (state, runtime) => {
    const { opened, child, followUp, inputWarnings, modelWarnings } = await openRequest(
      services,
      state,
      runtime,
      routing.finishingFor,
    );
    const beyondTheModels = child?.isOnlyEdited ? [] : routing.limits(opened, runtime);
    const choice = await routing.route(opened, runtime);
    const wordsInTask = choice.words && !child?.text ? wordsWithinLimits(choice.words) : null;
    const inherited = await inheritedState(services, child, { opened, runtime }, routing);
    return {
      ...emptyState(),
      ...opened,
      route: choice.route,
      words: opened.words ?? wordsInTask,
      run_id: opened.run.id,
      parent: child?.change.run ?? followUp?.parent,
      earlier: child?.parent.earlier ?? [],
      wishes: child?.wishes ?? [],
      ...followUp?.state,
      ...inherited,
      warnings: new Overwrite([
        ...inputWarnings,
        ...beyondTheModels,
        ...modelWarnings,
        ...choice.warnings,
        ...inherited.warnings,
      ]),
    };
  };
