import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DOMParser } from "@xmldom/xmldom";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import MarkdownIt from "markdown-it";
import { format } from "numfmt";
import { expect, test } from "vitest";
import { render } from "../../app/jobs/render.ts";
import { runs } from "../../app/jobs/runs.ts";
import { byCode, publishedRow } from "../../src/render/article.ts";
import { outputOf } from "../../src/render/output.ts";
import { renderCsv } from "../../src/render/sheets/csv.ts";
import { sheetTables } from "../../src/render/sheets/tables.ts";
import { renderWorkbook } from "../../src/render/sheets/workbook.ts";
import { tableArticle } from "../../src/render/table-article.ts";
import { scratch, setUp } from "../support/team.ts";
import { said } from "./samples.ts";
import { answered, contract, resultWith, unanswered } from "./table-samples.ts";

const partsOf = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, part]) => [path, strFromU8(part)]));

/** Each sheet by its name: its XML, and its cells by their addresses. */
function openWorkbook(bytes) {
  const parts = partsOf(bytes);
  const all = (node, name) => Array.from(node.getElementsByTagName(name));
  const part = (path) => new DOMParser().parseFromString(parts[`xl/${path}.xml`], "text/xml");
  const strings = all(part("sharedStrings"), "si").map((each) => each.textContent);
  const styles = all(all(part("styles"), "cellXfs")[0], "xf");
  const codes = all(part("styles"), "numFmt");
  const sheets = all(part("workbook"), "sheet").map((entry, at) => {
    const sheet = part(`worksheets/sheet${at + 1}`);
    const links = new Map(
      all(sheet, "hyperlink").map((link) => [link.getAttribute("ref"), link.getAttribute("location")]),
    );
    const cells = all(sheet, "c").map((cell) => {
      const [address, stored] = [cell.getAttribute("r"), all(cell, "v")[0]?.textContent];
      const style = styles[cell.getAttribute("s")];
      const code = codes.find((each) => each.getAttribute("numFmtId") === style.getAttribute("numFmtId"));
      const value = { s: strings[stored], str: stored }[cell.getAttribute("t")] ?? (stored && Number(stored));
      const shown = code ? format(code.getAttribute("formatCode"), value) : value;
      const formula = all(cell, "f")[0]?.textContent;
      return [address, { value, shown, formula, link: links.get(address), fill: style.getAttribute("fillId") }];
    });
    return [
      entry.getAttribute("name"),
      { xml: parts[`xl/worksheets/sheet${at + 1}.xml`], ...Object.fromEntries(cells) },
    ];
  });
  return Object.fromEntries(sheets);
}

const tablesOf = (rows) => sheetTables(tableArticle(rows, "Document"));
const workbookOf = (rows, setting) => renderWorkbook(tablesOf(rows), setting);
const csvOf = (rows) => parse(renderCsv(tablesOf(rows)[0]), { bom: true });
const oneRow = (...cells) => [{ name: "alder.docx", cells }];

async function stored(outcome) {
  const { services } = setUp();
  await services.store.begin({ id: "deals", job: "table", title: "Contracts", request: null });
  await services.store.finish("deals", outcome);
  return { services, as: (format, options) => render(services, { run: "deals", format, ...options }) };
}

function storedText(...article) {
  const { rows: _, columns: __, ...result } = resultWith([], outputOf(article));
  return stored({ result, article });
}

const block = (kind, text) => ({ kind, sentences: [said(text)] });
const textRow = (...cells) => ({
  kind: "row",
  sentences: [
    publishedRow(
      undefined,
      cells.map((text) => said(text)),
    ),
  ],
});
const textTable = (header, ...rows) => [
  { kind: "row", opens: true, sentences: [publishedRow(undefined, header.map(byCode))] },
  ...rows.map((cells) => textRow(...cells)),
];

const STATES = [
  answered("A", "Not stated"),
  ...["not_stated", "unreadable", "failed", "pending"].map((state) => unanswered(state, state)),
];

test("a row names its amendments, and other columns start another table", () => {
  const rows = [
    { name: "a.pdf", sources: ["/x/a.pdf", "/x/change.pdf"], cells: [answered("Cap", "None", { id: "c" })] },
    { name: "b.pdf", cells: [answered("Cap", "None")] },
    { name: "c.pdf", cells: [answered("Term", "None")] },
  ];
  const { sentences, document } = outputOf(tableArticle(rows, "Document"));
  expect(sentences.map(({ text }) => text)).toEqual([
    "Document | Cap",
    "a.pdf (amended by change.pdf) | None",
    "b.pdf | None",
    "Document | Term",
    "c.pdf | None",
  ]);
  expect(sentences[1].cells[1]).toMatchObject({ id: "c", verdict: "supported", evidence: rows[0].cells[0].evidence });
  expect(document.map(({ kind }) => kind)).toEqual(["table", "table"]);
});

