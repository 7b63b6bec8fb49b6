import { prefixed } from "../../../sources/readers/xml.ts";
import type { XmlElement } from "../../xml.ts";
import { wordElement } from "../elements.ts";

/** All the runs of a link or a field, and the first and last of the elements that it is made of. */
export interface Field {
  runs: XmlElement[];
  first: XmlElement;
  last: XmlElement;
}

/** The child of its paragraph that an element is, or stands in. */
export const topLevel = (element: XmlElement): XmlElement =>
  !element.parent || element.parent.name === "p" ? element : topLevel(element.parent);

/** The outermost links, fields and content controls that begin and end in a paragraph. */
export function fieldsIn(paragraph: XmlElement): Field[] {
  const fields: Field[] = paragraph.children
    .filter(({ name }) => ["hyperlink", "fldSimple", "sdt"].includes(name))
    .map((element) => ({ runs: element.findAll("r"), first: element, last: element }));
  let runs: XmlElement[] = [];
  let depth = 0;
  for (const run of paragraph.findAll("r")) {
    const steps = run.children.map((child) => prefixed(child, "fldCharType"));
    depth += steps.filter((step) => step === "begin").length;
    if (depth === 0) continue;
    runs.push(run);
    depth = Math.max(0, depth - steps.filter((step) => step === "end").length);
    if (depth > 0) continue;
    fields.push({ runs, first: runs[0] ?? run, last: run });
    runs = [];
  }
  return fields;
}

export function fieldAround(run: XmlElement): Field | undefined {
  const [paragraph] = run.ancestors("p");
  return paragraph && fieldsIn(paragraph).find(({ runs }) => runs.includes(run));
}

const NOTE_MARK = /^(?:foot|end)noteReference$/;

const fieldCode = ({ first, runs }: Field): string =>
  (prefixed(first, "instr") + runs.map((run) => run.child("instrText")?.text).join("")).trim();

const repeatsANote = (field: Field): boolean => /^(?:NOTEREF|FTNREF)\b/i.test(fieldCode(field));

/** Whether Word works out a field's words. Those of a link or a form's field are typed. */
export const isComputed = (field: Field): boolean => /^(?!HYPERLINK|FORM)./i.test(fieldCode(field));

/** The same field as runs, since a simple field's element can't be marked as deleted. */
export function asRuns(field: Field): Field {
  const { first: simple } = field;
  if (simple.name !== "fldSimple") return field;
  const step = (fldCharType: string): XmlElement =>
    simple.create("r", {}, [wordElement(simple, "fldChar", { fldCharType })]);
  const code = simple.create("instrText", { "xml:space": "preserve" }).setText(prefixed(simple, "instr"));
  const first = step("begin");
  const last = step("end");
  const opening = [first, simple.create("r", {}, [code]), step("separate")];
  simple.after(...opening, ...[...simple.children].map((child) => child.remove()), last);
  simple.remove();
  return { runs: [...opening, ...field.runs, last], first, last };
}

/** Whether a run is a footnote's mark, or a part of a field that repeats one. */
export function isNoteMark(run: XmlElement): boolean {
  const field = fieldAround(run);
  return run.children.some(({ name }) => NOTE_MARK.test(name)) || (field !== undefined && repeatsANote(field));
}

/** The marks of notes that follow a run at once. */
export function noteMarksAfter(run: XmlElement): XmlElement[] {
  const runs = run.ancestors("p")[0]?.findAll("r") ?? [];
  const later = runs.slice(runs.indexOf(run) + 1).filter((each) => !each.child("commentReference"));
  const end = later.findIndex((each) => !isNoteMark(each));
  return end < 0 ? later : later.slice(0, end);
}
