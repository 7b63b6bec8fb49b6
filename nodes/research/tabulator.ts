import type { ResearchNode } from "../../graphs/state.ts";
import { warn } from "../../src/events.ts";
import { tabulate } from "../../src/questions/documents.ts";
import { type QuestionServices, withWorkload } from "../../src/questions/opening.ts";
import { publishAnswers } from "../../src/questions/publication.ts";
import { readingOf } from "../../src/research/reading.ts";
import { tableAsSource } from "../../src/research/tables/documents.ts";
import { isSettled } from "../../src/table-result.ts";

const NO_USAGE = { calls: 0, input_tokens: 0, output_tokens: 0 };

/**
 * For a task that needs every document: reads each into a row of checked cells, and adds that table to the sources, so that
 * the reader can query it. The table is also stored as a run of its own, which a person can save and look into.
 */
export const tabulatorNode =
  (services: QuestionServices): ResearchNode =>
  (state, runtime) =>
    withWorkload(services, { ...state, background: "", kind: "table" }, runtime, async (work, snapshot) => {
      const { store, sources } = services;
      const { run, task, plan } = state;
      const columns = plan?.columns ?? [];
      const { rows, warnings } = await tabulate(work, snapshot, columns);
      const table = tableAsSource(columns, rows);
      const { id } = await sources.snapshot([{ snapshot: snapshot.id }, table]);

      const own = { ...run, id: `${run.id}-table` };
      const tableState = {
        run: own,
        sources: state.sources,
        columns,
        rows,
        warnings,
        form: null,
        citations: null,
        decision: null,
      };
      await store.begin({ id: own.id, job: "table", title: task, request: null });
      await store.saveState(own.id, tableState);
      await store.finish(own.id, publishAnswers(tableState, snapshot, NO_USAGE));
      const notice = `The text rests on a table of the documents. To save it with its evidence: copydesk runs ${own.id} --out table.xlsx`;

      const unread = new Set(rows.flatMap(({ cells, sources = [] }) => (cells.every(isSettled) ? [] : sources)));
      const read = [...work.index.between(1, work.index.size)].filter(({ source }) => !unread.has(source));
      return {
        sources: [{ snapshot: id }],
        readings: [{ ...readingOf(work.index, read), unread: [...unread] }],
        warnings: [...warnings, warn(runtime, "table_made", notice)],
      };
    });
