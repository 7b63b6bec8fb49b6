import { strToU8, unzipSync, zipSync } from "fflate";
import { readSubject, statementsIn } from "../../src/document/given/given-text.ts";
import { XmlElement } from "../../src/office/xml.ts";
import { paragraph, run, unpack } from "./forms.ts";

export const BOLD = "<w:b/>";
const COLLEAGUE = 'w:author="Ann" w:date="2026-01-01T00:00:00Z"';

export const inserted = (id: number, text: string): string => `<w:ins w:id="${id}" ${COLLEAGUE}>${run(text)}</w:ins>`;
export const deleted = (id: number, text: string): string =>
  `<w:del w:id="${id}" ${COLLEAGUE}><w:r><w:delText xml:space="preserve">${text}</w:delText></w:r></w:del>`;
export const reformatted = (id: number, text: string): string =>
  run(text, `<w:i/><w:rPrChange w:id="${id}" ${COLLEAGUE}><w:rPr/></w:rPrChange>`);
export const link = (text: string): string =>
  `<w:hyperlink w:anchor="top">${run(text, '<w:u w:val="single"/>')}</w:hyperlink>`;

const step = (type: string): string => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const fieldOf = (code: string, runs: string): string =>
  `${step("begin")}<w:r><w:instrText>${code}</w:instrText></w:r>${step("separate")}${runs}${step("end")}`;
export const field = (text: string): string => fieldOf("DOCPROPERTY Total", run(text));

export const noteMark = (id: number): string =>
  `<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:footnoteReference w:id="${id}"/></w:r>`;
export const footnote = (id: number, ...contents: string[]): string =>
  `<w:footnote w:id="${id}">${paragraph("<w:r><w:footnoteRef/></w:r>", " ", ...contents)}</w:footnote>`;

/** As Word stores one: a drawing, and the same again for older programs. */
export function textBox(text: string): string {
  const content = `<w:txbxContent>${paragraph(text)}</w:txbxContent>`;
  const shapes = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape";
  const size = 'cx="3600000" cy="600000"';
  return [
    `<w:r><mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:wps="${shapes}">`,
    '<mc:Choice Requires="wps"><w:drawing>',
    '<wp:inline xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing">',
    `<wp:extent ${size}/><wp:docPr id="1" name="Box"/>`,
    `<a:graphic xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><a:graphicData uri="${shapes}">`,
    `<wps:wsp><wps:cNvSpPr txBox="1"/><wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext ${size}/></a:xfrm>`,
    `<a:prstGeom prst="rect"/></wps:spPr><wps:txbx>${content}</wps:txbx><wps:bodyPr/></wps:wsp>`,
    "</a:graphicData></a:graphic></wp:inline></w:drawing></mc:Choice>",
    `<mc:Fallback><w:pict><v:shape xmlns:v="urn:schemas-microsoft-com:vml"><v:textbox>${content}</v:textbox></v:shape></w:pict></mc:Fallback>`,
    "</mc:AlternateContent></w:r>",
  ].join("");
}

const STORIES = ["word/document.xml", "word/footnotes.xml"];

const isOurs = ({ attributes }: XmlElement): boolean => attributes["w:author"] === "Copydesk";
const wordsIn = (element: XmlElement): string =>
  element
    .descendants()
    .map(({ name, text }) => (name === "t" || name === "delText" ? text : ""))
    .join("");

/** Word takes a simple field and one that is made of runs for the same. */
const withFieldsAsRuns = (xml: string): string =>
  xml.replace(/<w:fldSimple w:instr="(.*?)">(.*?)<\/w:fldSimple>/g, (_, code: string, runs: string) =>
    fieldOf(code, runs),
  );

export function elementsOf(bytes: Uint8Array, paths = STORIES): XmlElement[] {
  const parts = unpack(bytes);
  return paths.flatMap((path) => (parts[path] ? XmlElement.parse(withFieldsAsRuns(parts[path])).descendants() : []));
}

/** Copydesk's tracked words in order, as "-old" and "+new". */
export function trackedWords(bytes: Uint8Array): string[] {
  const changes = elementsOf(bytes).filter((element) => isOurs(element) && wordsIn(element));
  return changes.map((change) => (change.name === "ins" ? "+" : "-") + wordsIn(change));
}

export const commentsIn = (bytes: Uint8Array): string[] =>
  elementsOf(bytes, ["word/comments.xml"])
    .filter(({ name }) => name === "comment")
    .map(({ children }) => children.map(wordsIn).join("\n"));

/** The words that each comment is on, deleted ones included. */
export const commentedWords = (bytes: Uint8Array): string[] =>
  Array.from(
    unpack(bytes)["word/document.xml"]?.matchAll(
      /<w:commentRangeStart w:id="(\d+)"\/>(?=(.*?)<w:commentRangeEnd w:id="\1")/g,
    ) ?? [],
    ([, , inside = ""]) => inside.replace(/<[^>]+>/g, ""),
  );

/** Takes a tracked row away, or joins a paragraph whose mark goes to the next. */
function removeBlock(mark: XmlElement): void {
  const [block] = mark.ancestors(mark.parent?.name === "trPr" ? "tr" : "p");
  const siblings = block?.parent?.children ?? [];
  const next = block?.name === "p" ? siblings[siblings.indexOf(block) + 1] : undefined;
  next?.insertAt(next.child("pPr") ? 1 : 0, block?.children.filter(({ name }) => name !== "pPr") ?? []);
  block?.remove();
}

/** The file once Copydesk's changes are accepted or rejected. Everyone else's stay. */
export function resolved(bytes: Uint8Array, choice: "accept" | "reject"): Uint8Array {
  const [parts, texts] = [unzipSync(bytes), unpack(bytes)];
  for (const path of STORIES.filter((each) => texts[each])) {
    const root = XmlElement.parse(texts[path] ?? "");
    for (const change of root.descendants().filter(isOurs).toReversed()) {
      const stays = (change.name === "ins") === (choice === "accept");
      if (!stays && change.children.length === 0) removeBlock(change);
      const restored = change.children.map((child) =>
        `${child}`.replace(/delText/g, "t").replace(/delInstr/g, "instr"),
      );
      if (stays) change.after(...restored.map((xml) => XmlElement.parse(xml).remove()));
      change.remove();
    }
    parts[path] = strToU8(root.toString());
  }
  return zipSync(parts);
}

export const sentencesIn = async (bytes: Uint8Array): Promise<string[]> =>
  statementsIn(await readSubject("a.docx", bytes)).map(({ text }) => text);

/** Each character and mark with its format and all that it stands inside, however the runs are split. */
export function charactersOf(bytes: Uint8Array): string[] {
  const around = (element: XmlElement | undefined): string =>
    element ? `${around(element.parent)}/${element.name}${element.attributes["w:author"] ?? ""}` : "";
  return elementsOf(bytes).flatMap((element) => {
    if (element.name === "p") return "¶";
    if (element.parent?.name !== "r" || ["rPr", "commentReference"].includes(element.name)) return [];
    const format = `${element.parent.child("rPr") ?? ""}`.replace(/ w:id="\d+"/, "");
    return Array.from(element.text || "•", (character) => `${character} ${format} ${around(element)}`);
  });
}
