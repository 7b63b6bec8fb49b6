import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { CHROMIUM } from "../render/browser.ts";
import { BRIDGE, FACTS, INVENTION } from "../support/bridge.ts";
import { column, makePdf } from "../support/documents.ts";
import { changedParts, paragraph, run, table, wordForm } from "../support/forms.ts";
import { scratch } from "../support/team.ts";
import { BOLD, charactersOf, commentsIn, resolved, sentencesIn, trackedWords } from "../support/tracked.ts";
import {
  button,
  deskWith,
  held,
  inChromium,
  MODEL,
  runIn,
  saved,
  select,
  shows,
  soon,
  withoutPause,
} from "./support.ts";

const WRONG_COST = "It cost 9 million pounds.";
const WRONG_SEASON = "The steel arch is inspected every autumn.";
const RIGHT = { [WRONG_COST]: FACTS.p1s2, [WRONG_SEASON]: FACTS.p3s2, "sixty lanes": "eight lanes" };

function verdictOn({ id, sentence }, sources) {
  const rests_on = Object.keys(sources).filter((key) => sources[key].includes(RIGHT[sentence] ?? sentence));
  if (/^(?:Part|Size|Road)$/.test(sentence)) return { id, reason: "A label.", verdict: "no_claim" };
  if (rests_on.length === 0) return { id, reason: "No source has it.", verdict: "unsupported" };
  return { id, reason: "So the source reads.", verdict: RIGHT[sentence] ? "contradicted" : "supported", rests_on };
}

const SCRIPT = {
  judge: ({ sentences, sources }) => ({ verdicts: sentences.map((each) => verdictOn(each, sources)) }),
  fixer: ({ sentence }) => ({ sentence: RIGHT[sentence] ?? sentence }),
};

const REPORT = wordForm([
  paragraph(`${FACTS.p1s1} It cost `, run("9 million", BOLD), " pounds."),
  paragraph(INVENTION),
  table([
    ["Part", "Size"],
    ["Road", "sixty lanes"],
  ]),
  paragraph(`${FACTS.p3s1} ${WRONG_SEASON}`),
]);

const json = async (response) => (await response).json();

async function withBridge(desk) {
  const { id } = await json(desk.ask("/collections", "POST", { name: "Bridge" }));
  await desk.ask(`/collections/${id}?name=${BRIDGE.name}`, "PUT", BRIDGE.text);
  return desk;
}

