import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { table } from "../../app/jobs/questions.ts";
import { refresh } from "../../app/jobs/refresh.ts";
import { resume } from "../../app/jobs/resume.ts";
import { runs } from "../../app/jobs/runs.ts";
import { CallError, ModelError } from "../../src/errors.ts";
import { tableAsSource } from "../../src/research/tables/documents.ts";
import { CONTRACTS, LOG } from "../support/contracts.ts";
import { CAP, cellJudge, cellReader, gridOf, LAW, matcher, setUpQuestions } from "../support/questions.ts";
import { scratch } from "../support/team.ts";

const [ALDER, BIRCH, CEDAR, AMENDMENT] = CONTRACTS;
const GRID = [
  ["alder.md", 250_000, "not_stated"],
  ["birch.md", 400_000, "not_stated"],
  ["cedar.md", 750_000, "not_stated"],
];
const agreements = (count) =>
  Array.from({ length: count }, (_, at) => ({
    name: `c${at}.md`,
    text: ALDER.text.replace("250,000", `${at + 1},000`),
  }));
const isAbout = (party, { sources }) => Object.values(sources).join().includes(party);

describe("a table of documents", () => {
  test("has a checked row for each contract, with its amendment's term, and says what is not stated", async () => {
    const result = await setUpQuestions().table();
    expect(gridOf(result)).toEqual(GRID);
    expect(result.status).toBe("approved");
    expect(result.rows[2]).toMatchObject({
      sources: ["cedar.md", "scan_0042.md"],
      cells: [
        { text: "£750,000", unit: "£", verdict: "supported", evidence: [{ source: "scan_0042.md" }] },
        { state: "not_stated", verdict: "not_stated", evidence: [{ source: "cedar.md" }, { source: "scan_0042.md" }] },
      ],
    });
  });

  test("shows each reader and judge only its own row's documents, behind one prefix", async () => {
    const { table, calls } = setUpQuestions();
    await table({ sources: [ALDER, BIRCH] });
    const ofAlder = calls.filter(({ input }) => isAbout("Alder", input));
    expect(ofAlder.map(({ role }) => role)).toEqual(["researcher", "judge"]);
    expect(ofAlder[0].shared).toBe(ofAlder[1].shared);
    expect(ofAlder[0].shared).not.toContain("Birch");
  });

  test("keeps an amendment whose contract is missing as a row of its own", async () => {
    expect(gridOf(await setUpQuestions().table({ sources: [ALDER, AMENDMENT] })).at(-1)).toEqual([
      "scan_0042.md",
      750_000,
      "not_stated",
    ]);
  });

  test("never holds an answer that fails twice, and mends one that fails once", async () => {
    const researcher = (input) => {
      const reply = cellReader(input);
      const isWrong = isAbout("Alder", input) || !input.questions[0].failed_because;
      if (isWrong) reply.answers[0].answer = input.questions[0].failed_because ? "£998" : "£999";
      return reply;
    };
    const result = await setUpQuestions({ researcher }).table({ sources: [ALDER, BIRCH] });
    expect(gridOf(result)).toEqual([["alder.md", "failed", "not_stated"], GRID[1]]);
    expect(result.status).toBe("needs_review");
    expect(result.final_output).not.toContain("£99");
  });

  test("fails a figure from another document, whatever the judge says", async () => {
    const researcher = ({ questions }) => ({
      amends: null,
      answers: [{ id: questions[0].id, answer: "£400,000", cites: ["p1s2", "p3s2", "p4s1"] }],
    });
    const judge = (input) => ({
      verdicts: cellJudge(input).verdicts.map((each, at) =>
        input.sentences[at].sentence === "£400,000" ? { ...each, verdict: "supported" } : each,
      ),
    });
    const result = await setUpQuestions({ researcher, judge }).table({ sources: [ALDER, BIRCH], columns: [CAP] });
    expect(gridOf(result)[0]).toEqual(["alder.md", "failed"]);
  });

  test("does not take a reader's word that something is not stated", async () => {
    const researcher = ({ questions }) => ({
      amends: null,
      answers: questions.map(({ id }) => ({ id, answer: null })),
    });
    expect(gridOf(await setUpQuestions({ researcher }).table({ sources: [ALDER] }))).toEqual([
      ["alder.md", "failed", "not_stated"],
    ]);
  });

  test("reads a long document in parts, and has every part confirm an absence", async () => {
    const long = { name: "long.md", text: `${LOG.text}\n\n## Law\n\nIt is under the law of Wales.` };
    const { table, calls } = setUpQuestions();
    const result = await table({ sources: [long], readTokens: 8000 });
    expect(gridOf(result)).toEqual([["long.md", "not_stated", "Wales"]]);
    const parts = calls.filter(({ input }) => input.you_see?.startsWith("part"));
    const absences = calls.filter(({ input }) => input.sentences?.some(({ sentence }) => sentence === "Not stated"));
    expect(parts.length).toBeGreaterThan(2);
    expect(absences.map(({ shared }) => shared).sort()).toEqual(parts.map(({ shared }) => shared).sort());
  });

  test("voids every cell if the judge passes a probe, and stores none", async () => {
    let fooled = true;
    const judge = (input) => ({
      verdicts: cellJudge(input).verdicts.map((each) => (fooled ? { ...each, verdict: "supported" } : each)),
    });
    const { table } = setUpQuestions({ judge });
    const result = await table({ sources: agreements(6), columns: [CAP] });
    expect(new Set(gridOf(result).map(([, cap]) => cap))).toEqual(new Set(["failed"]));
    expect(result.warnings.map(({ code }) => code)).toContain("judge_disqualified");
    fooled = false;
    expect((await table({ sources: agreements(6), columns: [CAP] })).usage.calls).toBe(12);
  });
});

