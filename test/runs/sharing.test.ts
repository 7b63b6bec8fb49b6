import { emptyCheckpoint } from "@langchain/langgraph";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { resume } from "../../app/jobs/resume.ts";
import { revise } from "../../app/jobs/revise.ts";
import { runs } from "../../app/jobs/runs.ts";
import { write } from "../../app/jobs/write.ts";
import { ModelError } from "../../src/errors.ts";
import { hashOf } from "../../src/hash.ts";
import { threadOf } from "../../src/stored/saved-state.ts";
import { BRIDGE, REWORDED, TASK } from "../support/bridge.ts";
import { newDatabase, SERVER } from "../support/postgres.ts";
import { HONEST } from "../support/replies.ts";
import { textOfParts } from "../support/stored-bytes.ts";
import { scratch, setUp } from "../support/team.ts";

const model = "compatible:scripted";
const EDIT = { sentence: REWORDED.p1s1, text: "Trolls collect the toll." };
/** 1.3 MB that compress only by half. */
const LINES = Array.from({ length: 20_000 }, (_, at) => hashOf(at));

const begin = (store, id, request = {}) => store.begin({ id, job: "write", title: id, request });

async function storedBytes({ query }) {
  const [{ bytes }] = await query(`SELECT (SELECT coalesce(sum(length(state)), 0) FROM states)
    + (SELECT coalesce(sum(length(bytes)), 0) FROM parts) AS bytes`);
  return bytes;
}

for (const kind of ["SQLite", "PostgreSQL"]) {
  const place = async () =>
    kind === "SQLite" ? { COPYDESK_HOME: scratch() } : { COPYDESK_DATABASE_URL: await newDatabase() };

  describe.skipIf(kind === "PostgreSQL" && !SERVER)(`what runs share on ${kind}`, () => {
    test("any state comes back as its JSON would, in the same order", async () => {
      const { store } = setUp({}, { env: await place() }).services;
      const long = fc.constantFrom("é€😀\0\ud800".repeat(9000), "a".repeat(300_000), "b".repeat(50));
      const item = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.oneof(long, fc.jsonValue({ maxDepth: 1 })));
      const field = fc.oneof(long, fc.constant(undefined), fc.array(fc.oneof(item, item, fc.constant(null))));
      await fc.assert(
        fc.asyncProperty(fc.dictionary(fc.constantFrom("x", "y", "z"), field), async (state) => {
          await store.saveState("a", state);
          expect(JSON.stringify(await store.state("a")) === JSON.stringify(state)).toBe(true);
        }),
        { seed: 32, numRuns: 30 },
      );
    });

    test("a changed copy takes only the room of its change, outlives the original, and then leaves nothing", async () => {
      const { store, database } = setUp({}, { env: await place() }).services;
      const changed = LINES.toSpliced(5000, 1, "a secret of the child");
      for (const id of ["parent", "child"]) await begin(store, id);
      await store.saveState("parent", { lines: LINES });
      const ofTheParent = await storedBytes(database);
      await store.saveState("child", { lines: changed });
      expect((await storedBytes(database)) - ofTheParent).toBeLessThan(ofTheParent / 10);

      await store.remove("parent");
      expect(await store.state("child")).toEqual({ lines: changed });
      const left = textOfParts(await database.query("SELECT bytes FROM parts"));
      expect([left.includes("a secret of the child"), left.includes(LINES[5000])]).toEqual([true, false]);
      await store.remove("child");
      expect(await database.query("SELECT key FROM parts UNION SELECT key FROM part_users")).toEqual([]);
    });

    test("a run that is stored while another process deletes its twin stays whole", async () => {
      const env = await place();
      const [one, other] = [setUp({}, { env }).services.store, setUp({}, { env }).services.store];
      const request = { input: LINES.slice(0, 2000) };
      await begin(one, "0", request);
      for (let run = 1; run <= 20; run++) {
        await Promise.all([other.remove(String(run - 1)), begin(one, String(run), request)]);
        expect((await one.run(String(run)))?.request.input).toHaveLength(2000);
      }
    });

    test("a long request still tells which file its run wrote", async () => {
      const { store } = setUp({}, { env: await place() }).services;
      await begin(store, "a", { input: LINES, out: ["/home/report.md"] });
      await store.deliver("a");
      expect(await store.wasDeliveredTo("/home/report.md")).toBe(true);
    });

    test("a checkpoint holds a passage once for all its notes, and gives each note back whole", async () => {
      const { database } = setUp({}, { env: await place() }).services;
      const notes = LINES.slice(0, 100).map((id) => ({ id, passage: LINES.slice(0, 20).join(" "), lead: undefined }));
      const saver = await database.checkpointer();
      const versions = { notes: 1 };
      const checkpoint = { ...emptyCheckpoint(), channel_values: { notes }, channel_versions: versions };
      await saver.put(threadOf("a"), checkpoint, { step: 1 }, versions);
      expect((await saver.getTuple(threadOf("a"))).checkpoint.channel_values).toStrictEqual({ notes });
      const [, stored] = await saver.serde.dumpsTyped(checkpoint);
      expect(stored.length).toBeLessThan(JSON.stringify(notes).length / 4);
    });

    test("a finished run keeps no checkpoint, and a stopped edit goes on though its parent is deleted", async () => {
      const env = await place();
      const { services } = setUp(HONEST, { env });
      const judge = () => Promise.reject(new ModelError("It is down."));
      const down = setUp({ ...HONEST, judge }, { env }).services;
      await write(services, { task: TASK, sources: [BRIDGE], model, run: "parent" });
      expect(await services.database.query("SELECT thread_id FROM checkpoints")).toEqual([]);

      await expect(revise(down, { run: "parent", name: "child", edits: [EDIT] })).rejects.toThrow("It is down.");
      await runs(services, { run: "parent", delete: true });
      const { sentences } = await resume(services, { run: "child" });
      expect(sentences[1]).toMatchObject({ text: EDIT.text, verdict: "unsupported" });
      expect(sentences[2]).toMatchObject({ text: REWORDED.p1s3, verdict: "supported" });
    });

    test("an edit that dies as it publishes is resumed without a call, and one that waits keeps its checkpoints", async () => {
      const { services, calls } = setUp(HONEST, { env: await place() });
      await write(services, { task: TASK, sources: [BRIDGE], model, run: "parent" });
      const { finish } = services.store;
      services.store.finish = (id, outcome) => (outcome ? Promise.reject(new Error("Killed.")) : finish(id, outcome));
      await expect(revise(services, { run: "parent", name: "child", edits: [EDIT] })).rejects.toThrow("Killed.");
      services.store.finish = finish;
      const paid = calls.length;
      expect((await resume(services, { run: "child" })).sentences[1].text).toBe(EDIT.text);
      expect(calls).toHaveLength(paid);

      const waiting = await revise(services, { run: "parent", name: "waits", edits: [EDIT], pause: true });
      expect(waiting.status).toBe("paused");
      expect((await resume(services, { run: "waits", approve: true })).sentences[1].text).toBe(EDIT.text);
    });
  });
}
