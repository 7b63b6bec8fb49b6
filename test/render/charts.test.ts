import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { blocksOf as deskBlocks } from "../../app/desk/blocks.ts";
import { docOf, typedIn } from "../../app/desk/pages/editor/convert.ts";
import { check } from "../../app/jobs/check.ts";
import { render } from "../../app/jobs/render.ts";
import { write } from "../../app/jobs/write.ts";
import { TypedBlock } from "../../src/change.ts";
import { leavesIn, sentencesIn } from "../../src/document/draft.ts";
import { applyModelsEdits, WHOLE_TEXT } from "../../src/document/models-edits.ts";
import { applyPersonsEdits } from "../../src/document/persons-edits.ts";
import { wellFormed } from "../../src/document/shape.ts";
import { draftAsMarkdown } from "../../src/document/to-markdown.ts";
import { applyTyped } from "../../src/document/typed.ts";
import { publishedLeaves, uncheckedArticle } from "../../src/render/article.ts";
import { chartSvg } from "../../src/render/chart/svg.ts";
import { renderDocx } from "../../src/render/docx.ts";
import { layoutOf } from "../../src/render/layout.ts";
import { leafFindings } from "../../src/result.ts";
import { articleLayout } from "../../src/translation/article-layout.ts";
import { claimsIn, isLabel } from "../../src/verify/claims.ts";
import { makeZip } from "../support/documents.ts";
import { published } from "../support/drafts.ts";
import { found, HONEST, planned } from "../support/replies.ts";
import { blocksOf, scratch, setUp } from "../support/team.ts";
import { HOSTILE } from "./samples.ts";

const tableOf = (header, ...rows) =>
  [header, header.replace(/[^|]+/g, "---"), ...rows].map((row) => `| ${row} |`).join("\n");
const SALES = tableOf("Region | Orders | Revenue", "North | 12 | £1,200", "South | 7 | £950", "Both | 19 | £2,150");
const LINE = '<chart type="bar" labels="Region" values="Revenue" without="Both">Revenue by region</chart>';

const chartsIn = (article, setting = {}) => layoutOf(article, setting).sections.flatMap(({ chart }) => chart ?? []);
const drawn = (blocks, setting = {}) => chartsIn(uncheckedArticle(blocks), setting);
const valuesOf = (charts) =>
  charts.flatMap(({ series }) => series.map(({ points }) => points.map(({ value }) => value)));
const idOf = (blocks, words) => [...leavesIn(blocks), ...sentencesIn(blocks)].find(({ text }) => text === words).id;
const edited = (blocks, ...edits) =>
  wellFormed(
    applyModelsEdits(
      blocks,
      edits.map(([words, text, place = "instead"]) => ({ sentence: idOf(blocks, words), text, place })),
      WHOLE_TEXT,
    ),
    blocks,
  );
const chartOver = (type, ...cells) =>
  blocksOf(
    tableOf("Name | Value", ...cells.map((cell, at) => `Row ${at} | ${cell}`)),
    `<chart type="${type}" values="Value">Title</chart>`,
  );
const chartXml = (file) =>
  Object.entries(unzipSync(file)).flatMap(([name, bytes]) =>
    /charts\/chart[^/]*\.xml$/.test(name) ? strFromU8(bytes) : [],
  );

