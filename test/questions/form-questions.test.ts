import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refresh } from "../../app/jobs/refresh.ts";
import { resume } from "../../app/jobs/resume.ts";
import { runs } from "../../app/jobs/runs.ts";
import { readForm } from "../../src/office/forms/index.ts";
import { formEntries } from "../../src/questions/entries.ts";
import { questionnaireForm } from "../support/forms.ts";
import { cellJudge, cellReader, formMapper, setUpQuestions } from "../support/questions.ts";
import { scratch } from "../support/team.ts";

const POLICY = "# Policy\n\nNorvale is certified to ISO 27001.\n\n## Backups\n\nBackups are kept for 35 days.";
const QUESTIONS = ["Are you certified?", "How long are backups kept?", "Do you vet staff?"];

function files() {
  const policy = join(scratch(), "policy.md");
  writeFileSync(policy, POLICY);
  const form = { name: "form.xlsx", bytes: questionnaireForm(QUESTIONS) };
  return { form, sources: [policy], out: join(scratch(), "form.xlsx") };
}

/** For each question, what stands after its reference and its wording. */
const answersIn = async (file) =>
  (await readForm(file, readFileSync(file)))[0].lines.slice(1).map((line) => line.slice(2).map(({ text }) => text));

/** Leaves the comment beside "Are you certified?" empty, and has the judge agree. */
const NO_COMMENT = {
  researcher: (input) => ({
    answers: cellReader(input).answers.map((each) => (each.answer?.includes("ISO") ? { ...each, answer: null } : each)),
  }),
  judge: (input) => ({
    verdicts: cellJudge(input).verdicts.map((each, at) => {
      const { sentence, column } = input.sentences[at];
      return sentence === "Not stated" && column.includes("certified") ? { ...each, verdict: "not_stated" } : each;
    }),
  }),
};

test("a question whose comment is empty is answered in full, and the cited copy doesn't call it open", async () => {
  const given = files();
  const { gaps } = await setUpQuestions(NO_COMMENT).fill(given);
  expect(gaps).toEqual([{ question: "S3 Do you vet staff?" }]);
  expect((await answersIn(given.out))[0]).toEqual(["Yes", "", expect.not.stringContaining("Open")]);
});

test("a question is answered only in part if it lacks a cell that the form needs", async () => {
  const planner = (input) => ({
    questions: formMapper(input).questions.map(({ words, cells }) => ({
      words,
      cells: cells.map((cell) => ({ ...cell, optional: false })),
    })),
  });
  const { gaps } = await setUpQuestions({ ...NO_COMMENT, planner }).fill(files());
  expect(gaps[0]).toEqual({ question: "S1 Are you certified? (answered in part)" });
});

test("a question that is deleted from the plan is never asked or written at, even after a refresh", async () => {
  const given = files();
  const { fill, services, calls } = setUpQuestions();
  const { run_id: run } = await fill({ ...given, pause: true });
  const plan = join(scratch(), "plan.md");
  await runs(services, { run, out: plan });
  // As a Markdown editor would, this numbers the other lines anew.
  const edited = readFileSync(plan, "utf8")
    .replace(/^2\. .*\n/m, "")
    .replace(/^3\./m, "2.");
  writeFileSync(plan, edited);

  const refused = await resume(services, { run, outline: { text: "1. Something else" } });
  expect(refused).toMatchObject({
    status: "paused",
    summary: expect.stringContaining("no list of the form's questions"),
  });
  const result = await resume(services, { run, outline: plan });
  expect(result.warnings).toMatchObject([{ code: "questions_left_out", message: expect.stringContaining("S2 How") }]);
  expect((await answersIn(given.out)).map(([first]) => first)).toEqual(["Yes", "", ""]);

  writeFileSync(given.sources[0], `${POLICY}\n\nIt is reviewed each year.`);
  const out = join(scratch(), "later.xlsx");
  const later = await refresh(services, { run, out });
  expect(later.warnings).toEqual(result.warnings);
  expect((await answersIn(out))[1].join("")).toBe("");
  expect(JSON.stringify(calls.filter(({ role }) => role === "researcher"))).not.toContain("How long");
});

test("a person's correction goes into the file though it fails the check, and replaces what they had typed there", () => {
  const column = { name: "Answer", type: "text", question: "Where?" };
  const entryFor = (typed, cell) =>
    formEntries(
      [{ name: "Where?", cells: [{ spot: "s1.C2", place: "C2", column, typed }] }],
      [{ name: "Where?", cells: [{ column: "Answer", value: null, reason: "", evidence: [], ...cell }] }],
      "none",
    );
  const failing = { state: "failed", edited: true, text: "Leeds" };
  expect(entryFor(undefined, failing)).toEqual([{ spot: "s1.C2", text: "Leeds" }]);
  expect(entryFor("York", failing)).toEqual([{ spot: "s1.C2", text: "Leeds" }]);
  expect(entryFor("York", { state: "not_stated", edited: true, text: "" })).toEqual([{ spot: "s1.C2", text: "" }]);
  expect(entryFor("Leeds", failing)).toEqual([]);
});
