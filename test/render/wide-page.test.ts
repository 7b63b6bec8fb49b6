import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { renderPage } from "../../src/render/page/page.ts";
import { tableArticle } from "../../src/render/table-article.ts";
import { CHROMIUM, QUIET } from "./browser.ts";
import { contract, resultWith } from "./table-samples.ts";

test.skipIf(!CHROMIUM)(
  "a wide table's chosen cell stays in view with its row's name, on a desktop and a phone",
  async () => {
    const rows = Array.from({ length: 30 }, (_, at) => contract(at));
    const run = {
      job: "table",
      title: "Contracts",
      createdAt: "2027-01-01",
      writtenIn: "en",
      steps: [],
      calls: [],
      drafts: [],
    };
    const markup = await renderPage({ ...run, result: resultWith(rows), article: tableArticle(rows, "Document") });
    const browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET });
    onTestFinished(() => browser.close());
    for (const width of [1280, 380]) {
      const page = await browser.newPage({ viewport: { width, height: 720 } });
      await page.setContent(markup);
      const row = page.locator(".wide tbody tr").nth(20);
      await row.getByRole("button", { name: "Leeds" }).click();
      expect(await page.locator("#panel mark").innerText()).toBe("Clause 7 gives Leeds; Hull.");
      const isOnTop = (element) => {
        const { x, y } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + 4, y + 8));
      };
      expect(await row.locator(".chosen").evaluate(isOnTop)).toBe(true);
      expect(await row.locator("td").first().evaluate(isOnTop)).toBe(true);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
    }
  },
);
