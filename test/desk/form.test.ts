import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readForm } from "../../src/office/forms/index.ts";
import { CHROMIUM } from "../render/browser.ts";
import { questionnaireForm, wordForm } from "../support/forms.ts";
import { ANSWERS, NO_RPO, POLICY, questionnaireScript } from "./questionnaire.ts";
import { button, deskWith, held, inChromium, PHONE, shows, soon } from "./support.ts";

async function addSource(desk, { name, text }) {
  const { id } = await (await desk.ask("/collections", "POST", { name: "Policies" })).json();
  await desk.ask(`/collections/${id}?name=${name}`, "PUT", text);
  return id;
}

const pick = (page, name, bytes) =>
  page
    .getByLabel(/Choose (the|another) form/)
    .setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.getByRole("region", { name: "The form" }).dispatchEvent("drop", { dataTransfer });
}

async function download(page, label) {
  await button(page, "Hand on…").click();
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  const name = file.suggestedFilename();
  const bytes = readFileSync(await file.path());
  const [{ lines }] = await readForm(name, bytes);
  const parts = Object.values(unzipSync(bytes)).map((part) => strFromU8(part));
  return { name, lines: lines.map((line) => line.map(({ text }) => text)), allText: parts.join() };
}

const questionIn = (page, words) => page.getByRole("list", { name: "Answers" }).locator("li", { hasText: words });
const panelOf = (page) => page.getByRole("complementary", { name: "Evidence" });
const isTooWide = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

