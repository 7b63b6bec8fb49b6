import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../render/browser.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { answer, provider } from "../support/providers.ts";
import { button, deskWith, fileOf, held, inChromium, sentenceIn, shows } from "./support.ts";

describe.skipIf(!CHROMIUM)("a slow provider at the desk", () => {
  const open = inChromium();

  test("each retry is shown, and of the waiting only the latest", async () => {
    const writer = held(() => false);
    const { services } = await provider(
      (_, response, count) => (count === 1 ? answer(response, { error: { message: "Busy" } }, 500) : writer.reply()),
      { COPYDESK_CALL_TIMEOUT: "8" },
    );
    const desk = await deskWith({}, {}, { models: { chat: services.models.chat } });
    const page = await open(desk, "write");
    await page.getByLabel("Add files").setInputFiles(fileOf(BRIDGE));
    await button(page, "Remove bridge.md").waitFor();
    await page.getByLabel("Request").fill(TASK);
    await button(page, "Write").click();

    const progress = page.getByLabel("Progress");
    await shows(progress, /failed \(500 Busy\)\. Attempt 2 of 5 starts in/);
    await shows(progress, /Still waiting after [468] s/);
    expect(await progress.getByText("Still waiting").count()).toBeLessThan(2);
    writer.release();
    await sentenceIn(page, "1932").waitFor();
  });
});
