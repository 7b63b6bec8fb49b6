import type { ResearchNode } from "../../graphs/state.ts";
import { addTableOfDocuments } from "../../src/questions/as-source.ts";
import type { QuestionServices } from "../../src/questions/opening.ts";

/** For a task that needs every document: puts the plan's questions to each, so that the reader can query the answers. */
export const tabulatorNode =
  (services: QuestionServices): ResearchNode =>
  (state, runtime) =>
    addTableOfDocuments(services, { ...state, columns: state.plan?.columns ?? [] }, runtime);
