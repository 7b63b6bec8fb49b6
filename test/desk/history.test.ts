import { describe, expect, test, vi } from "vitest";
import { folded, matchingExcerpt, searchTerms } from "../../app/desk/history/search.ts";
import { table } from "../../app/jobs/questions.ts";
import { refresh } from "../../app/jobs/refresh.ts";
import { revise } from "../../app/jobs/revise.ts";
import { deleteRuns } from "../../app/jobs/runs.ts";
import { CHROMIUM } from "../render/browser.ts";
import { BRIDGE, FACTS, TASK } from "../support/bridge.ts";
import { CONTRACTS } from "../support/contracts.ts";
import { ANSWERING, CAP } from "../support/questions.ts";
import { changes } from "../support/replies.ts";
import { button, deskWith, inChromium, MODEL, PHONE, sentenceIn, shows, soon } from "./support.ts";

const answerTo = async (desk, path) => (await desk.ask(path)).json();
const changesOf = async (desk, id) => (await answerTo(desk, `/runs/${id}/versions`)).map(({ change }) => change);

test.each([
  ["ZURICH", "Zürich"],
  ["zürich", "Zu\u0308rich"],
  ["strasse", "Straße"],
  ["lodz", "Łódź"],
  ["o’neil", "O'Neil"],
  ['"office"', "oﬃce"],
  ["2021-22", "2021–22"],
  ["οδος", "ΟΔΌΣ"],
])("a search for %s marks %s, in an excerpt of whole words", (query, word) => {
  const text = `A first line.\n${"Größe 😀 ".repeat(40)}${word} ${"and more ".repeat(40)}`;
  const excerpt = matchingExcerpt(text, searchTerms(query));
  expect(folded(text)).toContain(searchTerms(query)[0]);
  expect(excerpt.filter(({ isMatch }) => isMatch).map((piece) => piece.text)).toEqual([word]);
  expect(excerpt.map((piece) => piece.text).join("")).toMatch(/^…(?:Größe|😀) .{100,170} (?:and|more)…$/u);
});

test("a table and its refresh are one entry, whose cells are searched", async () => {
  const desk = await deskWith(ANSWERING);
  const first = await table(desk.services, { columns: [CAP], sources: CONTRACTS.slice(0, 2), model: MODEL });
  const raised = { ...CONTRACTS[1], text: CONTRACTS[1].text.replace("400,000", "650,000") };
  const second = await refresh(desk.services, { run: first.run_id, sources: [raised] });
  expect(await changesOf(desk, first.run_id)).toEqual(["First version", "Brought up to date"]);
  const [entry, ...others] = await answerTo(desk, "/runs?q=650,000");
  expect([entry.id, entry.job, entry.versions, others]).toEqual([second.run_id, "table", 2, []]);
  expect(entry.match.excerpt.map(({ text }) => text).join("")).toMatch(/birch.* · Cap: £650,000$/i);
  const [{ match }] = await answerTo(desk, "/runs?q=400,000");
  expect(match).toMatchObject({ id: first.run_id, where: "earlier version" });
});

test("listing a document's versions loads no other run, and follows runs that come and go", async () => {
  const desk = await deskWith();
  const { store } = desk.services;
  const begin = (id, input = {}) => store.begin({ id, job: "write", title: id, request: { input } });
  for (let at = 0; at < 250; at++) await begin(`other-${at}`);
  const id = await desk.written();
  const loading = vi.spyOn(store, "run");
  expect(await changesOf(desk, id)).toEqual(["First version"]);
  expect(await changesOf(desk, id)).toEqual(["First version"]);
  expect(loading.mock.calls).toEqual([[id]]);

  await begin("child", { revise: { run: id, instruction: "Shorter" } });
  expect(await changesOf(desk, id)).toEqual(["First version", "Shorter"]);
  await deleteRuns(desk.services, [await store.run("child")]);
  await begin("child");
  expect(await changesOf(desk, id)).toEqual(["First version"]);

  // As Studio stores a run, whose parent only its result names.
  await store.begin({ id: "studio", job: "write", title: "Warmer", request: null });
  expect(await changesOf(desk, id)).toEqual(["First version"]);
  await store.finish("studio", { result: { ...(await store.run(id)).outcome.result, parent: id } });
  expect(await changesOf(desk, id)).toEqual(["First version", "Warmer"]);
});

describe.skipIf(!CHROMIUM)("the history at the desk", () => {
  const open = inChromium();

  test("a search ignores accents and the shape of apostrophes, shows its match, and outlives Back and a reload", async () => {
    const desk = await deskWith();
    const text = "The Harbour Bridge was painted by Zürich’s best crew.";
    await desk.written({
      task: "Who painted the Harbour Bridge?",
      sources: [{ name: "crew.md", text }],
      model: "none",
    });
    await desk.written();
    const page = await open(desk, "history", PHONE);
    const [field, rows] = [page.getByLabel("Search the history"), page.getByRole("listitem")];
    await rows.nth(1).waitFor();
    await field.fill("zurich's CREW");
    async function showsTheMatch() {
      await expect.poll(() => rows.locator("mark").allTextContents(), soon).toEqual(["Zürich’s", "crew"]);
      expect([await field.inputValue(), await rows.count()]).toEqual(["zurich's CREW", 1]);
      await shows(rows, text);
    }
    await showsTheMatch();
    await page.getByRole("link", { name: "Who painted" }).click();
    await sentenceIn(page, "painted").waitFor();
    await page.goBack();
    await showsTheMatch();
    await page.reload();
    await showsTheMatch();
    await page.getByRole("link", { name: "History", exact: true }).click();
    await rows.nth(1).waitFor();
  });

  test("a follow-up is no version, and a conversation is one entry, which is searched and deleted whole", async () => {
    const desk = await deskWith({ reviser: () => changes() });
    const first = await desk.written();
    const followUp = await desk.written({ task: "And who drives across?", sources: [], after: first });
    const page = await open(desk, `runs/${first}`);
    await sentenceIn(page, "1932").waitFor();
    expect([await changesOf(desk, first), await changesOf(desk, followUp)]).toEqual([
      ["First version"],
      ["First version"],
    ]);
    expect(await page.getByText("newer version").count()).toBe(0);

    const { run_id } = await revise(desk.services, { run: first, instruction: "Shorter" });
    const sources = [{ ...BRIDGE, text: BRIDGE.text.replace(FACTS.p3s2, "") }];
    await refresh(desk.services, { run: run_id, sources });
    expect(await changesOf(desk, first)).toEqual(["First version", "Shorter", "Brought up to date"]);
    await page.getByRole("link", { name: "History", exact: true }).click();
    await shows(page, "Text · 3 versions · 1 follow-up");
    await shows(page, "Last change: Brought up to date");
    expect(await page.getByRole("listitem").count()).toBe(1);
    await page.getByLabel("Search the history").fill("drives");
    expect(await page.getByRole("link", { name: "In a follow-up" }).getAttribute("href")).toBe(`#/runs/${followUp}`);
    await button(page, `Delete ${TASK}`).click();
    await shows(page, "Nothing has those words.");
    expect(await desk.services.store.runIds()).toEqual([]);
  });
});
