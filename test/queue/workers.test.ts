import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { BRIDGE, FACTS, TASK } from "../support/bridge.ts";
import { newDatabase, SERVER, sql } from "../support/postgres.ts";
import { HONEST } from "../support/replies.ts";
import { copydesk, standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

const soon = { timeout: 60_000 };

/** A sender's folder, and workers that each have another. Only the workers know the model's address. */
async function cluster(tasks, intercept) {
  const { url, requests } = await standIn(HONEST, intercept);
  const [cwd, database] = [scratch(), await newDatabase()];
  const env = { COPYDESK_DATABASE_URL: database };
  writeFileSync(join(cwd, "bridge.md"), BRIDGE.text);
  writeFileSync(
    join(cwd, "tasks.csv"),
    `task,words\n${Array.from({ length: tasks }, (_, at) => `${TASK},${100 + at}\n`).join("")}`,
  );
  const send = (...args) => copydesk(args, { cwd, env });
  function worker(...args) {
    const running = copydesk(["worker", ...args], { env: { ...env, COPYDESK_COMPATIBLE_URL: url } });
    onTestFinished(() => running.child.kill("SIGKILL") && running);
    return running;
  }
  const batch = (...args) =>
    send("batch", "tasks.csv", "-o", "out", "-s", "bridge.md", "-m", "compatible:m", "--offline", "--json", ...args);
  const count = (name) => requests.filter(({ role }) => role === name).length;
  return { cwd, database, send, worker, batch, count };
}
const statuses = ({ stdout }) => JSON.parse(stdout).rows.map(({ status }) => status);

describe.skipIf(!SERVER)("workers on PostgreSQL", () => {
  test.each(["SIGKILL", "SIGTERM"])("after %s another worker resumes the run from its checkpoint", async (signal) => {
    let first = null;
    const { worker, batch, count } = await cluster(
      1,
      ({ role }) => role === "judge" && count("judge") === 1 && first.child.kill(signal),
    );
    first = worker("--grace", "0");
    const done = batch();
    expect((await first).code).toBe(signal === "SIGKILL" ? signal : 0);
    worker();
    expect(statuses(await done)).toEqual(["approved"]);
    expect(["writer", "judge"].map(count)).toEqual([1, 2]);
  });

  test("on SIGTERM a worker finishes what it has and takes no more; the sender collects later", async () => {
    let only = null;
    const { cwd, database, send, worker, batch, count } = await cluster(
      2,
      ({ role }) => role === "writer" && !only.child.kill("SIGTERM"),
    );
    const sent = await batch("--detach");
    expect([statuses(sent), sent.stderr]).toEqual([
      ["pending", "pending"],
      expect.stringContaining("No worker is running"),
    ]);
    only = worker("--concurrency", "1");
    expect((await only).code).toBe(0);

    const collected = await batch("--detach");
    expect([statuses(collected), count("writer")]).toEqual([["approved", "pending"], 1]);
    const [{ run_id, file }] = JSON.parse(collected.stdout).rows;
    expect(readFileSync(join(cwd, "out", file), "utf8")).toContain("[^1]: The Harbour Bridge, bridge.md");
    expect((await send("runs")).stdout).toMatch(new RegExp(`${run_id} .* approved`));
    expect(JSON.parse((await send("resume", run_id, "--json")).stdout).status).toBe("approved");
    expect(await sql(database, "SELECT key FROM copydesk.texts WHERE text LIKE $1", [`%${FACTS.p3s1}%`])).toHaveLength(
      1,
    );
  });

  test("a cap holds across workers, and cut connections lose nothing", async () => {
    let [now, most] = [0, 0];
    const { database, worker, batch, count } = await cluster(5, async ({ role }) => {
      if (role !== "writer") return false;
      most = Math.max(most, ++now);
      await new Promise((done) => setTimeout(done, 300));
      now--;
      if (count("writer") === 3)
        await sql(
          database,
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()",
        );
    });
    await Promise.all(
      [worker("--global-concurrency", "1"), worker()].map(
        ({ child }) => new Promise((ready) => child.stderr.once("data", ready)),
      ),
    );
    expect(statuses(await batch())).toEqual(Array(5).fill("approved"));
    expect(most).toBe(1);
    await expect.poll(() => sql(database, "SELECT id FROM copydesk.runs"), soon).toHaveLength(5);
  });

  test("a database of a later format is refused", async () => {
    const { database, send } = await cluster(0);
    await send("runs");
    await sql(database, "INSERT INTO copydesk.format VALUES (99)");
    expect(await send("runs")).toMatchObject({ code: 2, stderr: expect.stringContaining("newer Copydesk") });
  });
});

test("a worker without a database, or with one that is down, says so and keeps the password", async () => {
  expect(await copydesk(["worker"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("needs COPYDESK_DATABASE_URL"),
  });
  const { code, stderr } = await copydesk(["worker"], {
    env: { COPYDESK_DATABASE_URL: "postgres://me:secret@127.0.0.1:2/db" },
  });
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^copydesk: Can't use PostgreSQL at 127.0.0.1:2\/db: .*ECONNREFUSED/),
  ]);
  expect(stderr).not.toContain("secret");
});
