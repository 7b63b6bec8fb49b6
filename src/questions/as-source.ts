import { type Runtime, warn } from "../events.ts";
import { type Reading, readingOf } from "../research/reading.ts";
import { TABLE_OF_DOCUMENTS, tableAsSource } from "../research/tables/documents.ts";
import type { Warning } from "../result.ts";
import { saveSnapshot } from "../sources/snapshot.ts";
import { type Column, isSettled } from "../table-result.ts";
import { tabulate } from "./documents.ts";
import { type QuestionServices, withWorkload } from "./opening.ts";
import { publishAnswers } from "./publication.ts";
import type { QuestionsState } from "./state.ts";

const NO_USAGE = { calls: 0, input_tokens: 0, output_tokens: 0 };

/**
 * Reads each document into a row of checked cells, and adds that table to the sources, in place of any earlier one. The table
 * is also stored as a run of its own, which a person can save and look into.
 */
export const addTableOfDocuments = (
  services: QuestionServices,
  { run, task, sources, columns }: Pick<QuestionsState, "run" | "task" | "sources"> & { columns: Column[] },
  runtime: Runtime,
): Promise<{ sources: QuestionsState["sources"]; readings: Reading[]; warnings: Warning[] }> =>
  withWorkload(services, { run, sources, background: "", kind: "table" }, runtime, async (work, snapshot) => {
    const { store } = services;
    const { rows, warnings } = await tabulate(work, snapshot, columns);
    const documents = await saveSnapshot(store, snapshot);
    const { id } = await services.sources.snapshot([{ snapshot: documents.id }, tableAsSource(columns, rows)]);

    const own = { ...run, id: `${run.id}-table` };
    const given = { task: "", background: "", sources: [{ snapshot: documents.id }], form: null, citations: null };
    const state = { ...given, run: own, columns, questions: [], rows, warnings, decision: null };
    await store.begin({ id: own.id, job: "table", title: task, request: null });
    await store.saveState(own.id, state);
    await store.finish(own.id, publishAnswers(state, snapshot, NO_USAGE));
    const notice = `The text rests on a table of the documents. To save it with its evidence: copydesk runs ${own.id} --out table.xlsx`;

    const unread = new Set(rows.flatMap((row) => (row.cells.every(isSettled) ? [] : (row.sources ?? []))));
    const isRead = ({ source }: { source: string }): boolean => !unread.has(source) && source !== TABLE_OF_DOCUMENTS;
    const read = readingOf(work.index, [...work.index.between(1, work.index.size)].filter(isRead));
    return {
      sources: [{ snapshot: id }],
      readings: [{ ...read, unread: [...unread], isOfTheTable: true }],
      warnings: [...warnings, warn(runtime, "table_made", notice)],
    };
  });
