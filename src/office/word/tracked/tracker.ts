import { type GivenText, parseGivenText } from "../../../document/given/given-text.ts";
import { startOf } from "../../../document/given/located.ts";
import type { Statement } from "../../../document/given/statements.ts";
import { prefixed } from "../../../sources/readers/xml.ts";
import { OfficePackage, WORD } from "../../package.ts";
import type { XmlElement } from "../../xml.ts";
import { Comments } from "../comments.ts";
import { slicesBetween, wholeRun } from "../runs.ts";
import { statementsInFile } from "./align.ts";
import { addParagraph, addRow, breakBefore, fillCell, removeEmptiedBlock } from "./blocks.ts";
import { afterSpaces, type Edit, editsFor, endInFile, type Range } from "./edits.ts";
import { topLevel } from "./fields.ts";
import { formatKey, ParagraphEditor } from "./paragraph-editor.ts";
import { type Paragraph, paragraphAt, paragraphsOfFile } from "./paragraphs.ts";
import { Revisions, type Side } from "./revisions.ts";

/** New text, which follows a statement or stands in its row. */
export type Addition =
  | { as: "sentence" | "paragraph"; text: string }
  /** A paragraph beside the statement's paragraph or table, which looks `like` another statement's, or else is plain. */
  | { as: "block"; text: string; like: number | undefined; side: Side }
  /** The statement starts a paragraph of its own. */
  | { as: "break" }
  | { as: "row"; cells: readonly string[] }
  | { as: "cell"; column: number; text: string };

/** What to do at one sentence or cell of a document: reword it, add text after it, or only comment on it. */
export interface StatementChange {
  /** Its index among the document's statements. */
  at: number;
  /** Empty to delete it. */
  wording?: string | undefined;
  addition?: Addition | undefined;
  comment?: string | undefined;
}

/** A change, with its place in the file. `edits` is undefined where it can't be made. */
interface Planned {
  change: StatementChange;
  statement: Statement;
  range: Range | undefined;
  edits: Edit[] | undefined;
}

const inRanges = ({ removed, at }: Edit): Range[] => [...removed, { start: at, end: at }];

class Tracker {
  readonly #paragraphs: Paragraph[];
  readonly #text: string;
  readonly #statements: Statement[];
  readonly #comments: Comments;
  readonly #revisions: Revisions;
  readonly #editors = new Map<Paragraph, ParagraphEditor>();

  constructor(
    private readonly file: OfficePackage,
    subject: GivenText,
    date: string | undefined,
  ) {
    this.#paragraphs = paragraphsOfFile(file);
    this.#text = this.#paragraphs.map(({ text }) => text).join("\n");
    this.#statements = statementsInFile(parseGivenText(subject), this.#paragraphs);
    this.#comments = new Comments(file);
    this.#revisions = new Revisions(this.#comments, date);
  }

