import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { resume } from "../../app/jobs/resume.ts";
import { runs } from "../../app/jobs/runs.ts";
import { fillForm, readForm, withoutEvidence } from "../../src/office/forms/index.ts";
import { questionnaireForm, wordForm, workbookForm } from "../support/forms.ts";
import { cellJudge, cellReader, formMapper, gridOf, setUpQuestions } from "../support/questions.ts";
import { scratch } from "../support/team.ts";

const POLICY = "# Policy\n\nNorvale is certified to ISO 27001.\n\n## Backups\n\nBackups are kept for 35 days.";
const QUESTIONS = ["Are you certified?", "How long are backups kept?", "Do you vet staff?"];

function folderWith(bytes = questionnaireForm(QUESTIONS), name = "form.xlsx") {
  const folder = scratch();
  writeFileSync(join(folder, "policy.md"), POLICY);
  writeFileSync(join(folder, name), bytes);
  return { form: join(folder, name), sources: [folder], out: join(scratch(), name) };
}

const linesIn = async (file) =>
  (await readForm(file, readFileSync(file)))[0].lines.map((line) => line.map(({ text }) => text));
const allTextIn = (file) =>
  Object.values(unzipSync(readFileSync(file)))
    .map((part) => strFromU8(part))
    .join();

test("the answers go into the same workbook with their evidence, and an open question stays empty and is listed", async () => {
  const files = folderWith();
  const result = await setUpQuestions().fill(files);
  expect(result).toMatchObject({ status: "approved", gaps: [{ question: "S3 Do you vet staff?" }] });
  expect((await linesIn(files.out)).slice(1)).toEqual([
    [
      "S1",
      QUESTIONS[0],
      "Yes",
      "certified to ISO 27001",
      expect.stringContaining("policy.md, line 3: “Norvale is certified"),
    ],
    ["S2", QUESTIONS[1], "Yes", "kept for 35 days", expect.stringContaining("policy.md")],
    ["S3", QUESTIONS[2], "", "", "Open: the sources don't say."],
  ]);
});

test("the customer's copy has no evidence anywhere in it, and costs no call", async () => {
  const files = folderWith();
  const { fill, services } = setUpQuestions();
  const { run_id } = await fill(files);
  const copy = join(scratch(), "copy.xlsx");
  await runs(services, { run: run_id, out: copy, citations: "none" });
  expect(allTextIn(copy)).toContain("kept for 35 days");
  expect(allTextIn(copy)).not.toMatch(/policy|Norvale|Evidence|sources/);
});

test("the form is no evidence, even as a copy among the sources", async () => {
  const files = folderWith();
  const { fill, calls } = setUpQuestions();
  await fill({ ...files, sources: [...files.sources, { name: "copy.xlsx", bytes: readFileSync(files.form) }] });
  expect(calls.filter(({ shared }) => shared?.includes("vet staff"))).toEqual([]);
  await expect(fill({ ...files, sources: [files.form] })).rejects.toThrow(/No source could be read|only source/);
});

test("silence never becomes No", async () => {
  const researcher = (input) => ({
    answers: cellReader(input).answers.map((each) => ({ ...each, answer: each.answer ?? "No" })),
  });
  const files = folderWith();
  const result = await setUpQuestions({ researcher }).fill({ ...files, citations: "none" });
  expect((await linesIn(files.out))[3].slice(2)).toEqual(["", ""]);
  expect(result.gaps).toEqual([{ question: "S3 Do you vet staff?" }]);
});

test("an answer off the cell's list is sent back, and one in another letter case is spelled as the list has it", async () => {
  const replying = (choice) => (input) => ({
    answers: cellReader(input).answers.map((each) => (each.answer === "Yes" ? { ...each, answer: choice } : each)),
  });
  const { fill, calls } = setUpQuestions({ researcher: [replying("Mostly"), replying("yes.")] });
  expect(gridOf(await fill(folderWith()))[0][1]).toBe("Yes");
  expect(calls.find(({ messages }) => messages.length > 2).messages.at(-1).content).toContain(
    'one of ["Yes","No","Partial"]',
  );
});

test("what an answer in part lacks is said in the cited copy, once a judge has confirmed it, and never in the answer", async () => {
  const MISSING = "Where they are kept is not stated.";
  const researcher = (input) => ({
    answers: cellReader(input).answers.map((each) =>
      each.answer?.includes("35") ? { ...each, missing: MISSING } : each,
    ),
  });
  const judge = (input) => ({
    verdicts: cellJudge(input).verdicts.map((each, at) =>
      input.sentences[at].sentence === MISSING ? { ...each, verdict: "not_stated" } : each,
    ),
  });
  const files = folderWith();
  const result = await setUpQuestions({ researcher, judge }).fill(files);
  expect(result.rows[1].cells[1]).toMatchObject({ text: "kept for 35 days", partial: true, missing: MISSING });
  expect((await linesIn(files.out))[2].slice(3)).toEqual(["kept for 35 days", expect.stringContaining(MISSING)]);
  expect(result.gaps[0].question).toBe("S2 How long are backups kept? (answered in part)");
  expect((await setUpQuestions({ researcher }).fill(folderWith())).rows[1].cells[1].state).toBe("failed");
});

