import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { batch } from "../../app/jobs/batch.ts";
import { InputError } from "../../src/errors.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { copydesk } from "../support/servers.ts";
import { scratch, setUp } from "../support/team.ts";

function fileOf(name, content, folder = scratch()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const summaryIn = (out) => parse(readFileSync(join(out, "summary.csv")), { columns: true, bom: true });

test("bad rows are reported by number, the others run, and no cell of the summary is a formula", async () => {
  const cwd = scratch();
  mkdirSync(join(cwd, "in"));
  fileOf("bridge.md", BRIDGE.text, join(cwd, "in"));
  const rows = [
    `${TASK},,bridge.md,a`,
    `${TASK},many,bridge.md`,
    `${TASK},,gone.md`,
    ",50",
    "=1+1 zebras;@SUM(A1),,bridge.md",
    "../../Harbour Bridge,,*.md",
  ];
  fileOf("tasks.csv", `task,words,source,owner\n${rows.join("\n")}\n`, join(cwd, "in"));
  const { code, stdout, stderr } = await copydesk(
    ["batch", "in/tasks.csv", "--out", "out", "--model", "none", "--formats", "md,html"],
    { cwd },
  );

  expect([code, stdout]).toEqual([2, "2 needs_review, 3 invalid, 1 insufficient_evidence. See out/summary.csv.\n"]);
  for (const line of [
    /ignored: owner/,
    /Row 3: "words" must be a whole number/,
    /Row 4: .*gone.md/,
    /Row 5: "task" is empty/,
    /done 6 of 6/,
  ])
    expect(stderr).toMatch(line);
  const summary = summaryIn(join(cwd, "out"));
  expect(summary[4].task).toBe("'=1+1 zebras;'@SUM(A1)");
  expect(summary[5].file).toMatch(/^harbour-bridge-\w{8}\.md$/);
  expect(readFileSync(join(cwd, "out", summary[0].file), "utf8")).toContain("opened in 1932");
  expect(readdirSync(join(cwd, "out")).filter((name) => name.endsWith(".html"))).toHaveLength(3);
});

test("run again, it does only what is unfinished, even after rows moved or the home was lost", async () => {
  let refuses = true;
  const writer = (input) =>
    refuses && input.audience === "children" ? Promise.reject(new InputError("Refused.")) : HONEST.writer(input);
  const { services, calls } = setUp({ ...HONEST, writer });
  const options = { out: scratch(), sources: [BRIDGE], model: "compatible:scripted" };
  const first = await batch(services, {
    ...options,
    file: fileOf("a.csv", `task,audience\n${TASK},adults\n${TASK},children\n`),
  });
  expect(first.rows).toMatchObject([{ status: "approved" }, { status: "error", note: "Refused." }]);
  writeFileSync(join(options.out, first.rows[0].file), "My edits.");

  refuses = false;
  calls.length = 0;
  const file = fileOf("a.csv", `task,audience\n${TASK},children\n${TASK},adults\n`);
  expect((await batch(services, { ...options, file })).rows.map(({ status }) => status)).toEqual([
    "approved",
    "approved",
  ]);
  expect(calls.filter(({ role }) => role === "writer").map(({ input }) => input.audience)).toEqual(["children"]);
  expect(readFileSync(join(options.out, first.rows[0].file), "utf8")).toBe("My edits.");
  await batch(setUp().services, { ...options, file, formats: ["md", "html"] });
  expect(summaryIn(options.out).map(({ status }) => status)).toEqual(["approved", "approved"]);
});

test("stopped half way, it leaves a summary, and goes on without paying again", async () => {
  const stop = new AbortController();
  const { services, calls } = setUp({ ...HONEST, judge: (input) => stop.abort() ?? HONEST.judge(input) });
  const options = {
    out: scratch(),
    sources: [BRIDGE],
    model: "compatible:scripted",
    file: fileOf("a.csv", `task\n${TASK}\n`),
  };
  await expect(batch(services, { ...options, signal: stop.signal })).rejects.toThrow(/same command again/);
  expect(summaryIn(options.out)).toMatchObject([{ status: "pending" }]);
  expect((await batch(services, options)).rows).toMatchObject([{ status: "approved" }]);
  expect(calls.filter(({ role }) => role === "writer")).toHaveLength(1);
});

test("a fault in the command's own sources is one error, and many waiting rows raise no warning", async () => {
  const cwd = scratch();
  fileOf("tasks.csv", `task\n${`${TASK}\n`.repeat(12)}`, cwd);
  const command = ["batch", "tasks.csv", "--out", "out", "--model", "none", "--source", "bridge.md"];
  const failed = await copydesk(command, { cwd });
  expect([failed.code, failed.stderr.match(/no such file/g)?.length]).toEqual([2, 1]);

  fileOf("bridge.md", BRIDGE.text, cwd);
  const { code, stderr } = await copydesk(command, { cwd });
  expect(code).toBe(0);
  expect(stderr).not.toMatch(/warning/i);
});

test("run again after a source changed, it calls that source's texts outdated, and says how to renew them", async () => {
  const [folder, { services, calls }] = [scratch(), setUp(HONEST)];
  fileOf("a.md", BRIDGE.text, folder);
  fileOf("b.md", BRIDGE.text, folder);
  const file = fileOf("tasks.csv", `task,sources\n${TASK},a.md\n${TASK},b.md\n`, folder);
  const options = { file, out: scratch(), model: "compatible:scripted" };
  await batch(services, options);
  const paid = calls.length;

  fileOf("b.md", BRIDGE.text.replace("1932", "1933"), folder);
  const { rows, warnings } = await batch(services, options);
  expect(summaryIn(options.out)).toMatchObject([
    { status: "approved" },
    { status: "outdated", note: expect.stringMatching(`b.md.*copydesk refresh ${rows[1].run_id}`) },
  ]);
  expect([warnings.map(({ code }) => code), calls.length]).toEqual([["source_changed"], paid]);
});

test("a batch that saves into its source folder is not outdated by its own files", async () => {
  const [folder, { services }] = [scratch(), setUp(HONEST)];
  fileOf("a.md", BRIDGE.text, folder);
  const file = fileOf("tasks.csv", `task\n${TASK}\n`);
  const options = { file, out: join(folder, "texts"), sources: [folder], model: "compatible:scripted" };
  await batch(services, options);
  expect((await batch(services, options)).rows).toMatchObject([{ status: "approved" }]);
});
