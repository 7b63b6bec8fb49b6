import { InputError } from "../../errors.ts";
import { typeOf } from "../../sources/readers/index.ts";
import { EXCEL, OfficePackage, WORD } from "../package.ts";
import { storable } from "../xml.ts";
import type { Entry, FormSection, OpenForm, Spot } from "./form.ts";
import { openWorkbookForm } from "./sheets/index.ts";
import { openWordForm } from "./word/index.ts";

export type { Entry, FormSection, Spot } from "./form.ts";

const FORMATS = new Map([
  [".xlsx", { kind: EXCEL, open: openWorkbookForm }],
  [".xlsm", { kind: { ...EXCEL, extension: ".xlsm" }, open: openWorkbookForm }],
  [".docx", { kind: WORD, open: openWordForm }],
]);

async function openForm(name: string, bytes: Uint8Array): Promise<{ file: OfficePackage; form: OpenForm }> {
  const format = FORMATS.get(typeOf(name));
  if (!format) throw new InputError("not a form that can be filled; save it as .xlsx in Excel, or as .docx in Word");
  return OfficePackage.open(bytes, format.kind, (file) => ({ file, form: format.open(file) }));
}

/** Throws an InputError that gives the cause and the remedy, and leaves the file's name to the caller. */
export async function readForm(name: string, bytes: Uint8Array): Promise<FormSection[]> {
  const { form } = await openForm(name, bytes);
  if (form.sections.length === 0) throw new InputError("empty: it holds no text; check that it was saved");
  return form.sections;
}

/** A cited copy that is filled again loses its old evidence, which would be stale, or reach the customer. */
export async function withoutEvidence(name: string, bytes: Uint8Array): Promise<Uint8Array> {
  const { file, form } = await openForm(name, bytes);
  return form.removeEvidence() ? file.save() : bytes;
}

/** The same file with the entries in it. Their spots are those that `readForm` gives for the same bytes. */
export async function fillForm(name: string, bytes: Uint8Array, entries: readonly Entry[]): Promise<Uint8Array> {
  const { file, form } = await openForm(name, bytes);
  const spots = new Map(form.sections.flatMap(({ lines }) => lines.flat()).map((spot) => [spot.id, spot]));
  const merged = new Map<string, Entry>();
  for (const entry of entries) {
    checkEntry(entry, spots.get(entry.spot));
    merged.set(entry.spot, mergeEntries(merged.get(entry.spot), entry));
  }
  form.fill([...merged.values()]);
  return file.save();
}

function checkEntry(entry: Entry, spot: Spot | undefined): void {
  if (!spot) throw new Error(`The form has no spot ${entry.spot}.`);
  if (entry.text !== undefined && !spot.writable) throw new Error(`The form can't take an answer at ${spot.place}.`);
}

/** The later answer stands, and both notes do. */
function mergeEntries(earlier: Entry | undefined, later: Entry): Entry {
  const answer = later.text === undefined ? earlier : later;
  return {
    spot: later.spot,
    text: answer?.text && storable(answer.text).trim(),
    value: answer?.value,
    note: storable([earlier?.note, later.note].join("\n")).trim(),
  };
}
