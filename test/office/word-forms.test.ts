import { expect, test } from "vitest";
import { type Entry, fillForm, readForm } from "../../src/office/forms/index.ts";
import { TICKED } from "../../src/text/boxes.ts";
import {
  allSpots,
  cell,
  changedParts,
  checkBox,
  control,
  dropDown,
  everyWordSpot,
  PROMPT,
  paragraph,
  run,
  table,
  unpack,
  wordForm,
} from "../support/forms.ts";

const fill = (bytes: Uint8Array, entries: Entry[]) => fillForm("form.docx", bytes, entries);
const spotsIn = async (bytes: Uint8Array) => allSpots(await readForm("form.docx", bytes));
const bodyXml = (bytes: Uint8Array) => unpack(bytes)["word/document.xml"] ?? "";
const plainText = (bytes: Uint8Array) =>
  bodyXml(bytes)
    .replace(/<[^>]*>/g, "")
    .trim();
const formatBefore = (bytes: Uint8Array, text: string) =>
  bodyXml(bytes)
    .split(`<w:t xml:space="preserve">${text}<`)[0]
    ?.split(/<w:r(?: [^>]*)?>/)
    .at(-1);

test("every kind of blank is a spot beside its label", async () => {
  const [section] = await readForm("form.docx", everyWordSpot());
  const lines = section?.lines.map((line) =>
    line
      .map(({ text, writable, isPrompt, choices }) => (writable && (isPrompt || !text) ? `{${choices ?? ""}}` : text))
      .join(" "),
  );
  const box = "{[ticked],[not ticked]}";
  expect(lines).toEqual([
    "Supplier details",
    "Company: {} Town: {}",
    "We are {} in {} .",
    "Contact: {}",
    "How are backups tested? {}",
    "Do you use subcontractors?",
    `${box} Yes ${box} No`,
    `Hosting: {Cloud,On site} Audited: ${box}`,
    "Describe your controls.",
    "{}",
    "VAT number: {}",
    `Insured: ${box}`,
    "Size: {Small,Large}",
    "Access Is MFA enforced? {}",
    " Who approves access? {}",
    "Sites",
    "Main {}",
    "What else should we know? {}",
  ]);
});

test("a standard that is cited in brackets is no blank", async () => {
  const spots = await spotsIn(wordForm([table([["Is MFA used? [IA-2, IA-2(1)] [3]", "[3PAO name]"]])]));
  expect(spots.map(({ isPrompt }) => isPrompt)).toEqual([undefined, true]);
});

test("an answer has the font of the text around it, and not that of guidance or of a bold label", async () => {
  const font = '<w:rFonts w:ascii="Georgia"/>';
  const grey = '<w:i/><w:color w:val="808080"/>';
  const form = wordForm([
    paragraph(run("Name:", `${font}<w:b/>`), run("[name]", grey)),
    control(`<w:rPr>${font}<w:i/></w:rPr>`, paragraph(PROMPT)),
    table([[paragraph('<w:pPr><w:pStyle w:val="Guidance"/></w:pPr>', "Say how.") + paragraph("Be brief.")]]),
  ]);
  const filled = await fill(form, [
    { spot: "c1.1", text: "one" },
    { spot: "c2", text: "two" },
    { spot: "c3", text: "three" },
  ]);
  expect(formatBefore(filled, "one")).toBe(`<w:rPr>${font}</w:rPr>`);
  expect(formatBefore(filled, "two")).toBe(`<w:rPr>${font}</w:rPr>`);
  expect(formatBefore(filled, "three")).toBe('<w:rPr><w:i w:val="0"/><w:color w:val="auto"/></w:rPr>');
  expect(plainText(filled)).toBe("Name: onetwothree");
  expect(bodyXml(filled)).not.toContain("showingPlcHdr");
});

