import type { XmlElement } from "../../xml.ts";
import { isolate, runText, shownText } from "../runs.ts";
import type { Edit, Range } from "./edits.ts";
import { asRuns, fieldAround, fieldsIn, isComputed, isNoteMark, noteMarksAfter, topLevel } from "./fields.ts";
import type { Paragraph } from "./paragraphs.ts";
import { plainCopy, type Revisions, type Side } from "./revisions.ts";

/** A run, and where its text stood before any change. */
type Piece = Range & { run: XmlElement };

const goesWithText = (child: XmlElement): boolean =>
  shownText(child) !== "" || ["t", "softHyphen", "lastRenderedPageBreak"].includes(child.name);

/** Gives a picture, a note's mark or a field's code a run of its own, so that it doesn't go with the words beside it. */
function separated(run: XmlElement): XmlElement[] {
  const format = run.child("rPr");
  const content = run.children.filter((child) => child !== format);
  if (content.every(goesWithText)) return [run];
  const rest = content
    .slice(1)
    .map((child) => run.create("r", run.attributes, [...(format ? [format.clone()] : []), child.remove()]));
  run.after(...rest);
  return [run, ...rest];
}

export const formatKey = (run: XmlElement): string => `${run.parent?.name} ${run.child("rPr") ?? ""}`;

/** Tracks changes in one paragraph. Offsets are those of the unchanged file, whatever has been done since. */
export class ParagraphEditor {
  readonly #pieces: Piece[] = [];
  /** What was inserted beside a run is a part of any range that ends there. */
  readonly #insertions: { at: number; element: XmlElement }[] = [];

  constructor(
    private readonly paragraph: Paragraph,
    private readonly revisions: Revisions,
  ) {
    let start = paragraph.start;
    for (const whole of paragraph.runs) {
      for (const run of separated(whole)) {
        if (run !== whole) revisions.renumber(run);
        const end = start + runText(run).length;
        if (end > start) this.#pieces.push({ run, start, end });
        start = end;
      }
    }
  }

  /** Splits the run that an offset falls in. Make every cut before the first change. */
  cut(offset: number): void {
    const index = this.#pieces.findIndex(({ start, end }) => start < offset && offset < end);
    const piece = this.#pieces[index];
    if (!piece) return;
    const [rest = piece.run] = isolate([{ run: piece.run, from: offset - piece.start, to: piece.end - piece.start }]);
    this.revisions.renumber(rest);
    this.#pieces.splice(index, 1, { ...piece, end: offset }, { run: rest, start: offset, end: piece.end });
  }

