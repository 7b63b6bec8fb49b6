import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { collectionsOf } from "../../app/desk/collections.ts";
import { runs } from "../../app/jobs/runs.ts";
import { search } from "../../app/jobs/search.ts";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { COMMAND } from "../support/servers.ts";
import { scratch, setUp } from "../support/team.ts";

const logOf = (name) => ({
  name,
  text: Array.from(
    { length: 3000 },
    (_, day) => `On day ${day}, ${name} ${"had the bridge painted ".repeat(12)}.`,
  ).join("\n\n"),
});

function opened(home = scratch()) {
  const { services } = setUp({}, { env: { COPYDESK_HOME: home } });
  const written = (run, ...more) => write(services, { task: TASK, sources: [BRIDGE, ...more], model: "none", run });
  return { home, services, written };
}

const everythingIn = (home) => readdirSync(home, { recursive: true }).map((name) => join(home, name));
const megabytesIn = (home) => everythingIn(home).reduce((sum, path) => sum + statSync(path).size, 0) / 1e6;

test.skipIf(process.platform === "win32")("all that is made in a folder that others may read is private", async () => {
  const { home, services, written } = opened();
  chmodSync(home, 0o755);
  await written("first");
  const collections = collectionsOf(services);
  await collections.add((await collections.create("Mine")).id, { name: "a.md", bytes: Buffer.from(BRIDGE.text) });
  await services.sources.vectors(["text"], { name: "fake", embed: async () => Float32Array.of(1) });
  const open = () => everythingIn(home).filter((path) => statSync(path).mode & 0o077);
  expect(open()).toEqual([]);

  await services.close();
  chmodSync(join(home, "runs.sqlite"), 0o644);
  await runs(services, {});
  expect(open()).toEqual([]);
});

test.each(["this release", "an earlier one"])(
  "deleting runs gives the space back, in a file of %s",
  async (release) => {
    const { home, services, written } = opened();
    await written("small");
    await written("large", logOf("large.md"));
    await search(services, { query: "painted", sources: [logOf("searched.md")], model: "none" });
    await services.close();
    if (release !== "this release")
      new Sqlite(join(home, "runs.sqlite")).exec("PRAGMA auto_vacuum = 0; VACUUM").close();
    const database = () => statSync(join(home, "runs.sqlite")).size / 1e6;
    const before = database();

    await runs(services, { run: "large", delete: true });
    expect(database()).toBeLessThan(before - 1);
    await runs(services, { run: "small", delete: true });
    expect(megabytesIn(home)).toBeLessThan(0.6);
  },
);

test("the next run removes what a killed indexing left, and not an index that is being built", async () => {
  const { draftNameFor } = await import("../../src/sources/index/drafts.ts");
  const { home, written } = opened();
  await written("first");
  const live = draftNameFor(join(home, "indexes", `${"a".repeat(64)}-5.sqlite`));
  const dead = live.replace(`.${process.pid}.`, `.${spawnSync("true").pid}.`);
  for (const file of [live, dead]) writeFileSync(file, "half an index");
  await written("second");
  expect([live, dead].map(existsSync)).toEqual([true, false]);
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

test.skipIf(!canMount)("runs can be listed and deleted on a full disk", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "log.md"), logOf("log.md").text);
  const script = `set -e
    mkdir disk && mount -t tmpfs -o size=20m none disk
    "$@" write "Who painted the bridge?" -s log.md -m none --run large >/dev/null
    cat /dev/zero >disk/filler || true
    "$@" runs
    "$@" write "Who painted it?" -s log.md -m none >/dev/null || true
    cat /dev/zero >>disk/filler || true
    "$@" runs large --delete
    df --output=avail -k disk`;
  const { status, stdout, stderr } = spawnSync(
    "unshare",
    ["-rm", "bash", "-c", script, "-", process.execPath, ...COMMAND],
    { cwd, env: { ...process.env, COPYDESK_HOME: resolve(cwd, "disk/home") }, encoding: "utf8" },
  );
  expect([status, stdout], stderr).toEqual([0, expect.stringMatching(/large[\s\S]*Deleted large/)]);
  expect(Number(stdout.trim().split(/\s+/).at(-1))).toBeGreaterThan(1000);
});
