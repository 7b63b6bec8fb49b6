import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { batch } from "../../app/jobs/batch.ts";
import { revise } from "../../app/jobs/revise.ts";
import { write } from "../../app/jobs/write.ts";
import { filledTemplate } from "../../app/mcp/files.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeZip } from "../support/documents.ts";
import { changedParts, control, heading, paragraph, run, unpack, wordForm } from "../support/forms.ts";
import { changes, HONEST, idOf, instead, rulings, table, untitled } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";

const FIXTURES = join(import.meta.dirname, "../fixtures/minutes");
const NOTES = `The toaster project met under Ann Reed. The team compared steel and plastic cases. The team looked at a wider slot. Bo Lind will price the steel case. Cy Park will draw the slot.`;
const SIGNATURE = "These minutes are a draft until approved by the Chair.";

const MINUTES = untitled(
  "# Minutes of Meeting",
  "Project: Toaster [p1s1]\nDate: [date]\nChair: Ann Reed [p1s1]\nPresent: Ann Reed, Bo Lind and Cy Park [p1s1, p1s4, p1s5]",
  "## 1. Purpose",
  "To review the toaster. [p1s1]",
  "## 2. Discussion",
  "2.1 **Case.** The team compared steel with plastic. [p1s2]",
  "2.2 **Slot.** A wider slot was considered. [p1s3]",
  "## 3. Decisions",
  "Nothing was decided.",
  "## 4. Actions",
  table(
    ["Ref", "Action", "Owner", "Due"],
    ["A1", "Price the steel case [p1s4]", "Bo Lind [p1s4]", "[Due]"],
    ["A2", "Draw the slot [p1s5]", "Cy Park [p1s5]", ""],
  ),
  "## 5. Next meeting",
  "[When.]",
);

const KNOWN = `${MINUTES.replaceAll("*", "")} ${SIGNATURE} Keep this page. Date: 3 November 2026 Chair: Tom Okafor 1 December 2026`;

/** It knows the true sentences, and is lax about what cites nothing. */
const judge = rulings(({ sentence, cites }) => {
  if (sentence === "Nothing was decided.") return "not_stated";
  if (!KNOWN.includes(sentence)) return "unsupported";
  return cites ? "supported" : "no_claim";
});

function job(text = MINUTES, script = {}) {
  const folder = scratch();
  const sources = join(folder, "sources");
  mkdirSync(sources);
  writeFileSync(join(sources, "notes.txt"), NOTES);
  const [template, like] = ["template.docx", "minutes-november.docx"].map((name) => {
    copyFileSync(join(FIXTURES, name), join(sources, name));
    return join(sources, name);
  });
  const writer = ({ draft }) => (draft ? changes() : text);
  const { services, calls } = setUp({ ...HONEST, writer, judge, ...script });
  const out = join(folder, "out.docx");
  const options = { task: "Write the minutes.", sources: [sources], template, like, model: "compatible:scripted" };
  return { services, calls, folder, out, options, start: (more = {}) => write(services, { ...options, out, ...more }) };
}

const bodyIn = (file) => unpack(readFileSync(file))["word/document.xml"];
const linesIn = (file) =>
  bodyIn(file)
    .split("</w:p>")
    .map((each) => each.replace(/<[^>]*>/g, "").trim())
    .filter(Boolean);
const formWith = (...blocks) => ({ name: "form.docx", bytes: wordForm(blocks) });

test("the text goes into the template's fields, sections and table, and its wording and other parts stay", async () => {
  const { start, out, options } = job();
  const result = await start({ citations: "none" });
  expect(result.removed).toEqual([]);
  expect(linesIn(out).join("|")).toBe(
    "Minutes of Meeting|Project|Toaster|Date|[date]|Chair|Ann Reed|Present|Ann Reed, Bo Lind and Cy Park|" +
      "1. Purpose|To review the toaster.|2. Discussion|2.1 Case. The team compared steel with plastic.|" +
      "2.2 Slot. A wider slot was considered.|3. Decisions|Nothing was decided.|4. Actions|Ref|Action|Owner|Due|" +
      "A1|Price the steel case|Bo Lind|[Due]|A2|Draw the slot|Cy Park|[Due]|5. Next meeting|[When.]|" +
      `${SIGNATURE} Signed: ______________`,
  );
  expect(changedParts(readFileSync(options.template), readFileSync(out)).join()).not.toMatch(
    /header|footer|theme|footnotes/,
  );
  expect(result.status).toBe("approved");
});

test("a field that the sources can't fill is highlighted and listed as a gap", async () => {
  const { start, out } = job();
  const { gaps } = await start();
  expect(gaps.map(({ question }) => question)).toEqual([
    'What goes in "Date: [date]"?',
    'What goes in "[Due]" under "4. Actions"?',
    'What goes in "[When.]" under "5. Next meeting"?',
  ]);
  expect(bodyIn(out).match(/<w:highlight /g)).toHaveLength(4);
});

