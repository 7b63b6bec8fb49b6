import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { CHROMIUM } from "../render/browser.ts";
import { BRIDGE, FACTS, INVENTION } from "../support/bridge.ts";
import { makePdf } from "../support/documents.ts";
import { drafted, rulings, sentence, table } from "../support/replies.ts";
import { scratch } from "../support/team.ts";
import { button, deskWith, inChromium, MODEL, PHONE, saved, select, sentenceIn, soon } from "./support.ts";

const WITH_KEYBOARD = { width: 360, height: 340 };
const LONG =
  "The wizards, who had come from far away and knew nothing of steel, of rivets or of the tides in the harbour, drew up the plans for the arch in a single night, and left before anyone could thank them for it.";

/** Runs in the page: whether both ends of each line of an element are in the window, with nothing over them. */
function isUncovered(element) {
  return [...element.getClientRects()].every(({ left, right, top, bottom }) =>
    [
      [left + 2, top + 3],
      [right - 2, bottom - 3],
    ].every(([x, y]) => element.closest("p, th, td, li")?.contains(document.elementFromPoint(x, y))),
  );
}
const uncovered = (place) => expect.poll(() => place.evaluate(isUncovered), soon).toBe(true);

describe.skipIf(!CHROMIUM)("what a person is to see is in sight", () => {
  const open = inChromium();

  test("a PDF marks the very figure, where rows end alike and a row has it twice", async () => {
    const lines = [
      ["", "2022", "2021", "2020"],
      ["Sales", "9,120", "8,450", "7,300"],
      ["Other income", "310", "275", "275"],
      ["Tax", "1,410", "1,220", "1,150"],
      ["Income", "310", "275", "275"],
    ];
    const lefts = [72, 300, 380, 460];
    const drawn = lines.flatMap((cells, line) => cells.map((text, at) => ({ text, x: lefts[at], y: 150 + 16 * line })));
    const claim = "Income was 275 in 2020.";
    const desk = await deskWith({
      writer: ({ sources }) =>
        sentence(
          claim,
          Object.keys(sources).find((id) => sources[id].startsWith("Income")),
        ),
      judge: rulings((each) => (each.sentence === claim ? "supported" : "unsupported")),
    });
    const sources = [{ name: "accounts.pdf", bytes: await makePdf(drawn) }];
    const page = await open(desk, `runs/${await desk.written({ sources })}`);
    await sentenceIn(page, claim).click();
    const marks = page.locator(".source mark");
    await marks.first().waitFor();
    expect(await marks.allTextContents()).toEqual(["275"]);
    const [sheet, mark] = [await page.locator(".source canvas").boundingBox(), await marks.boundingBox()];
    const inPoints = (pixels) => (pixels * 612) / sheet.width;
    expect(inPoints(mark.x - sheet.x)).toBeCloseTo(460, -1);
    expect(inPoints(mark.y + mark.height - sheet.y)).toBeCloseTo(216, -1);

    await button(page, "Show as text").click();
    await expect.poll(() => page.locator(".cited td:nth-child(4) mark").count(), soon).toBe(1);
    expect(await marks.count()).toBe(1);
  });

  test("on a phone nothing covers the chosen sentence or the caret, with or without the keyboard", async () => {
    const facts = Object.entries(FACTS).map(([id, text]) => sentence(text, id));
    const cells = table(["Daily use"], [facts[3]], [facts[4]]);
    const desk = await deskWith({ writer: () => drafted(...facts.slice(0, 3), cells, ...facts.slice(5)) });
    const page = await open(desk, `runs/${await desk.written()}`, PHONE);
    await sentenceIn(page, FACTS.p1s3).tap();
    for (const fact of [FACTS.p1s3, "Daily use", FACTS.p2s1, FACTS.p2s2]) {
      await uncovered(page.locator(".sentence.chosen", { hasText: fact }));
      await button(page, "Next sentence").tap();
    }

    await select(page, FACTS.p3s1, { after: true });
    await page.setViewportSize(WITH_KEYBOARD);
    await uncovered(sentenceIn(page, FACTS.p3s1));
    await page.keyboard.press("Enter");
    await page.keyboard.insertText(LONG);
    await uncovered(sentenceIn(page, "wizards"));
    await saved(desk, page);
    await uncovered(page.locator(".sentence.failed"));
    await uncovered(page.locator(".ruling .badge"));

    await page.setViewportSize(PHONE.viewport);
    await sentenceIn(page, FACTS.p3s2).tap();
    await button(page, /Next failed/).tap();
    await uncovered(page.locator(".sentence.failed.chosen"));
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);

    await button(page, "Close the evidence").tap();
    for (const size of [PHONE.viewport, { width: 1280, height: 500 }]) {
      await page.setViewportSize(size);
      await page.getByLabel("Ask for a change").tap();
      await page.evaluate("scrollTo(0, 100)");
      await page.keyboard.type("Shorter");
      expect(await page.evaluate("new Promise(requestAnimationFrame).then(() => scrollY)")).toBe(100);
    }
  });

  test("on a phone the saved page keeps its sheet off a long sentence, and its button off the evidence", async () => {
    const desk = await deskWith();
    const out = join(scratch(), "page.html");
    const text = [...Object.values(FACTS), INVENTION, `${LONG.slice(0, -1)}, ${LONG.toLowerCase()}`].join("\n\n");
    await check(desk.services, { text, sources: [BRIDGE], model: MODEL, out });
    const page = await open(desk, "", PHONE, ["null"]);
    await page.goto(pathToFileURL(out).href);
    const next = button(page, /Next failed/);
    for (const words of [INVENTION, "rivets", INVENTION]) {
      await next.tap();
      await uncovered(page.locator(".sentence.chosen", { hasText: words }));
      const [control, evidence] = [await next.boundingBox(), await page.locator("#shown").boundingBox()];
      expect(control.y + control.height).toBeLessThanOrEqual(evidence.y);
    }
    await page.setViewportSize(WITH_KEYBOARD);
    await uncovered(page.locator(".sentence.chosen"));
  });
});
