import { describe, expect, test } from "vitest";
import { table } from "../../app/jobs/questions.ts";
import { refresh } from "../../app/jobs/refresh.ts";
import { ModelError } from "../../src/errors.ts";
import { CHROMIUM } from "../render/browser.ts";
import { CONTRACTS } from "../support/contracts.ts";
import { ANSWERING, CAP, cellJudge, cellReader } from "../support/questions.ts";
import { found, rulings } from "../support/replies.ts";
import { fact, reported, reporter } from "../support/reporting.ts";
import { button, deskWith, held, inChromium, MODEL, PHONE, runIn, sentenceIn, shows } from "./support.ts";
import { collectionOf, finished, handOn, upload, writtenFrom } from "./updates-support.ts";

const REVIEW = {
  name: "review.md",
  text: `Finance estimates that a full rollout would save £180,000 a year. The cost of rollout is £240,000. James Reid (CFO) said: "I want to see a second site before we commit."`,
};
const QUESTIONS = [
  "What would the rollout save and cost?",
  "What is the payback time?",
  "Would the CFO sign, and what is the payback if the saving were £120,000?",
];
const SAVING = "Finance expects the rollout to save £180,000 a year, and it costs £240,000.";
const PAYBACK = "It would pay for itself in about 1.3 years.";
const NOT_YET = "The CFO wants to see a second site first.";
const WHAT_IF = "At the saving of £120,000 that you suppose, the payback would be 2 years.";

function writer({ task, sources }) {
  if (task === QUESTIONS[0]) return `${SAVING} [p1s1, p1s2]`;
  if (task === QUESTIONS[1]) return `${PAYBACK} [p1s1, p1s2] [= p1s2('240,000') / p1s1('180,000')]`;
  const supposed = Object.keys(sources).find((id) => sources[id].includes("120,000")) ?? "p0s1";
  return `${NOT_YET} [p1s3] ${WHAT_IF} [p1s2] [= p1s2('240,000') / ${supposed}('120,000')]`;
}
const judge = rulings(({ sentence }) =>
  [SAVING, PAYBACK, NOT_YET, WHAT_IF].includes(sentence) ? "supported" : "unsupported",
);

const turnIn = (page, question) => page.getByRole("region", { name: question });
async function ask(page, question) {
  await page.getByLabel("Ask a follow-up question").fill(question);
  await page.keyboard.press("Enter");
}
const get = async (desk, path) => (await desk.ask(path)).json();