test("citations are real footnotes, in the order of their marks", async () => {
  const { start, out } = job();
  await start();
  const ids = (xml, name) => [...xml.matchAll(new RegExp(`<w:${name} w:id="(\\d+)"`, "g"))].map(([, id]) => id);
  const marks = ids(bodyIn(out), "footnoteReference");
  expect(marks.length).toBeGreaterThan(0);
  expect(ids(unpack(readFileSync(out))["word/footnotes.xml"], "footnote")).toEqual(marks);
});

test("a fact from the example fails, even as the text's own date, and its field or cell is open again", async () => {
  const borrowed = MINUTES.replace("[date]", "3 November 2026")
    .replace("Chair: Ann Reed [p1s1]", "Chair: Tom Okafor")
    .replace("[When.]", "1 December 2026")
    .replace("Cy Park [p1s5]", "Kettle team [p1s5]")
    .replace("The team compared steel with plastic.", "A hinged lid was chosen.");
  const { start, out } = job(borrowed);
  const result = await start({ citations: "none" });
  const text = linesIn(out).join("|");
  expect(text).not.toMatch(/November|December|Okafor|Kettle|hinged/);
  expect(text).toMatch(/Date\|\[date\]\|Chair\|\[name\].*Discussion\|2\.1 Slot.*Draw the slot\|\[Owner\]/);
  expect(result.status).toBe("needs_review");
});

test("neither file is a source, and only those who write and review see the example", async () => {
  const { start, calls } = job();
  await start();
  const shown = calls.filter(({ messages }) => JSON.stringify(messages).includes("hinged lid"));
  expect([...new Set(shown.map(({ role }) => role))]).toEqual(["writer", "editor", "reviewer"]);
  expect(JSON.stringify(calls.filter(({ role }) => role === "judge"))).not.toContain("template.docx");
});

test("no output replaces the template, or an example that Copydesk itself wrote", async () => {
  const { start, out, options } = job();
  await expect(start({ out: options.template })).rejects.toThrow("Can't write");
  await start();
  await expect(start({ like: out })).rejects.toThrow("given as a template or an example");
});

test("fixed wording that states an unsupported fact is cut and listed, and no editor can change the rest", async () => {
  const template = formWith(heading("Case"), "The kettle sold well. Keep this page.", "[What was said.]");
  const editor = ({ draft }) => changes(instead(idOf(draft, "Keep this page."), "Burn this page."));
  const { start, out } = job(untitled("## Case", "A wider slot was considered. [p1s3]"), { editor });
  const result = await start({ template, citations: "none", instructions: { editor: "{default}" } });
  expect(linesIn(out)).toEqual(["Case", "Keep this page.", "A wider slot was considered."]);
  expect(result.removed.map(({ text }) => text)).toEqual(["The kettle sold well."]);
});

test("a field in a line keeps the line's formats, and a content control gives way to its value", async () => {
  const line = paragraph(run("Project:", "<w:b/>"), run(" "), control("<w:showingPlcHdr/><w:text/>"));
  const { start, out } = job("Project: Toaster [p1s1]");
  await start({ template: formWith(line), citations: "none" });
  expect(linesIn(out)).toEqual(["Project: Toaster"]);
  expect(bodyIn(out)).toMatch(/<w:b\/><\/w:rPr><w:t[^>]*>Project:/);
  expect(bodyIn(out)).not.toMatch(/w:sdt|Placeholder/);
});

test("where the template numbers its paragraphs, Word numbers the new ones", async () => {
  const numbered = '<w:pPr><w:numPr><w:ilvl w:val="1"/><w:numId w:val="7"/></w:numPr></w:pPr>';
  const { start, out } = job(MINUTES.slice(MINUTES.indexOf("## 2."), MINUTES.indexOf("## 3.")));
  await start({ template: formWith(heading("Discussion"), paragraph(numbered, "[Each topic.]")), citations: "none" });
  expect(linesIn(out)).toEqual([
    "Discussion",
    "Case. The team compared steel with plastic.",
    "Slot. A wider slot was considered.",
  ]);
  expect(bodyIn(out).match(/w:numId w:val="7"/g)).toHaveLength(2);
});

test("a finished document gives only its look", async () => {
  const { start, out, options } = job(untitled("## Slot", "- A wider slot was considered. [p1s3]"));
  await start({ template: options.like, like: "", sources: [{ name: "notes.txt", text: NOTES }] });
  expect(linesIn(out)).toEqual(["Slot", "A wider slot was considered."]);
  expect(bodyIn(out)).toMatch(/"Heading1".*"ListBullet".*headerReference/s);
});

test("a revision keeps the template, though its file has changed, and MCP hands the file back", async () => {
  const { start, services, options, folder } = job();
  const first = await start();
  writeFileSync(options.template, "gone");
  const out = join(folder, "second.docx");
  const second = await revise(services, { run: first.run_id, instruction: "Tidy it.", citations: "none", out });
  expect(linesIn(out)).toEqual(expect.arrayContaining(["Toaster", "[When.]", `${SIGNATURE} Signed: ______________`]));
  expect((await filledTemplate(services, second))[0].resource.uri).toMatch(/template\.docx$/);
});