test("no two states look alike, even beside an answer with a state's words", () => {
  const rows = oneRow(...STATES);
  const { final_output } = outputOf(tableArticle(rows, "Document"), { citations: "none" });
  expect(final_output.replace(/ +/g, " ")).toContain(
    "| Not stated | *Not stated* | *Unreadable* | *Failed the check* | *Not read yet* |",
  );
  expect(new Set(csvOf(rows)[1]).size).toBe(6);
  const { Table } = openWorkbook(workbookOf(rows));
  expect(new Set([..."BCDEF"].map((column) => Table[`${column}2`].fill)).size).toBe(5);
});

test("a failed edit and a partial answer keep their labels, and a failed cell gets no mark", () => {
  const rows = oneRow(
    answered("Notice period", "60 days", { state: "failed", verdict: "contradicted", edited: true }),
    answered("Liability cap", "£5", { partial: true }),
    unanswered("Supplier", "failed", { evidence: answered("Supplier", "Alder").evidence }),
  );
  const { final_output } = outputOf(tableArticle(rows, "Document"));
  expect(final_output).toContain("| 60 days *(Failed the check)* | £5 *(Partly answered)* [1] | *Failed the check* |");
  expect(csvOf(rows)[1].slice(1)).toEqual(["60 days (Failed the check)", "£5 (Partly answered)", "Failed the check"]);
});

test("an answer's Markdown stays text", () => {
  const text = "`a` *b* | [c](d) _e_";
  const { final_output } = outputOf(tableArticle(oneRow(answered("A", text)), "Document"), { citations: "none" });
  expect(new MarkdownIt().render(final_output)).toContain(`<td>${text}</td>`);
});

test("a workbook has real dates and numbers that show their units, a frozen header and a filter", async () => {
  const { as } = await stored({ result: resultWith([contract(1), contract(2)]) });
  const { Table } = openWorkbook(await as("xlsx"));
  expect(["C2", "D2", "D3", "E2", "E3", "F2"].map((address) => [Table[address].value, Table[address].shown])).toEqual([
    [46448, "2 Mar 2027"],
    [90, "90 days"],
    [1, "1 month"],
    [250_000, "£250,000"],
    [2_500_000, "EUR 2,500,000"],
    [0.125, "12.5%"],
  ]);
  for (const setting of ['state="frozen"', '<autoFilter ref="A1:J3"/>', 'orientation="landscape"', 'fitToPage="1"'])
    expect(Table.xml).toContain(setting);
});

test("a cell leads to its quotation, and the way back looks the row up by a number that is sorted with it", () => {
  const { Table, Evidence } = openWorkbook(workbookOf([contract(1), contract(2)]));
  expect(Table.E3.link).toBe("'Evidence'!A13:H13");
  expect([..."DEF"].map((column) => Evidence[`${column}13`].value)).toEqual([
    "Clause 4 gives EUR 2.5 million.",
    "contract-2.docx",
    "Liability cap, clause 4",
  ]);
  expect(Evidence.H13.formula).toContain(`"#'Table'!E"&MATCH(2,'Table'!$J:$J,0)`);
  expect(Table.J3).toMatchObject({ value: 2, shown: "View", link: "'Evidence'!A10:H17" });
});

test("the evidence gives the reason for a cell that failed or is unreadable", () => {
  const { Evidence } = openWorkbook(workbookOf(oneRow(...STATES)));
  expect(Evidence.G4.value).toBe("Unreadable: The reason why it is unreadable.");
  expect(Evidence.G5.value).toBe("Unsupported: The reason why it is failed.");
});

test.each(["xlsx", "docx"])("with no citations, no evidence is anywhere in the %s file", async (ending) => {
  const row = contract(1);
  row.cells[0] = unanswered("Supplier", "failed", { evidence: row.cells[0].evidence });
  const { as } = await stored({ result: resultWith([row]) });
  const inside = async (citations) => Object.values(partsOf(await as(ending, { citations }))).join();
  expect(await inside()).toMatch(/Clause 1 gives/);
  expect(await inside("none")).not.toMatch(/clause \d|reason why|Evidence/i);
});

test("CSV has a byte-order mark, ISO dates, plain numbers and their units", async () => {
  const { as } = await stored({ result: resultWith([contract(2)]) });
  const text = await as("csv");
  expect(text[0]).toBe("\ufeff");
  expect(parse(text, { bom: true, columns: true })[0]).toMatchObject({
    "Renewal date": "2027-03-03",
    "Liability cap": "2500000",
    "Liability cap (unit)": "EUR",
    Sites: "Leeds; Hull",
  });
});

