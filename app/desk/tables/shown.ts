import { type Correction, findPosition, withCorrections } from "../../../src/questions/corrections.ts";
import { sortedByName } from "../../../src/questions/documents.ts";
import { journalName, readJournal } from "../../../src/questions/journal.ts";
import type { QuestionsState } from "../../../src/questions/state.ts";
import { loadVersion } from "../../../src/questions/versions.ts";
import { withoutFolders } from "../../../src/sources/names.ts";
import type { Row } from "../../../src/table-result.ts";
import type { RunState } from "../api.ts";
import type { Desk } from "../desk.ts";
import { missing } from "../requests.ts";
import { recent } from "./recent.ts";

/** A table or a form as it stands. */
export interface Shown {
  id: string;
  createdAt: string;
  title: string;
  state: RunState;
  /** Undefined until the run has been opened. */
  version: QuestionsState | undefined;
  /** A row that has not changed is the same object as the last time. */
  rows: readonly Row[];
}

/** What has been read of a working run's journal. */
interface Followed {
  entries: number;
  bySource: Map<string, Row>;
  rows: Row[];
}

const TABLES_KEPT = 3;

const hasEnded = (state: RunState): boolean => !["running", "stopped", "paused"].includes(state);

function withEntries(followed: Followed, entries: readonly Row[][]): Followed {
  if (entries.length === 0) return followed;
  const bySource = new Map(followed.bySource);
  for (const row of entries.flat()) {
    // Two questions of a form may have the same words.
    const [source = `${row.name} ${row.cells[0]?.place}`, ...amendments] = row.sources ?? [];
    bySource.set(source, row);
    for (const amendment of amendments) bySource.delete(amendment);
  }
  const rows = [...bySource.values()];
  const isForm = rows[0]?.cells[0]?.place !== undefined;
  return { entries: followed.entries + entries.length, bySource, rows: isForm ? rows : sortedByName(rows) };
}

/** The run puts them in only at its end, and until then they must not seem lost. */
const withEarlierCorrections = (rows: readonly Row[], corrections: readonly Correction[]): Row[] =>
  withCorrections(
    rows,
    corrections.map((each) => ({ ...each, position: findPosition(each, rows, []) })),
  );

export interface ShownTables {
  load(id: string): Promise<Shown>;
  /** The same, but trusts that a finished one which was loaded lately is still stored. */
  recall(id: string): Promise<Shown>;
}

/** A large table is long to load, so the last few stay in memory, and of a working one only the news is read. */
export function shownTables({ services, history, work }: Desk): ShownTables {
  const finished = recent<Shown>(TABLES_KEPT);
  const journals = recent<Followed>(TABLES_KEPT);

  async function rowsSoFar(version: QuestionsState, createdAt: string): Promise<readonly Row[]> {
    const name = journalName(version);
    const known = journals.get(name + createdAt) ?? { entries: 0, bySource: new Map(), rows: [] };
    const followed = withEntries(known, await readJournal(services.store, name, known.entries));
    journals.set(name + createdAt, followed);
    return followed.rows.length > 0 ? withEarlierCorrections(followed.rows, version.corrections) : version.rows;
  }

  async function load(id: string): Promise<Shown> {
    // Asked first, since a run may end between the reading of its record and that of its state.
    const wasWorking = work.has(id);
    const run = await services.store.run(id);
    if (!run || !["table", "fill"].includes(run.job)) throw missing("table");
    const { createdAt } = run;
    const known = finished.get(id);
    if (known?.createdAt === createdAt) return known;
    const state = wasWorking ? "running" : await history.stateOf(run);
    const version = await loadVersion(services, id);
    const isAtWork = version && (state === "running" || state === "stopped");
    const rows = isAtWork ? await rowsSoFar(version, createdAt) : (version?.rows ?? []);
    const shown = { id, createdAt, title: withoutFolders(run.title), state, version, rows };
    // Another process stores its result a moment before its last state.
    if (hasEnded(state) && version?.status) finished.set(id, shown);
    return shown;
  }

  return { load, recall: async (id) => finished.get(id) ?? load(id) };
}
