import { Annotation } from "@langchain/langgraph";
import type { Runtime } from "../events.ts";
import type { Route } from "../options.ts";
import { latest, resultChannels } from "../runs/channels.ts";
import type { Run } from "../runs/run.ts";
import type { Column, Row } from "../table-result.ts";
import type { Correction, CorrectionInput } from "./corrections.ts";
import type { FillInput, TableInput } from "./options.ts";

/** A cell of a form that takes an answer. */
export interface FormCell {
  spot: string;
  place: string;
  column: Column;
  /** What a person has typed there already. */
  typed?: string;
}

/** A question of a form, in the form's own words. */
export interface FormQuestion {
  name: string;
  cells: FormCell[];
}

export const QuestionsAnnotation = Annotation.Root({
  task: Annotation<string>,
  /** After the opener, only a reference to the snapshot. */
  sources: Annotation<TableInput["sources"]>,
  /** After the opener, a list. The planner fills an empty one. */
  columns: Annotation<TableInput["columns"]>,
  /** Null for a table. After the opener, a reference to the stored file. */
  form: Annotation<FillInput["form"] | null>,
  questions: Annotation<FormQuestion[]>,
  rows: Annotation<Row[]>,
  ...resultChannels,
  route: Annotation<Route>,
  citations: Annotation<TableInput["citations"]>,

  run: Annotation<Run>,
  /** What bears on every answer: the request beside a person's own columns, or a form's instructions. */
  background: latest(() => ""),
  /** The tokens that the answers are expected to cost. */
  estimate: Annotation<number>,
  /** All that a person has asked for at a pause, and their last decision. */
  wishes: Annotation<string[]>,
  decision: Annotation<"approve" | "reject" | "revise" | null>,

  /** Names a first run and all the versions that come from it. */
  family: Annotation<string | undefined>,
  /** The cells that a person has set, in this version or an earlier one. */
  corrections: latest<Correction[]>(() => []),
  /** The ids of those that they have since replaced or taken back. */
  withdrawn: latest<string[]>(() => []),
  /** Set where the run does nothing but correct one cell of its parent. Its own `rows` then stay empty. */
  correction: Annotation<CorrectionInput | undefined>,
});

export type QuestionsState = typeof QuestionsAnnotation.State;
export type QuestionsUpdate = typeof QuestionsAnnotation.Update;
export type QuestionsNode = (state: QuestionsState, runtime: Runtime) => Promise<QuestionsUpdate>;

/** A person has asked to see the plan, and has yet to approve it. */
export const awaitsPlan = ({ run, decision }: QuestionsState): boolean => run.pause && decision !== "approve";
