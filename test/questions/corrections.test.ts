import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { refresh } from "../../app/jobs/refresh.ts";
import { render } from "../../app/jobs/render.ts";
import { resume } from "../../app/jobs/resume.ts";
import { runs } from "../../app/jobs/runs.ts";
import { correctCell, extendTable, resumeWithColumns } from "../../app/jobs/table-changes.ts";
import { CallError } from "../../src/errors.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { CONTRACTS } from "../support/contracts.ts";
import { CAP, cellReader, gridOf, LAW, setUpQuestions } from "../support/questions.ts";
import { scratch } from "../support/team.ts";

const [ALDER, BIRCH, CEDAR] = CONTRACTS;
const SUPPLIER = { name: "Supplier", type: "text", question: "Who is the supplier?" };
const CAP_OF_ALDER = { row: 0, at: 0 };

/** A table of Alder's and Birch's contracts, which lie in a folder. */
async function tableInFolder(script = {}) {
  const made = setUpQuestions(script);
  const folder = join(scratch(), "contracts");
  mkdirSync(folder);
  const put = ({ name, text }) => writeFileSync(join(folder, name), text);
  put(ALDER);
  put(BIRCH);
  const first = (await made.table({ sources: [folder] })).run_id;
  const stored = async (run) => (await runs(made.services, { run })).result;
  const correct = async (run, position, text) => (await correctCell(made.services, { run, ...position, text })).run_id;
  return { ...made, folder, put, first, stored, correct };
}

