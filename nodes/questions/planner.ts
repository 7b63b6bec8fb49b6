import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { working } from "../../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import { columnsFrom, columnsIn } from "../../src/questions/columns.ts";
import { documentTasks } from "../../src/questions/documents.ts";
import { type QuestionServices, withWorkload } from "../../src/questions/opening.ts";
import {
  faultInColumns,
  HOW_TO_CHOOSE_COLUMNS,
  ProposedColumns,
  withCheckedNames,
} from "../../src/questions/proposal.ts";
import type { QuestionsNode, QuestionsState } from "../../src/questions/state.ts";
import { estimateTokens, type Workload } from "../../src/questions/workload.ts";
import { counted } from "../../src/render/words.ts";
import { catalogOf } from "../../src/research/catalog.ts";
import { announceCost } from "../../src/research/cost.ts";
import type { Snapshot } from "../../src/sources/snapshot.ts";
import { Column } from "../../src/table-result.ts";

const CATALOG_TOKENS = 2500;
/** A stored proposal serves another run of the same request, if that still has one of so many of its documents. */
const DOCUMENTS_REMEMBERED = 20;

const columnPlanner = role({
  name: "planner",
  instructions: `Choose the columns of a table that will have a row for each of the user's documents. You see a catalog of some. Give just the columns that the task asks for, in its order and language. Code adds the file's name, so begin with one that tells a reader which document a row is, such as the other party. If "earlier_columns" are given, change only what "also_asked" asks.
${HOW_TO_CHOOSE_COLUMNS} ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ columns: ProposedColumns.min(1) }),
});

const Proposal = z.object({ columns: z.array(Column), documents: z.array(z.string()) });

/** The same request gets the same columns again, so that its stored cells serve. */
async function proposeColumns(
  work: Workload,
  { task, wishes }: QuestionsState,
  earlier: readonly Column[],
  { documents }: Snapshot,
): Promise<Column[]> {
  const { services, memory, index, run, runtime } = work;
  const keys = documents.map(({ key }) => key);
  // One request may have a proposal for each set of documents. Each is stored under a key one item longer than the last.
  const about = ["columns", task, wishes, earlier, 0];
  let known = await memory.recall(Proposal, about);
  while (known) {
    if (known.documents.some((key) => keys.includes(key))) return known.columns;
    about.push(0);
    known = await memory.recall(Proposal, about);
  }
  working(runtime, "planner", task || wishes.join(" "));
  const input = {
    catalog: catalogOf(index, task, CATALOG_TOKENS),
    earlier_columns: earlier.length > 0 ? earlier : undefined,
    task,
    also_asked: wishes.length > 0 ? wishes : undefined,
  };
  const { reply } = await services.ask(columnPlanner, input, {
    run,
    runtime,
    required: true,
    maxTokens: 3000,
    faultIn: ({ columns }) => faultInColumns(columns),
  });
  if (!reply) throw new InputError("The budget was spent before the columns were chosen. Raise it, or give --columns.");
  const columns = await withCheckedNames(
    work,
    columnsFrom(reply.columns),
    [task, ...wishes, ...earlier.map(({ name }) => name)].join("\n"),
  );
  await memory.keep(about, { columns, documents: keys.slice(0, DOCUMENTS_REMEMBERED) });
  return columns;
}

/** Proposes columns where the user gave none, or asked for a change, and says what the table will cost. */
export const columnPlannerNode =
  (services: QuestionServices): QuestionsNode =>
  (state, runtime) => {
    const given = columnsIn(state);
    return withWorkload(services, { ...state, kind: "table" }, runtime, async (work, snapshot) => {
      const needsProposal = given.length === 0 || state.decision === "revise";
      const columns = needsProposal ? await proposeColumns(work, state, given, snapshot) : given;
      const estimate = await estimateTokens(work, await documentTasks(work, snapshot, columns));
      announceCost(state.run, runtime, counted(snapshot.documents.length, "document"), estimate);
      return { columns, estimate, rows: [] };
    });
  };
