import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { openPostgres } from "../../src/runs/postgres/database.ts";
import { newDatabase } from "./postgres.ts";
import { scratch } from "./team.ts";

/** A data folder with the runs that an earlier release stored. */
export function homeOfFormat(format) {
  const home = scratch();
  copyFileSync(`test/fixtures/format-${format}/runs.sqlite`, join(home, "runs.sqlite"));
  return home;
}

async function copyCheckpoints(from, to, thread_id) {
  const newestFirst = [];
  for await (const tuple of from.list({ configurable: { thread_id } })) newestFirst.push(tuple);
  for (const { checkpoint, metadata, parentConfig, pendingWrites } of newestFirst.reverse()) {
    const parent = parentConfig ?? { configurable: { thread_id, checkpoint_ns: "" } };
    const saved = await to.put(parent, checkpoint, metadata, checkpoint.channel_versions);
    for (const task of new Set(pendingWrites.map(([id]) => id))) {
      const writes = pendingWrites.filter(([id]) => id === task).map(([, ...write]) => write);
      await to.putWrites(saved, writes, task);
    }
  }
}

/** The address of a PostgreSQL database with the same runs. */
export async function databaseOfFormat(format) {
  const url = await newDatabase();
  const fixture = SqliteSaver.fromConnString(join(homeOfFormat(format), "runs.sqlite"));
  const database = await openPostgres(url);
  for (const table of ["runs", "steps", "calls", "events", "texts"]) {
    for (const row of fixture.db.prepare(`SELECT * FROM ${table}`).all()) {
      const columns = Object.keys(row);
      const statement = `INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => "?")})`;
      await database.query(statement, ...Object.values(row));
    }
  }
  for (const id of fixture.db.prepare("SELECT id FROM runs").pluck().all())
    await copyCheckpoints(fixture, await database.checkpointer(), id);
  if (format < 7) await database.query("DROP TABLE parts, part_users");
  await database.query("UPDATE format SET version = ?", format);
  await database.close();
  fixture.db.close();
  return url;
}