describe("a correction", () => {
  test("is a person's own value in a child run, which is checked, and marked in every output if it fails", async () => {
    const { services, first, correct, stored, calls } = await tableInFolder();
    calls.length = 0;
    const wrong = await correct(first, CAP_OF_ALDER, "£999");
    expect(calls.length).toBeLessThanOrEqual(2);
    const result = await stored(wrong);
    expect(result).toMatchObject({
      parent: first,
      status: "needs_review",
      changes: [{ id: "r1c1", place: "alder.md, Cap", before: "£250,000", after: "£999" }],
    });
    expect(result.rows[0].cells[0]).toMatchObject({ text: "£999", state: "failed", edited: true });
    expect(await resume(services, { run: wrong })).toMatchObject({ rows: result.rows });
    for (const format of ["csv", "md", "html"])
      expect(await render(services, { run: wrong, format, citations: "none" })).toMatch(
        /£999[\s\S]{0,200}(fail|support)/i,
      );

    const right = await stored(await correct(wrong, CAP_OF_ALDER, "£250,000"));
    expect(right.status).toBe("approved");
    expect(right.rows[0].cells[0]).toMatchObject({ value: 250_000, edited: true, evidence: [{ quote: /250,000/ }] });
    const takenBack = await stored(await correct(right.run_id, CAP_OF_ALDER, null));
    expect(takenBack.rows).toEqual((await stored(first)).rows);
  });

  test("can say that a document doesn't state it, and keeps to a column's list", async () => {
    const { services, table } = setUpQuestions();
    const capped = { name: "Capped", type: "one of: Yes, No", question: "Is there a cap?" };
    const { run_id: run } = await table({ sources: [ALDER], columns: [CAP, LAW, capped] });
    const cellAfter = async (at, text) => {
      const { run_id } = await correctCell(services, { run, row: 0, at, text });
      return (await runs(services, { run: run_id })).result.rows[0].cells[at];
    };
    expect(await cellAfter(0, "")).toMatchObject({ state: "failed", text: "Not stated", edited: true });
    expect(await cellAfter(1, "not stated")).toMatchObject({ state: "not_stated", text: "", edited: true });
    expect(await cellAfter(2, "yes")).toMatchObject({ state: "answered", text: "Yes" });
    await expect(cellAfter(2, "Perhaps")).rejects.toThrow("Yes, No");
  });

  test("outlives a new column and a new document, which alone are paid for", async () => {
    const { services, first, correct, calls } = await tableInFolder();
    const run = await correct(first, CAP_OF_ALDER, "£999");
    calls.length = 0;
    const wider = await extendTable(services, { run, columns: [SUPPLIER], sources: [] });
    const asked = () => calls.splice(0).flatMap(({ input }) => input.questions?.map(({ column }) => column) ?? []);
    expect(asked()).toEqual(["Supplier", "Supplier"]);
    const longer = await extendTable(services, {
      run: wider.run_id,
      columns: [],
      sources: [{ ...CEDAR, name: "a.md" }],
    });
    expect(asked()).toEqual(["Cap", "Law", "Supplier"]);
    expect(gridOf(longer)).toEqual([
      ["a.md", 100_000, "not_stated", "Cedar Ltd"],
      ["alder.md", 999, "not_stated", "Alder Ltd"],
      ["birch.md", 400_000, "not_stated", "Birch Ltd"],
    ]);
    expect(longer.rows[1].cells[0]).toMatchObject({ id: "r2c1", edited: true });
    await expect(extendTable(services, { run, columns: [], sources: [BIRCH] })).rejects.toThrow("already");
  });

  test("outlives a refresh, which says when its document has changed, until it is confirmed", async () => {
    const { services, first, correct, stored, put } = await tableInFolder();
    const run = await correct(await correct(first, CAP_OF_ALDER, "£250,000"), { row: 1, at: 0 }, "£5");
    put({ ...ALDER, text: ALDER.text.replace("250,000", "300,000") });
    const fresh = await refresh(services, { run });
    expect(fresh.rows.map(({ cells: [cap] }) => [cap.text, cap.state, cap.outdated])).toEqual([
      ["£250,000", "failed", true],
      ["£5", "failed", undefined],
    ]);
    expect(fresh.warnings).toEqual([
      { code: "correction_outdated", message: expect.stringMatching(/alder.md, Cap.*“£250,000” is kept.*“£300,000”/) },
    ]);
    const confirmed = await stored(await correct(fresh.run_id, CAP_OF_ALDER, "£250,000"));
    expect([confirmed.rows[0].cells[0].outdated, confirmed.warnings]).toEqual([undefined, []]);
    expect(gridOf(await stored(await correct(confirmed.run_id, CAP_OF_ALDER, null)))[0][1]).toBe(300_000);
  });

  test("holds for a scheduled refresh that names the first run, and for a correction of an earlier version", async () => {
    const { services, first, correct, stored } = await tableInFolder();
    await correct(first, CAP_OF_ALDER, "£999");
    const caps = ({ rows }) => rows.map(({ cells }) => cells[0].text);
    expect(caps(await refresh(services, { run: first }))).toEqual(["£999", "£400,000"]);
    expect(caps(await stored(await correct(first, { row: 1, at: 0 }, "£5")))).toEqual(["£999", "£5"]);
    const fresh = await refresh(services, { run: first });
    expect(caps(fresh)).toEqual(["£999", "£5"]);
    expect((await refresh(services, { run: first })).run_id).toBe(fresh.run_id);
    await correct(fresh.run_id, CAP_OF_ALDER, null);
    expect(caps(await refresh(services, { run: first }))).toEqual(["£250,000", "£5"]);
  });

  test("follows a renamed file, and returns with one that was gone", async () => {
    const { services, first, correct, folder, put } = await tableInFolder();
    const run = await correct(first, CAP_OF_ALDER, "£999");
    renameSync(join(folder, "alder.md"), join(folder, "zelder.md"));
    const renamed = await refresh(services, { run });
    expect(gridOf(renamed)[1]).toEqual(["zelder.md", 999, "not_stated"]);
    rmSync(join(folder, "zelder.md"));
    const without = await refresh(services, { run: renamed.run_id });
    expect(without.warnings).toMatchObject([{ code: "correction_unplaced" }]);
    put(ALDER);
    expect(gridOf(await refresh(services, { run: without.run_id }))[0]).toEqual(["alder.md", 999, "not_stated"]);
  });

  test("stores no rows of its own, opens once its parents are deleted, and leaves nothing behind", async () => {
    const { services, table, first, correct, stored } = await tableInFolder();
    await table({ sources: [CEDAR] });
    const second = await correct(first, CAP_OF_ALDER, "£1");
    const third = await correct(second, CAP_OF_ALDER, "£2");
    const state = await savedState(services, third);
    expect(JSON.stringify([state, await services.store.run(third)])).not.toContain("400,000");
    for (const run of [first, second]) await runs(services, { run, delete: true });
    expect(await services.store.text(state.correction.rows.stored)).toBeDefined();
    expect(gridOf(await stored(third)).map(([, cap]) => cap)).toEqual([2, 400_000]);
    await runs(services, { run: third, delete: true });
    expect(await services.store.text(state.correction.rows.stored)).toBeUndefined();
  });

  test("can be made in a table of stored format 6, whose state knows of none", async () => {
    const { services, table } = setUpQuestions();
    const { run_id: first } = await table({ sources: [ALDER] });
    const { family: _, corrections: __, withdrawn: ___, ...old } = await savedState(services, first);
    await services.store.saveState(first, old);
    await correctCell(services, { run: first, ...CAP_OF_ALDER, text: "£999" });
    expect(gridOf(await refresh(services, { run: first }))).toEqual([["alder.md", 999, "not_stated"]]);
  });

  test("that can't be checked leaves no version", async () => {
    const researcher = (input) => {
      if (input.questions[0].typed) throw new CallError("The model is down.");
      return cellReader(input);
    };
    const { services, first, correct } = await tableInFolder({ researcher });
    await expect(correct(first, CAP_OF_ALDER, "£1")).rejects.toThrow(/not saved yet.*down\.$/);
    expect(await services.store.runIds()).toEqual([first]);
  });
});

test("a paused table takes a person's columns, and pays again only for those that changed", async () => {
  const { services, table, calls } = setUpQuestions({ planner: [{ columns: [CAP, LAW] }] });
  const { run_id: run } = await table({ task: "Cap and law", columns: [], sources: [ALDER], pause: true });
  calls.length = 0;
  const tried = await resumeWithColumns(services, { run, columns: [CAP, SUPPLIER], isTrial: true });
  expect([tried.status, gridOf(tried)]).toEqual(["paused", [["alder.md", 250_000, "Alder Ltd"]]]);
  const done = await resumeWithColumns(services, { run, columns: [SUPPLIER], isTrial: false });
  expect([done.status, gridOf(done)]).toEqual(["approved", [["alder.md", "Alder Ltd"]]]);
  expect(calls.flatMap(({ input }) => input.questions ?? [])).toMatchObject([{ column: "Supplier" }]);
  await expect(resumeWithColumns(services, { run, columns: [CAP], isTrial: false })).rejects.toThrow("not waiting");
});
