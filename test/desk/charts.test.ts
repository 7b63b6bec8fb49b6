import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../render/browser.ts";
import { deskWith, inChromium, soon } from "./support.ts";

const SOURCE = { name: "sales.md", text: "North sold 120 saws. South sold 95 saws, of which 90 were invoiced." };
const REPORT = `| Region | Saws |
|---|---|
| North | 120 [p1s1] |
| South | 95 [p1s2] |

<chart type="bar" values="Saws">Saws by region</chart>`;

const judge = ({ sentences }) => ({
  verdicts: sentences.map(({ id, sentence }) => {
    const evidence = { 120: "p1s1", 95: "p1s2", 90: "p1s2" }[sentence];
    if (evidence) return { id, reason: "So it reads.", verdict: "supported", rests_on: [evidence] };
    return { id, reason: "So it reads.", verdict: /\d/.test(sentence) ? "unsupported" : "no_claim" };
  }),
});

describe.skipIf(!CHROMIUM)("a chart in the desk", () => {
  const open = inChromium();

  test("follows a retyped cell once that has passed, and leaves out one that fails", async () => {
    const desk = await deskWith({ writer: () => REPORT, judge });
    const page = await open(desk, `runs/${await desk.written({ sources: [SOURCE] })}`);
    const described = () =>
      page.locator(".chart-picture svg:visible").evaluateAll((all) => all.map((each) => each.ariaLabel));
    async function retypeLastCell(text) {
      await page.locator("td").last().click();
      await page.keyboard.press("End");
      await page.keyboard.press("Backspace");
      await page.keyboard.type(text);
    }
    await expect.poll(described, soon).toEqual([expect.stringContaining("North: 120; South: 95")]);
    await retypeLastCell("0");
    await expect.poll(described, soon).toEqual([expect.stringContaining("North: 120; South: 90")]);
    await retypeLastCell("7");
    await expect.poll(described, soon).toEqual([]);
  });
});
