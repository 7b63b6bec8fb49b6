import type Database from "better-sqlite3";
import { type Ask, createAsk } from "./models/ask.ts";
import { createModels, loading, type Models } from "./models/models.ts";
import { openDatabase, sqliteStore } from "./runs/sqlite.ts";
import type { RunStore } from "./runs/store.ts";
import { type Environment, readSettings, type Settings } from "./settings.ts";
import { createSources, type Sources } from "./sources/sources.ts";

/** What nodes work with. Each node picks the few that it uses. */
export interface Services {
  ask: Ask;
  models: Models;
  sources: Sources;
  store: RunStore;
  settings(): Settings;
  /** The home's database, which the store shares with the checkpointer. */
  database(): Database.Database;
  close(): void;
}

/** Opens nothing and reads no variable until a service is used, so that a graph can be built at import. */
export function createServices(
  env: Environment = process.env,
  ownModels: Partial<Models> = {},
  served = false,
): Services {
  let read: Settings | undefined;
  let db: Database.Database | undefined;
  const settings = (): Settings => (read ??= readSettings(env, served));
  const home = (): string => settings().home;
  const database = (): Database.Database => (db ??= openDatabase(home()));

  const models = { ...createModels(settings), ...ownModels };
  const store = sqliteStore(home, database);
  return {
    ask: createAsk(store, (name, run, runtime) => models.chat(name, loading(run, runtime))),
    models,
    sources: createSources(store, settings),
    store,
    settings,
    database,
    close() {
      db?.close();
      db = undefined;
    },
  };
}

/** For a graph that others can reach: it reads only below COPYDESK_ROOTS, and fetches no private address. */
export const servedServices = (): Services => createServices(process.env, {}, true);
