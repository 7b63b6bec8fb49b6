import { type Numbering, numberingIn } from "../../../sources/readers/docx/numbering.ts";
import { type Format, formatOf, settingOf, stylesIn } from "../../../sources/readers/docx/styles.ts";
import { prefixed } from "../../../sources/readers/xml.ts";
import type { OfficePackage } from "../../package.ts";
import { sliceText } from "../../word/runs.ts";
import type { XmlElement } from "../../xml.ts";
import type { Spot } from "../form.ts";
import { boxContent, type Content } from "./boxes.ts";
import { controlContent, controlSetting, isAnswerControl, isLocked } from "./controls.ts";
import { fieldContent, isEnabled } from "./fields.ts";
import { isSurelyGuidance } from "./format.ts";
import { isStamped, type Piece, piecesIn, type Stretch } from "./pieces.ts";

export type WordSpot = { spot: Spot; piece: Piece };

/** A paragraph, a table or a control around paragraphs. */
type Block = { element: XmlElement; pieces: Piece[] };

const LONGEST_LABEL = 60;
const LONGEST_QUESTION = 600;
const QUESTION_MARK = /[?？]/;
const ENDS_IN_COLON = /[:：]$/;

/** The children of those names, and the answer controls, looking through whatever only wraps them. */
function unwrapped(parent: XmlElement, names: readonly string[]): XmlElement[] {
  return parent.children.flatMap((child) => {
    if (names.includes(child.name) || isAnswerControl(child)) return [child];
    return ["sdt", "sdtContent", "customXml"].includes(child.name) ? unwrapped(child, names) : [];
  });
}

function blocksIn(parent: XmlElement): Block[] {
  return unwrapped(parent, ["p", "tbl"]).map((element) => {
    if (element.name === "sdt") return { element, pieces: [{ kind: "control", control: element }] };
    return { element, pieces: element.name === "p" ? piecesIn(element) : [] };
  });
}

const hasContent = ({ element, pieces }: Block): boolean => pieces.length > 0 || element.name === "tbl";

function onlyText(pieces: readonly Piece[]): Stretch | undefined {
  const [piece] = pieces;
  return pieces.length === 1 && piece?.kind === "text" ? piece : undefined;
}

function stretchText({ paragraphs, slices }: Stretch): string {
  const lines = paragraphs.map((paragraph) => slices.filter(({ run }) => run.ancestors("p")[0] === paragraph));
  return lines.map(sliceText).join("\n").trim();
}

const beginsWithLabel = ({ pieces: [first] }: Block): boolean =>
  first?.kind === "text" && ENDS_IN_COLON.test(stretchText(first));

function roomAfter(question: XmlElement, text: string): Piece {
  return { kind: ENDS_IN_COLON.test(text) && text.length <= LONGEST_LABEL ? "sameLine" : "newParagraph", question };
}

/** Whether the block after a question is there for its answer. */
function takesAnswer(next: Block | undefined, question: string): boolean {
  if (next?.element.name === "tbl") return next.element.findAll("tc").length === 1 || !QUESTION_MARK.test(question);
  return next !== undefined && next.pieces[0]?.kind !== "text";
}

/** Lists the body of a Word file. Ids count its cells and paragraphs, which filling never adds to or takes from. */
class Listing {
  readonly lines: WordSpot[][] = [];
  readonly #styleOf: (id: string) => Format;
  readonly #numberOf: Numbering;
  /** The file is protected so that only its fields and controls can be filled. */
  readonly #isFieldsOnly: boolean;
  readonly #numbers = new Map<XmlElement, string | undefined>();
  readonly #labels = new Set<Piece>();
  #units = 0;
  #tables = 0;

  constructor(file: OfficePackage) {
    const related = (type: string): string | undefined => file.related(file.main, type)[0];
    this.#styleOf = stylesIn(file.text(related("styles")));
    this.#numberOf = numberingIn(file.text(related("numbering")));
    const settings = related("settings");
    const protection = settings ? file.xml(settings).child("documentProtection") : undefined;
    this.#isFieldsOnly =
      prefixed(protection, "edit") === "forms" && /^(?:1|true|on)$/.test(prefixed(protection, "enforcement"));
  }

