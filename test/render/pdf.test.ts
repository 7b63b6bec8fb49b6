import { existsSync, readFileSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { getDocumentProxy } from "unpdf";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { batch } from "../../app/jobs/batch.ts";
import { check } from "../../app/jobs/check.ts";
import { doctor } from "../../app/jobs/doctor.ts";
import { render } from "../../app/jobs/render.ts";
import { write } from "../../app/jobs/write.ts";
import { InputError } from "../../src/errors.ts";
import { uncheckedArticle } from "../../src/render/article.ts";
import { pdfContent } from "../../src/render/pdf/content.ts";
import { missingFontError } from "../../src/render/pdf/fonts.ts";
import { renderPdf } from "../../src/render/pdf/pdf.ts";
import { tableArticle } from "../../src/render/table-article.ts";
import { BRIDGE, FACTS, TASK } from "../support/bridge.ts";
import { blocksOf, scratch, setUp } from "../support/team.ts";
import { ARTICLE, evidence, HOSTILE, said } from "./samples.ts";
import { contract } from "./table-samples.ts";

const RECORD = { writtenIn: "en", title: "A task", createdAt: "2026-01-01T00:00:00Z", result: { run_id: "r1" } };

const block = (kind, ...sentences) => ({ kind, sentences });
const uncited = (text) => said(text, { evidence: [] });
const row = (...cells) => block("row", said("", { cells }));
const squeezed = (text) => text.replace(/\s/g, "");

async function read(bytes) {
  const pdf = await getDocumentProxy(new Uint8Array(bytes));
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    const [, , width, height] = page.view;
    const text = items.map(({ str, hasEOL }) => (hasEOL ? `${str} ` : str)).join("");
    const links = (await page.getAnnotations()).flatMap(({ unsafeUrl }) => unsafeUrl ?? []);
    pages.push({ items, width, height, text, links, structure: await page.getStructTree() });
  }
  const { info } = await pdf.getMetadata();
  await pdf.destroy();
  return { pages, info, text: pages.map(({ text }) => text).join(" ") };
}

const set = async (article, more = {}) => read(await renderPdf(article, { ...RECORD, ...more }));
const itemWith = (page, words) => page.items.find(({ str }) => str.includes(words));
const leftOf = (item) => item.transform[4];
const rightOf = (item) => item.transform[4] + item.width;

test("a PDF has each kind of block, a footnote at the foot, a page number, and its title and language", async () => {
  const { pages, text, info } = await set(ARTICLE, { writtenIn: "de-CH" });
  for (const words of ["“It opened in 1932.”", "2. Paint it.", "30,000 litres", "• Trains", "every spring", "return 1"])
    expect(squeezed(text)).toContain(squeezed(words));
  expect(itemWith(pages[0], "bridge.md, line 3").transform[5]).toBeLessThan(pages[0].height / 5);
  expect(text.match(/bridge\.md/g)).toHaveLength(1);
  expect(text).toMatch(/1 \/ 1$/);
  expect(pages[0].links).toEqual(["https://example.com/a"]);
  expect(info).toMatchObject({ Title: "The bridge", Language: "de-CH" });
});

test("a clean copy has no notes and no marks", async () => {
  const { text } = await set(ARTICLE, { citations: "none" });
  expect(text).toContain("1932.” It was dear. ");
  expect(text).not.toMatch(/bridge\.md|†/);
});

test("a long table repeats its header, even one whose cells share a footnote", async () => {
  const rows = Array.from({ length: 90 }, (_, at) => row(uncited(`Depot ${at}`), uncited(`${at}`)));
  const { pages } = await set([row(said("Site"), said("Parcels")), ...rows]);
  expect(pages.length).toBeGreaterThan(1);
  for (const { text } of pages) expect(text).toMatch(/^Site.*Parcels/);
  expect(pages.filter(({ text }) => text.includes("bridge.md"))).toEqual([pages[0]]);
});

test("a column's figures end in line, and their marks follow them", async () => {
  const { pages } = await set([
    row(uncited("Site"), uncited("Vans")),
    row(uncited("A"), said("200")),
    row(uncited("B"), uncited("3,000")),
  ]);
  const [cited, plain, mark] = ["200", "3,000", "1"].map((words) => itemWith(pages[0], words));
  expect(rightOf(cited)).toBeCloseTo(rightOf(plain), 0);
  expect(leftOf(mark)).toBeGreaterThan(rightOf(cited));
});

test("only the pages of a wide table lie on their side", async () => {
  const wide = row(...Array.from({ length: 8 }, (_, at) => uncited(`Month ${at}`)));
  const prose = block("paragraph", uncited("Trains cross it. ".repeat(80)));
  const { pages } = await set([prose, wide, wide, prose]);
  expect(pages.map(({ width, height }) => width > height)).toEqual([false, true, false]);
});