async function handedOn(page, label) {
  await button(page, /^Hand on/).click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

const judged = (calls) =>
  calls.flatMap(({ role, input }) => (role === "judge" ? input.sentences.map(({ sentence }) => sentence) : []));

describe.skipIf(!CHROMIUM)("a checked text at the desk", () => {
  const open = inChromium();

  test("a Word file is mended by fixes and by typing, and comes back with tracked changes and comments", async () => {
    const fixer = held(SCRIPT.fixer);
    const desk = await withBridge(await deskWith({ ...SCRIPT, fixer: fixer.reply }));
    const page = await open(desk, "check");
    await page.getByLabel("Check a file").waitFor();
    await expect.poll(() => page.getByLabel("Check a file").isEnabled(), soon).toBe(true);
    await page
      .getByLabel("Check a file")
      .setInputFiles({ name: "report.docx", mimeType: "", buffer: Buffer.from(REPORT) });
    const [fixes, side] = [page.getByRole("region", { name: "Fixes" }), page.getByRole("complementary")];
    await shows(fixes, "4 statements fail the check.");
    await shows(side, "4 of 9 statements fail the check.");
    await button(side, /^Findings ?4$/).click();
    await button(side, INVENTION).click();
    await shows(page.locator(".sentence.chosen"), INVENTION);

    // A reload during the search neither loses it nor starts another.
    await button(page, "Find fixes").click();
    await expect.poll(() => desk.calls.some(({ role }) => role === "fixer"), soon).toBe(true);
    await page.reload();
    await shows(fixes, "Looking for wordings");
    fixer.release();
    await button(page, "Show the fixes (4)").click();
    await shows(fixes, "No wording was found");
    const paid = desk.calls.length;
    await button(page, `Accept: ${WRONG_SEASON}`).click();
    await saved(desk, page);
    expect(judged(desk.calls.slice(paid))).not.toContain(FACTS.p1s1);
    await page.reload();
    await button(page, "Show the fixes (3)").click();
    await button(page, "Accept all 2").click();
    await saved(desk, page);
    expect(desk.calls.slice(paid).filter(({ role }) => role === "fixer")).toEqual([]);

    await withoutPause(page, async () => {
      await select(page, FACTS.p3s2, { after: true });
      await page.keyboard.press("Enter");
      await page.keyboard.insertText("Trolls guard it.");
    });
    const { name, bytes } = await handedOn(page, "Your Word file, with tracked changes");
    expect(name).toBe("report (checked).docx");
    expect(trackedWords(bytes)).toEqual(["-9", "+4", "-sixty", "+eight", "-autumn", "+spring", "+Trolls guard it."]);
    expect(commentsIn(bytes).map((comment) => comment.split(".")[0])).toEqual([
      "Corrected",
      "Not supported by the sources",
      "Corrected",
      "Corrected",
      "Not supported by the sources",
    ]);
    await saved(desk, page);
    const onScreen = await page.locator(".text .sentence").allTextContents();
    expect(await sentencesIn(resolved(bytes, "accept"))).toEqual(onScreen);
    expect(charactersOf(resolved(bytes, "reject"))).toEqual(charactersOf(REPORT));
    expect(changedParts(REPORT, bytes).filter((part) => !/comments|Content_Types|document\.xml/.test(part))).toEqual(
      [],
    );
    expect(await json(desk.ask("/runs"))).toMatchObject([{ title: "report.docx", versions: 4 }]);
  });

  test("a pasted text stays plain, is named by its words, and keeps a fix through a look elsewhere", async () => {
    const desk = await withBridge(await deskWith(SCRIPT));
    const page = await open(desk, "check");
    const pasted = `${FACTS.p2s2}\n\n•\t${WRONG_SEASON}\n•\tIt has *two* <b>towers</b>.\n\nPart\tSize\nRoad\teight lanes\n`;
    await page.getByLabel("Text to check").fill(pasted);
    await button(page, "Check").click();
    await shows(page.locator(".text"), "It has *two* <b>towers</b>.");
    await shows(page.locator(".text table"), "eight lanes");
    await button(page, "Next failed (2)").click();
    await button(page, "Suggest a fix").click();
    await button(page, "Accept").waitFor();
    await button(page, "Next failed (2)").click();
    await button(page, "Suggest a fix").click();
    await button(page, "Remove it").click();
    await saved(desk, page);
    await button(page, "Next failed (1)").click();
    await button(page, "Accept").click();
    await saved(desk, page);
    await shows(page, "Nothing fails the check.");
    const { name, bytes } = await handedOn(page, "Your text, with your changes");
    expect(name).toBe("Trains cross the bridge on two tracks on the western side (checked).txt");
    expect(String(bytes)).toBe(pasted.replace("autumn", "spring").replace(/•\tIt has.*\n/, ""));
    expect((await json(desk.ask(`/runs/${runIn(page)}/versions`))).map(({ change }) => change)).toHaveLength(3);
  });
});

describe("a checked text's versions", () => {
  async function checked(files, options = {}, script = SCRIPT) {
    const desk = await deskWith(script);
    const folder = scratch();
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    const paths = Object.keys(files).map((name) => join(folder, name));
    const { run_id } = await check(desk.services, { files: paths, sources: [BRIDGE], model: MODEL, ...options });
    const first = await json(desk.ask(`/runs/${run_id}`));
    function type({ id, blocks }, words = "", others = "") {
      const typed = blocks.map(({ kind, level, sentences }) => ({
        kind,
        level,
        texts: [[{ text: sentences.map(({ text }) => text.replace(words, others)).join(" ") }]],
      }));
      return desk.ask(`/runs/${id}/typed`, "POST", { typed, name: crypto.randomUUID() });
    }
    async function downloads({ id }) {
      const all = await json(desk.ask(`/runs/${id}/downloads`));
      const own = all.filter(({ path }) => path.includes("/documents/"));
      return Promise.all(own.map(async ({ path }) => (await desk.ask(path)).text()));
    }
    return { desk, first, type, downloads };
  }

  test("going back needs no model, even when no verdict is remembered, and gives the file as it came", async () => {
    const text = `**${FACTS.p1s1}** ${WRONG_COST}\n`;
    const { desk, first, type, downloads } = await checked({ "memo.md": text });
    const second = await json(type(first, "9 million", "4 million"));
    expect(second).toMatchObject({ parent: first.id, state: "approved" });
    await desk.services.store.removeTexts("ruling.");
    const paid = desk.calls.length;
    const [undone, redone] = [await json(type(second, "4 million", "9 million")), await json(type(second))];
    expect([undone.state, redone.state, redone.root, desk.calls.length]).toEqual([
      "needs_review",
      "approved",
      first.id,
      paid,
    ]);
    expect([...(await downloads(undone)), ...(await downloads(redone))]).toEqual([text, text.replace("9 m", "4 m")]);
    const restored = await json(desk.ask(`/runs/${second.id}/restore`, "POST", {}));
    const again = await json(type(await json(desk.ask(`/runs/${restored.id}`)), "4 million", "9 million"));
    expect([await downloads(again), again.task, desk.calls.length]).toEqual([[text], first.task, paid]);
    expect((await json(type(undone, "pounds", "dollars"))).state).toBe("needs_review");
  });

  test("several documents are each mended and given back, and a PDF gives a list of corrections", async () => {
    const pdf = await makePdf(column([`${FACTS.p3s1} ${WRONG_SEASON}`]));
    const { desk, first, type, downloads } = await checked({ "a.md": `${FACTS.p1s1} ${WRONG_COST}`, "b.pdf": pdf });
    const sentences = first.blocks.flatMap((block) => block.sentences.map(({ id }) => id));
    const { wordings } = await json(desk.ask(`/runs/${first.id}/fixes`, "POST", { sentences }));
    expect(Object.values(wordings).filter(Boolean)).toEqual([FACTS.p1s2, FACTS.p3s2]);
    const mended = await json(type(await json(type(first, "autumn", "spring")), "9 million", "4 million"));
    expect(mended.state).toBe("approved");
    expect(await downloads(mended)).toEqual([
      `${FACTS.p1s1} ${FACTS.p1s2}`,
      expect.stringContaining(`page 1\nReplace: ${WRONG_SEASON}\nWith: ${FACTS.p3s2}`),
    ]);
    expect(await (await type(first, "b.pdf", "Mine")).text()).toContain("the document's name");
    await desk.ask(`/runs/${first.id}`, "DELETE");
    expect(await desk.services.store.runIds()).toEqual([]);
  });

  test.each([{ judge: "rules" }, { judge: "local" }])("with no model, %o is mended with no call", async ({ judge }) => {
    const { desk, first, type } = await checked(
      { "memo.txt": `${FACTS.p1s1} ${WRONG_COST}` },
      { model: "none", judge },
    );
    const { id } = first.blocks[0].sentences[1];
    const { wordings } = await json(desk.ask(`/runs/${first.id}/fixes`, "POST", { sentences: [id] }));
    expect([FACTS.p1s2, null]).toContain(wordings[id]);
    expect([(await json(type(first, "9 million", "4 million"))).state, desk.calls]).toEqual(["approved", []]);
  });

  test("a copy of the text among the sources is no evidence, however much is typed over", async () => {
    const text = `${INVENTION} ${WRONG_COST}`;
    const sources = [BRIDGE, { name: "old.md", text }];
    const { first, type } = await checked({ "memo.md": text }, { sources });
    const { blocks } = await json(type(first, WRONG_COST, FACTS.p2s1));
    expect(blocks[0].sentences.map(({ failed }) => failed)).toEqual([true, false]);
  });
});