test("the answer to a numbered question goes under it, indented but not numbered", async () => {
  const numbering = `<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/><w:pPr><w:ind w:left="720" w:hanging="360"/></w:pPr></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
  const item = (text: string) => paragraph('<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>', text);
  const filled = await fill(wordForm([item("Who?"), item("Why?")], { numbering }), [{ spot: "c1.1", text: "We." }]);
  expect((await spotsIn(filled)).map(({ text }) => text)).toEqual(["1. Who?", "We.", "2. Why?", ""]);
  expect(bodyXml(filled)).toContain('<w:pPr><w:ind w:left="720"/></w:pPr>');
});

test("a date and a check box hold their values, and show them their own way", async () => {
  const date = control('<w:date><w:dateFormat w:val="d. MMMM yyyy"/><w:lid w:val="de-DE"/></w:date>');
  const filled = await fill(wordForm([paragraph(date, checkBox())]), [
    { spot: "c1", text: "1 March 2026", value: { date: "2026-03-01" } },
    { spot: "c1.1", text: TICKED },
  ]);
  expect(plainText(filled)).toBe("1. März 2026☒");
  expect(bodyXml(filled)).toMatch(/w:fullDate="2026-03-01T00:00:00Z".*<w14:checked w14:val="1"/);
});

test("a bound control's answer goes into its data, and into the controls that share it", async () => {
  const bound = paragraph(control('<w:dataBinding w:xpath="/ns0:form[1]/ns0:name[1]"/><w:text/>'));
  const form = wordForm([bound, bound], { customXml: '<form xmlns="urn:form"><name/></form>' });
  const filled = await fill(form, [{ spot: "c1", text: "A & B" }]);
  expect(unpack(filled)["word/item1.xml"]).toContain("<name>A &amp; B</name>");
  expect((await spotsIn(filled)).map(({ text }) => text)).toEqual(["A & B", "A & B"]);

  const differing = await fill(form, [
    { spot: "c1", text: "A" },
    { spot: "c2", text: "B" },
  ]);
  expect((await spotsIn(differing)).map(({ text }) => text)).toEqual(["A", "B"]);
  expect(bodyXml(differing).match(/dataBinding/g)).toHaveLength(1);
});

test("a locked control takes no answer, and in a protected form only controls do", async () => {
  const blocks = [paragraph("Name: ____", control("<w:text/>"), control('<w:lock w:val="sdtContentLocked"/>'))];
  const settings = '<w:documentProtection w:edit="forms" w:enforcement="1"/>';
  expect((await spotsIn(wordForm(blocks, { settings }))).map(({ writable }) => writable)).toEqual([
    false,
    false,
    true,
    false,
  ]);
});

test("the first note adds a part for comments, with its relation and its content type", async () => {
  const form = wordForm([table([["Who?", control("<w:text/>", cell(paragraph(PROMPT)))]])]);
  const filled = await fill(form, [{ spot: "c2", text: "We.", note: "policy.md, line 1" }]);
  expect(changedParts(form, filled)).toEqual([
    "[Content_Types].xml",
    "word/_rels/document.xml.rels",
    "word/comments.xml",
    "word/document.xml",
  ]);
  expect(unpack(filled)["word/comments.xml"]).toMatch(/w:author="Copydesk".*policy\.md, line 1/);
  expect(bodyXml(filled)).toMatch(/<w:p><w:commentRangeStart w:id="1"\/><w:sdt>.*We\..*<\/w:sdt><w:commentRangeEnd/);
});

test("a comment's id is that of no footnote and no earlier comment", async () => {
  const comments = `<w:comment w:id="3" w:author="Ann">${paragraph("Mine")}</w:comment>`;
  const footnotes = `<w:footnote w:id="4">${paragraph("Note")}</w:footnote>`;
  const filled = await fill(wordForm(["Name: ____"], { comments, footnotes }), [{ spot: "c1.1", note: "Not stated." }]);
  expect(unpack(filled)["word/comments.xml"]).toContain(`${comments}<w:comment w:id="5"`);
});

test("each of a cell's labels has room of its own, and grey italics in a cell are a prompt", async () => {
  const guidance = paragraph(run("Service name", '<w:i/><w:color w:val="808080"/>'));
  const spots = await spotsIn(wordForm([table([[guidance, paragraph("Risk:") + paragraph("Remedy:")]])]));
  expect(spots.map(({ text, isPrompt }) => isPrompt ?? text)).toEqual([true, "Risk:", "", "Remedy:", ""]);
});

test("a list's request to choose is none of its choices", async () => {
  const [spot] = await spotsIn(
    wordForm([paragraph(dropDown(["Yes"], run("Choose")).replace('value=""', 'value="x"'))]),
  );
  expect(spot).toMatchObject({ choices: ["Yes"], isPrompt: true });
});

test("the lines of a plain control stay apart where its breaks are dropped", async () => {
  const filled = await fill(wordForm([paragraph(control("<w:text/>"))]), [{ spot: "c1", text: "One.\nTwo." }]);
  expect(plainText(filled)).toBe("One. Two.");
  expect(bodyXml(filled)).toMatch(/w:multiLine="1".*<w:br\/>/);
});