test("a table of documents lies on its side, with its sources in a list after it", async () => {
  const { pages } = await set(tableArticle([contract(1), contract(2)], "Document"));
  expect(pages.map(({ width, height }) => width > height)).toEqual([true, true]);
  expect(pages[1].text).toMatch(/^Sources.*contract-1\.docx, Supplier, clause 1/);
});

test("no word runs off the page, however long it, its cell or its row is", async () => {
  const many = row(...Array.from({ length: 30 }, () => uncited("Internationalisation")));
  const tall = row(uncited("Terms"), uncited(`${"The supplier delivers. ".repeat(400)}Finis`));
  const long = "x".repeat(300);
  const { pages, text } = await set([
    block("paragraph", uncited(long)),
    row(uncited("Part"), uncited("Wording")),
    tall,
    block("code", said(long)),
    many,
    many,
  ]);
  for (const { items, width } of pages)
    for (const item of items.filter(({ str }) => str.trim())) {
      expect(rightOf(item)).toBeLessThan(width - 40);
      expect(item.transform[5]).toBeGreaterThan(20);
    }
  expect(text.match(/x/g)).toHaveLength(600);
  expect(text).toContain("Finis");
});

test("a right-to-left paragraph starts at the right, and an English one beside it at the left", async () => {
  const { pages } = await set([block("paragraph", uncited("שלום עולם")), block("paragraph", uncited("Hello"))]);
  expect(leftOf(itemWith(pages[0], "ש"))).toBeGreaterThan(pages[0].width / 2);
  expect(leftOf(itemWith(pages[0], "Hello"))).toBeLessThan(pages[0].width / 2);
});