describe.skipIf(!CHROMIUM)("follow-up questions", () => {
  const open = inChromium();

  test("stand in order under the first answer, outlast a reload, and lead to their evidence and their own page", async () => {
    const third = held(writer);
    const desk = await deskWith({
      writer: (input) => (input.task === QUESTIONS[2] ? third.reply : writer)(input),
      judge,
    });
    const first = await desk.written({ task: QUESTIONS[0], sources: [REVIEW] });
    const page = await open(desk, `runs/${first}`);
    await ask(page, QUESTIONS[1]);
    await shows(turnIn(page, QUESTIONS[1]), PAYBACK);
    await ask(page, QUESTIONS[2]);
    await shows(turnIn(page, QUESTIONS[2]), "Answering");
    await page.reload();
    await shows(turnIn(page, QUESTIONS[2]), "Answering");
    third.release();
    await shows(turnIn(page, QUESTIONS[2]), WHAT_IF);
    await shows(turnIn(page, QUESTIONS[2]), "Approved");
    await shows(turnIn(page, QUESTIONS[2]).getByRole("list"), "review.md");
    expect(await page.locator(".turn h3").allInnerTexts()).toEqual(QUESTIONS.slice(1));
    expect(desk.calls.findLast(({ role }) => role === "writer").input.earlier).toHaveLength(2);
    // An answer is no version of the text that it follows.
    expect([runIn(page), await get(desk, `/runs/${first}/versions`)]).toMatchObject([first, [{ id: first }]]);

    await button(turnIn(page, QUESTIONS[2]), "Show the evidence").press("Enter");
    await shows(page.getByRole("dialog").locator("mark"), "second site");
    await button(page.getByRole("dialog"), "Next sentence").press("Enter");
    await shows(page.getByRole("dialog"), "Worked out by code");
    await page.keyboard.press("Escape");
    await sentenceIn(page, PAYBACK).click();
    await shows(page.getByRole("dialog"), PAYBACK);
    await page.keyboard.press("Escape");

    await turnIn(page, QUESTIONS[2]).getByRole("link", { name: "Open to edit or hand on" }).click();
    const earlier = page.getByRole("region", { name: "Earlier in this conversation" });
    await earlier.locator("summary", { hasText: QUESTIONS[1] }).click();
    await shows(earlier, PAYBACK);
    expect(await earlier.locator("summary").allInnerTexts()).toEqual(QUESTIONS.slice(0, 2));
    expect(`${(await handOn(page, "Markdown")).buffer}`).toMatch(/^The CFO wants/);
  });

  test("one that the model failed to answer can be tried again, or removed", async () => {
    let isDown = true;
    const flaky = (input) => (input.earlier && isDown ? Promise.reject(new ModelError("It is down.")) : writer(input));
    const desk = await deskWith({ writer: flaky, judge });
    const page = await open(desk, `runs/${await desk.written({ task: QUESTIONS[0], sources: [REVIEW] })}`, PHONE);
    await ask(page, QUESTIONS[2]);
    await shows(page.getByRole("alert"), /^This was not answered. It is down.$/);
    await button(page, "Remove the question").click();
    await turnIn(page, QUESTIONS[2]).waitFor({ state: "detached" });
    await ask(page, QUESTIONS[1]);
    await button(page, "Try again").waitFor();
    isDown = false;
    await button(page, "Try again").click();
    await shows(turnIn(page, QUESTIONS[1]), PAYBACK);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  });

  test("an answer from before an update says so, and the next question is put to today's sources", async () => {
    const desk = await deskWith(reporter());
    const collection = await collectionOf(desk, "Depots", { "a.md": fact("Ash", 12) });
    const first = await writtenFrom(desk, collection, "Report on the vans.");
    await finished(desk, await desk.ask(`/runs/${first}/turns`, "POST", { question: "And at Ash?" }));
    await upload(desk, collection, "a.md", fact("Ash", 13));
    const second = await finished(desk, await desk.ask(`/runs/${first}/refresh`, "POST", { collection }));
    const page = await open(desk, `runs/${second}`);
    await shows(turnIn(page, "And at Ash?"), "as they were before the update");
    await ask(page, "And now?");
    await shows(turnIn(page, "And now?"), reported("Ash", 13));
  });
});

test("a question follows a table, and its answer is not brought up to date without that table", async () => {
  const ANSWER = "Of the contracts, 2 have a cap above £300,000.";
  const sql = "SELECT count(*) AS n FROM table_of_the_documents WHERE cap > 300000";
  const ofTheAnswer = rulings(({ sentence }) => (sentence === ANSWER ? "supported" : "unsupported"));
  const desk = await deskWith({
    ...ANSWERING,
    researcher: (input) => (input.questions ? cellReader(input) : found([], { sql: [{ section: 1, about: "", sql }] })),
    writer: ({ sources }) => `${ANSWER} [${Object.keys(sources).at(-1)}]`,
    judge: (input) => (input.sentences[0].kind ? cellJudge : ofTheAnswer)(input),
  });
  const { run_id: first } = await table(desk.services, { columns: [CAP], sources: CONTRACTS, model: MODEL });
  const question = "How many caps are above £300,000?";
  const id = await finished(desk, await desk.ask(`/runs/${first}/turns`, "POST", { question }));
  expect((await get(desk, `/runs/${first}/turns`)).later).toMatchObject([{ id, question, state: "approved" }]);
  expect((await get(desk, `/runs/${id}/turns`)).earlier).toMatchObject([{ id: first, job: "table" }]);
  await expect(refresh(desk.services, { run: id })).rejects.toThrow("Refresh that table");
});
