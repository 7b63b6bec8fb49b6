import { readFileSync } from "node:fs";
import mammoth from "mammoth";
import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../render/browser.ts";
import { ABSENCE, FINDS_AN_ABSENCE, SEVEN_SOURCES } from "../support/absence.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { column, makePdf } from "../support/documents.ts";
import { drafted, honestVerdict, paragraph, report, reworded, rulings, sentence } from "../support/replies.ts";
import { button, deskWith, inChromium, PHONE, sentenceIn, shows, soon } from "./support.ts";

describe.skipIf(!CHROMIUM)("inspecting a text at the desk", () => {
  const open = inChromium();
  async function opened(script = {}, options = {}, device = {}) {
    const desk = await deskWith(script);
    return open(desk, `runs/${await desk.written(options)}`, device);
  }
  const marks = (page) => page.locator(".source mark").allTextContents();

  test("a sentence opens its source at the place, by mouse or by keyboard", async () => {
    const page = await opened();
    await sentenceIn(page, REWORDED.p2s1).click();
    await expect.poll(() => marks(page), soon).toEqual([FACTS.p2s1]);
    for (const words of ["Supported", "So it reads.", "bridge.md, Traffic, line 9", FACTS.p3s1])
      await shows(page.getByRole("complementary"), words);
    await button(page, "Next sentence").press("Enter");
    await shows(page.locator(".source mark"), FACTS.p2s2);
  });

  test("a PDF shows its real page, with the words marked on it", async () => {
    const bytes = await makePdf(column(["A ferry came first."]), column([FACTS.p1s1, "The Harbour Bridge is grey."]));
    const page = await opened(
      {},
      { sources: [{ name: "bridge.pdf", bytes }], model: "none", task: "When was the Harbour Bridge opened?" },
    );
    await sentenceIn(page, "1932").click();
    await expect.poll(() => marks(page), soon).toEqual([FACTS.p1s1.slice(0, -1)]);
    await shows(page, "Page 2 of 2");
    const [sheet, mark] = [
      await page.locator(".source canvas").boundingBox(),
      await page.locator(".source mark").boundingBox(),
    ];
    const inked = await page.locator(".source canvas").evaluate(
      (canvas, [x, y, width, height]) =>
        canvas
          .getContext("2d")
          .getImageData(x * canvas.width, y * canvas.height, width * canvas.width, height * canvas.height)
          .data.some((value) => value < 100),
      [
        (mark.x - sheet.x) / sheet.width,
        (mark.y - sheet.y) / sheet.height,
        mark.width / sheet.width,
        mark.height / sheet.height,
      ],
    );
    expect(inked).toBe(true);
  });

  test("a calculation shows its working, and each operand its row of the sheet", async () => {
    const text = "Together the two lanes took 950 vehicles.";
    const script = {
      writer: () => drafted(`${sentence(text, "p1s1", "p1s2")} [= p1s1('400') + p1s2('550')]`),
      judge: rulings((claim) => (claim.sentence === text ? "supported" : honestVerdict(claim))),
    };
    const page = await opened(script, {
      sources: [{ name: "lanes.csv", text: "Lane,Vehicles\nNorth,400\nSouth,550\nBus,70\n" }],
    });
    await sentenceIn(page, text).click();
    await shows(page, "400 + 550 = 950");
    await button(page, "550").click();
    await page.getByRole("button", { name: "550", pressed: true }).waitFor();
    await expect.poll(() => marks(page), soon).toEqual(["400", "550"]);
    expect(await page.locator(".source tr").allInnerTexts()).toEqual([
      "Lane\tVehicles",
      "North\t400",
      "South\t550",
      "Bus\t70",
    ]);
  });

  test.each([
    ["one source, which opens unmarked", [BRIDGE], "bridge.md, read whole", 1],
    ["many sources", SEVEN_SOURCES, "all 7 sources, read whole", 0],
  ])("an absence passes, and is explained with no quotation: %s", async (_, sources, place, opens) => {
    const page = await opened(FINDS_AN_ABSENCE, { sources });
    const side = page.getByRole("complementary");
    const colourOf = (verdict) => side.locator(`.badge.${verdict}`).evaluate((badge) => getComputedStyle(badge).color);
    expect(await colourOf("not_stated")).toBe(await colourOf("supported"));
    await sentenceIn(page, ABSENCE).click();
    for (const words of ["Absence confirmed", "nothing to quote", place]) await shows(side, words);
    await side.getByText("Opening the source…").waitFor({ state: "detached" });
    await expect.poll(() => side.getByText(FACTS.p3s2).count(), soon).toBe(opens);
    expect(await side.locator("mark, blockquote").count()).toBe(0);
  });

  test("gaps, cuts and how much was read are one click away", async () => {
    const script = {
      writer: () =>
        drafted(
          paragraph(reworded("p1s1"), sentence(INVENTION, "p1s1")),
          report({ gaps: ["Who designed the bridge?"] }),
        ),
    };
    const page = await opened(script, { maxRevisions: 0 });
    await page.getByRole("complementary").getByRole("button", { name: "Findings" }).click();
    const findings = await page.locator(".findings").innerText();
    for (const words of ["1 of 1 source, and 100%", "Who designed the bridge?", INVENTION])
      expect(findings).toContain(words);
  });

  test("the text can be downloaded, printed and copied clean", async () => {
    const page = await opened();
    async function download(name) {
      await button(page, "Hand on…").click();
      const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
      return { name: file.suggestedFilename(), buffer: readFileSync(await file.path()) };
    }
    const word = await download("Word");
    expect(word.name).toBe("A bridge and its traffic.docx");
    expect((await mammoth.extractRawText(word)).value).toContain(REWORDED.p2s1);
    expect(`${(await download("Markdown")).buffer}`).toContain("[^1]");
    expect(`${(await download("Evidence page")).buffer}`).toContain(`<mark>${FACTS.p2s1}</mark>`);
    await button(page, "Hand on…").click();
    await button(page, "Copy clean text").click();
    await shows(page, "Copied");
    expect(await page.evaluate("navigator.clipboard.readText()")).toContain(`${REWORDED.p2s1} ${REWORDED.p2s2}\n`);
    await page.emulateMedia({ media: "print" });
    const parts = [".ProseMirror", ".sources", ".bar", ".side", ".ask"];
    const visible = () => Promise.all(parts.map((part) => page.locator(part).isVisible()));
    await expect.poll(visible, soon).toEqual([true, true, false, false, false]);
  });

  test("on a phone the source opens below the sentence, and nothing scrolls sideways", async () => {
    const page = await opened({}, {}, PHONE);
    await sentenceIn(page, REWORDED.p2s2).tap();
    async function placement() {
      const [sheet, chosen, mark] = await Promise.all(
        [".side", ".chosen", ".source mark"].map((part) => page.locator(part).boundingBox()),
      );
      return [chosen.y + chosen.height < sheet.y, mark.y > sheet.y, mark.y + mark.height <= 640];
    }
    await expect.poll(placement, soon).toEqual([true, true, true]);
    await button(page, "Close the evidence").tap();
    await page.locator(".desk.open").waitFor({ state: "detached" });
    const width = () => page.evaluate("document.documentElement.scrollWidth");
    expect(await width()).toBe(360);
    for (const [place, content] of [
      ["Start", page.getByLabel("Request", { exact: true })],
      [/^Check a text/, page.getByLabel("Text to check")],
      ["History", page.getByRole("link", { name: TASK })],
    ]) {
      await page.getByRole("link", { name: place, exact: true }).tap();
      await content.waitFor();
      await page.getByRole("heading", { level: 1 }).waitFor();
      expect(await width(), place).toBe(360);
    }
  });

  test("markup in a source, its name or the task stays text", async () => {
    const markup = '<script>document.title=1</script><img src="http://127.0.0.1:2/x" onerror=document.title=2>';
    const source = { name: `"><b>${BRIDGE.name}.txt`, text: `The Harbour Bridge sign reads ${markup} in red paint.` };
    const page = await opened({}, { task: `Harbour Bridge sign ${markup}`, sources: [source], model: "none" });
    await sentenceIn(page, "red paint").click();
    await expect.poll(() => marks(page), soon).toEqual([source.text]);
    expect([await page.title(), await page.locator("main :is(script, img[src])").count()]).toEqual(["Copydesk", 0]);
  });
});
