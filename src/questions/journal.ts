import pLimit from "p-limit";
import { hashOf } from "../hash.ts";
import type { RunStore } from "../runs/store.ts";
import type { Row } from "../table-result.ts";
import type { QuestionsState } from "./state.ts";

// While a run answers, its rows are in no checkpoint. It stores each as it comes, under the next number, so that any
// process can watch the table fill and read only what is new.

/** What tells one turn of a run's answerer from another. */
type Turn = Pick<QuestionsState, "run" | "columns" | "decision">;

/** Like rulings, these quote the sources. With that prefix and the run's name in them, they are deleted with the run. */
const prefixOfRun = (id: string): string => `ruling.rows.${hashOf(id)}.`;

export const journalName = ({ run, columns, decision }: Turn): string =>
  `${prefixOfRun(run.id)}${hashOf(columns, decision)}`;

/** The entries from a number on. A row in a later one replaces that of the same document. */
export async function readJournal(store: RunStore, name: string, from: number): Promise<Row[][]> {
  const entries: Row[][] = [];
  for (;;) {
    const text = await store.text(`${name}.${from + entries.length}`);
    if (!text) return entries;
    entries.push(JSON.parse(text).rows);
  }
}

/** Gives the function that adds an entry. A resumed run goes on after those that it has. */
export async function openJournal(store: RunStore, turn: Turn): Promise<(rows: Row[]) => Promise<void>> {
  const name = journalName(turn);
  const inTurn = pLimit(1);
  let next = (await readJournal(store, name, 0)).length;
  return (rows) => inTurn(() => store.saveText(`${name}.${next++}`, JSON.stringify({ run: turn.run.id, rows })));
}

export const removeJournals = (store: RunStore, id: string): Promise<void> => store.removeTexts(prefixOfRun(id));