test("a form's questions share one sheet, whatever their columns", () => {
  const rows = [
    { name: "Q1", cells: [answered("Answer", "Yes")] },
    { name: "Q2", cells: [answered("Comment", "Daily"), answered("Answer", "No")] },
  ];
  expect(csvOf(rows)).toEqual([
    ["Document", "Answer", "Comment"],
    ["Q1", "Yes", ""],
    ["Q2", "No", "Daily"],
  ]);
});

test("nothing that a source or a model says is ever a formula", () => {
  const pieces = fc.constantFrom(..."=+-@\t\r\n ;,\"'<&\u0001", "1", "SUM(A1)", "</f>", "]]>");
  const words = fc.oneof(fc.string({ unit: pieces, minLength: 1 }), fc.string({ unit: "binary" }));
  const check = (name, column, text, quote) => {
    const evidence = [{ source: quote, location: quote, quote }];
    const cells = [answered(column, text, { evidence }), answered("B", "1", { value: 1, unit: text })];
    const articles = [tableArticle([{ name, cells }], column), textTable([column, name], [name, text])];
    for (const article of articles) {
      const tables = sheetTables(article);
      for (const sheet of Object.values(openWorkbook(renderWorkbook(tables)))) {
        for (const [, formula] of sheet.xml.matchAll(/<f>(.*?)<\/f>/gs))
          expect(formula.replaceAll("&#34;", '"')).toMatch(
            /^IFERROR\(HYPERLINK\("#'Table'![A-C]"&#38;MATCH\(1,[^()]+\),"Back"\),""\)$/,
          );
      }
      const csv = renderCsv(tables[0]);
      for (const field of parse(csv, { bom: true }).flat())
        for (const start of field.split(/[;\t\n]/)) expect(start).not.toMatch(/^(?!-\d+(\.\d+)?$)[=+\-@\r]/);
    }
  };
  fc.assert(fc.property(words, words, words, words, check), { seed: 29, numRuns: 150 });
});

test("a workbook keeps within Excel's limits on a cell, on links and on names", () => {
  const long = openWorkbook(workbookOf(oneRow(answered("A", "x".repeat(40_000)))));
  expect(long.Table.B2.value).toHaveLength(32_767);

  const [{ header, rows }] = tablesOf([contract(1)]);
  const many = Array.from({ length: 7300 }, () => rows[0].map((cell) => ({ ...cell })));
  const sheet = partsOf(renderWorkbook([{ title: "", header, rows: many }]))["xl/worksheets/sheet1.xml"];
  expect(sheet.match(/<hyperlink /g)).toHaveLength(7300);

  const titles = ["evidence", "'Q1/Q2: [draft]?'", "Revenue and margin in each of the regions", "", ""];
  const named = renderWorkbook(titles.map((title) => ({ title, header, rows })));
  expect(Object.keys(openWorkbook(named))).toEqual([
    "evidence 2",
    "Q1 Q2 draft",
    "Revenue and margin in each of",
    "Table",
    "Table 2",
    "Evidence",
  ]);
});

test("each of a text's tables gets a sheet, and CSV says that it takes only one", async () => {
  const { as } = await storedText(
    block("heading", "Results"),
    ...textTable(["Measure", "Year", "Sum"], ["Loss", "2025", "(1,618.50)"]),
    block("heading", "Staff"),
    ...textTable(["Site", "Code"], ["Hull", "007"]),
  );
  const { Results, Staff } = openWorkbook(await as("xlsx"));
  expect([Results.B2.shown, Results.C2.value, Results.C2.shown]).toEqual(["2025", -1618.5, "(1,618.50)"]);
  expect(Staff.B2.value).toBe("007");
  await expect(as("csv")).rejects.toThrow(/2 tables.*Use \.xlsx/);
});

test("a text with no table gets an error for the sheet, and its other files", async () => {
  const { services } = await storedText(block("paragraph", "It opened in 1932."));
  const out = ["a.xlsx", "a.md"].map((name) => join(scratch(), name));
  await expect(runs(services, { run: "deals", out })).rejects.toThrow(/no table to save as \.xlsx/);
  expect(existsSync(out[0])).toBe(false);
  expect(readFileSync(out[1], "utf8")).toContain("1932");
});

test("in Word, a table's result is in landscape, with its notes after it and not under each page", async () => {
  const { as } = await stored({ result: resultWith([contract(1)]) });
  const body = partsOf(await as("docx"))["word/document.xml"];
  expect(body).not.toMatch(/w:footnoteReference|"portrait"/);
  expect(body).toMatch(/w:anchor="_RefNote8".*<\/w:tbl>.*w:name="_RefNote8".*Clause 8 gives/s);
});

test("the page tells why a cell is unreadable", async () => {
  const { as } = await stored({ result: resultWith(oneRow(...STATES)) });
  expect(await as("html")).toMatch(/state-unreadable" data-card="e3".*id="e3".*The reason why it is unreadable/s);
});