  /** Gives the changes that could not be made. */
  apply(changes: readonly StatementChange[]): StatementChange[] {
    const deleted = new Set(changes.filter(({ wording }) => wording === "").map(({ at }) => at));
    const plans = changes.map((change) => this.#plan(change, deleted));
    for (const range of plans.flatMap(({ range, edits = [] }) => [range ?? [], edits.flatMap(inRanges)].flat())) {
      for (const editor of this.#editorsIn(range)) {
        editor.cut(range.start);
        editor.cut(range.end);
      }
    }
    // Each addition goes right beside its statement, so the one that is to stand furthest off is made first.
    const goesBefore = ({ change: { addition } }: Planned): boolean =>
      addition?.as === "block" && addition.side === "before";
    const inOrder = [...plans.filter(goesBefore), ...plans.filter((plan) => !goesBefore(plan)).toReversed()];
    const added = new Map(inOrder.map((plan) => [plan, this.#add(plan)]));
    for (const plan of plans) this.#reword(plan);
    for (const [{ element }, editor] of this.#editors) {
      editor.replaceChangedFields();
      if (editor.isEmptied) removeEmptiedBlock(element, this.#revisions);
    }
    for (const plan of plans) this.#comment(plan, added.get(plan) ?? []);
    // Last, since it moves runs out of their paragraph.
    for (const plan of plans) if (plan.change.addition?.as === "break") added.set(plan, this.#break(plan));
    return plans
      .filter((plan) => !plan.edits || (plan.change.addition && added.get(plan)?.length === 0))
      .map(({ change }) => change);
  }

  #plan(change: StatementChange, deleted: ReadonlySet<number>): Planned {
    const statement = this.#statements[change.at];
    if (!statement) throw new Error(`The document has no sentence ${change.at + 1}.`);
    const range = this.#rangeOf(statement);
    if (change.wording === undefined) return { change, statement, range, edits: [] };
    const isMixed = (words: Range): boolean => new Set(this.#runsIn(words).map(formatKey)).size > 1;
    const edits = range && editsFor(statement, change.wording, this.#text, isMixed);
    if (!range || !edits || edits.some((edit) => this.#isBound(edit)))
      return { change, statement, range, edits: undefined };
    if (change.wording !== "") return { change, statement, range, edits };
    const whole = this.#withItsSpace(change.at, range, deleted);
    return { change, statement, range, edits: [{ removed: [whole], text: "", at: whole.start }] };
  }

  /** Undefined for what the file's runs don't hold, such as a chart's figures. A few words may match by chance. */
  #rangeOf(statement: Statement): Range | undefined {
    const found = statement.offsets.filter((offset) => offset >= 0).length;
    if (found * 2 < statement.text.replaceAll(" ", "").length) return undefined;
    return { start: startOf(statement), end: endInFile(statement, this.#text) };
  }

  /** A deleted sentence takes the space before it, or else, if none that stays comes before it, the space after. */
  #withItsSpace(at: number, { start, end }: Range, deleted: ReadonlySet<number>): Range {
    const paragraph = paragraphAt(this.#paragraphs, start);
    const followsKeptText = this.#statements.some(
      (other, index) => index < at && !deleted.has(index) && startOf(other) >= (paragraph?.start ?? 0),
    );
    if (!followsKeptText) return { start, end: afterSpaces(this.#text, end) };
    return { start: this.#text.slice(0, start).trimEnd().length, end };
  }

  /** Word fills a bound content control from the file's data when it opens, which would undo the change. */
  #isBound({ removed }: Edit): boolean {
    return removed
      .flatMap((range) => this.#runsIn(range))
      .some((run) => run.ancestors("sdt").some((control) => control.child("sdtPr")?.child("dataBinding")));
  }

  #reword({ change, range, edits = [] }: Planned): void {
    for (const edit of edits) {
      for (const removed of edit.removed) {
        for (const editor of this.#editorsIn(removed)) editor.remove(removed);
      }
      if (edit.text) for (const editor of this.#editorsAt(edit.at)) editor.insert(edit);
      if (range && change.wording === "") for (const editor of this.#editorsIn(range)) editor.removeNoteMarks(range);
    }
  }

  /** Gives the insertions. */
  #add({ change: { addition }, statement, range }: Planned): XmlElement[] {
    const paragraph = range && paragraphAt(this.#paragraphs, range.end - 1);
    if (!addition || !paragraph || addition.as === "break") return [];
    if (addition.as === "sentence" && statement.kind !== "heading")
      return this.#editorsAt(range.end).flatMap((editor) => editor.appendSentence(range.end, addition.text));
    if (addition.as === "block") return this.#addBlock(statement, paragraph, addition);
    const [row] = paragraph.element.ancestors("tr");
    if (addition.as === "row") return row ? addRow(row, addition.cells, this.#revisions) : [];
    if (addition.as === "cell") return row ? fillCell(row, addition.column, addition.text, this.#revisions) : [];
    const like = statement.kind === "heading" ? this.#proseAfter(statement) : paragraph;
    const format = like && this.#editor(like).usualFormat();
    return addParagraph(
      { beside: paragraph.element, side: "after", like: like?.element, format },
      addition.text,
      this.#revisions,
    );
  }

  #break({ range }: Planned): XmlElement[] {
    if (!range) return [];
    const starts = this.#editorsAt(range.start).flatMap((editor) => editor.boundary(range, "before") ?? []);
    return starts.flatMap((start) => breakBefore(start, this.#revisions));
  }

  #addBlock(
    statement: Statement,
    paragraph: Paragraph,
    { text, like, side }: Extract<Addition, { as: "block" }>,
  ): XmlElement[] {
    const alike = like === undefined ? undefined : this.#statements[like];
    const model = alike && paragraphAt(this.#paragraphs, startOf(alike));
    const beside = (statement.cell && paragraph.element.ancestors("tbl")[0]) || paragraph.element;
    const format = model && this.#editor(model).usualFormat();
    return addParagraph({ beside, side, like: model?.element, format }, text, this.#revisions);
  }

  #proseAfter(heading: Statement): Paragraph | undefined {
    const prose = this.#statements.slice(this.#statements.indexOf(heading)).find(({ kind }) => kind === "paragraph");
    return prose && paragraphAt(this.#paragraphs, startOf(prose));
  }

  #comment({ change: { at, comment }, statement, range }: Planned, insertions: readonly XmlElement[]): void {
    if (!comment) return;
    const place = range ?? this.#nearestRange(at);
    const [opening, closing] = [place?.start ?? -1, (place?.end ?? 0) - 1].map((offset) => {
      const paragraph = paragraphAt(this.#paragraphs, offset);
      return paragraph && this.#editor(paragraph);
    });
    const first = insertions[0] ?? (place && opening?.boundary(place, "before"));
    const last = insertions.at(-1) ?? (place && closing?.boundary(place, "after"));
    const holder = first ? this.#holderInBody(first) : this.file.xml(this.file.main).findAll("r")[0];
    const quoted = holder || !range ? `“${statement.phrase}”\n${comment}` : comment;
    if (holder) {
      const start = this.#revisions.edge(holder, "before");
      const end = this.#revisions.edge(holder, "after");
      this.#comments.add(topLevel(start), topLevel(end), quoted);
    } else if (first && last) this.#comments.add(first, last, quoted);
  }

  #nearestRange(at: number): Range | undefined {
    const others = [...this.#statements.slice(0, at).toReversed(), ...this.#statements.slice(at)];
    const nearest = others.find((other) => this.#rangeOf(other));
    return nearest && this.#rangeOf(nearest);
  }

  /** Not every program shows a comment inside a note or a text box, so it goes on the run that refers to that. */
  #holderInBody(element: XmlElement): XmlElement | undefined {
    const [note] = [...element.ancestors("footnote"), ...element.ancestors("endnote")];
    if (!note) return element.ancestors("r").at(-1);
    const marks = this.file.xml(this.file.main).findAll(`${note.name}Reference`);
    const mark = marks.find((each) => prefixed(each, "id") === prefixed(note, "id"));
    return mark?.ancestors("r").at(-1);
  }

  #paragraphsIn(range: Range): Paragraph[] {
    return this.#paragraphs.filter(({ start, text }) => start <= range.end && range.start <= start + text.length);
  }

  /** Only before the first cut. */
  #runsIn(range: Range): XmlElement[] {
    return this.#paragraphsIn(range)
      .flatMap(({ runs, start }) => slicesBetween(runs.map(wholeRun), range.start - start, range.end - start))
      .map(({ run }) => run);
  }

  #editorsIn(range: Range): ParagraphEditor[] {
    return this.#paragraphsIn(range)
      .flatMap((paragraph) => (paragraph.twin ? [paragraph, paragraph.twin] : [paragraph]))
      .map((paragraph) => this.#editor(paragraph));
  }

  #editorsAt(offset: number): ParagraphEditor[] {
    return this.#editorsIn({ start: offset, end: offset });
  }

  #editor(paragraph: Paragraph): ParagraphEditor {
    const editor = this.#editors.get(paragraph) ?? new ParagraphEditor(paragraph, this.#revisions);
    this.#editors.set(paragraph, editor);
    return editor;
  }
}

/**
 * A Word file with changes tracked in it. `subject` is what was read from the same bytes, and `date` is in ISO form.
 * A change that can't be made is `unplaced`, and leaves only its comment.
 */
export async function trackStatements(
  bytes: Uint8Array,
  subject: GivenText,
  changes: readonly StatementChange[],
  date?: string,
): Promise<{ bytes: Uint8Array; unplaced: StatementChange[] }> {
  if (changes.length === 0) return { bytes, unplaced: [] };
  const { file, tracker } = await OfficePackage.open(bytes, WORD, (file) => ({
    file,
    tracker: new Tracker(file, subject, date),
  }));
  const unplaced = tracker.apply(changes);
  return { bytes: file.save(), unplaced };
}
