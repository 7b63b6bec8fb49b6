import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BRIDGE, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { after, changes, drafted, HONEST, idOf, instead, paragraph, reworded, sentence } from "../support/replies.ts";
import { copydesk, sendJson, standIn } from "../support/servers.ts";
import { everythingStoredIn } from "../support/stored-bytes.ts";
import { scratch } from "../support/team.ts";

const WRITE = ["write", TASK, "-s", "bridge.md", "--model", "compatible:m", "--offline", "--run", "r", "--json"];

const DRAFT = drafted(
  paragraph(reworded("p1s1"), sentence(INVENTION, "p1s3")),
  `${reworded("p2s1")} ![Wizards](https://wizards.test/a.png)`,
  `[${REWORDED.p3s2}][arch] [p3s2]`,
  '[arch]: https://wizards.test "Wizards"',
  '<img src="https://wizards.test/b.png">',
  "[^1]: The wizards said so.",
);

function revised({ draft, problems, also_asked }) {
  if (also_asked) return changes(after(idOf(draft, REWORDED.p1s3), reworded("p2s2")));
  const invention = idOf(draft, INVENTION);
  return changes(...problems.map(({ sentence: id }) => instead(id, id === invention ? reworded("p1s3") : "")));
}

/** Needs one revision, so that a kill can fall in the loop too. */
const REVISING = { ...HONEST, writer: (input) => (input.draft ? revised(input) : DRAFT) };

/** Cuts off the writer's first reply, so that a kill can fall in a repair too. */
function cutsOff({ role, input, body }, response) {
  const isRepair = body.messages.some((message) => message.role === "assistant");
  if (role !== "writer" || input.draft || isRepair) return false;
  const message = { role: "assistant", content: DRAFT.slice(0, 120) };
  sendJson(response, { choices: [{ index: 0, finish_reason: "length", message }] });
  return true;
}

async function project(intercept = () => false) {
  const cwd = scratch();
  writeFileSync(join(cwd, "bridge.md"), BRIDGE.text);
  const { url, requests } = await standIn(REVISING, async (...call) => (await intercept(...call)) || cutsOff(...call));
  const run = (...args) =>
    copydesk(args, { cwd, env: { COPYDESK_COMPATIBLE_URL: url, COPYDESK_COMPATIBLE_KEY: "secret-key" } });
  return { cwd, run, requests };
}
const bodies = (requests) => requests.map(({ body }) => JSON.stringify(body)).sort();

test("killed at each model call in turn, a run resumes to the same result and repeats only that call", {
  timeout: 600_000,
}, async () => {
  // One call at a time, so that the call in flight is known. A researcher with a model of its own works on short sources too.
  const args = [...WRITE, "--max-parallel-calls", "1", "--models", "researcher=compatible:m"];
  const unbroken = await project();
  const expected = JSON.parse((await unbroken.run(...args)).stdout);
  expect([expected.status, unbroken.requests.length]).toEqual(["approved", 10]);
  expect(expected.final_output).not.toMatch(/wizard/i);

  for (let fatal = 1; fatal <= unbroken.requests.length; fatal++) {
    const { cwd, run, requests } = await project((_, __, count) => count === fatal && first.child.kill("SIGKILL"));
    const first = run(...args, "--out", "a.md");
    expect(await first).toMatchObject({ code: "SIGKILL", stderr: expect.stringContaining("copydesk resume r") });
    writeFileSync(join(cwd, "bridge.md"), "The source has changed.");

    const warnings = [{ code: "source_changed", message: expect.stringContaining("bridge.md has changed") }];
    expect(JSON.parse((await run("resume", "r", "--json")).stdout), `call ${fatal}`).toEqual({
      ...expected,
      warnings: [...warnings, ...expected.warnings],
    });
    expect(bodies(requests)).toEqual(bodies([...unbroken.requests, requests[fatal - 1]]));
    expect(readFileSync(join(cwd, "a.md"), "utf8")).toContain("opened in 1932.[^1]");
  }
});

test("so does a revision, and its parent stays as it was", { timeout: 600_000 }, async () => {
  const REVISE = ["revise", "r", "Add the trains", "--name", "child", "--json", "--max-parallel-calls", "1"];
  let fatal = 0;
  let revising = null;
  const { run, requests } = await project((_, __, count) => count === fatal && revising.child.kill("SIGKILL"));
  const parent = (await run(...WRITE)).stdout;
  requests.length = 0;
  const expected = JSON.parse((await run(...REVISE)).stdout);
  const unbroken = requests.splice(0);
  expect([expected.final_output.includes(REWORDED.p2s2), unbroken.length]).toEqual([true, 3]);

  for (fatal = 1; fatal <= unbroken.length; fatal++) {
    await run("runs", "child", "--delete");
    revising = run(...REVISE);
    expect((await revising).code).toBe("SIGKILL");
    expect(JSON.parse((await run("resume", "child", "--json")).stdout), `call ${fatal}`).toEqual(expected);
    expect(bodies(requests)).toEqual(bodies([...unbroken, requests[fatal - 1]]));
    requests.length = 0;
  }
  expect((await run("resume", "r", "--json")).stdout).toBe(parent);
});

