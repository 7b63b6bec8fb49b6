import { NoteMarks } from "../../../sources/readers/docx/marks.ts";
import { formatOf, settingOf, stylesIn, switchOf } from "../../../sources/readers/docx/styles.ts";
import { prefixed } from "../../../sources/readers/xml.ts";
import type { OfficePackage } from "../../package.ts";
import type { XmlElement } from "../../xml.ts";
import { runText } from "../runs.ts";

/** A paragraph of the body, a text box or a note, as it reads with everyone's tracked changes accepted. */
export interface Paragraph {
  element: XmlElement;
  /** The runs that make up its text. */
  runs: XmlElement[];
  text: string;
  /** Its offset in the text of all the paragraphs, which have a line break between them. */
  start: number;
  /** Word stores a text box twice, the second time for older programs. */
  twin?: Paragraph | undefined;
}

type Styles = ReturnType<typeof stylesIn>;

const UNSEEN = /^(?:pPr|sdtPr|del|moveFrom|Fallback|oMath|oMathPara)$/;

function isUnseen(element: XmlElement): boolean {
  // The reader takes every cell of a table, even one that only shows a prompt.
  const holdsCells = element.parent?.name === "tr" || element.parent?.name === "tbl";
  if (element.name === "sdt") return !holdsCells && (switchOf(element.child("sdtPr"), "showingPlcHdr") ?? false);
  if (element.name === "tr") return element.child("trPr")?.child("del") !== undefined;
  return UNSEEN.test(element.name);
}

function seenParagraphs(parent: XmlElement): XmlElement[] {
  return parent.children
    .filter((child) => !isUnseen(child))
    .flatMap((child) => (child.name === "p" ? [child, ...seenParagraphs(child)] : seenParagraphs(child)));
}

/** Without hidden runs, a table of contents and the repeated marks of footnotes, which the reader leaves out too. */
function runsWithWords(paragraph: XmlElement, styles: Styles): XmlElement[] {
  const properties = paragraph.child("pPr");
  const inherited = { ...styles(settingOf(properties, "pStyle")), ...formatOf(properties) };
  const marks = new NoteMarks(new Map());
  const runs: XmlElement[] = [];

  function readRun(run: XmlElement): void {
    const own = run.child("rPr");
    const format = { ...inherited, ...styles(settingOf(own, "rStyle")), ...formatOf(undefined, own) };
    const text = runText(run);
    let isMark = false;
    for (const child of run.children) {
      marks.around(child, () => "");
      if (child.name === "t") isMark = marks.words(child.text, format.shift === "raised") !== child.text;
    }
    if (text && !isMark && !format.isUnseen) runs.push(run);
  }

  function read(parent: XmlElement): string {
    for (const child of parent.children) {
      if (child.name === "r") readRun(child);
      else if (!isUnseen(child)) marks.around(child, () => read(child));
    }
    return "";
  }

  if (!inherited.isContents) read(paragraph);
  return runs;
}

function twinElement(paragraph: XmlElement): XmlElement | undefined {
  const [choice] = paragraph.ancestors("Choice");
  const fallback = choice?.parent?.child("Fallback");
  return choice && fallback && seenParagraphs(fallback)[seenParagraphs(choice).indexOf(paragraph)];
}

/** In the reader's order: a text box follows the paragraph that it hangs on, and the notes come last. */
export function paragraphsOfFile(file: OfficePackage): Paragraph[] {
  const styles = stylesIn(file.text(file.related(file.main, "styles")[0]));
  const notes = ["footnotes", "endnotes"]
    .flatMap((type) => file.related(file.main, type))
    .flatMap((path) => file.xml(path).children)
    .filter((note) => !/separator|notice/i.test(prefixed(note, "type")));

  function readParagraph(element: XmlElement, start: number): Paragraph {
    const runs = runsWithWords(element, styles);
    return { element, runs, text: runs.map(runText).join(""), start };
  }

  const paragraphs: Paragraph[] = [];
  let start = 0;
  for (const element of [file.xml(file.main), ...notes].flatMap(seenParagraphs)) {
    const paragraph = readParagraph(element, start);
    if (!paragraph.text.trim()) continue;
    const second = twinElement(element);
    const twin = second && readParagraph(second, start);
    paragraphs.push({ ...paragraph, twin: twin?.text === paragraph.text ? twin : undefined });
    start += paragraph.text.length + 1;
  }
  return paragraphs;
}

export const paragraphAt = (paragraphs: readonly Paragraph[], offset: number): Paragraph | undefined =>
  offset < 0 ? undefined : paragraphs.findLast(({ start }) => start <= offset);
