import { Paragraph } from "docx";
import { describe, expect, test } from "vitest";
import { citationReader } from "../../src/check/citations.ts";
import { notesWithLeads } from "../../src/keyless/notes.ts";
import { referencesFor, referenceText } from "../../src/render/references.ts";
import { contextOf, evidenceOf, notesIn } from "../../src/research/notes.ts";
import { renderSources } from "../../src/research/rendering.ts";
import { notesOfQuery } from "../../src/research/tables/query.ts";
import { wholeText } from "../../src/sources/document.ts";
import { cutPassages, textOf } from "../../src/sources/passages.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { sheetsIn } from "../../src/sources/sheets/sheets.ts";
import { brokenRule } from "../../src/verify/rules.ts";
import { column, makeDocx, makePdf, makeXlsx } from "../support/documents.ts";
import { setUp } from "../support/team.ts";

const CONTRACT = [
  "Supply Agreement",
  "Made on 4 May 2026 between Norvale Tools Ltd and Cedar Software Inc, for a fee of $75 million.",
  "1. Term",
  "1.1 This Agreement runs for twelve months.",
  "1.2 Either party may end it with notice.",
  "2. Liability",
  "2.1 The Supplier's liability is capped at USD 100,000.",
  "Signed by both parties.",
];
const isHeading = (text) => /^(?:Supply|\d\. )/.test(text);

async function passagesOf(source, bytes) {
  const document = await readDocument(source, Buffer.from(bytes));
  const about = { source, title: document.title, date: null, english: true };
  return cutPassages(document).map((passage, at) => ({ id: at + 1, ...about, ...passage }));
}
async function inWord(lines) {
  const paragraphs = lines.map((text) => new Paragraph({ text, heading: isHeading(text) ? "Heading1" : undefined }));
  return passagesOf("cedar.docx", await makeDocx(paragraphs));
}
async function inPdf() {
  const lines = CONTRACT.map((text, at) => ({ text, y: 100 + 40 * at, size: isHeading(text) ? 16 : 10 }));
  return passagesOf("elm.pdf", await makePdf(lines, column(["The schedule is blank."])));
}
const noteWith = (passages, words) => passages.flatMap(notesIn).find(({ text }) => text.includes(words));

