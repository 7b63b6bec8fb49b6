import type { Block } from "../assemble.ts";
import type { CellCount } from "../limits.ts";
import { wordProcessorTable } from "../office/headers.ts";
import { withBarsJoined } from "../office/hidden-text.ts";
import type { FlowRow } from "../tables/index.ts";

/** `right` is the cell's edge. RTF draws a merged cell as a wide one, or marks the cells that it covers. */
type Shape = { right: number; continues: boolean; isCovered: boolean };

/** In twentieths of a point: edges this close are one. */
const SAME_EDGE = 40;

/** Gathers the paragraphs and tables of one stream of text: the body, a note or a header. */
export class Story {
  /** A heading's level, and a list item's bullet or number, for the paragraph that is open. */
  level = 0;
  marker: string | undefined;
  #text = "";
  #inTable = false;
  #attached: Block[] = [];
  #groups: Block[][] = [];
  #cell: Block[] = [];
  #cells: Block[][] = [];
  #shape = { continues: false, isCovered: false };
  #shapes: Shape[] = [];
  #isHeader = false;
  /** The open table's first row has bold type or shading. */
  #isTopStyled = false;
  #rows: { cells: Block[][]; shapes: Shape[]; isHeader: boolean }[] = [];
  readonly #count: CellCount;

  constructor(count: CellCount) {
    this.#count = count;
  }

  add(text: string): void {
    this.#text += text;
  }

  attach(blocks: readonly Block[]): void {
    this.#attached = this.#attached.concat(blocks);
  }

  control(name: string, stated?: number): void {
    const value = stated ?? 0;
    const isEmphasis = (name === "b" && this.#inTable) || name === "clcbpat";
    if (isEmphasis && stated !== 0 && this.#rows.length === 0) this.#isTopStyled = true;
    if (name === "par" || name === "sect" || name === "nestrow") this.#endParagraph();
    else if (name === "pard") [this.level, this.#inTable] = [0, false];
    else if (name === "intbl") this.#inTable = true;
    else if (name === "outlinelevel") this.level = (value + 1) % 10;
    else if (name === "nestcell") this.add("; ");
    else if (name === "trowd") [this.#shapes, this.#isHeader] = [[], false];
    else if (name === "trhdr") this.#isHeader = true;
    else if (name === "clvmrg") this.#shape.continues = true;
    else if (name === "clmrg") this.#shape.isCovered = true;
    else if (name === "cellx") {
      this.#shapes.push({ right: value, ...this.#shape });
      this.#shape = { continues: false, isCovered: false };
    } else if (name === "cell") {
      this.#inTable = true;
      this.#endParagraph();
      this.#cells.push(this.#cell);
      this.#cell = [];
    } else if (name === "row") {
      this.#rows.push({ cells: this.#cells, shapes: this.#shapes, isHeader: this.#isHeader });
      this.#cells = [];
    }
  }

  end(): Block[] {
    this.#inTable = false;
    this.#endParagraph();
    return this.#groups.flat().concat(this.#cells.flat(), this.#cell);
  }

  #endParagraph(): void {
    const text = withBarsJoined(this.#text);
    const { level, marker } = this;
    const label = marker && /[\p{L}\d].*[.)\d]|\d/u.test(marker) && { label: marker };
    const own: Block =
      level > 0 ? { kind: "heading", level, text } : { kind: marker === undefined ? "paragraph" : "item", text };
    const blocks = [...(text.trim() ? [{ ...own, ...label }] : []), ...this.#attached];
    [this.#text, this.#attached, this.marker] = ["", [], undefined];
    if (this.#inTable) this.#cell.push(...blocks);
    else this.#groups.push(this.#endTable(), blocks);
  }

  #endTable(): Block[] {
    if (this.#rows.length === 0) return [];
    const widest = this.#rows.reduce((a, b) => (b.shapes.length > a.shapes.length ? b : a)).shapes;
    const columnsTo = (right: number): number => widest.filter((shape) => shape.right <= right + SAME_EDGE).length;
    const rows = this.#rows.map(({ cells: all, shapes, isHeader }): FlowRow => {
      const cells: FlowRow["cells"] = [];
      let used = 0;
      for (const [at, blocks] of all.entries()) {
        const { right = 0, continues = false, isCovered = false } = shapes[at] ?? {};
        const across = shapes.length === widest.length ? 1 : Math.max(1, columnsTo(right) - used);
        const last = cells.at(-1);
        if (isCovered && last) last.across = (last.across ?? 1) + across;
        else cells.push({ blocks, across, continues });
        used += across;
      }
      return { cells, isHeader };
    });
    this.#rows = [];
    const isStyled = this.#isTopStyled;
    this.#isTopStyled = false;
    return wordProcessorTable(rows, this.#count, isStyled);
  }
}