test("what a person has typed is kept and checked", async () => {
  const typed = [
    { spot: "s1.D2", text: "certified to ISO 27001" },
    { spot: "s1.D3", text: "kept for 90 days" },
  ];
  const files = folderWith(await fillForm("form.xlsx", questionnaireForm(QUESTIONS), typed));
  const result = await setUpQuestions().fill(files);
  expect(result.rows.slice(0, 2).map(({ cells }) => cells[1])).toMatchObject([
    { state: "answered", edited: true },
    { state: "failed", edited: true, text: "kept for 90 days", verdict: "contradicted" },
  ]);
  expect(result.status).toBe("needs_review");
  expect((await linesIn(files.out))[2].slice(3)).toEqual([
    "kept for 90 days",
    expect.stringContaining("Failed the check"),
  ]);
});

test("a pause shows the mapping before anything is answered", async () => {
  const files = folderWith();
  const { fill, services, calls } = setUpQuestions();
  const paused = await fill({ ...files, pause: true });
  expect(paused.outline[0]).toBe(
    "S1 Are you certified? → sheet Security, C2 (Yes / No / Partial); sheet Security, D2 (text)",
  );
  expect(calls.map(({ role }) => role)).toEqual(["planner"]);
  await resume(services, { run: paused.run_id, approve: true });
  expect((await linesIn(files.out))[1][2]).toBe("Yes");
});

test("a model can't have a question overwritten", async () => {
  const planner = (input) => ({
    questions: formMapper(input).questions.map((each) => ({
      ...each,
      cells: [{ spot: each.words[1], type: "text", placeholder: true }, ...each.cells],
    })),
  });
  const files = folderWith();
  await setUpQuestions({ planner }).fill(files);
  expect((await linesIn(files.out)).slice(1).map((line) => line[1])).toEqual(QUESTIONS);
});

test("a Word form is filled in its blanks", async () => {
  const planner = ({ lines }) => {
    const [label, blank] = lines[0].split(" | ").map((spot) => spot.split(" ")[0]);
    return { questions: [{ words: [label], cells: [{ spot: blank, type: "text" }] }] };
  };
  const files = folderWith(wordForm(["Backups are ________"]), "form.docx");
  await setUpQuestions({ planner }).fill(files);
  expect((await linesIn(files.out))[0].join(" ")).toMatch(/Backups are\s+kept for 35 days/);
});

test.each([
  [(files) => ({ out: files.form }), "Can't write"],
  [(files) => ({ out: `${files.out}.docx` }), "can be saved as .xlsx"],
  [(files) => ({ form: join(files.sources[0], "policy.md") }), "policy.md"],
])("a wrong file is refused before any call (%#)", async (change, message) => {
  const files = folderWith();
  const { fill, calls } = setUpQuestions();
  await expect(fill({ ...files, ...change(files) })).rejects.toThrow(message);
  expect(calls).toEqual([]);
});

test("a Yes that is only concluded stays out of a form, and its comment goes back with it", async () => {
  const concluded = { answer: "Yes", cites: ["p1s1"] };
  const researcher = (input) => ({
    answers: cellReader(input).answers.map((each, at) =>
      each.answer || input.questions[at].failed_because ? each : { ...each, ...concluded },
    ),
  });
  const judge = (input) => ({
    verdicts: cellJudge(input).verdicts.map((each, at) => {
      const { sentence, column } = input.sentences[at];
      return sentence === "Yes" && column.includes("vet") ? { ...each, verdict: "inference" } : each;
    }),
  });
  const result = await setUpQuestions({ researcher, judge }).fill(folderWith());
  expect(result.rows[2].cells.map(({ state }) => state)).toEqual(["not_stated", "not_stated"]);
});

test("a spot that is only a placeholder is filled, and one that holds its label too is named", async () => {
  const files = folderWith(questionnaireForm(["Certified standard", "Backups: (enter days)"]));
  const planner = (input) => ({
    questions: formMapper(input).questions.map(({ words: [, spot] }) => ({
      words: [spot],
      cells: [{ spot, type: "text", placeholder: true }],
    })),
  });
  const { warnings } = await setUpQuestions({ planner }).fill(files);
  expect((await linesIn(files.out)).slice(1).map((line) => line[1])).toEqual([
    "certified to ISO 27001",
    "Backups: (enter days)",
  ]);
  expect(warnings).toMatchObject([{ code: "field_not_filled", message: expect.stringContaining("B3") }]);
});

test("a cited copy that is filled again gives a customer's copy with no evidence in it", async () => {
  const files = folderWith();
  const { fill } = setUpQuestions();
  await fill(files);
  const again = join(scratch(), "again.xlsx");
  await fill({ form: files.out, sources: [join(files.sources[0], "policy.md")], citations: "none", out: again });
  expect(allTextIn(again)).toContain("kept for 35 days");
  expect(allTextIn(again)).not.toMatch(/policy|Norvale|Evidence|sources/);
});

test("old evidence goes from a Word form, and from a workbook's list of texts", async () => {
  const word = wordForm([`<w:p><w:r><w:t>Name: ____</w:t></w:r></w:p>`]);
  const spot = (await readForm("a.docx", word))[0].lines.flat().find(({ isPrompt }) => isPrompt).id;
  const cited = await fillForm("a.docx", word, [{ spot, text: "Norvale", note: "secret.md" }]);
  const resaved = workbookForm([
    {
      rows: [
        ["Question", "Evidence (Copydesk)"],
        ["Norvale?", "secret.md"],
      ],
    },
  ]);
  for (const [name, bytes] of [
    ["a.docx", cited],
    ["a.xlsx", resaved],
  ]) {
    const file = join(scratch(), name);
    writeFileSync(file, await withoutEvidence(name, bytes));
    expect(allTextIn(file)).toContain("Norvale");
    expect(allTextIn(file)).not.toMatch(/secret|commentReference/);
  }
});