describe("a source that is shown in part", () => {
  async function indexed(text) {
    const { sources } = setUp().services;
    const { id } = await sources.snapshot([{ name: "scan.md", text }]);
    return sources.withIndex(id, async (index) => [...index.between(1, index.size)]);
  }
  const contract = () => indexed(CONTRACT.map((line) => (isHeading(line) ? `# ${line}` : line)).join("\n\n"));

  test("names its parties in its tag, unless its opening is shown anyway", async () => {
    const passages = await contract();
    expect(renderSources([noteWith(passages, "capped")])).toMatch(/<source file="scan.md".* opening=".*Cedar Software/);
    expect(renderSources([noteWith(passages, "capped"), noteWith(passages, "Cedar")])).not.toContain("opening=");
  });

  test("gives its company and period briefly, from behind a cover's boilerplate", async () => {
    const boilerplate = Array(5).fill(
      "Tick the box if the return is filed late, and say why the return is filed late.",
    );
    const body = Array(20).fill("In 2022 Harbourlight ran more boats, and Harbourlight's crews grew.");
    const cover = [...boilerplate, "For the year ended December 31, 2022", "HARBOURLIGHT LTD"];
    const passages = await indexed([...cover, "## Work", ...body, "## Staff", "We employ 40 people."].join("\n\n"));
    const [, opening] = /opening="(.*?)"/.exec(renderSources([noteWith(passages, "employ")])) ?? [];
    expect(opening).toMatch(/December 31, 2022.*HARBOURLIGHT LTD/);
    expect(opening.length).toBeLessThanOrEqual(280);
  });

  test("lends a sentence the date of its opening, but no amount, and keeps the context that keys hash", async () => {
    const note = noteWith(await contract(), "capped");
    expect(brokenRule("The agreement of 4 May 2026 caps liability at USD 100,000.", [note])).toBeUndefined();
    expect(brokenRule("The 2025 agreement caps liability at USD 100,000.", [note])).toContain("2025");
    expect(brokenRule("Liability is capped at $75 million.", [note])).toContain("75");
    expect(contextOf(note)).toBe("Supply Agreement > 2. Liability");
  });
});

describe("a reference into numbered clauses", () => {
  test("names the clause, and the page too in a PDF", async () => {
    const [word, pdf] = [await inWord(CONTRACT), await inPdf()];
    const evidence = ["twelve", "notice", "capped"].map((words) => evidenceOf(noteWith(word, words)));
    const references = referencesFor(evidence);
    references.numberOf(evidence);
    expect(referenceText(references.list[0])).toBe(
      "Supply Agreement, cedar.docx, 1. Term, clause 1.1; clause 1.2; 2. Liability, clause 2.1",
    );
    expect(noteWith(pdf, "capped").location).toBe("2. Liability, clause 2.1, page 1");
    expect(noteWith(word, "Cedar").location).toBe("paragraph 2");
    expect(noteWith(word, "Signed").location).not.toContain("clause");
  });

  test("follows clauses that run on in a paragraph, past a list, a figure and a cross-reference", async () => {
    const passages = await inWord([
      "1.1 The goods are pumps. 1.2 They are blue. 3.5 Million were made. These are needed:",
      "1) A valve.",
      "2) A hose.",
      "1.3 The price is fixed. Section 1.1 Pumps are exempt.",
      "2 Notices",
      "2.1 They are written.",
    ]);
    const places = ["goods", "blue", "made", "hose", "exempt", "Notices"].map(
      (each) => noteWith(passages, each).location,
    );
    expect(places).toEqual(["1.1", "1.2", "1.2", "1.2", "1.3", "2"].map((number) => `clause ${number}`));
  });

  test("names a clause that only its heading numbers, and takes no list of steps for clauses", async () => {
    const terms = [
      "1. Term",
      "This Agreement runs for twelve months from its date.",
      "2. Law",
      "The law of England and Wales governs it.",
    ];
    expect(noteWith(await inWord(terms), "England").location).toBe("2. Law, clause 2");
    const steps = await passagesOf("tea.txt", "1. Boil the water.\n2. Warm the pot.\n3. Pour.");
    expect(noteWith(steps, "Warm").location).toBe("line 2");
  });

  test.each([
    ["cedar.docx, 2. Liability, clause 2.1", ["2.1"]],
    ["cedar.docx, clause 1", ["1.1"]],
    ["cedar.docx, clauses 1.2–2.1", ["1.1", "2.1"]],
    ["cedar.docx, clause 2.10", []],
    ["cedar.docx, 2. Liability, paragraph 7", ["2.1"]],
    ["elm.pdf, clause 1.1, page 1", ["1.1"]],
    ["elm.pdf, page 1", ["1.1", "2.1"]],
  ])("%s is followed to its place", async (target, clauses) => {
    const passages = target.startsWith("elm") ? await inPdf() : await inWord(CONTRACT);
    const index = { passagesOf: () => passages, find: () => [] };
    const { places } = citationReader(index, passages.slice(0, 1))("It is capped.", [{ target, firm: true }]);
    expect(places.flatMap((passage) => /^\d\.\d/.exec(textOf(passage)) ?? [])).toEqual(clauses);
  });
});

const JOINED = "FROM targets AS t JOIN orders AS o ON o.region = t.region";
const [ORDERS, TARGETS] = ["sheet Orders, rows 2–4", "sheet Targets, rows 2–3"];

test.each([
  [`SELECT t.region, t.target, sum(o.amount) ${JOINED} GROUP BY 1, 2`, [ORDERS, TARGETS]],
  [`SELECT count(*) ${JOINED}`, [ORDERS, TARGETS]],
  ["SELECT sum(amount) FROM orders WHERE region IN (SELECT region FROM targets)", [ORDERS, TARGETS]],
  ["SELECT sum(target) FROM orders JOIN targets ON orders.region = targets.region", [TARGETS, ORDERS]],
  [`SELECT sum(CASE WHEN o.amount > 6 THEN t.target END) ${JOINED}`, [TARGETS, ORDERS]],
])("%s cites the sheet that it adds up first", async (sql, places) => {
  const rowsOf = (text) => text.split("; ").map((row) => row.split(" "));
  const workbook = makeXlsx([
    { name: "Targets", rows: rowsOf("Region Target; North 20; South 30") },
    { name: "Orders", rows: rowsOf("Region Amount; North 5; North 7; South 9") },
  ]);
  const document = await readDocument("sales.xlsx", workbook);
  const { notes } = await notesOfQuery(sheetsIn([{ source: "sales.xlsx", title: "sales", document }]), sql);
  expect(notes[0].location).toBe(places.join("; "));
});

test.each([
  ["in one paragraph", "The probe left in 1977. It passed Jupiter. It then passed Saturn."],
  ["in two paragraphs", "The probe left in 1977.\n\nIt passed Jupiter."],
  ["in two passages", `The probe ${"flew on and ".repeat(25)}left.\n\nIt passed Jupiter.`],
  ["in a paragraph that is cut", `The probe left.${" It passed another of the planets on its way.".repeat(50)}`],
])("the span of a quotation of several sentences %s covers them all", async (_, text) => {
  const whole = wholeText(await readDocument("a.md", Buffer.from(text)));
  const notes = (await passagesOf("a.md", text)).flatMap(notesWithLeads);
  expect(notes.some(({ lead }) => lead.length > 0)).toBe(true);
  for (const { quote, span } of notes.map(evidenceOf))
    expect(whole.slice(span.start, span.end).replaceAll("\n\n", " ")).toBe(quote);
});