describe.skipIf(!CHROMIUM)("a form at the desk", () => {
  const open = inChromium();

  test("a form is dropped in, its questions are confirmed, its answers are reviewed and corrected, and it is downloaded", async () => {
    const script = questionnaireScript();
    let { judge } = script;
    const desk = await deskWith({ ...script, judge: (input) => judge(input) });
    await addSource(desk, POLICY);
    const page = await open(desk, "fill");
    await drop(page, "form.pdf", [1]);
    await shows(page, "form.pdf can't be filled in");
    await drop(page, "Megabank.xlsx", questionnaireForm(Object.keys(ANSWERS)));
    await button(page, "Find its questions").click();

    await shows(page, /will take about [\d,]+ tokens/);
    await page.getByLabel(/S4 Do you run annual/).uncheck();
    await page.getByLabel(/Is a question missing/).fill("The one on countries");
    await page.keyboard.press("Enter");
    await shows(page, "found 1 more question");
    await page.reload();
    expect(desk.calls.map(({ role }) => role)).toEqual(["planner", "planner"]);
    await button(page, "Answer 5 questions").click();

    await shows(page, "5 questions: 2 answered, 1 in part, 2 open");
    await shows(page, /You left these out.*S4/);
    const panel = panelOf(page);
    await button(page, "Next to review (3)").click();
    await shows(panel, NO_RPO);
    await panel.locator("mark", { hasText: "8 hours" }).first().waitFor();

    await button(panel, "Next to review →").press("Enter");
    await shows(panel, "S5 Do you carry out");
    await button(panel, "Type an answer").press("Enter");
    expect(await panel.getByRole("option").allTextContents()).toEqual(["Yes", "No", "Partial", "Not stated"]);
    await panel.getByLabel("Your value").selectOption("Yes");
    await button(panel, "Save").click();
    await shows(questionIn(page, "S5"), "Yours");

    await button(panel, "Next to review →").click();
    await shows(panel, "S6 In which countries");
    await button(panel, "Type an answer").click();
    await panel.getByLabel("Your value").fill("Only in Ireland.");
    await page.keyboard.press("Enter");
    await shows(questionIn(page, "S6"), "Only in Ireland.");
    await shows(page, "2 answered, 2 on your word, 1 in part");
    await button(page, "Next to review (1)").waitFor();
    await page.keyboard.press("Escape");
    expect(await page.locator(":focus").innerText()).toContain("Only in Ireland.");

    await page.reload();
    const customers = await download(page, /^The customer's copy/);
    expect(customers.name).toBe("Megabank (answered).xlsx");
    expect(customers.lines.slice(1).map((line) => line.slice(2))).toEqual([
      ["Yes", ""],
      ["", "Access rights are reviewed quarterly."],
      ["", "Our RTO is 8 hours."],
      ["", ""],
      ["Yes", ""],
      ["", "Only in Ireland."],
    ]);
    expect(customers.allText).not.toMatch(/policy|Evidence|not stated|sources/i);
    const own = await download(page, /^Your own copy/);
    expect(own.lines[3].at(-1)).toMatch(/The RPO is not stated\..*policy\.md/s);
    expect(own.lines[4].slice(2).join("")).toBe("");

    // Typing outlasts a closed panel, and a download waits for a correction that is being checked, even after a reload.
    const slow = held(script.judge);
    judge = slow.reply;
    await questionIn(page, "S6").getByText("Only in Ireland.").click();
    await button(panel, "Correct").click();
    await panel.getByLabel("Your value").fill("Only in Wales.");
    await button(panel, "Next to review →").click();
    await questionIn(page, "S6").getByText("Only in Ireland.").click();
    await button(panel, "Save").click();
    await shows(page, "Your change is being checked");
    await page.reload();
    await shows(page, "Your change is being checked");
    const waiting = download(page, /^The customer's copy/);
    await shows(page, "Checking your edits first");
    slow.release();
    expect((await waiting).lines.at(-1).at(-1)).toBe("Only in Wales.");
    await shows(questionIn(page, "S6"), "Only in Wales.");
  });

  test("on a phone, a long form's answers appear as they come, and it can be stopped and resumed", async () => {
    const script = questionnaireScript();
    const later = held(script.researcher);
    const isFirstBatch = ({ questions }) => questions[0].question.startsWith("S1 ");
    const researcher = (input) => (isFirstBatch(input) ? script.researcher(input) : later.reply(input));
    const desk = await deskWith({ ...script, researcher });
    await addSource(desk, POLICY);
    const page = await open(desk, "fill", PHONE);
    await pick(page, "long.xlsx", questionnaireForm(Array(18).fill("How often are access rights reviewed?")));
    await button(page, "Find its questions").click();
    await button(page, "Answer 17 questions").waitFor();
    expect(await isTooWide(page)).toBe(false);
    await button(page, "Answer 17 questions").click();

    await shows(page, "17 questions: 15 answered, 2 waiting");
    await button(questionIn(page, "S10 "), /quarterly/).click();
    await panelOf(page).locator("mark", { hasText: "quarterly" }).first().waitFor();
    expect(await isTooWide(page)).toBe(false);
    await button(page, "Close the evidence").click();

    await button(page, "Stop").click();
    await button(page, "Resume").waitFor();
    await shows(page, "15 answered, 2 waiting");
    later.release();
    await button(page, "Resume").click();
    await shows(page, "17 questions: 17 answered");
    await button(page, "Hand on…").waitFor();
    expect(desk.calls.filter(({ role, input }) => role === "researcher" && isFirstBatch(input))).toHaveLength(1);
  });

  test("a damaged file is refused in plain words, and a Word form comes back as Word", async () => {
    const script = questionnaireScript();
    function planner({ lines }) {
      const [label, blank] = lines[0].split(" | ").map((spot) => spot.split(" ")[0]);
      return { questions: [{ words: [label], cells: [{ spot: blank, type: "text" }] }] };
    }
    const desk = await deskWith({ ...script, planner });
    await addSource(desk, POLICY);
    const page = await open(desk, "fill");
    await pick(page, "broken.docx", "no Word file");
    await button(page, "Find its questions").click();
    await shows(page.getByRole("alert"), /^broken\.docx: /);
    await pick(page, "form.docx", wordForm(["State your RTO and RPO. ________"]));
    await expect.poll(() => page.getByRole("alert").count(), soon).toBe(0);
    await button(page, "Find its questions").click();
    await button(page, "Answer 1 question").click();
    const { name, lines, allText } = await download(page, /^The customer's copy/);
    expect(name).toBe("form (answered).docx");
    expect(lines.join()).toContain("Our RTO is 8 hours.");
    expect(allText).not.toMatch(/policy|not stated/);
  });

  test("without a capable model, the page says so before it takes a form, and so does the server", async () => {
    const desk = await deskWith({}, { model: "none" });
    const collection = await addSource(desk, POLICY);
    const page = await open(desk, "fill");
    await shows(page, "needs a capable model");
    expect(await page.getByLabel("Choose the form").count()).toBe(0);
    const refusal = await desk.ask(`/forms/${collection}?name=form.xlsx`, "PUT", "x");
    expect(await refusal.text()).toBe("Filling in a form needs a capable model, and this desk has none.");
  });
});