  remove(range: Range): void {
    for (const run of this.#runsIn(range)) this.revisions.deleteRun(run);
  }

  /** Adds an edit's new words, after those that they replace and in their format. */
  insert({ removed: [replaced], text, at }: Edit): void {
    const old = replaced ? this.#runsIn(replaced) : [];
    const [first] = old;
    if (!first) {
      this.#insertBetweenWords(at, text);
      return;
    }
    const isLike = (run: XmlElement): boolean => (/\d/.test(text) ? /\d/ : /\S/).test(this.#oldText(run));
    const model = old.find(isLike) ?? first;
    const last = old.findLast((run) => fieldAround(run)?.first === fieldAround(model)?.first) ?? model;
    this.#place(last, "after", this.revisions.insertion(model, text, model.child("rPr")), at);
  }

  /** Adds a sentence after the one that ends at an offset, and after the marks of that one's notes. Gives the insertion. */
  appendSentence(at: number, text: string): XmlElement[] {
    const previous = this.#pieces.findLast(({ end }) => end <= at)?.run;
    if (!previous) return [];
    const last = noteMarksAfter(previous).at(-1) ?? previous;
    const insertion = this.revisions.insertion(previous, ` ${text}`, this.usualFormat());
    this.revisions.edge(fieldAround(last)?.last ?? last, "after").after(insertion);
    return [insertion];
  }

  /** Removes the marks of the notes that belong to a sentence. */
  removeNoteMarks(range: Range): void {
    for (const run of this.#runsIn(range).flatMap(noteMarksAfter)) this.revisions.deleteRun(run);
  }

  /**
   * A computed field whose words changed gives way to plain text. Word would work out the old words again, and
   * LibreOffice shows a field's deleted and inserted words run together. A link goes only with the last of its words.
   */
  replaceChangedFields(): void {
    for (const field of fieldsIn(this.paragraph.element)) {
      const own = this.#pieces.filter(({ run }) => field.runs.includes(run));
      const added = field.runs.filter((run) => this.#insertions.some(({ element }) => element === run.parent));
      const kept = field.runs.filter((run) => runText(run) && run.parent?.name !== "del");
      const isChanged = added.length > 0 || own.some(({ run }) => run.parent?.name === "del");
      if (!isChanged || (kept.length > 0 && !isComputed(field))) continue;
      const { runs, last } = asRuns(field);
      const plain = kept.map((run) => this.revisions.insertion(run, runText(run), run.child("rPr")));
      for (const insertion of plain.toReversed()) this.#place(last, "after", insertion, own.at(-1)?.end ?? -1);
      for (const run of runs) {
        if (added.includes(run)) run.parent?.remove();
        else if (!run.child("commentReference")) this.revisions.deleteRun(run);
      }
    }
  }

  get isEmptied(): boolean {
    const isKept = (run: XmlElement): boolean =>
      run.parent?.name !== "del" &&
      (runText(run).trim() !== "" ||
        isNoteMark(run) ||
        run.children.some((child) => !goesWithText(child) && !/^(?:rPr|commentReference)$/.test(child.name)));
    return !this.paragraph.element.findAll("r").some(isKept);
  }

  /** The format of most of the paragraph's text, outside its links. */
  usualFormat(): XmlElement | undefined {
    const plain = this.#pieces.filter(({ run }) => !fieldAround(run));
    const [longest] = plain.toSorted((a, b) => b.end - b.start - (a.end - a.start));
    if (longest) return longest.run.child("rPr");
    const format = plainCopy(this.#pieces[0]?.run.child("rPr"));
    for (const name of ["rStyle", "color", "u"]) format?.child(name)?.remove();
    return format;
  }

  /** The child of the paragraph at which a range begins or ends, with its changes. A comment goes around those. */
  boundary(range: Range, side: Side): XmlElement | undefined {
    const inserted = this.#insertions.filter(({ at }) => range.start <= at && at <= range.end);
    const own = new Set([...this.#runsIn(range), ...inserted.flatMap(({ element }) => element.children)]);
    const runs = this.paragraph.element.findAll("r").filter((run) => own.has(run));
    const run = side === "before" ? runs[0] : runs.at(-1);
    if (!run) return undefined;
    const field = fieldAround(run);
    const outermost = side === "before" ? field?.first : field?.last;
    return topLevel(this.revisions.edge(outermost ?? run, side));
  }

  /** New words at the edge of a link, or of a bold figure, are no part of it. */
  #insertBetweenWords(at: number, text: string): void {
    const previous = this.#pieces.findLast(({ end }) => end <= at)?.run;
    const next = this.#pieces.find(({ start }) => start >= at)?.run;
    const near = previous ?? next;
    if (!near) return;
    const field = fieldAround(near);
    const isAtEdge = field !== undefined && !(previous && next && field.runs.includes(next));
    const [plainest = near] = [previous, next]
      .filter((run) => run !== undefined)
      .toSorted((a, b) => (a.child("rPr")?.children.length ?? 0) - (b.child("rPr")?.children.length ?? 0));
    const model = /^[\p{L}\p{N}]/u.test(text) && !text.endsWith(" ") ? near : plainest;
    const isOutside = isAtEdge || (!field && fieldAround(model) !== undefined);
    const insertion = this.revisions.insertion(near, text, isOutside ? this.usualFormat() : model.child("rPr"));
    if (previous) this.#place(isAtEdge ? field.last : previous, "after", insertion, at);
    else this.#place(isAtEdge ? field.first : near, "before", insertion, at);
  }

  #place(run: XmlElement, side: Side, insertion: XmlElement, at: number): void {
    this.revisions.edge(run, side)[side](insertion);
    this.#insertions.push({ at, element: insertion });
  }

  #runsIn(range: Range): XmlElement[] {
    return this.#pieces.filter(({ start, end }) => range.start <= start && end <= range.end).map(({ run }) => run);
  }

  #oldText(run: XmlElement): string {
    const piece = this.#pieces.find((each) => each.run === run);
    const { text, start } = this.paragraph;
    return piece ? text.slice(piece.start - start, piece.end - start) : "";
  }
}
