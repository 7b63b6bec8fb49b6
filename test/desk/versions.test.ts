import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ModelError } from "../../src/errors.ts";
import { CHROMIUM } from "../render/browser.ts";
import { INVENTION, REWORDED } from "../support/bridge.ts";
import { unpack } from "../support/forms.ts";
import { drafted, HONEST, honestVerdict, paragraph, reworded, rulings, table, untitled } from "../support/replies.ts";
import { editorIn, openingWith, selectBetween } from "./editing.ts";
import { button, held, inChromium, runIn, saved, select, sentenceIn, shows, soon, withoutPause } from "./support.ts";

describe.skipIf(!CHROMIUM)("the versions of an edited text", () => {
  const opened = openingWith(inChromium());
  async function append(page, words) {
    await select(page, REWORDED.p2s2, { after: true });
    await page.keyboard.insertText(words);
  }

  test("a sentence or a cell that comes back after a save is the writer's again, with its formula", async () => {
    const SUM = "The loan was settled 56 years after the opening.";
    const sum = `${SUM} [p1s1, p1s3] [= p1s3('1988') - p1s1('1932')]`;
    const writer = () =>
      drafted(paragraph(reworded("p1s1"), sum), reworded("p2s2"), table(["Daily use"], [reworded("p2s1")]));
    const judge = rulings((claim) => (claim.sentence === SUM ? "supported" : honestVerdict(claim)));
    const { page, desk, resultOf } = await opened({ writer, judge });
    async function expectOnlyTheWritersWords() {
      await saved(desk, page);
      const { sentences, status } = await resultOf();
      expect(sentences.flatMap((each) => each.cells ?? each).filter(({ edited }) => edited)).toEqual([]);
      expect([status, sentences.find(({ text }) => text === SUM).calculation.working]).toEqual([
        "approved",
        expect.stringContaining("1988"),
      ]);
    }

    await select(page, "160,000");
    await page.keyboard.insertText("190,000");
    await select(page, "56");
    await page.keyboard.insertText("57");
    await saved(desk, page);
    await page.keyboard.press("Control+z");
    await page.keyboard.press("Control+z");
    await expectOnlyTheWritersWords();

    await select(page, SUM);
    await page.keyboard.press("Control+x");
    await saved(desk, page);
    await page.reload();
    await append(page, " ");
    await page.keyboard.press("Control+v");
    await expectOnlyTheWritersWords();
  });

  test("a sentence that is typed with no space before it shows its verdict", async () => {
    const { page, desk } = await opened();
    await append(page, INVENTION);
    await saved(desk, page);
    expect(await page.locator(".sentence.failed").allInnerTexts()).toEqual([INVENTION]);
    expect(await page.locator(".sentence.unchecked").count()).toBe(0);
  });

  test("a person's own request passes with a name in it, and a clean copy quotes no source beside a failed edit", async () => {
    const REQUEST = "Please send me your forecasts by Friday.";
    const judge = rulings((claim) => (claim.sentence === REQUEST ? "no_claim" : honestVerdict(claim)));
    const { page, desk } = await opened({ judge });
    await append(page, ` ${REQUEST} The bridge carries lorries.`);
    await saved(desk, page);
    expect(await page.locator(".sentence.failed").allInnerTexts()).toEqual(["The bridge carries lorries."]);
    const word = await (await desk.ask(`/runs/${runIn(page)}/file?format=docx&citations=none`)).arrayBuffer();
    expect(Object.values(unpack(Buffer.from(word))).join()).not.toContain("bridge.md");

    await select(page, REWORDED.p1s1, { after: true });
    await button(page, "Next failed (1)").click();
    await page.locator(".sentence.failed.chosen").waitFor();
    await editorIn(page).focus();
    await expect.poll(() => page.evaluate(() => getSelection().focusNode?.textContent), soon).toContain("lorries");
    await withoutPause(page, async () => {
      await page.keyboard.press("Backspace");
      await button(page, "Next failed (1)").waitFor({ state: "detached" });
      expect(await editorIn(page).innerText()).toMatch(/carries lorries\s*$/);
    });
  });

  test("typing that the last release left in the browser can be restored", async () => {
    const { page, desk, first, markdown } = await opened();
    const line = (kind, text, marks) => ({
      type: "line",
      attrs: { kind, level: null, depth: 0 },
      content: [{ type: "text", text, marks }],
    });
    const doc = {
      type: "doc",
      content: [line("paragraph", REWORDED.p1s1), line("item", REWORDED.p3s2, [{ type: "strong" }])],
    };
    await page.evaluate(
      (pair) => localStorage.setItem(...pair),
      [`unsent ${first} old`, JSON.stringify({ format: 1, base: first, doc })],
    );
    await page.reload();
    await button(page, "Restore them").click();
    await shows(editorIn(page), REWORDED.p3s2);
    await saved(desk, page);
    expect(await markdown()).toBe(`${REWORDED.p1s1}\n\n- **${REWORDED.p3s2}**\n`);
  });

  test("a reload or a visit elsewhere during a check stores each edit once, and shows it", async () => {
    let judge = HONEST.judge;
    const { page, desk, texts } = await opened({ judge: (input) => judge(input) });
    const versions = async () =>
      (await (await desk.ask(`/runs/${runIn(page)}/versions`)).json()).map(({ state }) => state);

    const beforeReload = held(HONEST.judge);
    judge = beforeReload.reply;
    await append(page, ` ${REWORDED.p3s2}`);
    await expect.poll(versions, soon).toEqual(["approved", "running"]);
    await page.reload();
    await shows(editorIn(page), REWORDED.p3s2);
    await shows(page, "Checking your edits");
    beforeReload.release();
    await saved(desk, page);
    expect(await versions()).toEqual(["approved", "approved"]);

    const beforeLeaving = held(HONEST.judge);
    judge = beforeLeaving.reply;
    await append(page, ` ${INVENTION}`);
    const left = runIn(page);
    await page.getByRole("link", { name: "History" }).click();
    beforeLeaving.release();
    await expect
      .poll(async () => (await (await desk.ask(`/runs/${left}/versions`)).json()).at(-1).state, soon)
      .toBe("needs_review");
    await page.goBack();
    await shows(editorIn(page), INVENTION);
    await saved(desk, page);
    expect([await versions(), await texts()]).toEqual([
      ["approved", "approved", "needs_review"],
      expect.arrayContaining([INVENTION]),
    ]);
    expect(await page.locator(".notices").innerText()).toBe("");
  });

  test("with the model down, an earlier version can be gone back to and downloaded, and a failed check leaves no version", async () => {
    let isDown = false;
    const unless = (reply) => (input) => {
      if (isDown) throw new ModelError("The model can't be reached.");
      return reply(input);
    };
    const { page, desk, first, resultOf, markdown } = await opened({
      judge: unless(HONEST.judge),
      reviewer: unless(HONEST.reviewer),
    });
    await append(page, ` ${INVENTION}`);
    await saved(desk, page);
    isDown = true;
    await page.goto(`${desk.origin}/#/runs/${first}`);
    await button(page, "Go back to this one").click();
    await button(page, /Versions\s*3/).waitFor();
    expect(await resultOf()).toMatchObject({
      status: "approved",
      parent: first,
      sentences: (await resultOf(first)).sentences,
    });
    expect(await markdown()).toContain(REWORDED.p2s2);

    await append(page, ` ${REWORDED.p3s2}`);
    await shows(page.getByRole("alert"), "kept in this browser");
    expect(await desk.services.store.runIds()).toHaveLength(3);
    isDown = false;
    await button(page, "Try again").click();
    await saved(desk, page);
    expect((await resultOf()).status).toBe("approved");
  });

  test("a template's open fields, labels, columns and sections can be changed or deleted, and Word shows what the screen shows", async () => {
    const minutes = untitled(
      "# Minutes of Meeting",
      "## 1. Purpose",
      reworded("p1s1"),
      "## 2. Discussion",
      `2.1 ${reworded("p2s1")}`,
      `2.2 ${reworded("p2s2")}`,
      "## 3. Decisions",
      "## 4. Actions",
      "## 5. Next meeting",
    );
    const judge = rulings((claim) =>
      /Status|Minutes|Purpose|Discussion|Decisions|Actions|meeting|minutes|Signed|Ref|Action|Owner|Due/.test(
        claim.sentence,
      )
        ? "no_claim"
        : honestVerdict({ ...claim, sentence: claim.sentence.replace(/^2\.\d /, "") }),
    );
    const template = join(import.meta.dirname, "../fixtures/minutes/template.docx");
    const writer = (input) => (input.draft ? HONEST.writer(input) : minutes);
    const { page, desk, resultOf } = await opened({ writer, judge }, {}, { template });
    const field = await page.locator(".ProseMirror > h2:has-text('Next meeting') + p").innerText();
    await select(page, field);
    await page.keyboard.insertText(REWORDED.p3s2);
    await saved(desk, page);
    const own = (await resultOf()).sentences.flatMap((each) => each.cells ?? each).filter(({ edited }) => edited);
    expect(own.map(({ text }) => text)).toEqual([REWORDED.p3s2]);

    await select(page, "Owner");
    await button(page, "Rows and columns…").click();
    await button(page, "Add a column before").click();
    await page.locator(".ProseMirror th").nth(2).click();
    await page.keyboard.insertText("Status");
    await select(page, "Date:");
    await page.keyboard.insertText("Held on:");
    await selectBetween(page, "Chair: [name]", "Chair: [name]");
    await page.keyboard.press("Delete");
    await selectBetween(page, "3. Decisions", "RESOLVED.]");
    await page.keyboard.press("Delete");
    await selectBetween(page, "2.1", "eight lanes.");
    await page.keyboard.press("Delete");
    await saved(desk, page);
    await sentenceIn(page, `2.1 ${REWORDED.p2s2}`).waitFor();
    const word = await (await desk.ask(`/runs/${runIn(page)}/file?format=docx&citations=none`)).arrayBuffer();
    const words = unpack(Buffer.from(word))["word/document.xml"].replace(/<[^>]*>/g, "");
    expect(words).toContain(`2. Discussion2.1 ${REWORDED.p2s2}`);
    expect(words).toMatch(
      /Held on\[date\] \(Failed the check\).*Present.*RefActionStatus.*OwnerDue.*\[Action\]\[Owner\]\[Due\]/,
    );
    for (const shown of [words, await editorIn(page).innerText()])
      expect(shown).not.toMatch(/Date|Chair: |Chair\[|RESOLVED|Decisions/);
    expect(words).toContain(`5. Next meeting${REWORDED.p3s2}`);
  });
});
