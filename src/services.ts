import { withNotices } from "./keyless/caveats.ts";
import { findEvidence, widen } from "./keyless/check/evidence.ts";
import { explained, verdictByWording } from "./keyless/check/wording.ts";
import { leans } from "./keyless/leaning.ts";
import { isInEnglish, judgeLocally } from "./keyless/local-judge.ts";
import { withLead } from "./keyless/notes.ts";
import { type Ask, createAsk } from "./models/ask.ts";
import { createModels, loading, type Models } from "./models/models.ts";
import { lazyDatabase } from "./runs/connect.ts";
import type { Database } from "./runs/database.ts";
import { sqlStore } from "./runs/sql-store.ts";
import type { RunStore } from "./runs/store.ts";
import { type Environment, readSettings, type Settings } from "./settings.ts";
import { findFiles } from "./sources/files.ts";
import { createSources, type Sources } from "./sources/sources.ts";
import type { KeylessCheck, LocalJudge } from "./verify/judges.ts";

/** What nodes work with. Each node picks the few that it uses. */
export interface Services {
  ask: Ask;
  models: Models;
  sources: Sources;
  store: RunStore;
  localJudge: LocalJudge;
  keylessCheck: KeylessCheck;
  settings(): Settings;
  /** What the store, the checkpointer and the queue's ledger stand on. */
  database: Database;
  close(): Promise<void>;
}

/** Opens nothing and reads no variable until a service is used, so that a graph can be built at import. */
export function createServices(
  env: Environment = process.env,
  ownModels: Partial<Models> = {},
  served = false,
): Services {
  let read: Settings | undefined;
  const settings = (): Settings => (read ??= readSettings(env, served));
  const database = lazyDatabase(settings);

  /** Throws if a served graph's caller names a file outside the roots. */
  const admitFile = async (path: string): Promise<unknown> =>
    settings().roots && findFiles([path], { roots: settings().roots });
  const models = { ...createModels(settings, admitFile), ...ownModels };
  const store = sqlStore(database);
  return {
    ask: createAsk(store, (name, run, runtime) => models.chat(name, loading(run, runtime))),
    models,
    sources: createSources(store, settings),
    store,
    localJudge: { canRead: isInEnglish, judge: judgeLocally, leans, withLead, widen },
    keylessCheck: { withNotices, findEvidence, verdictByWording, explained },
    settings,
    database,
    close: database.close,
  };
}

/** For a graph that others can reach: it reads only below COPYDESK_ROOTS, and fetches no private address. */
export const servedServices = (): Services => createServices(process.env, {}, true);