test("killed with one of two parallel calls answered, it doesn't pay for that one again", async () => {
  let judges = 0;
  const { run, requests } = await project(async ({ role }) => {
    if (role !== "judge" || ++judges !== 1) return false;
    const answered = async () => JSON.parse((await run("runs", "r", "--json")).stdout).roles.map(({ role }) => role);
    await expect.poll(answered, { timeout: 30_000 }).toContain("reviewer");
    return first.child.kill("SIGKILL");
  });
  const first = run(...WRITE);
  await first;
  expect(JSON.parse((await run("resume", "r", "--json")).stdout).status).toBe("approved");
  const count = (name) => requests.filter(({ role }) => role === name).length;
  // Two rounds each. The judge also has its lost call.
  expect([count("reviewer"), count("judge")]).toEqual([2, 3]);
});

test("Ctrl-C gives the command to go on, and a second process can't work the run meanwhile", async () => {
  let rival = null;
  const { run } = await project(async (_, __, count) => {
    if (count !== 3) return false;
    rival = await run("resume", "r");
    return first.child.kill("SIGINT");
  });
  const first = run(...WRITE);
  expect(await first).toMatchObject({
    code: 130,
    stderr: expect.stringMatching(/Stopped\. To go on: copydesk resume r\n$/),
  });
  expect(rival).toMatchObject({ code: 2, stderr: expect.stringContaining("Another process") });
  expect((await run("runs")).stdout).toMatch(/^r .* write +stopped +Write a briefing/m);
});

test("after a spent quota it resumes, its history shows what happened, and the key is nowhere", async () => {
  const error = { message: "No quota for secret-key", code: "insufficient_quota" };
  const { cwd, run } = await project((_, response, count) => count === 3 && !sendJson(response, { error }, 429));
  const stopped = await run(...WRITE, "--out", "a.md");
  expect(stopped).toMatchObject({ code: 1, stderr: expect.stringMatching(/no quota left.* copydesk resume r\n$/) });
  expect((await run("resume", "r")).stdout).toContain(REWORDED.p1s3);

  const { stdout } = await run("runs", "r", "--calls");
  expect(stdout).toContain("router -> researcher -> writer -> editor -> reviewer -> writer -> reviewer -> publisher");
  expect(stdout).toMatch(
    new RegExp(`Draft 3, by the writer\n  - ${INVENTION}\n.*\\+ ${REWORDED.p1s3}\n.*review: approved`, "s"),
  );
  expect(stdout).toMatch(/editor +1 +100 +10 /);
  expect(stdout).toMatch(/Call 3: the editor.*system: .*reply: .*decision: \{"needs"/s);
  expect(stopped.stderr + stdout + everythingStoredIn(join(cwd, ".home"))).not.toContain("secret-key");

  writeFileSync(join(cwd, "a.md"), "My edits.");
  expect((await run("resume", "r")).code).toBe(0);
  expect(readFileSync(join(cwd, "a.md"), "utf8")).toBe("My edits.");

  await run("runs", "r", "--delete");
  expect(await run("resume", "r")).toMatchObject({ code: 2, stderr: expect.stringContaining("no run named") });
  expect(everythingStoredIn(join(cwd, ".home"))).not.toContain(INVENTION);
});

test("off a terminal, --pause ends as paused with exit 0, and a rejection exits 3", async () => {
  const { run } = await project();
  const paused = await run(...WRITE, "--pause");
  expect([paused.code, JSON.parse(paused.stdout).status]).toEqual([0, "paused"]);
  expect(paused.stderr).toMatch(/1\. When was the Harbour Bridge opened\?[\s\S]*copydesk resume r --approve/);
  expect((await run("resume", "r", "--approve")).stderr).toContain(`supported  ${REWORDED.p1s1}`);
  expect(await run("resume", "r", "--reject")).toMatchObject({
    code: 3,
    stdout: "",
    stderr: expect.stringContaining("rejected:"),
  });
  expect(await run("resume", "r", "--approve")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not waiting"),
  });
});
