import type { OfficePackage } from "../../package.ts";
import { Comments } from "../../word/comments.ts";
import { isolate } from "../../word/runs.ts";
import type { XmlElement } from "../../xml.ts";
import type { Entry } from "../form.ts";
import { Bindings } from "./bindings.ts";
import { controlSetting, isTyped, moveIntoParagraph, setControlValue } from "./controls.ts";
import { writeField } from "./fields.ts";
import { paragraphWriter } from "./new-paragraph.ts";
import type { Piece } from "./pieces.ts";
import { formatAround, showInControl, writeOnSameLine, writeStretch } from "./write.ts";

/** `runs` are a stretch's own, split off from their neighbours. */
type Target = { piece: Piece; entry: Entry; runs: XmlElement[] };

/** Writes the entries, which come in the order of their pieces. */
export function fillPieces(file: OfficePackage, entries: readonly { piece: Piece; entry: Entry }[]): void {
  const [stylesPath] = file.related(file.main, "styles");
  const styles = stylesPath ? file.xml(stylesPath) : undefined;
  const comments = new Comments(file);
  const bindings = new Bindings(file);
  const writeParagraph = paragraphWriter(file, styles);

  function writeControl(control: XmlElement, entry: Entry): void {
    const value = setControlValue(control, entry);
    showInControl(control, value, styles);
    for (const twin of bindings.store(control, value.stored)) showInControl(twin, setControlValue(twin, entry), styles);
  }

  /** Gives the answer's run, where it stands by itself. */
  function write({ piece, entry, runs }: Target, text: string): XmlElement | undefined {
    switch (piece.kind) {
      case "control":
        writeControl(piece.control, entry);
        return undefined;
      case "field": {
        const [paragraph = piece.settings] = piece.settings.ancestors("p");
        writeField(piece, text, formatAround(paragraph, piece.runs, styles));
        return undefined;
      }
      case "covered":
        return undefined;
      case "sameLine":
        return writeOnSameLine(piece.question, text, styles);
      case "newParagraph":
        return writeParagraph(piece.question, text);
      default:
        return writeStretch(piece, runs, text, styles);
    }
  }

  const targets = entries
    .toReversed()
    .map(({ piece, entry }) => ({ piece, entry, runs: "slices" in piece ? isolate(piece.slices) : [] }))
    .reverse();
  const answers = new Map<Target, XmlElement | undefined>();
  for (const target of targets) {
    if (target.entry.text !== undefined) answers.set(target, write(target, target.entry.text));
  }
  for (const target of targets) {
    if (!target.entry.note) continue;
    const answer = answers.get(target);
    const range = answer ? [answer] : commentRange(target);
    const first = range[0];
    const last = range.at(-1);
    if (first && last) comments.add(first, last, target.entry.note);
  }
}

/** What a comment on a piece covers. */
function commentRange({ piece, runs }: Target): XmlElement[] {
  if (piece.kind === "field") return piece.runs;
  if (piece.kind === "control") return controlRange(piece.control);
  if (piece.kind === "covered") return piece.cell.findAll("p").flatMap(paragraphRange);
  if ("question" in piece) return paragraphRange(piece.question);
  return runs.length > 0 ? runs : piece.paragraphs.flatMap(paragraphRange);
}

function controlRange(control: XmlElement): XmlElement[] {
  if (isTyped(control) || controlSetting(control, "showingPlcHdr")) moveIntoParagraph(control);
  if (control.ancestors("p").length > 0) return [control];
  const content = control.child("sdtContent");
  if (content?.children.length === 0) content.append(content.create("p"));
  return control.findAll("p").flatMap(paragraphRange);
}

/** All that a paragraph holds. An empty one gets an empty run for the comment to rest on. */
function paragraphRange(paragraph: XmlElement): XmlElement[] {
  if (paragraph.children.every(({ name }) => name === "pPr")) paragraph.append(paragraph.create("r"));
  return paragraph.children.filter(({ name }) => name !== "pPr");
}
