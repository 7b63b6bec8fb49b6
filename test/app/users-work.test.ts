import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { batch } from "../../app/jobs/batch.ts";
import { check } from "../../app/jobs/check.ts";
import { resume } from "../../app/jobs/resume.ts";
import { revise } from "../../app/jobs/revise.ts";
import { runs } from "../../app/jobs/runs.ts";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, FACTS, INVENTION, TASK } from "../support/bridge.ts";
import { everythingStoredIn } from "../support/stored-bytes.ts";
import { scratch, setUp } from "../support/team.ts";

function desk() {
  const [folder, home] = [scratch(), scratch()];
  const at = (...path) => join(folder, ...path);
  mkdirSync(at("docs"));
  writeFileSync(at("docs/bridge.md"), BRIDGE.text);
  const { services, calls } = setUp({}, { env: { COPYDESK_HOME: home } });
  const written = (options) => write(services, { task: TASK, sources: [at("docs")], model: "none", ...options });
  return { at, home, services, calls, written };
}

test("a source is never overwritten, however its path is spelled, and by no later command", async () => {
  const { at, services, written } = desk();
  symlinkSync(at("docs"), at("alias"));
  linkSync(at("docs/bridge.md"), at("hard.md"));
  for (const out of [at("docs/bridge.md"), `${at("docs")}/../docs/./bridge.md`, at("alias/bridge.md"), at("hard.md")])
    await expect(written({ out })).rejects.toThrow("it is one of the sources");
  expect((await runs(services, {})).runs).toEqual([]);

  const [{ run_id: run }, out] = [await written(), at("alias/bridge.md")];
  for (const later of [
    () => runs(services, { run, out }),
    () => resume(services, { run, out }),
    () => revise(services, { run, instruction: "More", out }),
  ])
    await expect(later()).rejects.toThrow("it is one of the sources");
  expect(readFileSync(out, "utf8")).toBe(BRIDGE.text);
});

test("Copydesk's own report in a source folder is no evidence, and may be replaced", async () => {
  const { at, services } = desk();
  writeFileSync(at("memo.md"), INVENTION);
  const checked = (options) =>
    check(services, { files: [at("memo.md")], sources: [at("docs")], model: "none", ...options });
  await checked({ out: at("docs/report.docx") });
  expect(await checked({ out: at("docs/report.docx") })).toMatchObject({
    status: "needs_review",
    warnings: [
      { code: "source_skipped", message: expect.stringContaining("report.docx: skipped, since Copydesk wrote it") },
    ],
  });
  expect((await checked({ sources: [at("docs/report.docx")] })).status).toBe("approved");
});

test("what the user has since edited, or saved with --fix, is the user's", async () => {
  const { at, services, written } = desk();
  const sourcesRead = async () => (await written()).read.of;
  writeFileSync(at("docs/printed.md"), (await written({ out: at("docs/note.md") })).final_output);
  expect(await sourcesRead()).toBe(1);
  appendFileSync(at("docs/note.md"), "My own remark.\n");
  expect(await sourcesRead()).toBe(2);
  await expect(written({ out: at("docs/note.md") })).rejects.toThrow("it is one of the sources");

  const text = FACTS.p2s1.replace("160,000", "90,000");
  await check(services, { text, sources: [BRIDGE], model: "none", fix: true, out: at("docs/fixed.md") });
  expect(await sourcesRead()).toBe(3);
});

test.each(["note.md", "note.json", "note.html"])(
  "%s is replaced while it is as Copydesk saved it, and by no command once it is edited",
  async (name) => {
    const { at, services, written } = desk();
    const out = at(name);
    writeFileSync(out, "A file that Copydesk has never seen.");
    await written({ out });
    const { run_id: run } = await written({ out });
    appendFileSync(out, "My own remark.\n");
    const edited = readFileSync(out, "utf8");
    symlinkSync(out, at(`link-${name}`));
    for (const later of [
      () => written({ out }),
      () => written({ out: at(`link-${name}`) }),
      () => runs(services, { run, out }),
      () => resume(services, { run, out }),
      () => revise(services, { run, instruction: "More", out }),
      () => check(services, { text: INVENTION, sources: [BRIDGE], model: "none", fix: true, out }),
    ])
      await expect(later()).rejects.toThrow("it holds your own work");
    expect(readFileSync(out, "utf8")).toBe(edited);
    expect((await runs(services, {})).runs).toHaveLength(2);
  },
);

test("an edited file of an earlier release, which kept no record of its files, is known from its run", async () => {
  const { at, services, written } = desk();
  await written({ out: at("note.md") });
  await services.store.removeTexts("output.place.");
  appendFileSync(at("note.md"), "My own remark.\n");
  await expect(written({ out: at("note.md") })).rejects.toThrow("it holds your own work");
});

test("an outline, an edited plan and a checked file are replaced by no later command", async () => {
  const { at, services, written } = desk();
  writeFileSync(at("outline.md"), "## Traffic\n\nWhat does the bridge carry?\n");
  writeFileSync(at("memo.md"), INVENTION);
  const { run_id: run } = await written({ outline: at("outline.md") });
  const { run_id: checked } = await check(services, { files: [at("memo.md")], sources: [BRIDGE], model: "none" });
  const { run_id: paused } = await written({ pause: true });
  await runs(services, { run: paused, out: at("plan.md") });
  await runs(services, { run: paused, out: at("plan.md") });
  appendFileSync(at("plan.md"), "\n## My own section\n");
  for (const later of [
    () => revise(services, { run, instruction: "More", out: at("outline.md") }),
    () => runs(services, { run, out: at("outline.md") }),
    () => runs(services, { run: checked, out: at("memo.md") }),
    () => runs(services, { run: paused, out: at("plan.md") }),
    () => resume(services, { run: paused, outline: at("plan.md"), out: at("plan.md") }),
  ])
    await expect(later()).rejects.toThrow("it holds your own work");
});