test("text from a source or a model stays text, wherever it stands", async () => {
  const syntax = fc.constantFrom(
    ...[
      '#panic("ran")',
      '#read("a.txt")',
      "#(1+1)",
      "$x^2$",
      "*b*",
      "_i_",
      "= H",
      "- i",
      "@ref",
      "<l>",
      "// c",
      "/* c",
    ],
    ...["\\u{41}", "\\", '"', "'", "]", "[", "--", "...", "~", "https://example.org/a", HOSTILE],
  );
  const words = fc.array(fc.oneof(syntax, fc.stringMatching(/^[!-_a-~]{1,8}$/)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(words, async (parts) => {
    const given = `Z${parts.join(" ")}Z`;
    const sentence = said(given, { evidence: [evidence("", "a.md", given)] });
    const blocks = ["title", "heading", "paragraph", "item", "step", "code"].map((kind) => block(kind, sentence));
    const { text, pages, info } = await set([...blocks, row(sentence), row(sentence)]);
    // Six blocks, two cells and the footnote.
    expect(squeezed(text).split(squeezed(given))).toHaveLength(10);
    expect([info.Title, pages[0].links]).toEqual([given, []]);
  });
  await fc.assert(property, { seed: 30, numRuns: 40 });
});

test("a chart is drawn under its title, with its words as text and a text alternative", async () => {
  const table = "| Region | Revenue |\n|---|---|\n| North \\<b\\> & #co | £1,200 |\n| South | £950 |";
  const chart = '<chart type="bar" labels="Region" values="Revenue">Revenue by region</chart>';
  const { pages, text } = await set(uncheckedArticle(blocksOf(`${table}\n\n${chart}`)));
  expect(text).toMatch(/Revenue by region.*North <b> & #co/);
  expect(JSON.stringify(pages[0].structure)).toMatch(/"role":"Figure".*"alt":"[^"]*£1,200/);
});

test("Hindi is set in a font made for it or is an error, and is never set in the font for mathematics", async () => {
  const outcome = await renderPdf([block("paragraph", uncited("नमस्ते"))], RECORD).then(
    (bytes) => bytes.toString("latin1"),
    (error) => error.message,
  );
  expect(outcome).toMatch(/^%PDF|fonts-noto-core/);
  expect(outcome.includes("NewCMMath")).toBe(false);
});

test("control characters are left out, and are no error", async () => {
  expect((await set([block("paragraph", uncited("a\u0001\u00adb\tc\u202e\ud800d\uffff"))])).text).toMatch(/^ab cd/);
});

test("a character that no font has is an error that names it and gives a remedy", async () => {
  // Unicode will never assign this one.
  const saving = set([block("paragraph", uncited("A \ufdd0 sign."))]);
  await expect(saving).rejects.toThrow(InputError);
  await expect(saving).rejects.toThrow(/no font .*U\+FDD0.*copydesk runs r1 --out r1\.pdf/);
  expect(missingFontError(["日"], "r1").message).toMatch(/“日” \(U\+65E5\).*fonts-noto-cjk/);
});

test("--out and render give the same PDF, and a clean one on request", async () => {
  const { services } = setUp();
  const out = join(scratch(), "a.pdf");
  const { run_id: run } = await write(services, { task: TASK, sources: [BRIDGE], model: "none", out });
  expect(readFileSync(out).equals(await render(services, { run, format: "pdf" }))).toBe(true);
  expect((await read(readFileSync(out))).text).toContain(BRIDGE.name);
  const clean = await read(await render(services, { run, format: "pdf", citations: "none" }));
  expect(clean.text).not.toContain(BRIDGE.name);
});

test("a check's PDF says why a sentence failed", async () => {
  const out = join(scratch(), "memo.pdf");
  const text = `${FACTS.p1s1} ${FACTS.p2s1.replace("160,000", "120,000")}`;
  await check(setUp().services, { text, sources: [BRIDGE], model: "none", out });
  expect((await read(readFileSync(out))).text).toMatch(/120,000.*contradicted: .*160,000/);
});

test("a character that no font has costs a batch only that task's PDF", async () => {
  const [file, out] = ["tasks.csv", "results"].map((name) => join(scratch(), name));
  writeFileSync(file, `task\n${TASK}\n`);
  const sources = [{ ...BRIDGE, name: "bridge\ufdd0.md" }];
  const { rows } = await batch(setUp().services, { file, out, sources, model: "none", formats: ["pdf"] });
  expect(rows[0].note).toMatch(/no font .*U\+FDD0/);
});

describe("without Typst", () => {
  function uninstall() {
    const original = Module.prototype.require;
    const spy = vi.spyOn(Module.prototype, "require").mockImplementation(function (name) {
      if (name.includes("typst")) throw new Error(`Cannot find module '${name}'`);
      return original.call(this, name);
    });
    onTestFinished(() => spy.mockRestore());
  }
  const REMEDY = /npm install .*@myriaddreamin\/typst-ts-node-compiler/;

  test("a job that is to save a PDF says what to install before its run starts", async () => {
    uninstall();
    const { services } = setUp();
    const [out, file, folder] = ["a.pdf", "tasks.csv", "results"].map((name) => join(scratch(), name));
    writeFileSync(file, `task\n${TASK}\n`);
    const common = { sources: [BRIDGE], model: "none" };
    await expect(write(services, { ...common, task: TASK, out })).rejects.toThrow(REMEDY);
    await expect(check(services, { ...common, text: FACTS.p1s1, out })).rejects.toThrow(REMEDY);
    await expect(batch(services, { ...common, file, out: folder, formats: ["pdf"] })).rejects.toThrow(REMEDY);
    expect([await services.store.runs(1), existsSync(folder)]).toEqual([[], false]);
  });

  test("doctor says so, and finds no fault", async () => {
    const examined = async () =>
      (await doctor(setUp().services, { model: "none" })).parts.find(({ part }) => part === "pdf");
    expect(await examined()).toMatchObject({ state: "ok" });
    uninstall();
    expect(await examined()).toMatchObject({ state: "note", detail: expect.stringMatching(REMEDY) });
  });
});

test("a template's header and footer fields stand in each page's margins, and its open fields are highlighted", async () => {
  const placed = (text) => ({ ...block("paragraph", uncited(text)), place: { part: 1 } });
  const filler = Array.from({ length: 40 }, () => placed("The team met."));
  const margins = [placed("Page header: Toaster project"), placed("Page footer: Issue 4")];
  const { pages, text } = await set([...filler, ...margins]);
  expect(text).not.toMatch(/Page (header|footer)/);
  expect(pages).toHaveLength(2);
  for (const page of pages) {
    expect(itemWith(page, "Toaster project").transform[5]).toBeGreaterThan(page.height - 70);
    expect(itemWith(page, "Issue 4").transform[5]).toBeLessThan(70);
  }

  async function highlighted(article) {
    const { header, pages: runs } = await pdfContent(article, RECORD);
    const lines = [...runs[0].blocks.map(({ line }) => line), ...(header ? [header] : [])];
    const spans = lines.flatMap(({ sentences }) => sentences.flatMap((each) => each.spans));
    return spans.filter(({ kind }) => kind === "field").map((span) => span.text);
  }
  const open = [placed("Date: [date], as in [3]"), placed("Page header: [project]")];
  expect(await highlighted(open)).toEqual(["[date]", "[project]"]);
  expect(squeezed((await set(open)).text)).toContain("Date:[date],asin[3]");
  expect(await highlighted([block("paragraph", uncited("Date: [date]"))])).toEqual([]);
});
