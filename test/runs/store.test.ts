import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { FORMAT_VERSION } from "../../src/runs/database.ts";
import { openSqlite } from "../../src/runs/sqlite.ts";
import { newDatabase, SERVER } from "../support/postgres.ts";
import { scratch, setUp } from "../support/team.ts";

for (const kind of ["SQLite", "PostgreSQL"]) {
  const place = async () =>
    kind === "SQLite" ? { COPYDESK_HOME: scratch() } : { COPYDESK_DATABASE_URL: await newDatabase() };

  describe.skipIf(kind === "PostgreSQL" && !SERVER)(`the store on ${kind}`, () => {
    test("a run has one holder at a time, in one process or in two", async () => {
      const env = await place();
      const [one, other] = [setUp({}, { env }).services.store, setUp({}, { env }).services.store];
      const lock = await one.lock("a");
      expect([await one.lock("a"), await other.lock("a")]).toEqual([undefined, undefined]);
      await lock.release();
      const again = await other.lock("a");
      expect(again.lost.aborted).toBe(false);
      await again.release();
    });

    test("a run keeps its request, its calls and its outcome", async () => {
      const { store } = setUp({}, { env: await place() }).services;
      await store.begin({ id: "a", job: "write", title: "t\0?", request: { task: "t\0" } });
      expect(await store.run("a")).toMatchObject({ request: { task: "t\0" }, outcome: null, delivered: false });
      for (const key of ["y", "x", "y"]) await store.saveCall("a", { key, inputTokens: 5, outputTokens: 2 });
      expect((await store.calls("a")).map(({ key }) => key)).toEqual(["y", "x"]);
      expect(await store.usage("a")).toEqual({ calls: 2, input_tokens: 10, output_tokens: 4, cached_tokens: 0 });
      expect(await store.worked("a")).toBeTypeOf("number");
      await store.finish("a", { done: true });
      expect((await store.runs(5))[0].outcome).toEqual({ done: true });
    });
  });
}

test("a home of a later format is refused", () => {
  const home = scratch();
  new Sqlite(join(home, "runs.sqlite")).exec(`PRAGMA user_version = ${FORMAT_VERSION + 1}`).close();
  expect(() => openSqlite(home)).toThrow(/newer Copydesk/);
});
