import { boxOf } from "../../../text/boxes.ts";
import { type Block, commentOf } from "../assemble.ts";
import type { Run } from "./lines.ts";
import type { Pdf, PdfPage } from "./open.ts";
import { type Box, boxAfter } from "./shapes.ts";

/** The part of PDF.js's untyped annotation data that is read here. */
interface Annotation {
  subtype: string;
  rect: number[];
  quadPoints?: Float32Array | null;
  contentsObj?: { str: string };
  titleObj?: { str: string };
  annotationFlags: number;
  hidden?: boolean;
  password?: boolean;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
}

type Field = Box & { name: string; value: string; isBox: boolean };

export interface Annotations {
  fields: Field[];
  strokes: Box[];
  comments: Block[];
  /** Areas that are marked for redaction. Until that is applied, their text is still in the file. */
  redactions: Box[];
}

const HIDDEN_FLAG = 2;
const FIELD_TYPE_SIZE = 10;
/** In points: how far a label may stand above its field, or after its check box. */
const NEAR = 20;

function shownIn(field: Annotation): string {
  const { fieldValue, options, checkBox, radioButton, exportValue, buttonValue } = field;
  if (checkBox || radioButton)
    return boxOf(!!fieldValue && fieldValue !== "Off" && fieldValue === (exportValue ?? buttonValue));
  const shown = (value: string): string => options?.find((each) => each.exportValue === value)?.displayValue ?? value;
  return [fieldValue ?? []].flat().map(shown).join(", ").trim();
}

/**
 * Tells which pages have annotations other than links. Only those should be asked for theirs, since PDF.js parses a
 * whole page again to find the words under a link.
 */
export async function findAnnotatedPages(pdf: Pdf): Promise<(page: PdfPage) => boolean> {
  // Unlike the document's method, this can be asked for all types, even those that PDF.js doesn't know.
  const all: { subtype: string; pageIndex: number }[] | null = await pdf._transport
    .getAnnotationsByType(null, null)
    .catch(() => null);
  if (!all) return () => true;
  const numbers = new Set(all.filter(({ subtype }) => subtype !== "Link").map(({ pageIndex }) => pageIndex + 1));
  return ({ pageNumber }) => numbers.has(pageNumber);
}

export const NO_ANNOTATIONS: Annotations = { fields: [], strokes: [], comments: [], redactions: [] };

export async function annotationsOf(page: PdfPage): Promise<Annotations> {
  const { transform } = page.getViewport({ scale: 1 });
  const annotations: Annotation[] = await page.getAnnotations();
  const all = annotations.filter(({ annotationFlags }) => (annotationFlags & HIDDEN_FLAG) === 0);
  const fields = all
    .filter(({ subtype, hidden, password }) => subtype === "Widget" && !hidden && !password)
    .map((field) => ({
      ...boxAfter(transform, field.rect),
      name: field.alternativeText || field.fieldName || "",
      value: shownIn(field),
      isBox: !!(field.checkBox || field.radioButton),
    }));
  // Text that was typed onto the page is how people fill a form that has no fields.
  const typed = all
    .filter(({ subtype }) => subtype === "FreeText")
    .map(({ rect, contentsObj }) => ({
      ...boxAfter(transform, rect),
      name: "",
      value: contentsObj?.str ?? "",
      isBox: false,
    }));
  const strokes = all
    .filter(({ subtype }) => subtype === "StrikeOut")
    .flatMap(({ quadPoints: quads, rect }) =>
      quads
        ? Array.from({ length: quads.length / 8 }, (_, at) => [0, 1, 6, 7].map((step) => quads[8 * at + step] ?? 0))
        : [rect],
    )
    .map((corners) => boxAfter(transform, corners));
  const comments = all
    .filter(({ subtype }) => !["Widget", "FreeText", "Link", "Popup", "Redact"].includes(subtype))
    .map(({ titleObj, contentsObj }) => commentOf(titleObj?.str, contentsObj?.str ?? ""));
  const redactions = all.filter(({ subtype }) => subtype === "Redact").map(({ rect }) => boxAfter(transform, rect));
  return { fields: [...fields, ...typed].filter(({ value }) => value), strokes, comments, redactions };
}

/** Sets each value where a person reads it: beside or under its label. Without a label, the field's own name stands in. */
export function withFields(printed: readonly Run[], fields: readonly Field[]): Run[] {
  const runs = [...printed];
  for (const { left, right, top, bottom, name, value, isBox } of fields.toSorted((a, b) => a.left - b.left)) {
    const seen = runs.filter(({ text }) => text.trim());
    const level = seen.filter(({ y, size }) => y - size / 3 > top && y - size / 3 < bottom).sort((a, b) => a.x - b.x);
    const before = level.findLast(({ x }) => x < left);
    const after = isBox ? level.find(({ x }) => x >= left && x < right + NEAR) : undefined;
    const above = seen.findLast(({ x, y, width }) => y <= top + 2 && y > top - NEAR && x < right && x + width > left);
    const own = { text: value, x: left, y: bottom, width: right - left, size: FIELD_TYPE_SIZE, font: "", angle: 0 };
    if (after) {
      runs.splice(runs.indexOf(after), 0, { ...after, text: value, x: left, width: after.x - left });
    } else if (above && !isBox && (!before || before.font === "")) {
      runs.splice(runs.indexOf(above), 1, { ...above, text: `${above.text.trim().replace(/:$/, "")}: ${value}` });
    } else if (before) {
      runs.splice(runs.indexOf(before) + 1, 0, { ...own, text: ` ${value}`, y: before.y, size: before.size });
    } else {
      const text = isBox ? `${value} ${name}` : name ? `${name}: ${value}` : value;
      runs.splice(runs.findLastIndex(({ y }) => y < bottom) + 1, 0, { ...own, text });
    }
  }
  return runs;
}