test("a batch takes a template and an example as columns", async () => {
  const { services, folder, calls } = job();
  const file = join(folder, "tasks.csv");
  writeFileSync(
    file,
    "task,sources,template,like\nMinutes,sources,sources/template.docx,sources/minutes-november.docx",
  );
  const out = join(folder, "results");
  const { rows } = await batch(services, { file, out, formats: ["docx"], model: "compatible:scripted" });
  expect(linesIn(join(out, rows[0].file))).toContain("Project");
  expect(JSON.stringify(calls.filter(({ role }) => role === "judge"))).not.toContain("hinged");
});

test("with no model, a template gives its look and its headings, and its fields stay open", async () => {
  const { start, out } = job();
  await start({ model: "none", task: "Who will price the steel case?" });
  const { parts } = await readDocument("out.docx", readFileSync(out));
  expect(parts.map(({ text }) => text).join("|")).toMatch(
    /Minutes of Meeting.*\[date\].*1\. Purpose.*5\. Next meeting/s,
  );
  expect(bodyIn(out)).toContain("headerReference");
});

test("a template that is no Word file is refused before any call", async () => {
  const { start, calls, folder } = job();
  await expect(start({ template: join(folder, "sources/notes.txt") })).rejects.toThrow(/^The template .*notes\.txt/);
  await expect(start({ like: join(folder, "sources") })).rejects.toThrow("must be one file");
  expect(calls).toEqual([]);
});

test("a chart stays a native chart in a template, with its workbook", async () => {
  const sales = table(["Month", "Units"], ["May", "40 [p1s1]"], ["June", "55 [p1s2]"]);
  const text = untitled("## Sales", sales, '<chart type="bar" values="Units">Units by month</chart>');
  const judge = rulings(({ sentence, cites }) => {
    if (!text.includes(sentence)) return "unsupported";
    return cites ? "supported" : "no_claim";
  });
  const { start, out } = job(text, { judge });
  const sources = [{ name: "sales.txt", text: "May sold 40 units. June sold 55 units." }];
  await start({ template: formWith(heading("Sales"), "[A table and a chart.]"), sources });
  const parts = unpack(readFileSync(out));
  const id = /<c:chart [^>]*r:id="(\w+)"/.exec(bodyIn(out))[1];
  const [, target] = new RegExp(`Id="${id}"[^>]*Target="([^"]+)"`).exec(parts["word/_rels/document.xml.rels"]);
  expect(parts[`word/${target}`]).toContain("<c:v>55</c:v>");
  expect(parts["[Content_Types].xml"]).toContain(`/word/${target}`);
  expect(Object.keys(parts).join()).toContain(".xlsx");
});

test("a .dotx becomes a document, and a finished document's pictures and workbooks don't go out with its look", async () => {
  const parts = unpack(wordForm(["An old report."]));
  parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("document.main", "template.main");
  parts["word/embeddings/salaries.xlsx"] = "secret";
  parts["word/_rels/document.xml.rels"] = parts["word/_rels/document.xml.rels"].replace(
    "</Relationships>",
    '<Relationship Id="old" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/package" Target="embeddings/salaries.xlsx"/>$&',
  );
  const { start, out } = job("A wider slot was considered. [p1s3]");
  await start({ template: { name: "house.dotx", bytes: makeZip(parts) } });
  const written = unpack(readFileSync(out));
  expect(JSON.stringify(written)).not.toMatch(/salaries|old report|template\.main/);
});

test("standing wording keeps its phone number, and a box is ticked from the sources or listed as open", async () => {
  const [call, priced, drawn] = ["Call us on 0117 496 0123.", "Case priced: ☐ Yes ☐ No", "Lid drawn: ☐ Yes ☐ No"];
  const ticked = priced.replace("☐", "☒");
  const judge = rulings(({ sentence, cites }) => {
    if (![call, ticked, drawn, "Chair: Ann Reed"].includes(sentence)) return "unsupported";
    return cites ? "supported" : "no_claim";
  });
  const { start, out } = job(untitled("Chair: Ann Reed [p1s1]", `${ticked} [p1s4]`, drawn, call), { judge });
  const template = formWith(...["Chair: [name]", priced, drawn, call].map((text) => paragraph(text)));
  const { gaps } = await start({ template, like: "", citations: "none" });
  expect(linesIn(out)).toEqual(["Chair: Ann Reed", ticked, drawn, call]);
  expect(gaps).toEqual([{ question: `What goes in "${drawn}"?` }]);
  await expect(start({ template, like: "", model: "none" })).rejects.toThrow("needs a capable model");
});

test("wording that fails the check doesn't come back because it has a box", async () => {
  const claim = "The audit found no faults in 12 toasters: ☐ Agreed";
  const { start } = job(untitled("Chair: Ann Reed [p1s1]", claim));
  const template = formWith(paragraph("Chair: [name]"), paragraph(claim));
  const { final_output, removed } = await start({ template, like: "" });
  expect(removed).toMatchObject([{ text: claim }]);
  expect(final_output).not.toContain("audit");
});
