import { approvalNode } from "../nodes/approval.ts";
import { editorNode } from "../nodes/editor.ts";
import { keylessEditorNode } from "../nodes/keyless/editor.ts";
import { keylessFinishing } from "../nodes/keyless/finishing.ts";
import { keylessPlannerNode } from "../nodes/keyless/planner.ts";
import { FEEDBACK_LIMITED, keylessReplannerNode } from "../nodes/keyless/replanner.ts";
import { keylessResearcherNode } from "../nodes/keyless/researcher.ts";
import { lengthAsked } from "../nodes/keyless/router.ts";
import { keylessQueries } from "../nodes/keyless/scout.ts";
import { keylessWriterNode } from "../nodes/keyless/writer.ts";
import { plannerNode } from "../nodes/planner.ts";
import { publisherNode } from "../nodes/publisher.ts";
import { replannerNode } from "../nodes/replanner.ts";
import { researcherNode } from "../nodes/researcher.ts";
import { reviewerNode } from "../nodes/reviewer.ts";
import { reviserOf } from "../nodes/reviser.ts";
import { routerNode } from "../nodes/router.ts";
import { scoutNode } from "../nodes/scout.ts";
import { writerNode } from "../nodes/writer.ts";
import { withinTheAccount } from "../src/models/shrinking.ts";
import { chooseWay } from "../src/models/ways.ts";
import type { RoleName } from "../src/options.ts";
import type { Run } from "../src/runs/run.ts";
import type { Services } from "../src/services.ts";
import type { Assignment, TeamNode } from "../src/team/state.ts";

/** A node that reads less at a time, for the rest of the run, if the account refuses a request as too large. */
const shrinking =
  <State extends { run: Run }>(node: TeamNode<State>): TeamNode<State> =>
  (state, runtime) =>
    withinTheAccount(state.run, runtime, (run) => node({ ...state, run }, runtime));

/** A node that works in whichever way the run's line-up gives its role. */
const eitherWay =
  <State extends { run: Run }>(role: RoleName, capable: TeamNode<State>, keyless: TeamNode<State>): TeamNode<State> =>
  (state, runtime) =>
    chooseWay(state.run, role, { capable: shrinking(capable), keyless })(state, runtime);

type Member =
  "router" | "scout" | "planner" | "replanner" | "writer" | "editor" | "reviewer" | "approval" | "publisher";

/** The team's nodes, each joined to its keyless counterpart. */
export function teamNodes(services: Services): Record<Member, TeamNode> & { researcher: TeamNode<Assignment> } {
  const keylessResearcher = keylessResearcherNode(services);
  return {
    router: routerNode(services, lengthAsked, keylessFinishing),
    scout: scoutNode(services, keylessQueries),
    planner: eitherWay("planner", plannerNode(services), keylessPlannerNode(services)),
    replanner: eitherWay("writer", replannerNode(services), keylessReplannerNode),
    researcher: eitherWay("researcher", researcherNode(services, keylessResearcher), keylessResearcher),
    writer: eitherWay(
      "writer",
      writerNode(services, keylessFinishing, reviserOf(services)),
      keylessWriterNode(services),
    ),
    editor: eitherWay("editor", editorNode(services, keylessEditorNode), keylessEditorNode),
    reviewer: shrinking(reviewerNode(services, keylessFinishing)),
    approval: approvalNode(services, keylessFinishing, FEEDBACK_LIMITED),
    publisher: publisherNode(services, keylessFinishing),
  };
}