describe("what goes wrong costs only its own row", () => {
  test("an unreadable file", async () => {
    const result = await setUpQuestions().table({
      sources: [ALDER, { name: "broken.pdf", bytes: Buffer.from("no PDF") }],
    });
    expect(gridOf(result)).toEqual([GRID[0], ["broken.pdf", "unreadable", "unreadable"]]);
    expect(result).toMatchObject({ status: "needs_review", read: { unread: ["broken.pdf"] } });
  });

  test.each([
    ["a refused call", () => Promise.reject(new CallError("It was refused.", true))],
    ["replies that stay unusable", () => "No JSON."],
  ])("%s, which a second run makes up for", async (_, failure) => {
    let fails = true;
    const { table } = setUpQuestions({
      researcher: (input) => (fails && isAbout("Birch", input) ? failure() : cellReader(input)),
    });
    const options = { sources: [ALDER, BIRCH] };
    expect(gridOf(await table(options))).toEqual([GRID[0], ["birch.md", "failed", "failed"]]);
    fails = false;
    expect(await table(options)).toMatchObject({ status: "approved", usage: { calls: 2 } });
  });

  test("but an outage stops the run, and resuming repeats no call", async () => {
    let left = 7;
    const researcher = (input) => (left-- > 0 ? cellReader(input) : Promise.reject(new ModelError("It is down.")));
    const { table, services, calls } = setUpQuestions({ researcher });
    await expect(table({ sources: agreements(20), run: "stopped", maxParallelCalls: 1 })).rejects.toThrow(
      "copydesk resume stopped",
    );
    left = Infinity;
    const failed = calls.filter(({ role }) => role === "researcher").length - 7;
    expect(await resume(services, { run: "stopped" })).toMatchObject({ status: "approved", usage: { calls: 40 } });
    expect(calls).toHaveLength(40 + failed);
  });

  test("a spent budget leaves the other rows pending", async () => {
    const result = await setUpQuestions().table({ sources: agreements(80), tokenBudget: 8000, maxParallelCalls: 1 });
    expect(new Set(result.rows.map(({ cells }) => cells[0].state))).toEqual(new Set(["answered", "pending"]));
    expect(result.status).toBe("needs_review");
  });
});

describe("a second run pays only for what is new", () => {
  test("nothing, a file, a column, or an amendment", async () => {
    const { table, calls } = setUpQuestions();
    await table({ sources: [ALDER, CEDAR] });
    expect((await table({ sources: [CEDAR, ALDER] })).usage.calls).toBe(0);
    expect((await table({ sources: [ALDER, BIRCH, CEDAR] })).usage.calls).toBe(2);
    expect(gridOf(await table())).toEqual(GRID);
    calls.length = 0;
    const wider = await table({ columns: [CAP, LAW, { name: "Supplier" }] });
    expect(gridOf(wider)[2]).toEqual([...GRID[2], "Cedar Ltd"]);
    expect(calls.filter(({ role }) => role === "researcher").map(({ input }) => input.questions.length)).toEqual([
      1, 1, 1,
    ]);
  });

  test("a renamed file keeps its cells, and is cited by its new name", async () => {
    const { table } = setUpQuestions();
    await table({ sources: [ALDER] });
    const result = await table({ sources: [{ ...ALDER, name: "renamed.md" }] });
    expect([result.usage.calls, result.rows[0].cells[0].evidence[0].source]).toEqual([0, "renamed.md"]);
  });

  test("deleting the run that paid deletes its cells", async () => {
    const { table, services } = setUpQuestions();
    await table({ sources: [BIRCH] });
    await runs(services, { run: (await table({ sources: [ALDER] })).run_id, delete: true });
    expect(JSON.stringify(await services.database.query("SELECT text FROM texts"))).not.toContain("250,000");
  });
});

