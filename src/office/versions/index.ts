import { prefixed } from "../../sources/readers/xml.ts";
import { OfficePackage, WORD } from "../package.ts";
import { carryOver, removeUnusedParts } from "../template/copy-parts.ts";
import { moveNotes, removeComments } from "../template/notes.ts";
import { bodyOf, relatedXml } from "../template/paragraphs.ts";
import { setWordAttribute } from "../word/elements.ts";
import { Comparison } from "./compare.ts";
import { type Explain, Marker } from "./marker.ts";
import { tokenizer } from "./tokens.ts";

/** Keeps the notes that the text has a mark for. LibreOffice takes them by their order, so they are numbered in that. */
function renumberNotes(file: OfficePackage): void {
  const list = relatedXml(file, "footnotes");
  const notes = list?.children.filter((note) => ["", "normal"].includes(prefixed(note, "type"))) ?? [];
  const byId = new Map(notes.map((note) => [prefixed(note, "id"), note.remove()]));
  const lastSeparator = Math.max(0, ...(list?.children.map((each) => Number(prefixed(each, "id"))) ?? []));
  for (const [at, mark] of bodyOf(file).findAll("footnoteReference").entries()) {
    const note = byId.get(prefixed(mark, "id"));
    if (!note) continue;
    for (const each of [mark, note]) setWordAttribute(each, "id", lastSeparator + at + 1);
    list?.append(note);
  }
}

/**
 * Two versions of a text that Copydesk set, as one Word file. Accepting its changes gives the later, and rejecting them the
 * earlier, each with its own footnotes. A chart that has changed is there only as it is now.
 */
export async function trackVersions(before: Uint8Array, after: Uint8Array, explain: Explain): Promise<Uint8Array> {
  const earlier = await OfficePackage.open(before, WORD, (file) => file);
  const later = await OfficePackage.open(after, WORD, (file) => file);
  const oldBody = bodyOf(earlier);
  const newBody = bodyOf(later);
  // All that the earlier text needs is brought over, and what no deleted words need is then removed.
  removeComments(earlier);
  moveNotes(earlier, later, oldBody);
  carryOver([oldBody], { file: earlier, path: earlier.main }, { file: later, path: later.main });

  const notes = relatedXml(later, "footnotes");
  const tokens = { before: tokenizer(oldBody, notes), after: tokenizer(newBody, notes) };
  const comparison = new Comparison(new Marker(earlier, later, explain), tokens);
  comparison.compare(oldBody, newBody);
  // A template's page header may have fields, such as the month.
  for (const path of ["header", "footer"].flatMap((type) => earlier.related(earlier.main, type))) {
    if (later.has(path)) comparison.compare(earlier.xml(path), later.xml(path));
  }

  for (const [at, drawing] of newBody.findAll("docPr").entries()) drawing.set("id", at + 1);
  renumberNotes(later);
  removeUnusedParts(later);
  return later.save();
}