describe("a chart's figures", () => {
  test.each([`${SALES}\n${LINE}`, `${SALES}\n\n${LINE}`, `${LINE}\n${SALES}`])(
    "come from the table beside it",
    (text) => {
      const [chart] = drawn(blocksOf(text));
      expect(chart).toMatchObject({
        title: "Revenue by region",
        measure: "Revenue (£)",
        categories: ["North", "South"],
      });
      expect(chart.description).toBe("Bar chart. Revenue by region. Revenue (£) – North: £1,200; South: £950.");
      expect(published(blocksOf(text))).toBe(published(blocksOf(SALES)));
    },
  );

  test("have a gap for a cell that is empty, is no number, has another unit or failed", () => {
    const article = uncheckedArticle(chartOver("line", "£1", "–", "about £3", "4%", "£5", "£6", "£0"));
    publishedLeaves(article).find(({ text }) => text === "£5").verdict = "contradicted";
    expect(valuesOf(chartsIn(article))).toEqual([[1, null, null, null, null, 6, 0]]);
    expect(chartSvg(chartsIn(article)[0])).not.toContain("£5");
  });

  test("never share an axis with another unit, be that in the cells or the header", () => {
    const table = tableOf(
      "Site | May (£k) | June (£k) | Year (£m) | Margin",
      "A | 1 | 2 | 3 | 4%",
      "B | 5 | 6 | 7 | 8%",
    );
    const charts = drawn(blocksOf(table, '<chart type="bar" values="May; June; Year; Margin">Sites</chart>'));
    expect(charts.map(({ measure, series }) => [measure, series.length])).toEqual([
      ["£k", 2],
      ["Year (£m)", 1],
      ["Margin (%)", 1],
    ]);
    expect(drawn(chartOver("bar", "£1", "£2", "€3", "€4"))).toEqual([]);
  });

  test("leave out a total that the writer forgot, but not a row that merely equals the others' sum", () => {
    const line = LINE.replace(' without="Both"', "");
    expect(valuesOf(drawn(blocksOf(SALES.replace("Both", "Total"), line)))).toEqual([[1200, 950]]);
    expect(valuesOf(drawn(blocksOf(SALES.replace("Both", "West"), line)))).toEqual([[1200, 950, 2150]]);
  });

  test("are shares only if no part is negative or missing", () => {
    const typeOver = (...cells) => drawn(chartOver("share", ...cells))[0].type;
    expect([typeOver("1", "2"), typeOver("1", "-2"), typeOver("1", "2", "–"), typeOver("0", "0")]).toEqual([
      "share",
      "bar",
      "bar",
      "bar",
    ]);
  });

  test("are read as the text's language writes them", () => {
    const blocks = chartOver("bar", "1.234 €", "987,50 €", "1,2 Mio. €");
    expect(valuesOf(drawn(blocks, { language: "de" }))).toEqual([[1234, 987.5, 1_200_000]]);
  });
});

describe("a chart follows", () => {
  const blocks = blocksOf("## Sales", SALES, LINE);

  test("a changed cell, a renamed column and a renamed total", () => {
    const edits = [
      ["£950", "£900"],
      ["Revenue", "Income"],
      ["Both", "Together"],
    ].map(([sentence, text]) => ({ sentence, text }));
    expect(drawn(applyPersonsEdits(blocks, edits))).toMatchObject([
      { measure: "Income (£)", series: [{ points: [{ value: 1200 }, { value: 900 }] }] },
    ]);
  });

  test("its column when that moves, and goes when that goes", () => {
    const rewritten = (...columns) =>
      edited(
        blocks,
        ...sentencesIn(blocks)
          .filter(({ cells }) => cells)
          .map(({ text, cells }) => [text, `| ${columns.map((at) => cells[at].text).join(" | ")} |`]),
      );
    expect(valuesOf(drawn(rewritten(0, 2, 1)))).toEqual([[1200, 950]]);
    expect(rewritten(0, 1).map(({ kind }) => kind)).not.toContain("chart");
  });

  test("an editor who adds it, retitles it, changes its type or deletes it", () => {
    expect(draftAsMarkdown(blocks, { ids: false, citations: true })).toContain(LINE);
    expect(drawn(edited(blocksOf(SALES), ["£950", LINE, "after"]))).toEqual(drawn(blocks));
    expect(drawn(edited(blocks, ["Revenue by region", "North led"]))).toMatchObject([
      { type: "bar", title: "North led" },
    ]);
    expect(drawn(edited(blocks, ["Revenue by region", LINE.replace("bar", "share")]))).toMatchObject([
      { type: "share" },
    ]);
    expect(drawn(edited(blocks, ["Revenue by region", ""]))).toEqual([]);
  });

  test("what is typed in the desk", async () => {
    const view = await deskBlocks(uncheckedArticle(blocks), {});
    expect(view.blocks.at(-1).pictures[0]).toContain("£950");
    const sent = JSON.stringify(typedIn(docOf(view.blocks)))
      .replace("£950", "£900")
      .replace("Revenue by region", "Takings");
    const after = applyTyped(blocks, TypedBlock.array().parse(JSON.parse(sent)));
    expect([drawn(after)[0].title, valuesOf(drawn(after))]).toEqual(["Takings", [[1200, 900]]]);
  });

  test("a translation, with the same figures under the translated names", () => {
    const german = { Revenue: "Umsatz", North: "Nord", Both: "Beide", "£1,200": "1.200 £" };
    const checked = uncheckedArticle(blocks);
    for (const leaf of publishedLeaves(checked)) Object.assign(leaf, { verdict: "supported", by: "model" });
    const { article } = articleLayout(checked, "en", "de").assemble(({ text }) => ({
      text: german[text] ?? text,
      verdict: "supported",
      reason: "",
      by: "model",
    }));
    const charts = chartsIn(article, { language: "de" });
    expect(charts).toMatchObject([{ measure: "Umsatz (£)", categories: ["Nord", "South"] }]);
    expect(valuesOf(charts)).toEqual([[1200, 950]]);
  });
});