  addBody(body: XmlElement): void {
    for (const paragraph of body.findAll("p")) {
      this.#numbers.set(
        paragraph,
        this.#numberOf(this.#format(paragraph), settingOf(paragraph.child("pPr"), "pStyle")),
      );
    }
    const blocks = blocksIn(body).filter((block) => hasContent(block) && !this.#format(block.element).isContents);
    let paragraphs = 0;
    for (const [index, block] of blocks.entries()) {
      if (block.element.name === "tbl") this.#addTable(block.element);
      else if (index === 0 || !isStamped(block.element) || blocks[index - 1]?.element.name === "tbl") {
        paragraphs += 1;
        this.#addLine(this.#spots(this.#paragraphPieces(block, blocks[index + 1]), `paragraph ${paragraphs}`));
      }
    }
  }

  #paragraphPieces(block: Block, next: Block | undefined): Piece[] {
    const pieces = this.#noteLabels(block.pieces);
    if (next && isStamped(next.element)) return [...pieces, ...next.pieces];
    const stretch = onlyText(pieces);
    if (!stretch || this.#isFieldsOnly) return pieces;
    const text = stretchText(stretch);
    const isHeadingOrBullet = this.#format(block.element).level || this.#numbers.get(block.element) === "";
    const mayAsk = QUESTION_MARK.test(text) || (!isHeadingOrBullet && text.length <= LONGEST_QUESTION);
    return mayAsk && !takesAnswer(next, text) ? this.#withRoom(pieces, roomAfter(block.element, text)) : pieces;
  }