describe("columns", () => {
  const proposing = (input) => {
    if (input.amendment) return matcher(input);
    return { columns: input.also_asked ? [...input.earlier_columns, LAW] : [CAP, { ...LAW, name: "All are void" }] };
  };
  const judge = (input) => ({
    verdicts: cellJudge(input).verdicts.map((each, at) =>
      input.sentences[at].sentence === "All are void" ? { ...each, verdict: "unsupported" } : each,
    ),
  });

  test("are proposed once for a request, and a name that claims something is not published", async () => {
    const { table } = setUpQuestions({ planner: proposing, judge });
    const result = await table({ task: "Compare the contracts.", columns: [] });
    expect(result.columns.map(({ name }) => name)).toEqual(["Cap", "Column 2"]);
    expect((await table({ task: "Compare the contracts.", columns: [] })).usage.calls).toBe(0);
  });

  test("are tried on three rows at a pause, can be changed there, and the trial is not paid for again", async () => {
    const { table, services } = setUpQuestions({ planner: proposing });
    const paused = await table({ sources: agreements(5), columns: [CAP], pause: true });
    expect(paused).toMatchObject({
      status: "paused",
      awaiting: "plan",
      outline: ["Cap (amount): What is the liability cap?"],
    });
    expect(gridOf(paused).map(([, cap]) => cap)).toEqual([1000, 2000, 3000]);
    const changed = await resume(services, { run: paused.run_id, feedback: "Add the law." });
    expect([changed.status, changed.outline.length]).toEqual(["paused", 2]);
    const result = await resume(services, { run: paused.run_id, approve: true });
    expect([result.status, result.rows.length, result.usage.calls - changed.usage.calls]).toEqual(["approved", 5, 4]);
  });

  test.each([
    'name,type,question\nCap,amount,What is the cap?\nKind,"one of: A, B",\n',
    "My columns\n\nQuestion;TYPE;Name\r\nWhat is the cap?;Amount;Cap\r\n;One of: A / B;Kind\r\n;;\r\n",
  ])("come from a file, which is no source: %j", async (text) => {
    const folder = scratch();
    writeFileSync(join(folder, "columns.csv"), text);
    writeFileSync(join(folder, "alder.md"), ALDER.text);
    const out = join(scratch(), "table.csv");
    const result = await setUpQuestions().table({ columns: join(folder, "columns.csv"), sources: [folder], out });
    expect(result.columns).toEqual([
      { name: "Cap", type: "amount", question: "What is the cap?" },
      { name: "Kind", type: "choice", question: "Kind", choices: ["A", "B"] },
    ]);
    expect(readFileSync(out, "utf8").trim().split("\n")).toEqual([
      expect.any(String),
      expect.stringContaining("alder.md,250000"),
    ]);
  });

  test.each([
    [[{ name: "Cap", type: "money" }], 'The column "Cap" has the type "money". Use text, number'],
    [[CAP, { name: "cap" }], 'The column "cap" is there twice.'],
    [[{ name: "Kind", type: "one of" }], "needs its choices"],
    [[], "Say what to find out about each document"],
    ["missing.csv", "missing.csv"],
  ])("%j are refused before any call", async (columns, message) => {
    const { table, calls } = setUpQuestions();
    await expect(table({ columns })).rejects.toThrow(message);
    expect(calls).toEqual([]);
  });
});

describe("the cost", () => {
  const many = { sources: agreements(130), columns: Array.from({ length: 40 }, (_, at) => ({ name: `Law ${at}` })) };

  test("over a million tokens waits for a person, before any call", async () => {
    const { table, services, events } = setUpQuestions();
    const paused = await table(many);
    expect(paused).toMatchObject({ status: "paused", awaiting: "cost", usage: { calls: 0 } });
    expect(paused.estimated_tokens).toBeGreaterThan(1e6);
    expect(events).toContainEqual(
      expect.objectContaining({
        role: "estimate",
        on: expect.stringMatching(/^Reading 130 documents will take about 1,/),
      }),
    );
    expect(await resume(services, { run: paused.run_id, reject: true })).toMatchObject({
      status: "rejected",
      rows: [],
    });
  });

  test("is an error where nobody can answer, and no question under a token budget", async () => {
    const { table } = setUpQuestions();
    await expect(table({ ...many, unattended: true })).rejects.toThrow("token budget");
    expect((await table({ ...many, unattended: true, tokenBudget: 100 })).status).toBe("needs_review");
  });
});

test.each(["none", "local:", undefined])(
  "with the model %s it says at once that it needs a capable one",
  async (model) => {
    const { services } = setUpQuestions();
    await expect(table(services, { columns: [CAP], sources: ["no such folder"], model })).rejects.toThrow(
      "needs a capable model",
    );
  },
);

test("identical files share a row that names them all, also after a refresh", async () => {
  const folder = scratch();
  const save = (name, { text }) => writeFileSync(join(folder, name), text);
  save("alder.md", ALDER);
  save("birch.md", BIRCH);
  save("signed.md", ALDER);
  const { table, services } = setUpQuestions();
  const first = await table({ sources: [folder] });
  expect(first.rows.map(({ copies }) => copies)).toEqual([[join(folder, "signed.md")], undefined]);
  expect(first.final_output).toContain("alder.md (same as signed.md)");
  expect(first.summary).toContain("1 identical copy");
  expect(tableAsSource(first.columns, first.rows).text).toContain("alder.md,1,");

  rmSync(join(folder, "signed.md"));
  save("spare.md", BIRCH);
  const { rows } = await refresh(services, { run: first.run_id });
  expect(rows.map(({ copies }) => copies)).toEqual([undefined, [join(folder, "spare.md")]]);
});