test("a chart's title is judged as a heading, and heads nothing", () => {
  const [title, after] = claimsIn(blocksOf("## Sales", SALES, LINE, "More follows."), []).slice(-2);
  expect([isLabel(title), after.heading]).toEqual([true, "Sales"]);
});

test.each(["bar", "line", "share"])("the words of a %s chart stay text in SVG and in Word", async (type) => {
  const article = uncheckedArticle(chartOver(type, "1", "2"));
  for (const leaf of publishedLeaves(article)) if (!/^\d$/.test(leaf.text)) leaf.text = `${HOSTILE}\u0001]]>`;
  const [xml] = chartXml(await renderDocx(article));
  for (const markup of [chartSvg(chartsIn(article)[0]), xml]) {
    expect(markup).not.toMatch(/<script|<img|NaN| style=/);
    expect(markup).not.toContain("\u0001");
  }
});

test("Word labels each series with its cells' own decimals, and has no value for a gap", async () => {
  const table = tableOf("Region | Sales | Target", "North | £9.50 | £10", "South | – | £12");
  const blocks = blocksOf(table, '<chart type="bar" values="Sales; Target">Sales</chart>');
  const [xml] = chartXml(await renderDocx(uncheckedArticle(blocks)));
  expect(xml).toMatch(/£&quot;#,##0\.00".*£&quot;#,##0"/s);
  expect(xml.match(/(?<=<c:v>)[\d.]+/g)).toEqual(["9.5", "10", "12"]);
});

test("a report has its chart in Word and on the page, and the Word file passes `check` until the chart is falsified", async () => {
  const orders = Array.from({ length: 30 }, (_, at) => `${at % 2 ? "North" : "South"},${100 + at}`);
  const sources = [{ name: "orders.csv", text: `region,amount\n${orders.join("\n")}` }];
  const idWith = (shown, figure) =>
    Object.keys(shown).find((id) => shown[id].replaceAll(",", "").includes(figure.replace(",", "")));
  const { services } = setUp({
    ...HONEST,
    planner: () => planned(["What did each region sell?"]),
    researcher: () =>
      found([], {
        sql: [{ section: 1, about: "Sums", sql: "SELECT region, SUM(amount) AS total FROM orders GROUP BY region" }],
      }),
    writer: ({ sources: shown }) =>
      `${tableOf("Region | Sales", `North | 1,725 [${idWith(shown, "1725")}]`, `South | 1,710 [${idWith(shown, "1710")}]`)}\n\n<chart type="bar" values="Sales">Sales by region</chart>`,
    judge: ({ sentences, sources: shown }) => ({
      verdicts: sentences.map(({ id, sentence, kind, row }) => {
        const evidence = /^[\d,]+$/.test(sentence) && idWith(shown, sentence);
        if (evidence) return { id, reason: "So it reads.", verdict: "supported", rests_on: [evidence] };
        return {
          id,
          reason: "So it reads.",
          verdict: ["header", "heading"].includes(kind) || row === "" ? "no_claim" : "unsupported",
        };
      }),
    }),
  });
  const job = { sources, model: "compatible:m" };
  const { run_id: run, ...written } = await write(services, { task: "Report the sales, with a chart.", ...job });
  expect(written).toMatchObject({ status: "approved", removed: [] });
  expect(written.document.map(({ kind }) => kind)).toEqual(["table", "chart"]);
  expect(await render(services, { run, format: "html" })).toMatch(
    /<figure class="chart">.*Sales by region.*<svg.*1,725/s,
  );

  const word = await render(services, { run, format: "docx" });
  expect(chartXml(word)).toEqual([expect.stringMatching(/Sales by region.*<c:barChart>.*<c:v>1725<\/c:v>/s)]);
  async function failuresIn(bytes) {
    const file = join(scratch(), "report.docx");
    writeFileSync(file, bytes);
    const { sentences } = await check(services, { files: [file], ...job });
    return leafFindings(sentences).flatMap(({ failed, text }) => (failed ? text : []));
  }
  expect(await failuresIn(word)).toEqual([]);
  const parts = Object.entries(unzipSync(word)).map(([name, bytes]) => [
    name,
    name.endsWith(".xml") ? strFromU8(bytes).replace("<c:v>1725<", "<c:v>1925<") : bytes,
  ]);
  expect(await failuresIn(makeZip(Object.fromEntries(parts)))).toContain("1925");
});