  #addTable(table: XmlElement): void {
    this.#tables += 1;
    const name = `table ${this.#tables}`;
    const rows = unwrapped(table, ["tr"]);
    for (const [rowIndex, row] of rows.entries()) {
      if (row.child("trPr")?.child("del")) continue;
      const cells = unwrapped(row, ["tc"]);
      const below = rows[rowIndex + 1];
      const line = cells.flatMap((cell, index) => {
        const isLast = index === cells.length - 1;
        const needsRoom = isLast && !row.child("trPr")?.child("tblHeader") && !isAnswerRow(below);
        return this.#spots(this.#cellPieces(cell, needsRoom), `${name}, row ${rowIndex + 1}, column ${index + 1}`);
      });
      this.#addLine(line);
      for (const nested of cells.flatMap((cell) => unwrapped(cell, ["tbl"]))) {
        if (nested.name === "tbl") this.#addTable(nested);
      }
    }
  }

  #cellPieces(cell: XmlElement, needsRoom: boolean): Piece[] {
    if (cell.name === "sdt") return [{ kind: "control", control: cell }];
    const merge = cell.child("tcPr")?.child("vMerge") ?? cell.child("tcPr")?.child("hMerge");
    if (merge && prefixed(merge, "val") !== "restart") return [{ kind: "covered", cell }];
    const blocks = blocksIn(cell);
    const [first] = blocks;
    if (first && !blocks.some(hasContent)) {
      const hasPicture = cell.findAll("drawing").length + cell.findAll("pict").length > 0;
      return hasPicture ? [] : [{ kind: "text", paragraphs: [first.element], slices: [] }];
    }
    const filled = blocks.filter(hasContent);
    if (filled.length > 1 && filled.every(beginsWithLabel)) return filled.flatMap((block) => this.#labelPieces(block));
    const pieces: Piece[] = [];
    let open: Stretch | undefined;
    for (const block of filled) {
      const stretch = onlyText(block.pieces);
      if (open && stretch) {
        open.paragraphs.push(...stretch.paragraphs);
        open.slices.push(...stretch.slices);
      } else {
        pieces.push(...this.#noteLabels(block.pieces));
        open = stretch;
      }
    }
    const question = open?.paragraphs.at(-1);
    if (!open || !question || !needsRoom || this.#isFieldsOnly) return pieces;
    const text = stretchText(open);
    const asks = QUESTION_MARK.test(text) || (ENDS_IN_COLON.test(text) && !this.#format(question).level);
    if (!asks) return pieces;
    return this.#withRoom(
      pieces,
      open.paragraphs.length > 1 ? { kind: "newParagraph", question } : roomAfter(question, text),
    );
  }

  #labelPieces({ element, pieces }: Block): Piece[] {
    if (!onlyText(pieces)) return this.#noteLabels(pieces);
    return this.#withRoom(pieces, { kind: "sameLine", question: element });
  }

  /** Notes which texts share their line with a blank: those are labels, and are never written over. */
  #noteLabels(line: Piece[]): Piece[] {
    if (line.length > 1) for (const piece of line) this.#labels.add(piece);
    return line;
  }

  #withRoom(pieces: Piece[], room: Piece): Piece[] {
    if (room.kind === "sameLine") this.#noteLabels([...pieces.slice(-1), room]);
    return [...pieces, room];
  }

  #spots(pieces: readonly Piece[], place: string): WordSpot[] {
    this.#units += 1;
    return pieces.map((piece, index) => {
      const id = index === 0 ? `c${this.#units}` : `c${this.#units}.${index}`;
      return { piece, spot: { id, place, ...this.#content(piece), writable: this.#isWritable(piece) } };
    });
  }

  #content(piece: Piece): Content {
    switch (piece.kind) {
      case "control":
        return controlContent(piece.control);
      case "field":
        return fieldContent(piece);
      case "box":
        return boxContent(/[☑☒xX]/.test(stretchText(piece)));
      case "blank":
        return { text: stretchText(piece), isPrompt: true };
      case "answer":
        return { text: stretchText(piece) };
      case "text":
        return this.#textContent(piece);
      default:
        return { text: "" };
    }
  }

  #textContent(stretch: Stretch): Content {
    const text = `${this.#number(stretch)} ${stretchText(stretch)}`.trim();
    const isInCell = stretch.paragraphs.some((paragraph) => paragraph.ancestors("tc").length > 0);
    const isGuidance = stretch.slices.length > 0 && stretch.slices.every(({ run }) => isSurelyGuidance(run));
    return isInCell && isGuidance && !QUESTION_MARK.test(text) ? { text, isPrompt: true } : { text };
  }

  /** The automatic number of a stretch that begins its paragraph. */
  #number({ paragraphs: [paragraph], slices: [slice] }: Stretch): string {
    const number = paragraph && this.#numbers.get(paragraph);
    if (!number) return "";
    const [first] = piecesIn(paragraph);
    const beginsLine = !slice || (first?.kind === "text" && first.slices[0]?.run === slice.run && slice.from === 0);
    return beginsLine ? number : "";
  }

  #isWritable(piece: Piece): boolean {
    if (piece.kind === "control") return !isLocked(piece.control);
    if (piece.kind === "field") return isEnabled(piece);
    if (piece.kind === "covered") return false;
    const paragraph = "question" in piece ? piece.question : piece.paragraphs[0];
    if (!paragraph || this.#isFieldsOnly) return false;
    const inner = "slices" in piece ? piece.slices[0]?.run : undefined;
    const wrappers = (inner ?? paragraph).ancestors("sdt");
    if (wrappers.some((control) => isLocked(control) || controlSetting(control, "picture"))) return false;
    if (piece.kind !== "text") return true;
    const isBareNumber = piece.slices.length === 0 && this.#number(piece) !== "";
    const hasField = piece.paragraphs.some(
      (each) => each.findAll("fldChar").length + each.findAll("fldSimple").length > 0,
    );
    return !this.#labels.has(piece) && !this.#format(paragraph).level && !isBareNumber && !hasField;
  }

  #format(paragraph: XmlElement): Format {
    const own = paragraph.child("pPr");
    return { ...this.#styleOf(settingOf(own, "pStyle")), ...formatOf(own) };
  }

  #addLine(line: WordSpot[]): void {
    if (line.some(({ piece }) => piece.kind !== "covered")) this.lines.push(line);
  }
}

/** A row that holds no label of its own, so that it is there for the question above it. */
function isAnswerRow(row: XmlElement | undefined): boolean {
  if (!row) return false;
  const cells = unwrapped(row, ["tc"]).filter(({ name }) => name === "tc");
  return cells.every((cell) => blocksIn(cell).every(({ pieces }) => pieces[0]?.kind !== "text"));
}

export function wordLines(file: OfficePackage): WordSpot[][] {
  const body = file.xml(file.main).child("body");
  if (!body) throw new Error("the archive holds no Word document");
  const listing = new Listing(file);
  listing.addBody(body);
  return listing.lines;
}
