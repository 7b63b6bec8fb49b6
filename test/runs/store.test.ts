import { expect, test } from "vitest";
import { FORMAT_VERSION, openDatabase } from "../../src/runs/sqlite.ts";
import { scratch, setUp } from "../support/team.ts";

test("a run has one holder at a time", async () => {
  const { store } = setUp().services;
  const release = await store.lock("a");
  expect(await store.lock("a")).toBeUndefined();
  await release();
  const again = await store.lock("a");
  expect(again).toBeTypeOf("function");
  await again();
});

test("a run keeps its request and its outcome", async () => {
  const { store } = setUp().services;
  await store.begin({ id: "a", job: "write", title: "t", request: { task: "t" } });
  expect(await store.run("a")).toMatchObject({ request: { task: "t" }, outcome: null });
  await store.finish("a", { done: true });
  expect((await store.run("a")).outcome).toEqual({ done: true });
});

test("a home of a later format is refused", () => {
  const home = scratch();
  const db = openDatabase(home);
  db.pragma(`user_version = ${FORMAT_VERSION + 1}`);
  db.close();
  expect(() => openDatabase(home)).toThrow(/newer Copydesk/);
});