test("a document that was fixed in place is still the user's", async () => {
  const { at, services, written } = desk();
  const out = at("memo.md");
  writeFileSync(out, FACTS.p2s1.replace("160,000", "90,000"));
  await check(services, { files: [out], sources: [BRIDGE], model: "none", fix: true, out });
  await expect(written({ out })).rejects.toThrow("it holds your own work");
  expect(readFileSync(out, "utf8")).toBe(FACTS.p2s1);
});

test("a file that is edited while the run works is kept, and so is the result", async () => {
  const { at, services, written } = desk();
  await written({ out: at("note.md") });
  const onEvent = () => writeFileSync(at("note.md"), "My own text.");
  await expect(written({ out: at("note.md"), run: "late", onEvent })).rejects.toThrow("copydesk runs late --out");
  expect(readFileSync(at("note.md"), "utf8")).toBe("My own text.");
  await runs(services, { run: "late", out: at("other.md") });
  expect(readFileSync(at("other.md"), "utf8")).toContain("1932");
});

test("a batch refuses to replace a summary that the user has edited", async () => {
  const { at, services } = desk();
  writeFileSync(at("tasks.csv"), `task\n${TASK}\n`);
  const options = { file: at("tasks.csv"), out: at("texts"), sources: [at("docs")], model: "none" };
  await batch(services, options);
  await batch(services, options);
  appendFileSync(at("texts/summary.csv"), "sent to the board\n");
  await expect(batch(services, options)).rejects.toThrow("it holds your own work");
});

test("a person's words stay as typed, even where they look like a citation", async () => {
  const { services, written } = desk();
  const { run_id: run, sentences } = await written();
  const text = "Form 12 (p3s4) and annex [p1s1, p2s1] apply.";
  const { final_output } = await revise(services, { run, edits: [{ sentence: sentences.at(-1).id, text }] });
  expect(final_output.replaceAll("\\", "")).toContain(text);
});

test.skipIf(!existsSync("/dev/full"))("stdout on a full disk is an error", () => {
  const { at, home } = desk();
  const args = ["dist/app/cli/main.js", "write", TASK, "-s", at("docs"), "-m", "none"];
  const { status, stderr } = spawnSync(process.execPath, args, {
    env: { ...process.env, COPYDESK_HOME: home },
    stdio: ["ignore", openSync("/dev/full", "w"), "pipe"],
  });
  expect([status, `${stderr}`]).toEqual([1, expect.stringContaining("Can't write the output (ENOSPC")]);
});

// Not even root can make a file there.
test.skipIf(!existsSync("/proc/self"))("a folder that can't be written is refused before any work", async () => {
  const { services, written } = desk();
  await expect(written({ out: "/proc/note.md" })).rejects.toThrow(
    "Can't write /proc/note.md: nothing can be made in its folder",
  );
  expect((await runs(services, {})).runs).toEqual([]);
});

test("a batch goes on in a folder where a full disk left its marker empty", async () => {
  const { at, services } = desk();
  writeFileSync(at("tasks.csv"), `task\n${TASK}\n`);
  mkdirSync(at("texts"));
  writeFileSync(at("texts/.copydesk-batch.json"), "");
  const { rows } = await batch(services, {
    file: at("tasks.csv"),
    out: at("texts"),
    sources: [at("docs")],
    model: "none",
  });
  expect(rows).toMatchObject([{ status: "needs_review" }]);
});

test("a truncated database is named, with a remedy, and is left alone", async () => {
  const { home, services, written } = desk();
  await written();
  await services.close();
  const file = join(home, "runs.sqlite");
  truncateSync(file, 9000);
  const bytes = readFileSync(file);
  await expect(runs(services, {})).rejects.toThrow(`${file} is damaged, and was left as it is. Restore it`);
  expect(readFileSync(file).equals(bytes)).toBe(true);
});

test("a source that is edited during a pause is named in a warning", async () => {
  const { at, services, written } = desk();
  const { run_id: run, warnings } = await written({ pause: true });
  expect(warnings).toEqual([]);
  writeFileSync(at("docs/bridge.md"), BRIDGE.text.replace("160,000", "90,000"));
  for (const status of ["paused", "needs_review"]) {
    const result = await resume(services, { run, approve: true });
    expect(result.status).toBe(status);
    expect(result.warnings).toContainEqual({
      code: "source_changed",
      message: expect.stringContaining("bridge.md has changed"),
    });
  }
});

test("deleting a run removes what no other run uses, indexes included", async () => {
  const { at, home, services, written } = desk();
  const homeHas = async (words) => {
    await services.close();
    return everythingStoredIn(home).includes(words);
  };
  await written({ run: "plain" });
  await written({ run: "secret", sources: [at("docs"), { name: "pay.md", text: "Zanzibar earns 9 crowns." }] });
  await revise(services, { run: "secret", instruction: "Who paints it?", name: "child" });

  await runs(services, { run: "secret", delete: true });
  expect(
    (await revise(services, { run: "child", instruction: "What does Zanzibar earn?", name: "last" })).final_output,
  ).toContain("9 crowns");
  for (const run of ["child", "last"]) await runs(services, { run, delete: true });
  expect([await homeHas("anzibar"), await homeHas(FACTS.p3s2)]).toEqual([false, true]);
  await runs(services, { run: "plain", delete: true });
  expect(await homeHas(FACTS.p3s2)).toBe(false);
});
