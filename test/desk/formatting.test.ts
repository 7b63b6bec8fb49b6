import { describe, expect, test } from "vitest";
import { labelsFor } from "../../src/text/labels.ts";
import { CHROMIUM } from "../render/browser.ts";
import { REWORDED } from "../support/bridge.ts";
import { drafted, honestVerdict, reworded, rulings, table } from "../support/replies.ts";
import { editorIn, FROM_GOOGLE_DOCS, FROM_WORD, openingWith, paste, selectBetween } from "./editing.ts";
import { button, inChromium, saved, select } from "./support.ts";

const { failed } = labelsFor("");
const withoutLabels = (markdown) => markdown.replaceAll(`*${failed}:* `, "").replaceAll(` *(${failed})*`, "");
const rowsOn = (page) =>
  page
    .locator(".ProseMirror tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

describe.skipIf(!CHROMIUM)("formatting at the desk", () => {
  const opened = openingWith(inChromium());

  test("headings, lists, bold and italics are made by typing or from the toolbar", async () => {
    const { page, desk, markdown } = await opened();
    await select(page, REWORDED.p2s2, { after: true });
    await page.keyboard.type("\n## Costs\n- Steel\n");
    await page.keyboard.press("Tab");
    await page.keyboard.type("Rivets\n\n\nUpkeep");
    await page.getByLabel("Kind of line").selectOption("Subheading");
    await editorIn(page).press("Enter");
    await page.keyboard.type("Scrape 5 * 3 * 2");
    await button(page, "Numbers").click();
    await select(page, "Each day");
    await page.keyboard.press("Control+b");
    await button(page, "Italic").click();
    await saved(desk, page);
    const text = withoutLabels(await markdown());
    expect(text).toContain("**_Each day_** 160,000");
    expect(text).toContain("## Costs\n\n- Steel\n  - Rivets\n\n### Upkeep\n\n1. Scrape 5 \\* 3 \\* 2");
  });

  test("a table's figures stay in their columns, and its rows, columns and itself come and go", async () => {
    const rows = [
      ["Part", "Built", "Daily use"],
      ["Lanes", reworded("p1s1"), reworded("p2s1")],
      ["Tracks", reworded("p1s3"), reworded("p2s2")],
    ];
    const judge = rulings((claim) =>
      ["Part", "Built", "Daily use", "Lanes", "Tracks"].includes(claim.sentence) ? "no_claim" : honestVerdict(claim),
    );
    const { page, desk, markdown, resultOf } = await opened({
      writer: () => drafted(reworded("p3s2"), table(...rows)),
      judge,
    });
    async function choose(command) {
      await button(page, "Rows and columns…").click();
      await button(page, command).click();
    }

    await selectBetween(page, "nes", "After eight");
    await page.keyboard.press("Delete");
    expect((await rowsOn(page))[1]).toEqual(["", "", REWORDED.p2s1]);
    await page.keyboard.press("Control+z");
    await selectBetween(page, "gets an inspection", "After eight");
    await page.keyboard.press("Delete");
    expect((await rowsOn(page))[1]).toEqual(["Lanes", REWORDED.p1s1, REWORDED.p2s1]);
    await page.keyboard.press("Control+z");

    await select(page, "Tracks");
    await page.keyboard.press("Tab");
    expect(await page.evaluate(() => getSelection().toString())).toBe(REWORDED.p1s3);
    await choose("Delete the column");
    await select(page, "Lanes");
    await choose("Delete the row");
    await select(page, "Tracks");
    await choose("Add a row below");
    await editorIn(page).press("Enter");
    await paste(page, { html: "<p>Lanes</p>" });
    await page.keyboard.press("Tab");
    await paste(page, { html: "<h1>Each day 160,000 vehicles</h1><ul><li>use the bridge's eight lanes.</li></ul>" });
    await saved(desk, page);
    const expected = [
      ["Part", "Daily use"],
      ["Tracks", REWORDED.p2s2],
      ["Lanes", REWORDED.p2s1],
    ];
    expect(await rowsOn(page)).toEqual(expected);
    const { sentences } = await resultOf();
    expect(sentences.slice(2).map(({ text }) => text.split(" | "))).toEqual(expected);
    expect(sentences[3].cells.map(({ edited }) => edited)).toEqual([undefined, undefined]);

    await choose("Delete the table");
    await saved(desk, page);
    expect(await markdown()).not.toContain("|");
    await select(page, "Every spring");
    await button(page, "Table").click();
    await editorIn(page).pressSequentially("Part");
    expect(await rowsOn(page)).toEqual([
      ["Part", ""],
      ["", ""],
      ["", ""],
    ]);
    expect(await editorIn(page).innerText()).toContain(REWORDED.p3s2);
    for (let presses = 0; presses < 6; presses++) await page.keyboard.press("Tab");
    expect([(await rowsOn(page)).length, await editorIn(page).evaluate((each) => each.matches(":focus"))]).toEqual([
      3,
      false,
    ]);
  });

  test("what is pasted from Word and Google Docs keeps its powers, lists, emphasis and first heading", async () => {
    const { page, desk, markdown } = await opened();
    await select(page, REWORDED.p2s2, { after: true });
    await paste(page, { html: FROM_GOOGLE_DOCS });
    await select(page, REWORDED.p1s3, { after: true });
    await paste(page, { html: FROM_WORD });
    await select(page, REWORDED.p1s1, { after: true });
    await paste(page, {
      html: '<table><tr><td colspan="2">Wide<td>c<tr><td rowspan="2">Tall<td>1<td>2<tr><td>3<td>4</table>',
    });
    expect((await rowsOn(page)).slice(0, 3)).toEqual([
      ["Wide", "", "c"],
      ["Tall", "1", "2"],
      ["", "3", "4"],
    ]);
    await select(page, REWORDED.p1s1, { after: true });
    await paste(page, { text: "• Bolts\n• <b>Nuts\n3) Weld\n4) Grind\nSide\tLamps\nWest\t40" });
    await saved(desk, page);
    const text = withoutLabels(await markdown())
      .replace(/ +\|/g, " |")
      .replace(/\| +/g, "| ");
    expect(text).toContain(
      "## Costs\n\nIt took **_10⁶_** rivets and some CO₂.\n\n- Steel\n  - *Rivets*\n- Paint\n\nThen:\n\ntwo steps.\n\n1. Scrape\n2. Coat",
    );
    expect(text).toContain("## Upkeep\n\nSome **10**⁴ *litres*\n\n- Arch\n  - Top\n\n| Part | Coats |");
    expect(text).toContain("| Deck and rails | 3 |");
    expect(text).toContain("- Bolts\n- \\<b>Nuts\n\n3. Weld\n4. Grind\n\n| Side | Lamps |");
  });
});
