import { approvalNode } from "../nodes/approval.ts";
import { editorNode } from "../nodes/editor.ts";
import { keylessEditorNode } from "../nodes/keyless/editor.ts";
import { finishByQuoting } from "../nodes/keyless/finishing.ts";
import { keylessPlannerNode } from "../nodes/keyless/planner.ts";
import { keylessAssignments, keylessReaderNode } from "../nodes/keyless/reader.ts";
import { mendByQuoting } from "../nodes/keyless/refresher.ts";
import { FEEDBACK_LIMITED, keylessReplannerNode } from "../nodes/keyless/replanner.ts";
import { keylessLimits, routeByRule } from "../nodes/keyless/router.ts";
import { keylessQueries } from "../nodes/keyless/scout.ts";
import { keylessRevisions, keylessWriterNode } from "../nodes/keyless/writer.ts";
import { publisherNode } from "../nodes/publisher.ts";
import { plannerNode } from "../nodes/research/planner.ts";
import { readerNode } from "../nodes/research/reader.ts";
import { replannerNode } from "../nodes/research/replanner.ts";
import { plannedQueries, scoutNode } from "../nodes/research/scout.ts";
import { tabulatorNode } from "../nodes/research/tabulator.ts";
import { reviewerNode } from "../nodes/reviewer.ts";
import { reviserNode } from "../nodes/reviser.ts";
import { routeByModel, routerNode } from "../nodes/router.ts";
import { writerNode } from "../nodes/writer.ts";
import type { Run } from "../src/runs/run.ts";
import type { Services } from "../src/services.ts";
import { assignments } from "../src/team/assignments.ts";
import { isAsWritten } from "../src/team/drafts.ts";
import { type ChooseFinishing, finishByCutting } from "../src/team/finishing.ts";
import { mendByWriter } from "../src/team/refresh/mending.ts";
import { askIfCapable, eitherWay, shrinking } from "./casting.ts";
import type { ResearchCast } from "./research.ts";
import type { TeamNode } from "./state.ts";

// Each role has a capable implementation and a keyless one. They are chosen here, and neither knows of the other.

/** A text is finished in the way that it was written, even by a child run with other models. */
export const finishingFor: ChooseFinishing = (state) => (isAsWritten(state) ? finishByCutting : finishByQuoting);

export interface TeamCast {
  router: TeamNode;
  research: ResearchCast;
  writer: TeamNode;
  editor: TeamNode;
  reviewer: TeamNode;
  approval: TeamNode;
  publisher: TeamNode;
}

export function castTeam(services: Services): TeamCast {
  const draft = writerNode(services);
  const revise = reviserNode(services);
  const writer: TeamNode = (state, runtime) => (state.drafts.length > 0 ? revise : draft)(state, runtime);
  const reviewing = {
    askReviewer: askIfCapable("reviewer", services.ask),
    finishingFor,
    maxRevisions: eitherWay("writer", ({ run }: { run: Run }) => run.maxRevisions, keylessRevisions),
  };
  return {
    router: routerNode(services, {
      route: eitherWay("router", routeByModel(services), routeByRule),
      limits: keylessLimits,
      mend: eitherWay("writer", mendByWriter, mendByQuoting),
      finishingFor,
    }),
    research: {
      planner: eitherWay("planner", shrinking(plannerNode(services)), keylessPlannerNode(services)),
      // A person's request is researched in the way that the writer, who must meet it, can use.
      replanner: eitherWay("writer", shrinking(replannerNode(services)), keylessReplannerNode),
      scout: scoutNode(services, eitherWay("planner", plannedQueries, keylessQueries)),
      tabulator: shrinking(tabulatorNode(services)),
      assign: eitherWay("researcher", assignments, keylessAssignments),
      reader: eitherWay("researcher", shrinking(readerNode(services)), keylessReaderNode(services)),
    },
    writer: eitherWay("writer", shrinking(writer), keylessWriterNode(services)),
    editor: eitherWay("editor", shrinking(editorNode(services)), keylessEditorNode),
    reviewer: shrinking(reviewerNode(services, reviewing)),
    approval: eitherWay(
      "writer",
      approvalNode(services, finishingFor, []),
      approvalNode(services, finishingFor, [FEEDBACK_LIMITED]),
    ),
    publisher: publisherNode(services, finishingFor),
  };
}
